import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.slack.payloads import permalink, read_message

NAMES = {"U1": "aiko", "U2": "ben", "C1": "ops", "S1": "oncall"}


def read(text="", bots=None, **fields):
    return read_message({"ts": "1700000000.000100", "user": "U1", "text": text, **fields}, NAMES, bots)


def rich(*elements, kind="rich_text_section", **fields):
    return [{"type": "rich_text", "elements": [{"type": kind, "elements": list(elements), **fields}]}]


def span(text, **style):
    return {"type": "text", "text": text, "style": style}


@pytest.mark.parametrize(
    ("mrkdwn", "text"),
    [
        ("ask <@U2> in <#C1|>", "ask @ben in #ops"),
        ("<@U9> <#C9|> <!subteam^S9>", "@someone #channel @group"),
        ("<@U9|chen> <#C9|old> <!subteam^S9|@sre>", "@chen #old @sre"),
        ("<!here> <!channel|channel> <!subteam^S1>", "@here @channel @oncall"),
        ("due <!date^1700000000^{date}|14 November>", "due 14 November"),
        ("<https://example.com/a_b_c?x=1&amp;y=2>", "https://example.com/a_b_c?x=1&y=2"),
        ("<https://example.com|the plan>", "the plan (https://example.com)"),
        (
            "<http://example.com|example.com> <mailto:a@example.com|a@example.com>",
            "example.com a@example.com",
        ),
        ("&gt; quoted\n1 &lt; 2 &amp;amp; &lt;@U2&gt;", "> quoted\n1 < 2 &amp; <@U2>"),
        ("*bold* _italic_ *_both_*", "bold italic both"),
        ("on ~Tuesday~ Thursday", "on ~~Tuesday~~ Thursday"),
        ("~see <https://example.com> first~", "~~see https://example.com first~~"),
        ("日程は ~木曜~ 金曜", "日程は ~~木曜~~ 金曜"),
        *(
            (same, same)
            for same in (
                "copy ~/a to ~/b, in ~5 or ~10 minutes",
                "10~20件、30~40件",
                "2 * 3 * 4 and __init__ and snake_case_name",
                "`*.py` and ```a *b* c``` :white_check_mark:",
            )
        ),
    ],
)
def test_mrkdwn_becomes_plain_text(mrkdwn, text):
    assert read(mrkdwn).text == text


@pytest.mark.parametrize(
    ("blocks", "text"),
    [
        (rich(span("日程は"), span("木曜", strike=True), span("金曜")), "日程は~~木曜~~金曜"),
        (rich(span("old\nolder ", strike=True), span("new")), "~~old~~\n~~older~~ new"),
        (rich(span("go get ", code=True), span("x", code=True, bold=True)), "`go get x`"),
        (rich({"type": "user", "user_id": "U2"}, {"type": "emoji", "name": "wave"}), "@ben:wave:"),
        (rich(span("one\ntwo"), kind="rich_text_quote"), "> one\n> two"),
        (rich(span("a < b"), kind="rich_text_preformatted"), "```a < b```"),
        (
            rich(*({"elements": [span(word)]} for word in "ab"), kind="rich_text_list", style="ordered"),
            "1. a\n2. b",
        ),
        (rich({"elements": [span("theirs")]}, kind="rich_text_list", border=1), "> • theirs"),
        ([{"type": "section", "text": {"type": "mrkdwn", "text": "*hi* <@U2>"}}], "hi @ben"),
        ([{"type": "divider"}], "fallback"),
        (None, "fallback"),
    ],
)
def test_blocks_are_what_slack_shows_so_they_win(blocks, text):
    assert read("fallback", blocks=blocks).text == text


def test_a_name_that_only_the_text_carries_is_used_for_blocks():
    assert read("<#C9|old>", blocks=rich({"type": "channel", "channel_id": "C9"})).text == "#old"


def test_a_forward_is_a_quotation_and_its_mentions_call_nobody():
    message = read("<!subteam^S1> fyi", attachments=[{"is_share": True, "text": "<@U2> ship it?\nok"}])
    assert (message.text, message.forwarded) == ("@oncall fyi\n> @ben ship it?\n> ok", True)
    assert message.mentions == ("S1",)


def test_previews_are_not_the_posters_words():
    link = "https://example.slack.com/archives/C9/p1"
    previews = [{"is_msg_unfurl": True, "text": "private words"}, {"from_url": link, "title": "A page"}]
    message = read(f"<{link}>", attachments=previews)
    assert (message.text, message.forwarded) == (link, False)


def test_a_file_gives_its_caption_or_title_and_never_its_url():
    file = {"title": "Q3 plan", "url_private": "https://files.example.com/f?t=secret"}
    assert read("the plan", subtype="file_share", files=[file]).text == "the plan"
    assert read(None, files=[file]).text == read(None, file=file).text == "Q3 plan"


APP = {"user": None, "subtype": "bot_message", "bot_id": "B1"}
AVATAR = {"image_48": "https://example.com/a.png"}


@pytest.mark.parametrize(
    ("text", "fields", "kind", "author", "author_id"),
    [
        ("joined", {"subtype": "channel_join"}, "notice", "aiko", "U1"),
        ("also here", {"subtype": "thread_broadcast"}, "person", "aiko", "U1"),
        ("hi", {"user": "U9", "user_profile": {"display_name": "", "real_name": "Li"}}, "person", "Li", "U9"),
        ("built", {"user": "U9", "bot_id": "B1", "bot_profile": {"name": "CI"}}, "bot", "CI", "U9"),
        ("Reminder", {"user": "USLACKBOT", "username": "Slackbot"}, "bot", "Slackbot", "USLACKBOT"),
        ("sent from my editor", {"bot_id": "B1", "bots": {"U9"}}, "person", "aiko", "U1"),
        ("built", APP, "bot", "B1", "B1"),
        ("built", APP | {"username": "CI", "icons": {"emoji": ":robot:", **AVATAR}}, "bot", "CI", "B1"),
        ("<https://example.com|News>", APP | {"username": "Feed", "icons": AVATAR}, "bot", "Feed", "B1"),
        ("works for me", APP | {"username": "kim", "icons": AVATAR}, "person", "kim", "B1/kim"),
        ("works for me", APP | {"username": "kim (IRC)"}, "person", "kim (IRC)", "B1/kim (IRC)"),
        ("&lt;kim&gt; works for me", APP, "person", "kim", "B1/kim"),
        ("<@U2> asks: VPN?", APP | {"username": "Help", "workflow_id": "Wf1"}, "person", "Help (ben)", "U2"),
        ("Stand-up time", APP | {"username": "Daily", "workflow_id": "Wf1"}, "bot", "Daily", "B1"),
    ],
)
def test_who_is_speaking(text, fields, kind, author, author_id):
    message = read(text, **fields)
    assert (message.kind, message.author, message.author_id) == (kind, author, author_id)


def test_a_parent_is_not_its_own_reply():
    assert read(thread_ts="1700000000.000100").thread_ts is None
    assert read(thread_ts="1600000000.000100").thread_ts == "1600000000.000100"


def test_a_replys_link_opens_its_thread():
    link = permalink("https://example.slack.com/", "C1", "17.000200", "17.000100")
    assert link == "https://example.slack.com/archives/C1/p17000200?thread_ts=17.000100&cid=C1"


@given(st.text("*_~`<>|@#!&:\n\0 aあ"))
def test_any_markup_is_read_without_losing_a_word(text):
    if "<" in text:  # a token may stand for other words
        assert isinstance(read(text).text, str)
    else:
        assert [c for c in read(text).text if c.isalpha()] == [c for c in text if c.isalpha()]


def test_reading_a_payload_loads_no_sdk():
    code = "import sys, bot.slack.payloads; sys.exit(bool({'slack_sdk', 'aiohttp'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
