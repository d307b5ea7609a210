import pytest

from tests.core.chats import chat, digest_of, example, picked


def test_unrelated_posts_stay_out():
    posts = chat(
        """
        ana: Billing moves to the new invoice provider next week.
        bo: Does anyone know why checkout times out for some cards?
        cy: I will update the status page by Friday.
        """,
        minutes=60,
    )
    assert picked(digest_of(posts, about="billing")) == ["1"]
    assert picked(digest_of(posts, about="kubernetes")) == []


def test_an_answer_counts_though_it_lacks_the_word():
    posts = chat("""
        ana: Why are the invoices going out twice?
        bo: We decided to move the offsite to 14 May.
        cy re:1: The nightly job ran on both servers, I turned one off.
    """)
    assert picked(digest_of(posts, about="invoice")) == ["1", "3"]


@pytest.mark.parametrize(
    ("language", "about", "wanted", "unwanted"),
    [
        ("en", "checkout", "retry limit", "v2.4"),
        ("ja", "棚卸し", "12月28日", "用紙幅"),
        ("zh", "排行榜", "预计算", "补偿"),
    ],
)
def test_a_subject_narrows_a_working_day(language, about, wanted, unwanted):
    text = " ".join(pick.quote.text for pick in digest_of(example(language), about=about).picks)
    assert wanted in text
    assert unwanted not in text
