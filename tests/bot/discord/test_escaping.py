import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.discord.escaping import escape, size

PIECES = [
    *"\\*_~|`<>[]()@#-+:.! \n\r\u2028a1あ中😀",
    *("**", "||", "```", "> ", "1. ", "-# ", "@everyone", "<@1>", "<#1>", "<t:1:R>", "</a:1>", "<:a:1>"),
    *("https://a.example/x_y", "[a](https://b.example)"),
]
texts = st.lists(st.sampled_from(PIECES)).map("".join)
# Discord reads left to right: an escape or a wrapped URL is taken whole, and nothing in it is markup.
LITERAL = re.compile(r"\\([^0-9A-Za-z\s])|<(https?://[^\s<>]+)>")


@settings(max_examples=300)
@given(texts, st.booleans())
def test_the_reader_sees_exactly_what_was_written(text, links):
    shown = LITERAL.sub(lambda found: found[1] or found[2], escape(text, links=links))
    assert shown == " ".join(text.split())


@settings(max_examples=300)
@given(texts, st.booleans())
def test_no_markup_is_left_live(text, links):
    live = LITERAL.sub("x", escape(text, links=links))
    assert not re.search(r"[\\*_~|`<>\[\]@\n]|://|^[#+-]|^\d+\. ", live)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://a.example/x_y.", "see <https://a.example/x_y>."),
        ("https://a.example/東京。次", "<https://a.example/東京>。次"),
        ("(https://a.example)", "(<https://a.example>)"),
        ("https://a.example.co…", r"https\://a.example.co…"),
        ("[a](https://b.example)", r"\[a\](<https://b.example>)"),
    ],
)
def test_only_whole_urls_stay_clickable(text, expected):
    assert escape(text, links=True) == expected


def test_a_name_cannot_reverse_the_rest_of_its_line():
    assert escape("ben\u202e") == "ben"


def test_an_emoji_counts_twice():
    assert size("a😀") == 3
