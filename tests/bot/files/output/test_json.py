import json

from tests.bot.files.output.reports import day, one_pick, written


def quote(id_, author, time, text):
    link = f"https://chat.example/{id_}"
    return {"id": id_, "author": author, "time": f"2026-11-17T{time}:00+00:00", "link": link, "quote": text}


def test_the_shape():
    question = quote("0", "aiko", "09:00", "Why does checkout time out?")
    answer = quote("100", "ben", "10:40", "It was the retry limit. …")
    decision = quote("400", "陈静", "15:40", "Thursday then")
    assert json.loads(written("json", day())) == {
        "thread": "release",
        "method": "coverage",
        "considered": 13,
        "topics": [
            {
                "keywords": ["checkout", "retry"],
                "posts": [{**answer, "acts": ["answer"], "context": [question]}],
            },
            {"keywords": ["date"], "posts": [{**decision, "acts": ["decision"], "context": []}]},
        ],
        "unanswered": [quote("410", "dana", "15:50", "Who owns the status page?")],
    }


def test_each_digest_is_one_line():
    first, second = written("json", one_pick("a\u2028b\x85c"), day(summary="Fixed.")).splitlines()
    assert json.loads(first)["topics"][0]["posts"][0]["quote"] == "a\u2028b\x85c"
    assert json.loads(second)["summary"] == "Fixed."
