from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.files.times import TimeError, read_times

TOKYO = ZoneInfo("Asia/Tokyo")


@pytest.mark.parametrize(
    "text",
    [
        "2026-11-17T12:04:00Z",
        "2026-11-17 21:04",
        "2026/11/17 21:04:00",
        "20261117T210400+0900",
        "17/11/2026 21:04",
        "17.11.2026 21:04",
        "11/17/26 9:04 PM",
        "17-Nov-26 09:04 PM",
        "November 17th, 2026 at 9:04\u202fpm",
        "Tue Nov 17 2026 21:04:00 GMT+0900",
        "Tue, 17 Nov 2026 07:04:00 EST",
        "2026-11-17 21:04 UTC+9",
        "2026年11月17日(火) 21時4分",
        "２０２６年１１月１７日 午後9:04",
        "2026年11月17日 星期二 下午9点04分00秒",
        "1794917040",
        "1794917040000",
        "46343.877777778",
    ],
)
def test_every_spelling_is_the_same_moment(text):
    assert read_times([text], TOKYO) == [datetime(2026, 11, 17, 12, 4, tzinfo=UTC)]


@pytest.mark.parametrize(
    ("texts", "order", "first"),
    [
        (["01/02/2027", "13/02/2027"], None, date(2027, 2, 1)),
        (["01/02/2027", "01/13/2027"], None, date(2027, 1, 2)),
        (["01.02.2027"], None, date(2027, 2, 1)),
        (["02/02/2027"], None, date(2027, 2, 2)),
        (["01/02/2027"], "mdy", date(2027, 1, 2)),
        (["26/11/17"], "ymd", date(2026, 11, 17)),
    ],
)
def test_the_whole_file_or_an_option_settles_the_order(texts, order, first):
    assert read_times(texts, UTC, order)[0].date() == first


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["", "01/02/2027"], "--date-order dmy for 2027-02-01 or --date-order mdy for 2027-01-02"),
        (["", "26/11/17"], "ambiguous"),
        (["13/01/2027", "01/13/2027"], "another order"),
        (["", "09:04"], "needs a date with a year"),
        (["", "Nov 17 09:04"], "needs a date with a year"),
        (["", "2026-11-17 09:04 CST"], "time zone is unknown or ambiguous"),
        (["", "2026-02-30 09:04"], "day"),
    ],
)
def test_nothing_is_guessed(texts, cause):
    with pytest.raises(TimeError, match=cause) as caught:
        read_times(texts, UTC)
    assert caught.value.index == 1
