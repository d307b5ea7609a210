import re
from zoneinfo import ZoneInfo

import pytest

from core.options import Options
from tests.bot.files.output.reports import day, one_pick, post, report, written

FORMATS = ["text", "markdown", "html", "json"]
DISPLAYS = FORMATS[:3]


def test_the_first_line_gives_the_period_asked_for_and_its_zone():
    facts = day(since="2026-11-16", until="2026-11-18", zone=ZoneInfo("Asia/Tokyo")).facts
    assert facts == ["2026-11-16 00:00 – 2026-11-19 00:00 Asia/Tokyo", "2 of 13 messages"]


def test_a_time_shows_its_date_only_where_the_first_line_leaves_it_open():
    assert day().when(post(5, "")) == "09:05"
    assert day().when(post(-1440, "")) == "11-16 09:00"
    assert day().when(post(-1440 * 365, "")) == "2025-11-17 09:00"


@pytest.mark.parametrize(("text", "language"), [("了解です", "ja"), ("收到", "zh"), ("D'accord", "en")])
def test_labels_follow_the_messages(text, language):
    assert report([post(0, text)]).language == language


@pytest.mark.parametrize("format_", DISPLAYS)
def test_an_empty_digest_says_why(format_):
    assert "It was quiet" in written(format_, report([post(0, "old")], since="1h"))
    assert "--bots" in written(format_, report([post(0, "deployed", context_only=True)]))
    assert "matches" in written(format_, report([post(0, "hello")], options=Options(only="decision")))


@pytest.mark.parametrize("format_", DISPLAYS)
def test_generated_words_are_marked_and_come_first(format_):
    shown = written(format_, day(summary="Checkout was fixed."))
    assert shown.index("Generated summary") < shown.index("Checkout was fixed.") < shown.rindex("retry limit")


@pytest.mark.parametrize("format_", FORMATS)
def test_no_control_sequence_gets_out(format_):
    hostile = "a\x1b]0;title\x07\x9b2J\u202eb\rc"
    shown = written(
        format_,
        one_pick(hostile, hostile, heading=hostile, title=hostile, link=f"https://a.example/{hostile}"),
    )
    assert not re.search("[\x1b\x07\x9b\u202e\r]", shown)


@pytest.mark.parametrize("format_", FORMATS)
def test_links_are_web_addresses_without_secrets(format_):
    assert "alert" not in written(format_, one_pick("hello", link="javascript:alert(1)"))
    assert "s3cr3tvalue" not in written(
        format_, one_pick("hello", link="https://a.example/?token=s3cr3tvalue")
    )
