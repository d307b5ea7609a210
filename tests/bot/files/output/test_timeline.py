from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from bot.files.output.timeline import timeline
from core.digest import Pick, Quote, Topic
from tests.bot.files.output.reports import day, post, report


def test_a_day_has_round_ticks_and_a_mark_for_each_pick():
    chart = timeline(day())
    assert [label for _, label in chart.ticks] == ["10:00", "12:00", "14:00"]
    assert [(mark.topic, mark.line.author) for mark in chart.marks] == [(1, "ben"), (2, "陈静")]


def test_one_moment_has_no_chart():
    assert timeline(report([post(0, "alone")])) is None


@given(st.integers(1, 7).flatmap(lambda digits: st.sets(st.integers(0, 10**digits), min_size=2, max_size=8)))
def test_any_span_fits_the_chart(minutes):
    posts = [post(minute, "text") for minute in sorted(minutes)]
    picks = tuple(Pick(Quote(each, "text", at)) for at, each in enumerate(posts))
    chart = timeline(report(posts, [Topic(("topic",), picks)], zone=ZoneInfo("America/New_York")))
    assert sum(bar.count for bar in chart.bars) == len(posts)
    assert len(chart.bars) <= 56
    assert 1 <= len(chart.ticks) <= 5
    assert all(0 <= mark.at < 1 for mark in chart.marks)
