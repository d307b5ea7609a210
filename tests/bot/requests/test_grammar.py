import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.requests import (
    CatchupRequest,
    Command,
    DigestRequest,
    NotUnderstoodError,
    Ref,
    Request,
    RuleRequest,
    ScheduleRequest,
    TimezoneRequest,
    UnscheduleRequest,
)
from bot.requests.grammar import parse
from bot.requests.recurrence import cron_expression

CLAUSES = {
    "since monday": ("period", "since monday"),
    "<#C1|ops>": ("channel", Ref("C1", "ops")),
    "about billing errors": ("about", "billing errors"),
    "from <@U1>": ("author", Ref("U1")),
    "short": ("length", "short"),
    "decisions": ("only", "decision"),
    "using paper": ("method", "paper"),
}


@given(st.lists(st.sampled_from(sorted(CLAUSES)), unique=True))
def test_clauses_mix_in_any_order(clauses):
    assert parse(" ".join(clauses)) == DigestRequest(**dict(CLAUSES[clause] for clause in clauses))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", DigestRequest()),
        ("Can you summarize this thread, please?", DigestRequest()),
        ("まとめてください。", DigestRequest()),
        ("this week", DigestRequest(period="this week")),
        ("昨日をまとめて", DigestRequest(period="昨日")),
        ("总结一下昨天", DigestRequest(period="昨天")),
        ("from yesterday", DigestRequest(period="from yesterday")),
        ("３時間　請求について　短く", DigestRequest(period="3時間", about="請求", length="short")),
        ("昨天 关于账单 待办", DigestRequest(period="昨天", about="账单", only="action")),
        ("about long polling", DigestRequest(about="long polling")),
        ('about "open from today" long', DigestRequest(about="open from today", length="long")),
        (
            "#ops from @Ben Ito 3d",
            DigestRequest(channel=Ref(name="ops"), author=Ref(name="Ben Ito"), period="3d"),
        ),
        ("what did I miss?", DigestRequest()),
        ("about this thread", DigestRequest()),
        ("about the last week", DigestRequest(period="last week")),
        ('about "the"', DigestRequest(about="the")),
        ("about IT", DigestRequest(about="IT")),
        ("このスレッドについてまとめて", DigestRequest()),
        ("要約お願いします", DigestRequest()),
        ("帮我总结一下这个频道", DigestRequest()),
        ("昨日の決定事項をまとめて", DigestRequest(period="昨日", only="decision")),
        ("今週の請求について", DigestRequest(period="今週", about="請求")),
        ("会社の方針について", DigestRequest(about="会社の方針")),
        ("总结一下昨天的待办", DigestRequest(period="昨天", only="action")),
        ("from ben in #ops", DigestRequest(author=Ref(name="ben"), channel=Ref(name="ops"))),
        ("about billing for the last 3 days", DigestRequest(about="billing", period="last 3 days")),
        ("<@!42>", DigestRequest(author=Ref("42"))),
        ("HELP me", Command("help")),
        ("ヘルプ", Command("help")),
        ("optout", Command("optout")),
        ("timezone Asia/Tokyo", TimezoneRequest("Asia/Tokyo")),
        ("exclude <#C1|>", RuleRequest(include=False, channel=Ref("C1"))),
        ("include Deploy Bot", RuleRequest(include=True, person=Ref(name="Deploy Bot"))),
        ("catchup 2w #a #b", CatchupRequest(period="2w", channels=(Ref(name="a"), Ref(name="b")))),
        ("unschedule 3", UnscheduleRequest("3")),
        ("schedule daily 09:00 Asia/Tokyo", ScheduleRequest(when="daily 09:00", zone="Asia/Tokyo")),
        ("schedule catchup weekdays to me", ScheduleRequest(when="weekdays", what=CatchupRequest(), to="me")),
        (
            'schedule cron "0 9 * * 1" UTC <#C1> about Japan to <#C2>',
            ScheduleRequest(
                when='cron "0 9 * * 1"',
                zone="UTC",
                what=DigestRequest(channel=Ref("C1"), about="Japan"),
                to=Ref("C2"),
            ),
        ),
    ],
)
def test_requests(text, expected):
    assert parse(text) == expected


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("3d yesturday", "yesturday"),
        ("3 dayz", "3 dayz"),
        ("3d 2w", "2w"),
        ("short long", "long"),
        ("3d about", "about"),
        ("2026-02-30", "2026-02-30"),
        ("optout <@U2>", "<@U2>"),
        ("exclude", "exclude"),
        ("exclude <@U1> <@U2>", "<@U2>"),
        ("catchup about billing", "about"),
        ("schedule", "schedule"),
        ("schedule hourly", "hourly"),
        ("schedule daily 25:00", "25:00"),
        ("schedule daily 09:00 Asia/Tokio", "Asia/Tokio"),
        ("schedule daily 3d", "3d"),
        ('schedule cron "61 * * * *"', "61 * * * *"),
    ],
)
def test_the_word_at_fault_comes_with_an_example_that_works(text, word):
    with pytest.raises(NotUnderstoodError) as raised:
        parse(text)
    assert raised.value.word == word
    assert isinstance(parse(raised.value.example), Request)


@pytest.mark.parametrize(
    ("forms", "expression"),
    [
        ("daily|daily 09:00|every day at 9am|毎日9時|每天 9点", "0 9 * * *"),
        ("weekdays 18:30|平日 18時30分|工作日 18:30", "30 18 * * 1-5"),
        ("weekly|weekly mon|every monday 9:00|毎週月曜 9:00|每周一 9点", "0 9 * * 1"),
        ("weekly sun 12am", "0 0 * * 0"),
        ("cron 0 9 1 * *|cron “0 9 1 * *”", "0 9 1 * *"),
    ],
)
def test_recurrences(forms, expression):
    for form in forms.split("|"):
        assert cron_expression(parse(f"schedule {form}").when) == expression, form


VOCABULARY = ["schedule", "catchup", "exclude", "cron", "daily", "to", "me", "about", "from", "using"]
VOCABULARY += ["last", "3", "3d", "#", "<", '"', '""', "<@U1>", "<#C1>", "@", "?", "について", "..", "*"]


@given(st.lists(st.sampled_from(VOCABULARY) | st.text(max_size=4), max_size=7))
def test_any_text_is_a_request_or_names_a_word(words):
    try:
        assert isinstance(parse(" ".join(words)), Request)
    except NotUnderstoodError as error:
        assert error.example


def test_a_very_long_request_is_refused():
    with pytest.raises(NotUnderstoodError):
        parse("about " + "x " * 5000)
