"""The descriptions of Discord's native commands, their options and their choices."""

from bot.wording import Phrase

MENU = Phrase("Digest this conversation", "この会話をまとめる", "总结这段对话")

COMMANDS = {
    "digest": Phrase(
        "What you missed here, in linked quotes that only you see",
        "見逃した内容を、リンク付きの引用で自分だけに表示します",
        "用带链接的原文摘录告诉你错过了什么，仅你可见",
    ),
    "digest-catchup": Phrase(
        "One direct message on all your channels, led by what waits on you",
        "自分のチャンネル全体を、対応待ちから順に1通のDMで届けます",
        "用一条私信汇总你的所有频道，等你处理的排在最前",
    ),
    "digest-schedule": Phrase("Send a digest at set times", "まとめを定期配信します", "定时发送摘要"),
    "digest-schedule-catchup": Phrase(
        "Get a catch-up at set times", "キャッチアップを定期的に受け取ります", "定时接收补课私信"
    ),
    "digest-schedules": Phrase("List the schedules", "定期配信の一覧を表示します", "列出定时任务"),
    "digest-unschedule": Phrase("Remove a schedule", "定期配信を削除します", "删除定时任务"),
    "digest-timezone": Phrase(
        "Set or show your time zone", "自分のタイムゾーンを設定・表示します", "设置或查看你的时区"
    ),
    "digest-optout": Phrase(
        "Erase your messages from Matome and keep them out",
        "自分のメッセージをMatomeから消去し、今後も対象外にします",
        "从 Matome 中清除你的消息，今后也不再收录",
    ),
    "digest-optin": Phrase(
        "Let your messages into digests again",
        "自分のメッセージを再びまとめの対象にします",
        "重新允许收录你的消息",
    ),
    "digest-status": Phrase(
        "What is stored here", "ここで保存されている内容を表示します", "查看这里存储了什么"
    ),
    "digest-help": Phrase("Examples of what to ask", "使い方の例を表示します", "查看用法示例"),
    "digest-exclude": Phrase(
        "For moderators: leave a person or channel out of digests",
        "モデレーター用：人やチャンネルをまとめの対象外にします",
        "管理员专用：不再收录某个人或频道",
    ),
    "digest-include": Phrase(
        "For moderators: let a bot's posts in, or undo an exclusion",
        "モデレーター用：ボットの投稿を対象にするか、除外を取り消します",
        "管理员专用：收录机器人的消息，或取消排除",
    ),
}

OPTIONS = {
    "period": Phrase(
        "Such as 3h, yesterday, since monday or last 200",
        "例：3時間、昨日、今週、直近200件",
        "例如：3小时、昨天、本周、最近200条",
    ),
    "channel": Phrase("A channel", "チャンネル", "频道"),
    "channels": Phrase(
        "Only these: #ops #release", "チャンネルを絞る：#ops #release", "仅限这些频道：#ops #release"
    ),
    "about": Phrase("Only on this subject", "この話題に絞る", "仅限这个话题"),
    "from": Phrase("Only what this person wrote", "この人の発言に絞る", "仅限这个人的发言"),
    "length": Phrase("Shorter or longer than usual", "いつもより短く、または長く", "比平时更短或更长"),
    "only": Phrase("Every message of one kind", "特定の種類のメッセージをすべて表示", "列出某一类的全部消息"),
    "method": Phrase("How the quotes are chosen", "引用の選び方", "选取摘录的方法"),
    "when": Phrase(
        "Such as daily 09:00, weekdays 09:00, weekly mon 09:00 or cron 0 9 1 * *",
        "例：毎日 09:00、平日 09:00、毎週 月曜 09:00、cron 0 9 1 * *",
        "例如：每天 09:00、工作日 09:00、每周 周一 09:00、cron 0 9 1 * *",
    ),
    "zone": Phrase(
        "A time zone, such as Europe/London", "タイムゾーン（例：Asia/Tokyo）", "时区，例如 Asia/Shanghai"
    ),
    "to": Phrase(
        "A #channel, or me for a direct message; here if left out",
        "配信先の #チャンネル。DMなら me。省略するとここ",
        "发送到的 #频道；填 me 则私信；默认发到这里",
    ),
    "number": Phrase(
        "As /digest-schedules shows it",
        "/digest-schedules に表示される番号",
        "/digest-schedules 中显示的编号",
    ),
    "person": Phrase("A person or a bot", "人またはボット", "某个人或机器人"),
    "webhook": Phrase(
        "The name under which a webhook posts", "Webhookの投稿者名", "Webhook 发帖时使用的名称"
    ),
}

CHOICES = (
    Phrase("short", "短め", "简短"),
    Phrase("long", "長め", "详细"),
    Phrase("decisions", "決定事項", "决定"),
    Phrase("actions", "対応事項", "待办"),
    Phrase("open", "未回答の質問", "未回答的问题"),
)

RECURRENCES = (
    Phrase("daily {time}", "毎日 {time}", "每天 {time}"),
    Phrase("weekdays {time}", "平日 {time}", "工作日 {time}"),
    Phrase("weekly mon {time}", "毎週 月曜 {time}", "每周 周一 {time}"),
    Phrase("weekly fri {time}", "毎週 金曜 {time}", "每周 周五 {time}"),
)
