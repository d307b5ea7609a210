import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from core.thread import Post
from tests.bot.files.samples import channels, posts, refusal, write

POST = {"id": "1", "text": "こんにちは", "author": "aiko", "time": "2026-11-17T12:00:00Z", "score": 2}
THREADS = [{"id": "a", "lang": "ja", "posts": [POST]}, {"id": "b", "title": "Empty", "posts": []}]
LINES = "".join(json.dumps(thread, ensure_ascii=False) + "\n" for thread in THREADS)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "threads.jsonl"


def test_each_line_is_a_channel(file):
    first, second = channels(write(file, LINES))
    assert first.posts == [Post("1", "こんにちは", "aiko", datetime(2026, 11, 17, 12, tzinfo=UTC), score=2)]
    assert (first.language, second.title, second.posts) == ("ja", "Empty", [])


@pytest.mark.parametrize(
    "content",
    [
        LINES.replace("\n", "\r\n"),
        LINES.replace("\n", "\r"),
        "\n" + LINES.replace("\n", "\n \n"),
        LINES.rstrip(),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        "\n".join(json.dumps(thread, indent=2) for thread in THREADS),
        json.dumps(THREADS, indent=2),
        LINES.replace('"1"', "1").replace(": 2}", ': "2"}'),
    ],
)
@pytest.mark.parametrize("name", ["threads.jsonl", "threads"])
def test_other_ways_to_save_the_file_read_the_same(file, content, name):
    assert channels(write(file.parent / "other" / name, content)) == channels(write(file, LINES))


def test_labels_never_reach_a_post(file):
    labelled = {**POST, "gold": 1, "acts": ["decision"], "answers": ["0"], "conversation": 3, "context": True}
    thread = {"id": "a", "lang": "ja", "posts": [labelled], "picks": ["1"], "references": ["A summary"]}
    assert channels(write(file, thread)) == channels(write(file, THREADS[0]))


def test_a_time_without_a_zone_is_in_the_one_given(file):
    write(file, {"id": "a", "posts": [{**POST, "time": "2026-11-17T21:00:00"}]})
    assert posts(file, zone=ZoneInfo("Asia/Tokyo"))[0].time == datetime(2026, 11, 17, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("third_line", "cause"),
    [
        ('{"id": "c", "posts": [{"id": "1", "te', "the JSON is cut short"),
        ('{"id": "c", "posts": [,]}', "JSON is malformed"),
        ('{"id": "c"}', "`posts`"),
        ('{"id": "c", "posts": [{"id": "1"}]}', "`text` - at `$.posts[0]`"),
        ('{"id": "c", "posts": [{"id": "7", "text": "", "time": "soon"}]}', "post 7: cannot read the time"),
    ],
)
def test_a_broken_line_is_named_with_its_cause(file, third_line, cause):
    message = refusal(write(file, LINES + third_line))
    assert message.startswith(f"{file}, line 3: ")
    assert cause in message
