"""CSV and its relatives: DiscordChatExporter's, old and new, and any sheet with a header of usual names."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from bot.discord.markup import plain_text
from bot.files.channel import Channel, Reading, tidy
from bot.files.limits import MAX_FILE_MESSAGES, MAX_MESSAGE_CHARS, TOO_LONG, TOO_MANY
from bot.files.sources import Source
from bot.files.times import TimeError, read_times
from core.thread import Post

# For each field, the names of its column in order of preference, without case, spaces or punctuation.
_COLUMN_NAMES = {
    "text": "text messagetext content contents messagecontent body messagebody message msg comment post "
    "本文 メッセージ 内容 発言 発言内容 投稿内容 コメント テキスト 消息内容 消息 正文 文本 內容 訊息",
    "author": "author authorname sender sendername username displayname user from name speaker nickname nick "
    "who postedby userid authorid 投稿者 発言者 送信者 名前 氏名 ユーザー ユーザー名 作者 发送者 发送人 "
    "发言人 用户 用户名 昵称 姓名 發送者",
    "author_id": "authorid userid senderid",
    "time": "timestamp datetime createdat sentat postedat time ts created sent when "
    "日時 投稿日時 送信日時 タイムスタンプ 時刻 時間 发送时间 时间",
    "date": "date day 日付 投稿日 日期",
    "id": "messageid msgid postid id ts no 番号 编号",
    "reply_to": "replyto replytoid inreplyto parentid parent threadts 返信先 回复",
    "score": "score reactions reactioncount likes リアクション いいね 点赞",
    "link": "link permalink url リンク 链接",
    "channel": "channel channelname room チャンネル 频道",
}
_SEPARATORS = ",;\t|"
_HEADER_LINES = 50
_HEADER_CHARS = 10_000
_CLOCK_ONLY = re.compile(r"\D{0,3}\d\d?[:時时点]")
_REACTION_COUNT = re.compile(r"\((\d{1,9})\)")  # 👍 (2),🎉 (1)
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")  # as pandas writes a column of ids with blanks in it
_MESSAGE_FIELDS = ("text", "author", "time", "date")
_DISCORD_COLUMNS = {"author", "date", "content", "attachments"}
_DISCORD_NOTICES = {"Pinned a message.", "Joined the server.", "Started a thread."}
_DISCORD_FILE_NAME = re.compile(r".* - (.+?) \[\d+\].*")  # Server - Category - channel [id]

Row = dict[str, str]


@dataclass(frozen=True, slots=True)
class _Header:
    line: int
    separator: str
    cells: list[str]
    columns: dict[str, int]


def read_sheet(source: Source, text: str, reading: Reading) -> Iterator[Channel]:
    header = _find_header(source, text)
    rows = dict(islice(_rows(source, text, header), MAX_FILE_MESSAGES + 1))
    if len(rows) > MAX_FILE_MESSAGES:
        raise source.error(TOO_MANY)
    try:
        times = read_times([_when(row) for row in rows.values()], reading.zone, reading.date_order)
    except TimeError as error:
        raise source.error(error, list(rows)[error.index]) from None

    from_discord = _DISCORD_COLUMNS.issubset(map(str.lower, header.cells))
    file_name = _DISCORD_FILE_NAME.sub(r"\1", source.path.stem)
    posts: dict[str, list[Post]] = defaultdict(list)
    notices = []
    for number, (row, time) in enumerate(zip(rows.values(), times, strict=True), start=1):
        if from_discord and row["text"] in _DISCORD_NOTICES:
            notices.append(time)
            continue
        author = row.get("author", "")
        id_, parent = (_WHOLE_NUMBER.sub(r"\1", row.get(field, "")) for field in ("id", "reply_to"))
        posts[row.get("channel") or file_name].append(
            Post(
                id=id_ or str(number),
                text=plain_text(row["text"]) if from_discord else row["text"],
                author=re.sub(r"#\d{4}$", "", author) if from_discord else author,
                time=time,
                reply_to=parent if parent not in ("", id_) else None,
                score=_score(row.get("score", "")),
                link=row.get("link", ""),
                author_id=row.get("author_id", ""),
            )
        )
    for name in posts or [file_name]:
        yield Channel(name, tidy(posts[name], source.name), notices=notices)


def _find_header(source: Source, text: str) -> _Header:
    """The first of the top lines that names a text column and an author or time, under any separator."""
    top = text[: _HEADER_LINES * _HEADER_CHARS].split("\n")
    for number, line in enumerate(islice(top, _HEADER_LINES), start=1):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line[:_HEADER_CHARS]], delimiter=separator, skipinitialspace=True))
                columns = _columns(cells)
                if "text" in columns and columns.keys() & {"author", "time", "date"}:
                    return _Header(number, separator, [cell.strip() for cell in cells], columns)
    raise source.error(
        "not a Slack or Discord export, JSON Lines or a .dat thread; nor a sheet, since none of its first "
        f"{_HEADER_LINES} lines is a header such as author,time,text."
    )


def _columns(cells: Sequence[str]) -> dict[str, int]:
    names = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold()) for cell in cells]
    columns = {}
    for field, usual in _COLUMN_NAMES.items():
        if found := [names.index(name) for name in usual.split() if name in names]:
            columns[field] = found[0]
    return columns


def _rows(source: Source, text: str, header: _Header) -> Iterator[tuple[int, Row]]:
    """Each message's fields, with the line that it starts on."""
    body = islice(source.lines(text), header.line, None)
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, strict=True)
    width = max(index for index, cell in enumerate(header.cells) if cell) + 1
    needed = max(header.columns.get(field, 0) for field in _MESSAGE_FIELDS) + 1
    last_line = 0 if text.endswith("\n") else text.count("\n") + 1
    line = header.line + 1
    try:
        for padded in reader:
            start, line = line, header.line + reader.line_num + 1
            cells = [cell.strip() for cell in padded]
            if not any(cells) or cells == header.cells:
                continue
            if len(cells) < (width if line - 1 == last_line else needed):
                raise source.error(f"the row is cut short: it has {len(cells)} of {width} columns.", start)
            if any(cells[len(header.cells) :]):
                cause = (
                    f"the row has more columns than the header. Quote text that holds {header.separator!r}."
                )
                raise source.error(cause, start)
            row = {field: cells[at] for field, at in header.columns.items() if at < len(cells)}
            if len(row["text"]) > MAX_MESSAGE_CHARS:
                raise source.error(f"the message is {TOO_LONG}.", start)
            if any(map(row.get, _MESSAGE_FIELDS)):  # unlike a row of totals
                yield start, row
    except csv.Error as error:
        raise source.error(_cause(error), line) from None


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a quote is never closed, or a cell is {TOO_LONG}."
    if "end of data" in str(error):
        return "the file is cut short: a quote is never closed."
    return f"a quote is out of place ({error})."


def _score(cell: str) -> int:
    try:
        return int(float(cell.replace(",", "")))
    except (ValueError, OverflowError):
        return sum(map(int, _REACTION_COUNT.findall(cell)))


def _when(row: Row) -> str:
    day, time = row.get("date", ""), row.get("time", "")
    return f"{day} {time}".strip() if _CLOCK_ONLY.match(time) else time or day
