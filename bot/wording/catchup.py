"""The words of a catch-up."""

from bot.wording import Phrase

TITLE = Phrase("Catch-up", "キャッチアップ", "补课")
WAITING = Phrase("Waiting on you: {total}", "あなた宛て：{total}件", "等你回应：{total}条")
NOTHING_WAITING = Phrase(
    "Nothing is waiting on you.", "あなた宛てのものはありません。", "没有等你回应的消息。"
)
MORE_WAITING = Phrase("More waiting on you", "あなた宛ての続き", "更多等你回应的消息")
REASONS = {
    "mention": Phrase("Mention", "メンション", "提及"),
    "group": Phrase("Your group", "グループ宛て", "你的群组"),
    "name": Phrase("Your name", "名指し", "点名"),
    "reply": Phrase("Reply", "返信", "回复"),
}
NOT_QUOTED = Phrase("Also active", "ほかに動きのあったチャンネル", "其他有消息的频道")
ONLY_BOTS = Phrase("bots: {count}", "ボット{count}件", "机器人{count}条")
QUIET_CHANNELS = Phrase(
    "Quiet channels: {count}.", "静かだったチャンネル：{count}。", "没有消息的频道：{count}个。"
)
UNREAD = Phrase(
    "Incomplete: the history of these channels has not all been read yet, "
    "so your next catch-up will cover them again: {channels}",
    "不完全です。次のチャンネルは履歴をまだ読み終えていないため、次回もう一度取り上げます：{channels}",
    "内容不完整：以下频道的历史记录尚未读完，下次补课时会再次包含：{channels}",
)
COULD_READ = Phrase(
    "I could read {read} of your {total} channels.",
    "あなたの{total}チャンネルのうち{read}チャンネルを読めました。",
    "你的{total}个频道中，我能读取{read}个。",
)
HOW_TO_ADD = {
    "Slack": Phrase(
        "To add one, type /invite @Matome there.",
        "追加するには、そのチャンネルで /invite @Matome と入力してください。",
        "要添加频道，请在其中输入 /invite @Matome。",
    ),
    "Discord": Phrase(
        "To add one, give Matome's role View Channel and Read Message History there.",
        "追加するには、そのチャンネルでMatomeのロールに「チャンネルを見る」と「メッセージ履歴を読む」を許可してください。",
        "要添加频道，请在其中为 Matome 的身份组开启“查看频道”和“阅读消息历史记录”。",
    ),
}
NOT_JOINED = Phrase(
    "Matome is not in {channels}.", "Matomeが未参加：{channels}。", "Matome 不在：{channels}。"
)
HIDDEN = Phrase(
    "Private channels without Matome are not counted.",
    "Matomeのいない非公開チャンネルは数に入りません。",
    "没有 Matome 的私密频道不计在内。",
)
EXCLUDED = Phrase(
    "Excluded by an admin: {channels}.", "管理者が対象外に設定：{channels}。", "已被管理员排除：{channels}。"
)
NOTHING_READABLE = Phrase(
    "I can read none of those channels ({total}).",
    "対象のチャンネル（{total}）をひとつも読めません。",
    "这些频道（{total}个）我都无法读取。",
)
FIRST = Phrase(
    "This is your first catch-up, so it covers 24 hours. Away for longer?",
    "初回のため24時間分です。もっと長く離れていましたか？",
    "这是你第一次补课，因此只包含24小时。离开得更久？",
)
LONGER = {
    "1w": Phrase("One week", "1週間分", "一周"),
    "2w": Phrase("Two weeks", "2週間分", "两周"),
}
SENT = Phrase(
    "Your catch-up is in your direct messages.",
    "キャッチアップをDMに送りました。",
    "补课摘要已发到你的私信。",
)
NO_DIRECT_MESSAGES = Phrase(
    "I cannot send you a direct message. Please allow direct messages from Matome.",
    "あなたにDMを送れません。MatomeからのDMを許可してください。",
    "我无法给你发私信。请允许来自 Matome 的私信。",
)
