import pytest
from msgspec import structs

from core.engine import summarize
from core.errors import MatomeError
from core.options import Options
from core.thread import Post, Thread
from tests.core.chats import example, picked
from tests.core.methods.names import CLASSICAL

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


@pytest.fixture(params=CLASSICAL)
def method(request, load):
    return load(request.param)


def picks(method, posts, /, **options):
    return picked(summarize(Thread("test", posts), Options(**options), method))


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
def test_picks_as_many_as_asked_and_always_the_same(method, language):
    posts = example(language)
    first = picks(method, posts, posts=3)
    assert len(set(first)) == 3
    assert picks(method, posts, posts=3) == first


def test_short_is_no_longer_than_long(method):
    short, long = (len(picks(method, example("en"), length=length)) for length in ("short", "long"))
    assert 0 < short <= long


def test_picks_only_what_the_filters_allow(method):
    posts = example("en")
    posts[:5] = [structs.replace(post, context_only=True) for post in posts[:5]]
    author = posts[0].author
    allowed = {post.id for post in posts[5:] if post.author == author}
    assert set() < set(picks(method, posts, author=author, posts=50)) <= allowed


@pytest.mark.parametrize(
    "texts",
    [
        ["Ship it."],
        ["👍", "🎉"],
        ["…", "。。。", " "],
        ["same again"] * 30,
        ["Привет", "", "明日APIをリリースします。"],
    ],
    ids=["one", "emoji", "marks", "repeats", "scripts"],
)
def test_thin_input_still_gives_a_pick(method, texts):
    assert picks(method, [Post(str(number), text) for number, text in enumerate(texts)])


def test_refuses_more_than_its_limit(method):
    with pytest.raises(MatomeError, match=f"more than the {method.max_posts:,} that `{method.name}`"):
        picks(method, [Post("1", "hello")] * (method.max_posts + 1))
