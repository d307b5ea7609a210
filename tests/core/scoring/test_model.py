import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from core.engine import summarize
from core.errors import MatomeError
from core.evaluation.labelled import read_labelled
from core.methods import load_method, method_class
from core.options import Options
from core.scoring.model import load_model
from core.scoring.training.vocabulary import choose_terms
from core.thread import Post, Thread
from core.weights import SHIPPED
from core.window import Window

CHATS = Path(__file__).parents[3] / "training" / "chats" / "work_en.jsonl"


def test_the_shipped_weights_are_small_and_hold_no_address_or_name():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 15_000_000
    terms = load_model().lexicon.vocabulary.terms
    assert not [term for term in terms if re.search(r"://|\w[.@/]\w|user\d", term)]
    assert not {"martin", "heather", "michael", "priya", "佐藤", "田中", "王磊"} & set(terms)


def test_a_word_needs_three_windows_and_must_be_no_name():
    def window(text):
        return Window.of(Thread("", [Post("1", text, "quill")]))

    common = "the parcel from Harriet to quill and @zed at https://example.com/a, 鈴木さんの荷物"
    terms = set(choose_terms([window(common), window(f"{common} rare"), window(f"{common} rare")]))
    assert {"parcel", "荷物"} <= terms
    assert not {"rare", "harriet", "quill", "zed", "example.com/a", "鈴木"} & terms


def test_training_learns_a_teams_own_taste_and_never_reads_the_test_split(tmp_path):
    def with_taste(labelled, split):
        # This team cares only for the shortest lines, which the shipped weights never pick.
        labels = [structs.replace(x, gold=float(len(x.text) < 20)) for x in labelled.labels]
        return replace(labelled, labels=labels, split=split)

    threads = read_labelled([CHATS])[:14]
    coverage = method_class("coverage")
    train = [with_taste(labelled, "train") for labelled in threads[:12]]
    coverage.train(train, tmp_path / "a")
    coverage.train([*train, replace(threads[12], split="test")], tmp_path / "b")
    assert (tmp_path / "a/coverage.npz").read_bytes() == (tmp_path / "b/coverage.npz").read_bytes()

    digest = summarize(threads[13].thread, Options(posts=1), load_method("coverage", tmp_path / "a"))
    assert len(digest.picks[0].quote.text) < 20


def test_a_folder_without_weights_is_named(tmp_path):
    with pytest.raises(MatomeError, match="matome train coverage"):
        load_model(tmp_path)


def test_a_pickle_is_refused(tmp_path):
    np.savez(tmp_path / "coverage.npz", terms=np.array([{}], dtype=object))
    with pytest.raises(MatomeError, match="not a file of weights"):
        load_model(tmp_path)
