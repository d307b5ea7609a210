"""The words around a digest of a file."""

from bot.wording import Phrase

LEFT_OUT = Phrase("left out: {what}", "対象外：{what}", "未计入：{what}")
BOT_POSTS = Phrase("{count} by bots", "ボットの投稿{count}件", "机器人消息{count}条")
NOTICES = Phrase("{count} by the system", "システム通知{count}件", "系统通知{count}条")
ONLY_BOTS = Phrase(
    "Only bots posted in this period. Add --bots to digest their messages.",
    "この期間はボットの投稿だけでした。対象にするには --bots を付けてください。",
    "这段时间只有机器人发言。加上 --bots 即可纳入摘要。",
)
ORIGINAL = Phrase("Open the message", "元のメッセージを開く", "打开原消息")
AROUND = Phrase("Show the messages around this one", "前後のメッセージを表示", "显示前后的消息")
TIMELINE = Phrase(
    "Activity. Each dot is a pick, numbered by its topic.",
    "棒は投稿数、丸は選ばれた投稿、数字は話題の番号。",
    "消息数量。圆点是入选的消息，数字是话题编号。",
)
MESSAGES = Phrase("Messages: {count}", "{count}件", "{count}条")
CHANNELS = Phrase("Channels", "チャンネル", "频道")
FOOTER = Phrase(
    "Made by Matome. Quotes are verbatim, with … at each cut.",
    "Matome で作成。引用は原文のままで、省略した箇所は … で示します。",
    "由 Matome 生成。引文均为原文，删节处以 … 标出。",
)
