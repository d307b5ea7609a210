import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.reply import Button, Example, Heading, Item, Line, Note, Reply, split
from bot.slack.blocks import fits, render
from tests.bot.slack.rules import RefusalError, check_message, displayed, nodes, pings

LINK = "https://example.slack.com/archives/C00000001/p1700000000000100"
PIECES = [
    "<!channel>",
    "<@U1>",
    "@here",
    "<https://example.com|click>",
    "*",
    "_",
    "~",
    "`",
    "&",
    ":",
    "日本",
    " ",
]
markup = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def item(text, author="aiko", label=""):
    return Item((Line(label, author, "10:02", LINK, text),))


@given(markup)
def test_no_words_ping_link_or_break_a_message(text):
    parts = (Heading(text), Note(text), Note(f"{text}.", aside=True), Example(text, text), item(text, text))
    for reply in (Reply(text, parts), Reply(blocks=parts)):
        message = render(reply)
        check_message(message)
        assert not pings(message)
        assert "<" not in message["text"]
        assert [node["url"] for node in nodes(message["blocks"]) if "url" in node] == [LINK]


@pytest.mark.parametrize(
    ("label", "text"),
    [("決定", "明日*API*を出します"), ("决定", "周四_发布_"), ("Decided", "a*b <c> &amp; 10:30:45")],
)
def test_styles_are_structure_so_no_mark_shows_or_is_lost(label, text):
    message = render(Reply(blocks=(item(text, label=label),)))
    assert displayed(message) == f"{label}  aiko 10:02  {text}"
    assert {"type": "text", "text": f"{label}  ", "style": {"bold": True}} in nodes(message["blocks"])


def test_code_and_emoji_look_as_they_did():
    spans = list(nodes(render(Reply(blocks=(item("run `a :b:` :+1::skin-tone-2: std::map::at"),)))["blocks"]))
    assert {"type": "text", "text": "a :b:", "style": {"code": True}} in spans
    assert [each["name"] for each in spans if each["type"] == "emoji"] == ["+1"]


def test_a_notification_previews_the_title_and_no_quote():
    assert render(Reply("#ops", (item("the secret plan"),)))["text"] == "#ops"


@pytest.mark.parametrize("text", ["ok", "長い文章。" * 50], ids=["many blocks", "many characters"])
def test_a_long_reply_is_split_between_items_into_messages_that_slack_takes(text):
    blocks = [part for n in range(80) for part in (Heading(f"topic {n}"), item(f"{text} [{n}]"))]
    reply = Reply("#ops", tuple(blocks), (Button("Share", "v"),))
    with pytest.raises(RefusalError):
        check_message(render(reply))
    messages = [render(part) for part in split(reply, fits)]
    for message in messages:
        check_message(message)
    assert all(sum(f"{text} [{n}]" in displayed(each) for each in messages) == 1 for n in range(80))
