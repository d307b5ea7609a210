"""Periods in English, Japanese and Chinese: `3h`, `since monday`, `昨日`, `最近200条`."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from bot.requests import NotUnderstoodError

EXAMPLE = "3d"
DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Window:
    """Messages from `since` up to but not including `until`; of those, the `last` so many. Times are UTC."""

    since: datetime | None
    until: datetime
    last: int | None = None


def _table(*rows: tuple[int, str]) -> dict[str, int]:
    return {word: value for value, words in rows for word in words.split()}


_MINUTES = _table(
    (1, "m min mins minute minutes 分 分間 分钟 分鐘"),
    (60, "h hr hrs hour hours 時間 小时 小時 个小时 個小時"),
    (1440, "d day days 日 日間 天"),
    (7 * 1440, "w week weeks 週 週間 周 星期 个星期 個星期"),
    (30 * 1440, "month months か月 ヶ月 カ月 ヵ月 个月 個月"),
)
_NUMERALS = _table((2, "两 兩"), *enumerate("一二三四五六七八九十", start=1))
_DAYS_AGO = _table(
    (0, "today 今日 本日 きょう 今天"), (1, "yesterday 昨日 きのう 昨天"), (2, "一昨日 おととい 前天")
)
_WEEKS_AGO = _table((0, "thisweek 今週 本周 本週 这周 這週"), (1, "lastweek 先週 上周 上週"))
_MONTHS_AGO = _table((0, "thismonth 今月 本月 这个月 這個月"), (1, "lastmonth 先月 上月 上个月 上個月"))
WEEKDAYS = _table(
    (0, "mon monday 月曜 月曜日 周一 週一 星期一"),
    (1, "tue tues tuesday 火曜 火曜日 周二 週二 星期二"),
    (2, "wed wednesday 水曜 水曜日 周三 週三 星期三"),
    (3, "thu thur thurs thursday 木曜 木曜日 周四 週四 星期四"),
    (4, "fri friday 金曜 金曜日 周五 週五 星期五"),
    (5, "sat saturday 土曜 土曜日 周六 週六 星期六"),
    (6, "sun sunday 日曜 日曜日 周日 週日 星期日 星期天"),
)

_RECENT = "(?:last|past|過去|直近|最近|最新|ここ|过去|近)"
_COUNT = re.compile(
    rf"{_RECENT} ?(\d{{1,9}}) ?(?:messages?|posts?|件|条|條)?|(\d{{1,9}}) ?(?:messages?|posts?|件|条|條)"
)
_DURATION = re.compile(
    rf"(?P<recent>{_RECENT})? ?(?P<number>\d{{1,6}}(?:\.\d{{1,2}})?|[{''.join(_NUMERALS)}])?"
    rf" ?(?P<unit>{'|'.join(_MINUTES)})(?:以内|内)?"
)
_SINCE = re.compile(r"(?:since |from |[从從自] ?)?(.+?) ?(?:から|以降|以来|以來|开始|開始|起|\.\.)?")
_RANGE = re.compile(r"(?:from |[从從自] ?)?(.+?) ?(?:\.\.|~|〜| to |から|到|至) ?(.+?)(?:まで)?")
_DATE = re.compile(r"(?:(\d{4})[-/年])?(\d{1,2})[-/月](\d{1,2})[日号]?")
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dt[\d:.]+(?:z|[+-]\d\d:\d\d)")
_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d)|[時点點](?:(\d{1,2})分?)?|(?=[ap]m))([ap]m)?")
_DAY_AND_CLOCK = re.compile(rf"(.*?)[ tの]?(?<!\d)({_CLOCK.pattern})")


def fold(text: str) -> str:
    """Lower case, half-width digits and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def resolve(text: str, now: datetime) -> Window:
    """Work out a period in the zone of `now`. A duration runs back from now; a range includes its ends."""
    with suppress(ValueError, OverflowError):  # 30 February, or a duration longer than the calendar
        if window := _window(fold(text), now):
            return window
    raise NotUnderstoodError(text, EXAMPLE)


def is_period(text: str) -> bool:
    try:
        resolve(text, datetime.now(UTC))
    except NotUnderstoodError:
        return False
    return True


def clock(text: str) -> time | None:
    """Read a time of day: `09:00`, `9am`, `9時30分`, `9点`."""
    match = _CLOCK.fullmatch(text)
    if not match:
        return None
    hour, minute, half = int(match[1]), int(match[2] or match[3] or 0), match[4]
    if minute > 59 or hour not in (range(1, 13) if half else range(24)):
        return None
    return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)


def _window(text: str, now: datetime) -> Window | None:
    # Arithmetic on local times would ignore a change of the clocks.
    end = now.astimezone(UTC)
    if span := _span(text, now):
        return Window(span[0], min(span[1], end)) if span[0] < span[1] else Window(span[0], end)
    if match := _COUNT.fullmatch(text):
        count = int(match[1] or match[2])
        return Window(None, end, count) if count else None
    if (match := _DURATION.fullmatch(text)) and (match["number"] or match["recent"]):
        number = _NUMERALS.get(match["number"]) or float(match["number"] or 1)
        return Window(end - timedelta(minutes=number * _MINUTES[match["unit"]]), end) if number else None
    if (match := _RANGE.fullmatch(text)) and (first := _span(match[1], now)):
        last = _span(match[2], now, after=first[0].astimezone(now.tzinfo).date())
        return Window(first[0], min(last[1], end)) if last and first[0] < last[1] else None
    if (match := _SINCE.fullmatch(text)) and (span := _span(match[1], now)):
        return Window(span[0], end)
    return None


def _span(text: str, now: datetime, after: date | None = None) -> tuple[datetime, datetime] | None:
    """The start and end of a named day, week or month; the same moment twice for a time of day."""

    def moment(day: date, at: time = time.min) -> datetime:
        return datetime.combine(day, at, now.tzinfo).astimezone(UTC)

    today, word = now.date(), text.replace(" ", "")
    if word in _WEEKS_AGO:
        monday = today - DAY * (today.weekday() + 7 * _WEEKS_AGO[word])
        return moment(monday), moment(monday + 7 * DAY)
    if word in _MONTHS_AGO:
        first = (today.replace(day=1) - DAY * _MONTHS_AGO[word]).replace(day=1)
        return moment(first), moment((first + 31 * DAY).replace(day=1))
    if _INSTANT.fullmatch(text):
        instant = datetime.fromisoformat(text.upper()).astimezone(UTC)
        return instant, instant
    if day := _day(text, today, after):
        return moment(day), moment(day + DAY)
    if (match := _DAY_AND_CLOCK.fullmatch(text)) and (at := clock(match[2])):
        day = _day(match[1], today, after) if match[1] else after or today - DAY * (at > now.time())
        return (moment(day, at), moment(day, at)) if day else None
    return None


def _day(text: str, today: date, after: date | None) -> date | None:
    """A weekday or a date without a year is the latest such day, or else the first one from `after` on."""
    anchor, step = (after, 1) if after else (today, -1)
    if text in _DAYS_AGO:
        return today - DAY * _DAYS_AGO[text]
    if (weekday := WEEKDAYS.get(text.removeprefix("last "))) is not None:
        days = step * (weekday - anchor.weekday()) % 7
        return anchor + DAY * step * (days or 7 * (text.startswith("last ") and not after))
    if not (match := _DATE.fullmatch(text)):
        return None
    month, day = int(match[2]), int(match[3])
    if match[1]:
        return date(int(match[1]), month, day)
    for year in range(anchor.year, anchor.year + 9 * step, step):  # far enough for 29 February
        with suppress(ValueError):
            if step * (date(year, month, day) - anchor).days >= 0:
                return date(year, month, day)
    return None
