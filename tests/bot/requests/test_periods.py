from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.requests import NotUnderstoodError, suggestions
from bot.requests.periods import Window, is_period, resolve

TOKYO = ZoneInfo("Asia/Tokyo")
NEW_YORK = ZoneInfo("America/New_York")
NOW = datetime(2026, 12, 9, 14, 30, tzinfo=TOKYO)  # a Wednesday
moments = st.builds(
    datetime.astimezone,
    st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from([TOKYO, NEW_YORK, ZoneInfo("Australia/Lord_Howe"), ZoneInfo("America/Santiago")]),
)


def at(text):
    return datetime.fromisoformat(f"2026-{text}").replace(tzinfo=TOKYO) if text else NOW


@pytest.mark.parametrize(
    ("forms", "since", "until"),
    [
        ("3h|3 hours|last 3 hours|３時間|過去3時間|3小时|最近三个小时", "12-09 11:30", ""),
        ("last hour|past hour|60m|60分|60分钟", "12-09 13:30", ""),
        ("1.5h|90 min", "12-09 13:00", ""),
        ("2d|2 Days|2日間|两天|2天", "12-07 14:30", ""),
        ("1w|past week|1週間|一周", "12-02 14:30", ""),
        ("today|今日|今天|wednesday", "12-09", ""),
        ("yesterday|昨日|昨天|tue|火曜日|星期二|12月8日|12/8|2026-12-08", "12-08", "12-09"),
        ("last wednesday", "12-02", "12-03"),
        ("一昨日|前天", "12-07", "12-08"),
        (
            "this week|今週|本周|since monday|月曜から|月曜日以降|周一以来|从周一开始|2026-12-07..",
            "12-07",
            "",
        ),
        ("last week|先週|上周", "11-30", "12-07"),
        ("this month|今月|本月", "12-01", ""),
        ("last month|先月|上个月", "11-01", "12-01"),
        ("since 9:00|since 9am|9時から|从9点开始", "12-09 09:00", ""),
        ("since 6pm|since yesterday 18:00|昨日の18時から|since 2026-12-08T18:00", "12-08 18:00", ""),
        ("since 2026-12-08T09:00:00+00:00", "12-08 18:00", ""),
        ("2026-12-01..2026-12-05|12月1日〜12月5日|12月1日から12月5日まで|12月1日到12月5日", "12-01", "12-06"),
        ("from 2026-12-01 09:00 to 2026-12-01 18:00|12/1 9:00..18:00", "12-01 09:00", "12-01 18:00"),
        ("mon..fri|12/7..12/20", "12-07", ""),
    ],
)
def test_each_form_names_the_same_window(forms, since, until):
    for form in forms.split("|"):
        assert resolve(form, NOW) == Window(at(since), at(until)), form


@pytest.mark.parametrize("form", ["last 200", "last 200 messages", "直近200件", "２００件", "最近200条"])
def test_a_count_has_no_start(form):
    assert resolve(form, NOW) == Window(None, NOW, 200)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0h",
        "last 0",
        "3",
        "h",
        "2026-02-30",
        "2026-12-05..2026-12-01",
        "999999w",
        "since",
        "25:00",
        "-3h",
    ],
)
def test_what_is_no_period_is_named(text):
    with pytest.raises(NotUnderstoodError) as raised:
        resolve(text, NOW)
    assert raised.value.word == text


def test_yesterday_has_25_hours_when_the_clocks_went_back():
    window = resolve("yesterday", datetime(2026, 11, 2, 8, tzinfo=NEW_YORK))
    assert window.until - window.since == timedelta(hours=25)


@given(moments, st.integers(1, 2000))
def test_a_duration_runs_back_from_now_in_real_hours(now, hours):
    window = resolve(f"{hours}h", now)
    assert window.until.timestamp() == now.timestamp()
    assert window.until - window.since == timedelta(hours=hours)
    assert resolve(f"{hours}時間", now) == resolve(f"{hours}小时", now) == window


@given(moments)
def test_neighbouring_periods_meet_without_gap_or_overlap(now):
    for earlier, later in [("yesterday", "today"), ("last week", "this week"), ("last month", "this month")]:
        assert resolve(earlier, now).until == resolve(later, now).since <= now


@given(moments, st.text("0123456789-/:. ~hdwm年月日時分からまで²٣", max_size=24) | st.text(max_size=12))
def test_any_text_is_a_window_or_is_not_understood(now, text):
    with suppress(NotUnderstoodError):
        assert resolve(text, now).until <= now


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
@pytest.mark.parametrize("typed", ["", "1", "１２"])
def test_suggested_periods_are_understood(language, typed):
    offers = suggestions.periods(typed, language)
    assert len(offers) == (4 if typed else 9)
    assert all(map(is_period, offers))


def test_zones_are_suggested_from_any_part_of_their_name():
    assert suggestions.zones("new y") == ["America/New_York"]
    assert len(suggestions.zones("")) == 25
