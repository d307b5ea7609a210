import pytest
from msgspec.structs import replace

from core.thread import Post
from tests.core.chats import chat, digest_of, example, shown


def test_a_bare_link_is_shown_with_what_it_is():
    posts = chat(
        """
        ana: https://example.com/sheets/rota
        ana: This is the December rota, please fill in your shifts by Wednesday.
        bo: ok
        """,
        minutes=0.3,
    )
    assert shown(digest_of(posts, posts=1)) == ["1", "2"]


@pytest.mark.parametrize(
    ("language", "question"), [("en", "status page"), ("ja", "フォークリフト"), ("zh", "供应商合同")]
)
def test_the_unanswered_question_of_a_day_is_shown_as_open(language, question):
    digest = digest_of(example(language))
    assert [quote.role for quote in digest.quotes() if question in quote.text] == ["open"]
    assert len(digest.unanswered) <= 3


def test_no_more_than_three_questions_are_still_unanswered():
    posts = chat(
        """
        ana: Does anyone know who handles parking permits?
        bo: How do I get access to the billing dashboard?
        cy: Where is the signed copy of the lease kept?
        di: Is there a way to export last year's payslips?
        ed: Who approves conference travel these days?
        fay: Has anyone renewed the code signing certificate?
        gil: Which vendor services the lab freezers?
        hal: Can someone tell me how to order a second monitor?
        ivy: What is the retention period for support tickets?
        jo: Why is the VPN client asking for a new licence?
        """,
        minutes=90,
    )
    assert len(digest_of(posts).unanswered) == 3
    assert len(digest_of(posts, only="open").picks) == len(posts)


@pytest.mark.parametrize(
    ("language", "keyword"), [("en", "v2.4"), ("ja", "ラベルプリンタ"), ("ja", "棚卸し"), ("zh", "排行榜")]
)
def test_topics_are_named_by_whole_words(language, keyword):
    topics = digest_of(example(language), length="long").topics
    assert any(keyword in topic.keywords for topic in topics)
    assert all(len(topic.keywords) <= 3 for topic in topics)


def test_a_forum_post_is_under_its_title():
    first, second = chat(
        "ana: We decided to drop the Java client.\nana: We decided to keep the Go client in v3."
    )
    digest = digest_of([replace(first, title="Java"), replace(second, title="Go")])
    assert [topic.heading for topic in digest.topics] == ["Java", "Go"]


@pytest.mark.parametrize(
    "text", ["We decided to cancel the launch.", "Does anyone know who owns the launch?"]
)
def test_quoted_words_are_not_the_posters_own(text):
    posts = [Post("1", f"fyi\n> {text}", "ana")]
    [pick] = digest_of(posts).picks
    assert (pick.quote.quotation, pick.acts, pick.quote.text) == (True, (), f"… {text}")
    assert digest_of(posts, only="decision").picks == digest_of(posts, only="open").picks == []


def test_nothing_hidden_reaches_a_quote_or_a_heading():
    text = "The staging password is Tr0ub4dor, the launch is ~~Wednesday~~ Thursday, the winner is ||Zelda||"
    digest = digest_of([Post("1", text, "ana", title="||Zelda|| wins")])
    [topic] = digest.topics
    everything = " ".join([topic.title, *topic.keywords, topic.picks[0].quote.text])
    assert "Thursday" in everything
    assert not any(word in everything for word in ("Tr0ub4dor", "Wednesday", "Zelda"))


def test_general_words_name_no_topic():
    posts = chat("ana: We decided on a different approach this week: a quick process for the glossary.")
    assert digest_of(posts).topics[0].keywords == ("glossary",)
