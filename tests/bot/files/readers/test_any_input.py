"""Whatever a file holds, it is read or refused; and what was written is what is read."""

import csv
import html
import json
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import MatomeError
from tests.bot.files.samples import channels, discord_message, posts, said, slack_export, write, zipped

_TEXTS = st.lists(
    st.text(st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n")).map(str.strip),
    min_size=1,
    max_size=4,
)
_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "text", "type"]), inner)
    ),
    max_leaves=3,
)
_DOCUMENTS = {
    "threads": {
        "id": "a",
        "lang": "en",
        "posts": [
            {"id": "1", "text": "a", "author": "b", "time": "2026-11-17T12:00Z", "reply_to": "0", "score": 1}
        ],
    },
    "slack": [
        said(
            0,
            "a",
            thread_ts="1.0",
            username="b",
            reactions=[{"count": 1}],
            attachments=[{"text": "c"}],
            blocks=[{"type": "section"}],
        )
    ],
    "discord": {
        "guild": {"id": "1"},
        "channel": {"id": "2", "name": "c"},
        "messages": [discord_message(1, "a", embeds=[{"title": "b"}], reactions=[{"count": 1}])],
    },
}
_FILES = {
    **{f"{name}.json": json.dumps(document).encode() for name, document in _DOCUMENTS.items()},
    "a.csv": b'author,time,text,likes\naiko,17/11/2026 9:04 PM,"a\nb",2\n',
    "a.dat": "名無し<><>2026/11/17(火) 21:04:05 ID:a<> &gt;&gt;1 あ <>題\n".encode("cp932"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("any")


def assert_read_or_refused(path):
    with suppress(MatomeError):
        for post in (post for channel in channels(path) for post in channel.posts):
            assert all(
                isinstance(each, str)
                for each in (post.id, post.text, post.author, post.author_id, post.reply_to or "")
            )
            assert isinstance(post.score, int)
            assert post.time is None or post.time.astimezone(UTC)


def damaged(data, content):
    start = data.draw(st.integers(0, len(content)))
    end = data.draw(st.sampled_from([start, start + 1, start + 4, len(content)]))
    return (
        content[:start]
        + data.draw(st.binary(max_size=4) | st.text('"\\,{[<>09\n', max_size=4).map(str.encode))
        + content[end:]
    )


@pytest.mark.parametrize("name", _FILES)
@given(data=st.data())
def test_a_damaged_file(folder, name, data):
    assert_read_or_refused(write(folder / name, damaged(data, _FILES[name])))


@given(data=st.data())
def test_a_damaged_zip(folder, data):
    archive = zipped(slack_export(folder / "export", ops={"2026-11-17": [said(0, "a")]}), folder / "a.zip")
    assert_read_or_refused(write(archive, damaged(data, archive.read_bytes())))


@pytest.mark.parametrize("name", _DOCUMENTS)
@given(data=st.data(), value=_JSON)
def test_any_value_in_any_place(folder, name, data, value):
    def places(node):
        for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
            yield node, key
            yield from places(node[key])

    document = deepcopy(_DOCUMENTS[name])
    node, key = data.draw(st.sampled_from(list(places(document))))
    node[key] = value
    assert_read_or_refused(write(folder / "a.json", document))


@settings(max_examples=50)
@given(texts=_TEXTS, separator=st.sampled_from(",;\t|"))
def test_texts_survive_every_format(folder, texts, separator):
    thread = {"id": "a", "posts": [{"id": n, "text": text} for n, text in enumerate(texts)]}
    write(folder / "a.jsonl", json.dumps(thread, ensure_ascii=False))
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [("aiko", datetime(2026, 11, 17, tzinfo=UTC), text) for text in texts]
        csv.writer(file, delimiter=separator).writerows([("author", "time", "text"), *rows])
    bodies = (html.escape(text).replace("\n", " <br> ") for text in texts)
    write(folder / "a.dat", "".join(f"a<><><> {body} <>\n" for body in bodies))
    for name in ("a.jsonl", "a.csv", "a.dat"):
        assert [post.text for post in posts(folder / name, encoding="utf-8")] == texts
