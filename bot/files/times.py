"""Times as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo

from bot.files.channel import DateOrder

_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?")
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{13})(?:[.,](\d+))?")  # a spreadsheet's days, or Unix s or ms
_NUMERIC_DATE = re.compile(r"(?<![\d:/.-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_RESPELLINGS = (
    (re.compile(r"(\d+) ?年 ?(\d+) ?月 ?(\d+) ?[日号]"), r"\1/\2/\3 "),
    (re.compile(r"\(\w{1,4}\)|.曜日|(?:星期|周)."), " "),  # weekdays
    (re.compile(r"(\d+)[時时点](\d+)分(?:(\d+)秒)?"), r"\1:\2:0\3"),
    (re.compile(r":0(\d\d)\b"), r":\1"),
    (re.compile(r"(?:午前|上午) ?([\d:]+)"), r"\1 AM"),
    (re.compile(r"(?:午後|下午) ?([\d:]+)"), r"\1 PM"),
    (re.compile(r"(?:UTC|GMT)(?=[+-])"), ""),  # dateutil would turn the sign round
)
_ZONE_HOURS = {"JST": 9, "KST": 9, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
YEARS = range(1900, 3000)
_MAX_CHARS = 80


class TimeError(ValueError):
    """One time of several cannot be read."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(cause)
        self.index = index


def read_times(texts: Sequence[str], zone: tzinfo, order: DateOrder | None = None) -> list[datetime | None]:
    """Read the times of one file together, since 13/02 in one row settles what 01/02 means in another."""
    spelled = [text if _ISO.fullmatch(text) else _respell(text[:_MAX_CHARS]) for text in texts]
    order = order or _date_order(spelled)
    times: list[datetime | None] = []
    for index, text in enumerate(spelled):
        try:
            time = _parse(text, order) if text else None
            if time and time.year not in YEARS:
                raise ValueError("it needs a date with a year")
            times.append(time.replace(tzinfo=zone) if time and time.utcoffset() is None else time)
        except (ValueError, ArithmeticError) as error:
            cause = str(error).partition(":")[0].lower()
            raise TimeError(index, f"cannot read the time {texts[index][:_MAX_CHARS]!r} ({cause}).") from None
    return times


def _respell(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    return text.strip()


def _parse(text: str, order: DateOrder) -> datetime:
    if _ISO.fullmatch(text):
        return datetime.fromisoformat(text)
    if number := _NUMBER.fullmatch(text):
        digits, value = len(number[1]), float(text.replace(",", "."))
        if digits == 5:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(value * 86400))
        return datetime.fromtimestamp(value / 1000 if digits == 13 else value, UTC)
    from dateutil.parser import parse  # slow to import, and no export of a platform's own needs it

    text = _NUMERIC_DATE.sub(lambda match: f"{_date(match, order)}", text)
    return parse(text, default=datetime.min, tzinfos=_offset)  # noqa: DTZ901


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        if name not in _ZONE_HOURS:
            raise ValueError("its time zone is unknown or ambiguous, so write it as an offset")
        return _ZONE_HOURS[name] * 3600
    return seconds


def _date(match: re.Match[str], order: DateOrder) -> date:
    fields = dict(zip(order, (match[1], match[3], match[4]), strict=True))
    year = int(fields["y"])
    century = 0 if year >= 100 else 1900 if year >= 70 else 2000
    return date(century + year, int(fields["m"]), int(fields["d"]))


def _date_order(texts: Sequence[str]) -> DateOrder:
    """The one order of day, month and year that fits every date written in numbers alone."""
    dates: dict[str, tuple[int, re.Match[str]]] = {}
    for index, text in enumerate(texts):
        if not _ISO.fullmatch(text) and (match := _NUMERIC_DATE.search(text)):
            dates.setdefault(match[0], (index, match))
    orders: list[DateOrder] = ["dmy", "mdy", "ymd"]
    for index, match in dates.values():
        orders = list(_readings(match, orders))
        if not orders:
            raise TimeError(index, f"{match[0]} is no date, or is written in another order than those above.")
    for index, match in dates.values():
        readings = _readings(match, orders)
        if len(set(readings.values())) > 1:
            choices = " or ".join(f"--date-order {order} for {day}" for order, day in readings.items())
            raise TimeError(index, f"the date {match[0]} is ambiguous. Give {choices}.")
    return orders[0]


def _readings(match: re.Match[str], orders: Sequence[DateOrder]) -> dict[DateOrder, date]:
    readings = {}
    for order in orders:
        if (order, match[2]) != ("mdy", "."):  # no country puts the month first with dots
            with suppress(ValueError):
                readings[order] = _date(match, order)
    return readings
