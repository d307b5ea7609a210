"""The answers to `help`, `status`, `optout`, `timezone`, `exclude` and their like."""

from bot.wording import Phrase


def _same(command: str) -> Phrase:
    return Phrase(command, command, command)


HELP_TITLE = Phrase(
    "Matome: what you missed, in quotes", "Matome：見逃した話を引用で", "Matome：用原话告诉你错过了什么"
)
HELP = (
    (
        _same("/digest"),
        Phrase(
            "this channel's last 24 hours, for you alone",
            "このチャンネルの24時間分を自分だけに表示",
            "本频道最近24小时，仅你可见",
        ),
    ),
    (
        Phrase("/digest yesterday", "/digest 昨日", "/digest 昨天"),
        Phrase(
            "or 3h, 1w, since monday, last 200, 2026-12-01..2026-12-05",
            "3時間、今週、月曜から、直近200件、12月1日〜12月5日 も使えます",
            "也可用 3小时、本周、周一以来、最近200条、12月1日到12月5日",
        ),
    ),
    (
        Phrase(
            "/digest 3d #ops about billing from @ben short",
            "/digest 3日間 #ops about 請求 from @ben short",
            "/digest 3天 #ops about 账单 from @ben short",
        ),
        Phrase(
            "any mix of period, channel, subject, person, and short or long",
            "期間、チャンネル、話題、人、長さ（short、long）は自由に組み合わせられます",
            "时段、频道、主题、发言人、长短（short、long）可任意组合",
        ),
    ),
    (
        _same("/digest decisions"),
        Phrase(
            "every decision; also actions, open",
            "決定事項をすべて。actions、open も",
            "全部决定；也可用 actions、open",
        ),
    ),
    (
        _same("@Matome"),
        Phrase(
            "in a thread: its digest, for everyone there. The message menu shows it to you alone",
            "スレッド内で使うと、そのまとめを全員に表示。メッセージのメニューからなら自分だけに表示",
            "在讨论串中提及，摘要对所有人可见；通过消息菜单则仅你可见",
        ),
    ),
    (
        _same("/digest catchup"),
        Phrase(
            "one direct message on all your channels",
            "参加中の全チャンネルをDM1通で",
            "用一条私信汇总你的所有频道",
        ),
    ),
    (
        _same("/digest schedule daily 09:00 Asia/Tokyo"),
        Phrase(
            "a regular digest; also schedules, unschedule",
            "定期配信。schedules、unschedule も",
            "定时摘要；也可用 schedules、unschedule",
        ),
    ),
    (
        _same("/digest optout"),
        Phrase(
            "erase your messages and keep them out; optin undoes it",
            "自分のメッセージを消去して対象外に。戻すには optin",
            "删除并不再收录你的消息；optin 可恢复",
        ),
    ),
    (_same("/digest status"), Phrase("what is stored here", "ここで保存している内容", "此处保存了什么")),
    (
        _same("/digest timezone Asia/Tokyo"),
        Phrase("set your time zone", "タイムゾーンを設定", "设置你的时区"),
    ),
    (
        _same("/digest exclude @name"),
        Phrase(
            "for admins and moderators: leave out a person or #channel; include lets a bot in",
            "管理者とモデレーター向け：人や #チャンネル を対象外に。include でボットを対象に",
            "供管理员和版主使用：排除某人或 #频道；include 可纳入机器人",
        ),
    ),
)

OPTED_OUT = Phrase(
    "Your messages are erased ({count} were stored), and Matome will not store or quote them again. "
    "/digest optin undoes this.",
    "あなたのメッセージ{count}件を消去しました。今後は保存も引用もしません。/digest optin で戻せます。",
    "已删除你的{count}条消息，今后不再保存或引用。可用 /digest optin 恢复。",
)
OPTED_IN = Phrase(
    "Your messages can be quoted again. Matome is reading your earlier ones back in.",
    "あなたのメッセージは再び引用の対象になります。過去の分も読み込み直します。",
    "你的消息可以再次被引用，之前的消息也会重新读取。",
)

ZONE_IS = Phrase("Your time zone is {zone}.", "あなたのタイムゾーンは {zone} です。", "你的时区是 {zone}。")
ZONE_FROM_PROFILE = Phrase(
    "Your time zone is {zone}, from your {platform} profile. Change it there.",
    "あなたのタイムゾーンは{platform}のプロフィールにある {zone} です。変更はそちらで行ってください。",
    "你的时区是 {zone}，来自你的 {platform} 个人资料，请在那里修改。",
)
ZONE_UNKNOWN = Phrase(
    "Times are in UTC until you set your zone, as in /digest timezone Asia/Tokyo.",
    "時刻はUTCです。/digest timezone Asia/Tokyo のようにタイムゾーンを設定できます。",
    "时间以 UTC 显示。可用 /digest timezone Asia/Shanghai 设置时区。",
)

STORED = Phrase(
    "Messages stored here: {count:,}, the oldest from {since}.",
    "ここで保存しているメッセージは{count:,}件で、最も古いものは {since} です。",
    "此处保存了{count:,}条消息，最早的来自 {since}。",
)
NONE_STORED = Phrase(
    "No messages are stored here.", "ここで保存しているメッセージはありません。", "此处没有保存任何消息。"
)
HISTORY_READ = Phrase("The history has been read.", "履歴は読み込み済みです。", "历史记录已读完。")
HISTORY_UNREAD = Phrase("The history is still being read.", "履歴を読み込み中です。", "正在读取历史记录。")
KEPT_FOR = Phrase(
    "Messages are erased after {days} days.", "メッセージは{days}日後に消去します。", "消息在{days}天后删除。"
)
YOU_ARE_IN = Phrase(
    "Your messages can be quoted. /digest optout erases them.",
    "あなたのメッセージは引用の対象です。/digest optout で消去できます。",
    "你的消息可能被引用。可用 /digest optout 删除。",
)
YOU_ARE_OUT = Phrase(
    "You have opted out: none of your messages is stored.",
    "オプトアウト中のため、あなたのメッセージは保存していません。",
    "你已退出，未保存你的任何消息。",
)
YOU_ARE_EXCLUDED = Phrase(
    "An admin or moderator has excluded your messages here.",
    "管理者またはモデレーターが、ここでのあなたのメッセージを対象外にしています。",
    "管理员或版主已排除你在此处的消息。",
)
LIST_EXCLUDED = Phrase("Excluded: {names}", "対象外：{names}", "已排除：{names}")
LIST_INCLUDED = Phrase("Included: {names}", "対象に追加：{names}", "已纳入：{names}")

MODERATORS_ONLY = Phrase(
    "Only an admin, or a moderator of the channel, can do that.",
    "この操作は管理者か、そのチャンネルのモデレーターだけが行えます。",
    "只有管理员或该频道的版主可以这样做。",
)
NOBODY_NAMED = Phrase(
    "I do not know exactly one “{name}” here. Mention them with @, or ask in a channel where they post.",
    "「{name}」を特定できませんでした。@でメンションするか、その投稿があるチャンネルで実行してください。",
    "无法确定“{name}”是谁。请用 @ 提及，或在其发言的频道中操作。",
)
EVERYWHERE = Phrase("in every channel", "すべてのチャンネル", "所有频道")
HERE = Phrase("in this channel", "このチャンネル", "本频道")
PERSON_EXCLUDED = Phrase(
    "{name} is excluded {where}, and their stored messages are erased.",
    "{where}で{name}を対象外にし、保存していたメッセージを消去しました。",
    "已在{where}排除 {name}，并删除其已保存的消息。",
)
PERSON_INCLUDED = Phrase(
    "Posts by {name} now count {where}, unless they have opted out.",
    "{where}で{name}の投稿を対象にしました（本人がオプトアウトしている場合を除く）。",
    "已在{where}纳入 {name} 的消息（本人已退出的除外）。",
)
EXCLUDED_BY_ADMIN = Phrase(
    "An admin has excluded {name} in every channel, and only an admin can undo that.",
    "{name}は管理者がすべてのチャンネルで対象外にしています。戻せるのは管理者だけです。",
    "管理员已在所有频道排除 {name}，只有管理员可以恢复。",
)
CHANNEL_NOW_EXCLUDED = Phrase(
    "#{name} is excluded, and its stored messages are erased.",
    "#{name} を対象外にし、保存していたメッセージを消去しました。",
    "已排除 #{name}，并删除其已保存的消息。",
)
CHANNEL_NOW_INCLUDED = Phrase("#{name} is included.", "#{name} を対象にしました。", "已纳入 #{name}。")
