"""2ch and 5ch threads: `name<>mail<>date ID:…<>body<>title`, one post a line, numbered from 1."""

import html
import re
from zoneinfo import ZoneInfo

from bot.files.channel import Channel, tidy
from bot.files.limits import MAX_FILE_MESSAGES, TOO_MANY
from bot.files.sources import Source
from bot.files.times import TimeError, read_times
from core.thread import Post

_FIELDS = 5
_BREAK = re.compile(r" ?<br ?/?> ?", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")  # what people type is escaped, so every tag is the board's
_ANCHOR = re.compile(r"(?:>>|＞＞|≫)(\d{1,5})")
_OPENING_ANCHOR = re.compile(rf"{_ANCHOR.pattern}\s+")
_POSTER_ID = re.compile(r"ID:([^\s?]+)")
_DATE = re.compile(r"\d{2,4}[/-]\d\d?[/-]\d\d?\S*(?: \d\d?:\d\d(?::\d\d)?)?")
_NOTICE = re.compile(r"あぼーん|うふ～ん|移転|停止|Over ?\d+", re.IGNORECASE)  # in place of the date


def read_dat(source: Source, text: str) -> Channel:
    if text.count("\n") > MAX_FILE_MESSAGES:
        raise source.error(TOO_MANY)
    rows = {}
    for line, row in enumerate(source.lines(text), start=1):
        if row.strip():
            rows[line] = fields = row.split("<>", _FIELDS)
            if len(fields) < _FIELDS:
                raise source.error(f"the post is cut short: it has {len(fields)} of {_FIELDS} fields.", line)
    dates = [match[0] if (match := _DATE.search(fields[2][:200])) else "" for fields in rows.values()]
    try:
        times = read_times(dates, ZoneInfo("Asia/Tokyo"), "ymd")
    except TimeError as error:
        raise source.error(error, list(rows)[error.index]) from None

    posts, notices = [], []
    for number, (fields, time) in enumerate(zip(rows.values(), times, strict=True), start=1):
        name, _, stamp, body = map(_plain, fields[:4])
        if _NOTICE.match(stamp):
            notices.append(time)
            continue
        parent = next((each for each in map(int, _ANCHOR.findall(body)) if 0 < each < number), None)
        opening = _OPENING_ANCHOR.match(body)
        poster = _POSTER_ID.search(stamp)
        posts.append(
            Post(
                id=str(number),
                text=body[opening.end() :] if opening else body,
                author=name,
                time=time,
                reply_to=str(parent) if parent else None,
                # Most posts share the board's default name, so without an ID each is a stranger's.
                author_id=poster[1] if poster else name if "◆" in name else f"#{number}",
            )
        )
    title = _plain(next(iter(rows.values()))[4])
    return Channel(source.path.stem, tidy(posts, source.name), title=title, language="ja", notices=notices)


def _plain(field: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub("\n", field))).strip()
