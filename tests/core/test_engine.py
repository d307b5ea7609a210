import random
import re
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.errors import MatomeError
from core.limits import MAX_POSTS
from core.thread import Post
from tests.core.chats import START, chat, digest_of, example, picked, shown, small_talk

LANGUAGES = ["en", "ja", "zh"]
DECISIONS = [
    "We decided to ship version 2.4 on Thursday.",
    "Decided: we will move the search cluster to Osaka.",
    "請求書の締め日は25日に決定しました。",
    "明日APIをリリースすることにしました。",
    "我们决定下周三发布新版本。",
]


def is_verbatim(quote):
    text = " ".join(quote.post.text.split())
    return re.search(".*".join(re.escape(piece.strip()) for piece in quote.text.split("…")), text, re.DOTALL)


def test_an_empty_window_has_nothing_to_show():
    digest = digest_of([])
    assert (digest.considered, digest.topics, digest.unanswered) == (0, (), ())


@pytest.mark.parametrize(
    "text", ["ok", "🎉🎉", "...", "。。。", "SHIP IT", "明日APIをリリースします。", "」です", ":+1:"]
)
@pytest.mark.parametrize("times", [1, 3, 40])
def test_any_content_gives_one_line(text, times):
    digest = digest_of([Post(str(number), text, "ana") for number in range(times)])
    assert digest.considered == times
    assert [pick.quote.text for pick in digest.picks] == [text]


@pytest.mark.parametrize("text", ["||all hidden||", "~~gone~~", "  ", "\x1b[31m"])
def test_a_post_with_nothing_to_show_is_never_picked(text):
    assert digest_of([Post("1", text, "ana")]).picks == []


@given(st.lists(st.text(st.characters() | st.sampled_from("`~|>\n。「?@ 日あ"), max_size=60), max_size=8))
def test_any_text_gives_a_digest_of_single_lines(texts):
    digest = digest_of([Post(str(number), text, text[:3]) for number, text in enumerate(texts)])
    assert len(set(shown(digest))) == len(shown(digest))
    assert all("\n" not in quote.text and "\x1b" not in quote.text for quote in digest.quotes())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_working_day_gives_a_short_verbatim_repeatable_digest(language):
    posts = example(language)
    digest = digest_of(posts)
    assert 4 <= len(digest.picks) <= len(posts) / 7
    assert all(is_verbatim(quote) for quote in digest.quotes())
    assert all(len(pick.context) <= 2 for pick in digest.picks)
    assert len(set(shown(digest))) == len(shown(digest))
    assert digest.gap == 0
    assert digest == digest_of(posts)


@pytest.mark.parametrize("decision", DECISIONS)
def test_a_decision_in_the_last_of_a_thousand_posts_is_picked(decision):
    posts = small_talk(999)
    digest = digest_of([*posts, Post("last", decision, "ana", posts[-1].time + timedelta(minutes=1))])
    assert "last" in picked(digest)


@pytest.mark.parametrize("decision", DECISIONS)
@pytest.mark.parametrize("others", [0, 1, 30])
def test_a_plain_decision_is_listed(decision, others):
    posts = [*small_talk(others), Post("it", decision, "ana", START + timedelta(hours=1))]
    assert picked(digest_of(posts, only="decision")) == ["it"]


def test_a_list_has_no_budget():
    rng = random.Random(0)
    names = ["".join(rng.choices("bcdfglmnprst", k=7)) for _ in range(60)]
    script = [
        f"p{n % 4}: We decided to retire the {name} service in week {n}." for n, name in enumerate(names)
    ]
    assert len(digest_of(chat("\n".join(script), minutes=9), only="decision").picks) > 50


def test_lengths_and_counts_order_the_digest_sizes():
    posts = example("en")
    short, normal, long = (
        len(digest_of(posts, length=length).picks) for length in ("short", "normal", "long")
    )
    assert short < normal < long
    assert len(digest_of(posts, posts=3).picks) == 3


def test_a_thin_window_does_not_fill_its_budget():
    assert len(digest_of(small_talk(150)).picks) < 8


def test_one_authors_posts_can_be_asked_for_in_any_letter_case():
    digest = digest_of(example("en"), author="@BEN")
    assert {pick.quote.post.author for pick in digest.picks} == {"ben"}
    assert digest_of(example("en"), author="nobody").picks == []


def test_an_old_parent_is_context_and_never_a_pick():
    parent, reply = chat("""
        ana: We decided to move billing to the new provider. Does anyone know when the old contract ends?
        bo re:1: It ends on 30 June.
    """)
    digest = digest_of([replace(parent, context_only=True), reply])
    assert (digest.considered, picked(digest), shown(digest)) == (1, ["2"], ["1", "2"])


def test_channels_share_one_budget_and_no_topic():
    posts = [replace(post, channel=language) for language in LANGUAGES for post in example(language)]
    digest = digest_of(posts)
    assert len(digest.picks) <= 20
    assert {topic.channel for topic in digest.topics} == set(LANGUAGES)
    for topic in digest.topics:
        assert {line.post.channel for pick in topic.picks for line in pick.lines} == {topic.channel}


def test_too_many_posts_are_refused():
    with pytest.raises(MatomeError, match="250,001 messages"):
        digest_of([Post("1", "hi")] * (MAX_POSTS + 1))
