"""What the bot says about schedules."""

from bot.wording import Phrase

DAILY = Phrase("daily {time}", "毎日 {time}", "每天 {time}")
WEEKDAYS = Phrase("weekdays {time}", "平日 {time}", "工作日 {time}")
WEEKLY = Phrase("weekly {day} {time}", "毎週{day}曜 {time}", "每周{day} {time}")
DAY_NAMES = Phrase("Sun Mon Tue Wed Thu Fri Sat", "日 月 火 水 木 金 土", "日 一 二 三 四 五 六")
CATCHUP = Phrase("catch-up", "キャッチアップ", "补课")
TO_OWNER = Phrase("direct message", "DM", "私信")
NEXT_RUN = Phrase(
    "Next run: {day} {date} {time} {zone}",
    "次回：{date}（{day}）{time} {zone}",
    "下次：{date}（周{day}）{time} {zone}",
)
FOOTER = Phrase("Schedule {number}", "定期配信 {number}", "定时摘要 {number}")
LATE = Phrase("late: it was due {due}", "{due}の予定が遅れました", "延迟送达，原定于{due}")

ADDED = Phrase("Schedule {number} is set", "定期配信 {number} を設定しました", "已设置定时摘要 {number}")
EXISTS = Phrase(
    "Schedule {number} does that already",
    "同じ内容の定期配信 {number} がすでにあります",
    "已有相同的定时摘要 {number}",
)
RESUMED = Phrase(
    "Schedule {number} is resumed", "定期配信 {number} を再開しました", "已恢复定时摘要 {number}"
)
REMOVED = Phrase(
    "Schedule {number} is removed", "定期配信 {number} を削除しました", "已删除定时摘要 {number}"
)
LIST_TITLE = Phrase(
    "Your schedules, and those that post here",
    "あなたの定期配信と、ここに届く定期配信",
    "你的定时摘要，以及发到这里的定时摘要",
)
NONE = Phrase("There are none. To make one:", "まだありません。設定の例：", "还没有。可以这样设置：")
HOW_TO_REMOVE = Phrase("removes a schedule, by its number", "番号を指定して削除", "按编号删除")

PAUSED_TITLE = Phrase(
    "Schedule {number} is paused", "定期配信 {number} を一時停止しました", "定时摘要 {number} 已暂停"
)
PAUSED = Phrase("Paused: {reason}", "一時停止中：{reason}", "已暂停：{reason}")
HOW_TO_RESUME = Phrase(
    "Once that is put right, press Resume or schedule the same again. Its next run covers the pause too.",
    "解決したら「再開」を押すか、同じ内容でもう一度設定してください。次回の配信に停止中の分も含めます。",
    "解决后请点“恢复”，或重新设置相同的定时摘要。下次摘要会包含暂停期间的内容。",
)
RESUME = Phrase("Resume", "再開", "恢复")

ZONE_NEEDED = Phrase(
    "A schedule needs a time zone, and I do not know yours. Add one, such as Asia/Tokyo, "
    "or set it with /digest timezone.",
    "定期配信にはタイムゾーンが必要です。"
    "Asia/Tokyo のように書き添えるか、/digest timezone で設定してください。",
    "定时摘要需要时区，但我不知道你的时区。请加上时区（如 Asia/Shanghai），或用 /digest timezone 设置。",
)
NO_DESTINATION = {
    "Slack": Phrase(
        "To post in a channel on a schedule, both you and Matome must be in it. "
        "To invite Matome, type /invite @Matome there.",
        "チャンネルに定期配信するには、あなたとMatomeの両方がそこに参加している必要があります。"
        "Matomeは /invite @Matome で招待できます。",
        "要向频道定时发送摘要，你和 Matome 都必须在该频道中。可在该频道输入 /invite @Matome 邀请它。",
    ),
    "Discord": Phrase(
        "To post in a channel on a schedule, you need Manage Messages and Send Messages there, "
        "and Matome must be able to read it. Anybody can schedule to:me.",
        "チャンネルに定期配信するには、そこであなたに「メッセージの管理」と「メッセージを送信」の権限があり、"
        "Matomeもそこを読める必要があります。to:me なら誰でも設定できます。",
        "要向频道定时发送摘要，你需要该频道的“管理消息”和“发送消息”权限，且 Matome 能读取该频道。"
        "任何人都可以用 to:me 发给自己。",
    ),
}
FORUM = Phrase(
    "A forum takes no messages outside its posts. Have the digest sent to another channel, or to yourself.",
    "フォーラムには直接投稿できません。ほかのチャンネルか自分宛てを指定してください。",
    "论坛不能直接发消息。请改为发到其他频道，或发给你自己。",
)
CATCHUP_IS_DIRECT = Phrase(
    "A catch-up is personal, so it can go only to your direct messages.",
    "キャッチアップは個人向けのため、あなたへのDMにしか送れません。",
    "补课摘要是个人的，只能发到你的私信。",
)
TOO_MANY = Phrase(
    "You have {limit} schedules, which is the most. Remove one with /digest unschedule.",
    "定期配信は1人{limit}件までです。/digest unschedule で削除してください。",
    "每人最多{limit}个定时摘要。请先用 /digest unschedule 删除一个。",
)
CANNOT_REMOVE = Phrase(
    "There is no schedule “{number}” that you may remove. /digest schedules lists the numbers. "
    "Somebody else's takes a moderator of the channel that it posts in.",
    "あなたが削除できる定期配信「{number}」はありません。番号は /digest schedules で確認できます。"
    "ほかの人の定期配信は、投稿先のモデレーターが削除できます。",
    "没有你可以删除的定时摘要“{number}”。可用 /digest schedules 查看编号。"
    "他人的定时摘要须由目标频道的管理员删除。",
)
HISTORY_UNREAD = Phrase(
    "After a day of trying, its history has still not been read. Matome's log tells its operator why.",
    "1日試しましたが、履歴を読み終えられませんでした。理由はMatomeのログにあります。",
    "尝试了一天，仍未能读完历史记录，原因见 Matome 的日志。",
)
KEPT_FAILING = Phrase(
    "After a day of trying, it could not be delivered. Matome's log tells its operator why.",
    "1日試しましたが、配信できませんでした。理由はMatomeのログにあります。",
    "尝试了一天，仍未能送达，原因见 Matome 的日志。",
)
