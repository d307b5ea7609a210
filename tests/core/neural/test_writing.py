"""What the pointer-generator reads, and what stands beneath its summary."""

import pytest

pytest.importorskip("torch")

from core.engine import prepare, summarize
from core.evaluation.labelled import read_labelled
from core.methods import load_method
from core.neural import writing
from core.neural.spelling import spelt_words, written
from core.options import Options
from core.text.words import fold
from core.thread import Post, Thread
from tests.core.chats import chat, digest_of, example, picked
from tests.core.neural.samples import jsonl, parrot, ticket

HIDING = "aiko: ||rosebud|| ~~tuesday~~ password: hunter22 xoxb-1234567890 https://a.b/?token=sesame"
HIDDEN = ("rosebud", "tuesday", "hunter22", "xoxb", "sesame")


@pytest.fixture(scope="module")
def method(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parrot")
    parrot().save(folder)
    return load_method("pointer-generator", folder)


def source(method, posts, /, **options):
    return writing.source_of(prepare(Thread("test", posts), Options(**options), method))


@pytest.mark.parametrize(
    "text",
    [
        "The API isn't down (yet), says Ben. It costs $5, or 3% of v2.4!",
        "明日APIをリリースします。「了解」です。",
        "我们星期四发布新版本，好吗？",
    ],
)
def test_words_are_put_together_as_they_were_spelt(text):
    words = spelt_words(text)
    assert len(words) > 5
    assert written(map(fold, words), words) == text


def test_only_names_keep_their_capitals():
    source = spelt_words("Hi Dan They know. Restart it")
    assert written(["so", "they", "told", "dan", "to", "restart"], source) == "So they told Dan to restart"


@pytest.mark.parametrize("options", [{}, {"posts": 1}], ids=["whole", "picks"])
def test_nothing_hidden_is_read_or_written(method, options):
    posts = chat(f"{HIDING}\n{HIDING}")
    read = " ".join(source(method, posts, **options).folded)
    summary = summarize(Thread("test", posts), Options(**options), method).summary
    assert "password" in read
    assert summary
    assert not [word for word in HIDDEN if word in f"{read} {summary}".lower()]


def test_nothing_hidden_is_learnt(tmp_path):
    thread = ticket(HIDING)
    network = writing.train(read_labelled([jsonl(tmp_path / "data.jsonl", [thread])]), epochs=1)
    assert "password" in network.shape.words
    assert not [word for word in HIDDEN if word in " ".join(network.shape.words)]


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
def test_a_long_window_is_written_from_the_picks_of_coverage(method, language):
    posts = example(language)
    digest = summarize(Thread("test", posts), Options(), method)
    assert digest.summary
    assert picked(digest) == picked(digest_of(posts))
    assert {posts[post].id for post in source(method, posts).posts} == set(picked(digest))


def test_a_short_window_is_read_whole_and_each_copied_word_is_quoted(method):
    posts = chat("aiko: alpha beta\nben: gamma delta\nchen: epsilon zeta\ndana: eta theta")
    assert len(source(method, posts).posts) == 4
    digest = summarize(Thread("test", posts), Options(), method)
    words = set(digest.summary.lower().split())
    assert picked(digest)
    assert set(picked(digest)) == {post.id for post in posts if words & set(post.text.split())}


def test_filters_and_the_count_bound_what_is_read(method):
    posts = chat("aiko: we ship on friday\nben: the tests are red\naiko: the notes are done")
    assert source(method, posts, author="ben").folded == ["the", "tests", "are", "red", "\n"]
    assert len(source(method, posts, posts=2).posts) <= 2


def test_the_longest_quotes_are_cut_to_fit_the_input(method):
    posts = [Post(str(n), " ".join(f"w{n}x{word}" for word in range(60)), f"user{n}") for n in range(60)]
    texts = source(method, posts, posts=50).texts
    assert all(texts)
    assert sum(map(len, texts)) <= writing.MOST_SOURCE_WORDS


def test_with_no_words_to_read_nothing_is_written(method):
    assert summarize(Thread("test", [Post("1", "https://a.example/")]), Options(), method).summary is None
