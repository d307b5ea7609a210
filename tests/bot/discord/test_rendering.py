import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord import rendering
from bot.discord.spelling import native_command
from bot.reply import Example, Heading, Item, Line, Note, Reply, split
from tests.bot.discord.driver import shown

LINK = "https://discord.com/channels/1234567890123456789/1234567890123456789/1234567890123456789"


def line(text, author="aiko", **fields):
    return Line(**{"label": "", "author": author, "time": "10:02", "link": LINK, "text": text, **fields})


def descriptions(reply):
    return [embed.description for embed in rendering.embeds(reply)]


def displayed(reply):
    embeds = [embed.to_dict() for embed in rendering.embeds(reply)]
    return shown([SimpleNamespace(content="", embeds=embeds, ping_user_ids=[], ping_role_ids=[])])


def test_a_digest_is_laid_out_by_topic_with_each_time_linked():
    question = line("why does it time out?", label="Q", context=True)
    answer = line("the retry limit", "ben", label="✓")
    forward = line("freeze at noon", "chen", label="Forwarded", quotation=True)
    blocks = (
        Heading("retry"),
        Item((question, answer)),
        Heading("v2.4"),
        Item((forward,)),
        Note("2 bots", True),
    )
    assert descriptions(Reply("#release · 2 of 9", blocks))[0].splitlines() == [
        r"### \#release · 2 of 9",
        "**retry**",
        f"-# Q aiko [10:02]({LINK}) why does it time out?",
        f"✓ **ben** [10:02]({LINK}) the retry limit",
        "",
        "**v2.4**",
        f"Forwarded **chen** [10:02]({LINK}) “freeze at noon”",
        "-# 2 bots",
    ]


@pytest.mark.parametrize(
    "text", ["@everyone <@1> <@&2>", "[a](https://b.example)", "**太字**と`代码`", "\\", "||x"]
)
def test_quotes_names_and_headings_stay_text(text):
    seen = displayed(Reply(text, (Heading(text), Item((line(text, author=text),)))))
    assert seen.text == f"{text}\n{text}\n{text} 10:02 {text}"
    assert (seen.links, seen.pings) == ([LINK], [])


texts = st.builds(
    lambda piece, times: piece * times, st.sampled_from(["a", "*", "😀", "字"]), st.integers(1, 4000)
)
quotes = st.builds(line, st.one_of(texts, texts.map(lambda text: text[:200])), texts)
items = st.lists(quotes, min_size=1, max_size=3).map(tuple).map(Item)
headings = texts.map(lambda text: Heading(text[:100]))
topics = st.tuples(headings, st.one_of(items, st.builds(Note, texts)), items)


@given(st.lists(topics, max_size=8))
def test_any_reply_is_split_within_the_limits_and_loses_no_quote(some):
    reply = Reply("#general", tuple(block for topic in some for block in topic))
    messages = [descriptions(part) for part in split(reply, rendering.fits)]
    for message in messages:
        sizes = [len(text.encode("utf-16-le")) // 2 for text in message]
        assert 0 < len(sizes) <= 10
        assert max(sizes) <= 4096
        assert sum(sizes) <= 6000
    quoted = sum(len(block.lines) for block in reply.blocks if isinstance(block, Item))
    assert sum(text.count(f"]({LINK})") for message in messages for text in message) == quoted


def test_links_count_towards_the_limit_and_a_second_embed_is_used_first():
    def reply(count):
        return Reply(blocks=(Item((line("ok"),)),) * count)

    assert rendering.fits(reply(50))
    assert len(descriptions(reply(50))) == 2
    assert not rendering.fits(reply(60))


@pytest.mark.parametrize(
    ("typed", "native"),
    [
        ("/digest", "/digest"),
        (
            "/digest 3d #ops about billing from @ben short",
            "/digest period:3d channel:#ops about:billing from:@ben length:short",
        ),
        ("/digest decisions 昨日", "/digest period:昨日 only:decisions"),
        ("/digest catchup 1w #a #b", "/digest-catchup period:1w channels:#a #b"),
        (
            "/digest schedule daily 09:00 Asia/Tokyo to me",
            "/digest-schedule when:daily 09:00 zone:Asia/Tokyo to:me",
        ),
        ("/digest schedule weekdays 9:00 catchup", "/digest-schedule-catchup when:weekdays 9:00"),
        ("/digest unschedule 3", "/digest-unschedule number:3"),
        ("/digest timezone Asia/Tokyo", "/digest-timezone zone:Asia/Tokyo"),
        ("/digest exclude @github", "/digest-exclude person:@github"),
        ("/digest optout", "/digest-optout"),
        ("@Matome 3d", "@Matome 3d"),
    ],
)
def test_examples_are_spelt_as_native_commands(typed, native):
    assert native_command(typed) == native


def test_sentences_name_the_native_commands():
    reply = Reply(
        blocks=(Note("Undo it with /digest optin."), Example("/digest help", "/digest statusで確認"))
    )
    assert re.findall(r"/[a-z-]+", displayed(reply).text) == [
        "/digest-optin",
        "/digest-help",
        "/digest-status",
    ]
