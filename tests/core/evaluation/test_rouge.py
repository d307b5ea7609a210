import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from core.evaluation.rouge import rouge

NAMES = {
    "ROUGE-1": "rouge1",
    "ROUGE-2": "rouge2",
    "ROUGE-3": "rouge3",
    "ROUGE-4": "rouge4",
    "ROUGE-L": "rougeL",
}
pieces = st.sampled_from(["the", "The", "cat", "cats", "don't", "v2.4", "a_b", "-", ".\n"])
texts = st.lists(pieces, max_size=80).map(" ".join)


@given(texts, texts)
def test_agrees_with_rouge_score(summary, reference):
    ours, theirs = rouge(summary, [reference]), RougeScorer(list(NAMES.values())).score(reference, summary)
    for name, their_name in NAMES.items():
        assert tuple(ours[name]) == pytest.approx(tuple(theirs[their_name]))


@pytest.mark.parametrize(
    ("summary", "pairs"),
    [("police kill the gunman", 3), ("the gunman kill police", 1), ("the gunman police killed", 2)],
)
def test_skip_bigrams_of_lins_example(summary, pairs):
    assert rouge(summary, ["police killed the gunman"])["ROUGE-S"] == pytest.approx([pairs / 6] * 3)


def test_a_repeated_pair_counts_only_as_often_as_the_reference_has_it():
    score = rouge("a a a b", ["a b a"])["ROUGE-S"]  # aa and ab, of aa, ab and ba
    assert (score.precision, score.recall) == pytest.approx((2 / 6, 2 / 3))


def test_several_references_are_pooled():
    score = rouge("red fox", ["red fox runs", "a red hen sat down"])["ROUGE-1"]
    assert score == pytest.approx((3 / 4, 3 / 8, 1 / 2))


@pytest.mark.parametrize(
    ("language", "summary", "reference", "recall"),
    [
        ("ja", "会議は明日です。", "明日の会議", 2 / 3),
        ("zh", "明天发布ＡＰＩ。", "我们明天测试api", 2 / 4),
        ("zh", "नमस्ते दुनिया", "नमस्ते दोस्त", 1 / 2),
    ],
)
def test_counts_words_in_any_script(language, summary, reference, recall):
    assert rouge(summary, [reference], language)["ROUGE-1"].recall == pytest.approx(recall)
