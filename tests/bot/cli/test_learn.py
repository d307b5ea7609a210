import json

import numpy as np
import pytest

from core.methods.base import Selection
from core.methods.lead import Lead
from tests.bot.files.samples import EXAMPLES
from tests.core.classical.tiny import gold, labelled_file, tiny_model
from tests.core.methods.names import CLASSICAL, WITH_VECTORS


@pytest.fixture
def scores(matome):
    def run(*arguments, table="picks"):
        status, output, errors = matome("eval", *arguments, "--format", "json")
        assert (status, errors) == (0, "")
        return [row for row in map(json.loads, output.splitlines()) if row["table"] == table]

    return run


@pytest.fixture
def data(tmp_path):
    return labelled_file(
        tmp_path / "chat.jsonl",
        {"split": "test", "posts": gold("*one", "two", "*three", "four")},
        {"split": "test", "posts": gold("*one", "two")},
        {"split": "train", "posts": gold("one", "*two")},
    )


def test_scores_each_thread_of_the_test_split_then_takes_the_mean(scores, data):
    [row] = scores(data, "--method", "lead", "--posts", 1)
    figures = [row[name] for name in ("threads", "precision", "recall", "f", "kept")]
    assert figures == [2, 100, 75, 83.33, 37.5]
    assert row["intervals"]["f"] == [66.67, 100]


def test_prints_a_table_of_several_methods(matome, data):
    _, output, _ = matome("eval", data, "--method", "lead,longest", "--method", "lead", "--posts", 1)
    assert output.splitlines() == [
        "Picks: the mean over threads",
        "data  method   threads  precision  recall     F   95% interval  kept",
        "chat  lead           2      100.0    75.0  83.3  66.7 to 100.0  37.5",
        "chat  longest        2      100.0    75.0  83.3  66.7 to 100.0  37.5",
    ]


@pytest.mark.parametrize(("split", "threads"), [("train", 1), ("all", 3)])
def test_another_split(scores, data, split, threads):
    assert scores(data, "--method", "lead", "--split", split)[0]["threads"] == threads


def test_a_file_without_a_test_split_is_scored_whole_and_several_are_pooled(scores, data, tmp_path):
    other = labelled_file(tmp_path / "other.jsonl", {"posts": gold("one", "*two")}, {"posts": []})
    rows = scores(data, other, "--method", "lead", "--posts", 1)
    assert [(row["data"], row["f"]) for row in rows] == [("chat", 83.33), ("other", 0), ("all", 55.56)]


def test_scores_the_picks_that_a_digest_shows_even_after_a_flood(scores, digest, tmp_path):
    thread = json.loads((EXAMPLES / "en.jsonl").read_text(encoding="utf-8"))
    thread["posts"][:0] = [{"id": f"spam{n}", "text": "buy cheap watches now"} for n in range(60)]
    path = labelled_file(tmp_path / "day.jsonl", thread)
    shown = {post["id"] for topic in digest(path)["topics"] for post in topic["posts"]}
    thread["posts"] = [post | {"gold": float(post["id"] in shown)} for post in thread["posts"]]
    assert scores(labelled_file(path, thread))[0]["f"] == 100


def test_scores_what_only_lists_pooled_over_threads(scores, digest, tmp_path):
    thread = json.loads((EXAMPLES / "en.jsonl").read_text(encoding="utf-8"))
    topics = digest(EXAMPLES / "en.jsonl", "--only", "actions")["topics"]
    listed = {post["id"] for topic in topics for post in topic["posts"]}
    marked = [post | {"acts": ["action"] * (post["id"] in listed)} for post in thread["posts"]]
    path = labelled_file(tmp_path / "acts.jsonl", thread | {"posts": marked}, thread)
    rows = {row["measure"]: (row["precision"], row["recall"]) for row in scores(path, table="acts")}
    assert rows == {"action": (50, 100), "decision": (0, 0), "open": (0, 0)}


def test_scores_links_only_where_they_are_labelled(scores, tmp_path):
    posts = [
        {"author": "ann", "text": "how do I mount a usb disk?", "conversation": 0},
        {"author": "bob", "text": "ann: mount the usb disk with udisksctl", "conversation": 0},
    ]
    [row] = scores(labelled_file(tmp_path / "a.jsonl", {"posts": posts}), table="links")
    assert row["one_to_one"] == 100
    assert "link_f" not in row
    posts[1]["reply_to"] = "0"
    assert scores(labelled_file(tmp_path / "b.jsonl", {"posts": posts}), table="links")[0]["link_f"] == 100


def test_compares_about_with_as_many_posts_by_bm25(scores, tmp_path):
    posts = ["the invoice is late and the customer is waiting", "lunch?", "invoice", "nice weather"]
    thread = {"posts": posts, "queries": [{"query": "invoice", "relevant": ["2", "3"]}]}
    rows = scores(
        labelled_file(tmp_path / "q.jsonl", thread), "--method", "lead", "--posts", 1, table="about"
    )
    assert [(row["measure"], row["precision"], row["recall"]) for row in rows] == [
        ("about", 0, 0),
        ("bm25", 100, 50),
    ]


@pytest.fixture
def reviews(tmp_path):
    posts = ["it came on a rainy day in a large box", "battery lasts", "battery lasts", "screen is dim"]
    return labelled_file(
        tmp_path / "reviews.jsonl", {"posts": posts, "references": ["Battery lasts, screen is dim"]}
    )


@pytest.mark.parametrize(
    ("limit", "recall"), [(["--words", 5], 100), (["--words", 2], 40), (["--posts", 1], 60)]
)
def test_the_oracle_within_a_limit(scores, reviews, limit, recall):
    rows = scores(reviews, "--method", "oracle", *limit, table="rouge")
    assert [row["measure"][-1] for row in rows] == list("1234LS")
    assert (rows[0]["precision"], rows[0]["recall"]) == (100, recall)


def test_a_method_that_writes_is_scored_on_its_own_words(scores, reviews, monkeypatch):
    monkeypatch.setattr(Lead, "select", lambda *_: Selection(np.array([0]), summary="dim screen"))
    assert scores(reviews, "--method", "lead", table="rouge")[0]["recall"] == 40


def test_trained_weights_are_used_by_eval(matome, scores, tmp_path):
    threads = [
        {"split": split, "posts": gold("urgent outage", "*lunch")} for split in [*["train"] * 4, "test"]
    ]
    path = labelled_file(tmp_path / "odd.jsonl", *threads)
    status, output, _ = matome("train", "paper", path, "--out", "new/weights")
    assert (status, output.split(".")[0]) == (0, "Fitted paper on 4 threads")
    assert scores(path, "--method", "paper", "--model", "new/weights")[0]["f"] == 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eval", "absent.jsonl"], "absent.jsonl: No such file"),
        (["eval", "chat.jsonl", "--split", "dev"], "choose from test, train, all"),
        (["eval", "chat.jsonl", "--method", "magic"], "no method 'magic'"),
        (["eval", "chat.jsonl", "--method", "oracle"], "no thread has labels"),
        (["eval", "chat.jsonl", "--method", "lead", "--words", 5], "use --posts"),
        (["eval", "chat.jsonl", "--method", "paper", "--model", "."], "matome train paper"),
        (["eval", EXAMPLES / "en.jsonl"], "no thread has labels"),
        (["digest", "chat.jsonl", "--method", "oracle"], "no method 'oracle'"),
        (["train", "lead", "chat.jsonl", "--out", "out"], "no weights to fit"),
        (["train", "paper", "chat.jsonl", "--out", "chat.jsonl"], "is not a folder"),
        (["train", "paper", "chat.jsonl", "--out", "out"], "needs 3 threads"),
    ],
)
def test_a_mistake_gets_one_line(matome, data, arguments, cause):
    status, output, errors = matome(*arguments)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert cause in errors


@pytest.mark.parametrize("method", CLASSICAL)
def test_every_method_digests_each_language(digest, tmp_path, method):
    model = ["--model", tiny_model(tmp_path / "vectors")] if method in WITH_VECTORS else []
    for language in ("en", "ja", "zh"):
        made = digest(EXAMPLES / f"{language}.jsonl", "--method", method, *model)
        assert made["method"] == method
        assert made["topics"]


def test_the_model_in_the_settings_belongs_to_the_method_in_the_settings(
    matome, digest, monkeypatch, tmp_path
):
    monkeypatch.setenv("MATOME_METHOD", "fixed-rate")
    (tmp_path / ".env").write_text("MATOME_MODEL=absent")
    assert digest(EXAMPLES / "en.jsonl", "--method", "paper")["topics"]
    for arguments in ([], ["--method", "fixed-rate"], ["--method", "paper", "--model", "absent"]):
        assert "absent/paper.npz is missing" in matome("digest", EXAMPLES / "en.jsonl", *arguments)[2]
