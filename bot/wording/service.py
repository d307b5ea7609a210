"""What the bot says around a digest, and when it refuses one."""

from bot.wording import Phrase

THREAD = Phrase("thread", "スレッド", "讨论串")
INCOMPLETE = Phrase(
    "Incomplete: Matome is still reading the history of this period, so messages may be missing.",
    "この期間の履歴をまだ読み込み中のため、メッセージが抜けている可能性があります。",
    "内容不完整：Matome 仍在读取这段时间的历史记录，可能缺少部分消息。",
)
OLD_THREADS_UNREAD = Phrase(
    "Nearly complete: Matome is still checking older threads for new replies, so a few may be missing.",
    "古いスレッドへの新しい返信だけはまだ確認中のため、一部が抜けている可能性があります。",
    "基本完整：Matome 仍在检查较早的讨论串是否有新回复，可能缺少个别回复。",
)
PAST_RETENTION = Phrase(
    "Incomplete: messages older than {days} days are not kept.",
    "{days}日より前のメッセージは保存していないため、含まれていません。",
    "内容不完整：不保存{days}天以前的消息。",
)
NONE_YET = Phrase(
    "No message has been found so far.", "今のところメッセージは見つかっていません。", "目前还没有找到消息。"
)
NO_MORE = Phrase(
    "There are no more messages in the {days} days that are kept.",
    "保存期間（{days}日）内のメッセージはこれで全部です。",
    "保存期（{days}天）内只有这些消息。",
)
NOT_COUNTED = Phrase(
    "Messages of people who have opted out or are excluded are not counted.",
    "オプトアウトした人や対象外の人のメッセージは数えていません。",
    "不包括已退出或被排除的人的消息。",
)
BOTS_LEFT_OUT = Phrase(
    "Bot posts left out: {count}.", "ボットの投稿{count}件は除いています。", "已略去{count}条机器人消息。"
)
ONLY_BOTS = Phrase(
    "Only bots posted. Bot posts left out: {count}. An admin can let a bot in with /digest include @bot.",
    "投稿したのはボットだけで、その{count}件は除いています。管理者は /digest include @bot で含められます。",
    "只有机器人发言，已略去{count}条。管理员可用 /digest include @bot 将其纳入。",
)
PAGE = Phrase(
    "{first}–{last} of {total}", "全{total}件中 {first}〜{last}件目", "第{first}–{last}条，共{total}条"
)
MORE = Phrase("Show more", "続きを表示", "显示更多")
SHARE = Phrase("Share here", "ここで共有", "分享到这里")
SHARED = Phrase("Shared.", "共有しました。", "已分享。")
SHARED_BY = Phrase("Shared by {name}", "{name}が共有", "由 {name} 分享")
WITHDRAWN = Phrase(
    "This digest was withdrawn: its messages changed, and it can no longer be shown here.",
    "このまとめは取り下げました。元のメッセージが変わり、ここには表示できなくなりました。",
    "此摘要已撤回：原消息有变动，且已无法在此显示。",
)

NOT_UNDERSTOOD = Phrase(
    "I did not understand “{word}”. For example:",
    "「{word}」がわかりませんでした。例：",
    "无法理解“{word}”。例如：",
)
SOMETHING_MISSING = Phrase(
    "Something is missing after “{word}”. For example:",
    "「{word}」の後に続きが必要です。例：",
    "“{word}”后面缺少内容。例如：",
)
SEE_HELP = Phrase("more examples", "ほかの例", "更多示例")
TOO_MANY_REQUESTS = Phrase(
    "That is more than {limit} requests a minute. Please try again in {seconds} seconds.",
    "リクエストは1分間に{limit}回までです。{seconds}秒後にもう一度お試しください。",
    "每分钟最多{limit}次请求，请在{seconds}秒后重试。",
)
INVITE = {
    "Slack": Phrase(
        "Matome is not in that channel. To invite it, type /invite @Matome there.",
        "Matomeはそのチャンネルに参加していません。そこで /invite @Matome と入力して招待してください。",
        "Matome 不在该频道中。请在该频道输入 /invite @Matome 邀请它。",
    ),
    "Discord": Phrase(
        "Matome cannot read that channel. To invite it, give its role View Channel and Read Message History "
        "there; in a private thread, mention it.",
        "Matomeはそのチャンネルを読めません。招待するには、Matomeのロールに「チャンネルを見る」と"
        "「メッセージ履歴を読む」を許可してください。プライベートスレッドではメンションしてください。",
        "Matome 无法读取该频道。要邀请它，请为其身份组开启“查看频道”和“阅读消息历史记录”；"
        "在私密子区中请提及它。",
    ),
}
CANNOT_READ = Phrase(
    "You cannot read that channel, or I cannot find it. Join it first, and invite Matome if it is not there.",
    "そのチャンネルは見つからないか、あなたには読めません。先に参加し、Matomeがいなければ招待してください。",
    "找不到该频道，或你无权阅读。请先加入该频道；如果 Matome 不在其中，请邀请它。",
)
NAME_A_CHANNEL = Phrase(
    "I do not read direct messages. Name a channel, as in /digest #general, or try /digest catchup.",
    "ダイレクトメッセージは読みません。/digest #general のようにチャンネルを指定するか、"
    "/digest catchup をお試しください。",
    "我不读取私信。请指定频道，例如 /digest #general，或试试 /digest catchup。",
)
CHANNEL_EXCLUDED = Phrase(
    "That channel is excluded from digests. An admin can undo that with /digest include #channel.",
    "そのチャンネルはまとめの対象外です。管理者は /digest include #channel で戻せます。",
    "该频道已被排除。管理员可用 /digest include #channel 恢复。",
)
STAYS_PRIVATE = Phrase(
    "That channel or thread is private, so its digest cannot be posted anywhere else.",
    "そのチャンネルやスレッドは非公開のため、まとめをほかの場所には投稿できません。",
    "该频道或讨论串是私密的，其摘要不能发布到别处。",
)
AGE_RESTRICTED = Phrase(
    "That channel is age-restricted, so its digest cannot be shown in another channel.",
    "そのチャンネルには年齢制限があるため、まとめをほかのチャンネルには表示できません。",
    "该频道有年龄限制，其摘要不能在其他频道显示。",
)
HAS_OUTSIDERS = Phrase(
    "A digest of another channel cannot be posted in a channel that has guests or outside members.",
    "ゲストや社外のメンバーがいるチャンネルには、ほかのチャンネルのまとめを投稿できません。",
    "有访客或外部成员的频道不能发布其他频道的摘要。",
)
YOU_CANNOT_POST = Phrase("You cannot post here.", "あなたはここに投稿できません。", "你无权在此发言。")
MATOME_CANNOT_POST = Phrase(
    "Matome cannot post there. Invite it, or allow it to send messages.",
    "Matomeはそこに投稿できません。招待するか、メッセージの送信を許可してください。",
    "Matome 无法在那里发言。请邀请它，或允许它发送消息。",
)
FUTURE = Phrase("That period has not begun yet.", "その期間はまだ始まっていません。", "该时段尚未开始。")
TOO_MANY_MESSAGES = Phrase(
    "That period has more than {limit:,} messages. Please ask for a shorter one.",
    "その期間のメッセージは{limit:,}件を超えています。もっと短い期間を指定してください。",
    "该时段的消息超过{limit:,}条，请缩短时段。",
)
METHOD_UNAVAILABLE = Phrase(
    "The method “{method}” is not set up here. Matome's log tells its operator why.",
    "手法「{method}」はこの環境では使えません。理由はMatomeのログにあります。",
    "方法“{method}”在此不可用，原因见 Matome 的日志。",
)
BUTTON_EXPIRED = Phrase(
    "That button has expired, or is somebody else's. Please ask again.",
    "そのボタンは期限切れか、ほかの人のものです。もう一度リクエストしてください。",
    "该按钮已过期，或属于其他人。请重新请求。",
)
PLATFORM_FAILED = Phrase(
    "{platform} did not answer as it should, so I could not do that. Please try again in a moment.",
    "{platform}から正常な応答がなく、処理できませんでした。少し待ってからもう一度お試しください。",
    "{platform} 未正常响应，无法完成请求。请稍后重试。",
)
FAILED = Phrase(
    "Something went wrong, so I could not do that. Matome's log tells its operator more.",
    "問題が起きたため、処理できませんでした。詳細はMatomeのログにあります。",
    "出现问题，无法完成请求。详情见 Matome 的日志。",
)
