import math
from itertools import combinations

import numpy as np
import pytest

from core.engine import summarize
from core.errors import MatomeError
from core.evaluation.labelled import read_labelled
from core.methods import load_method, method_class
from core.options import Options
from core.thread import Post, Thread
from core.weights import load_arrays, save_arrays
from tests.core.chats import picked
from tests.core.classical.tiny import gold, labelled_file


def picks(name, folder, texts, **options):
    posts = [Post(str(number), text) for number, text in enumerate(texts, start=1)]
    return sorted(
        map(int, picked(summarize(Thread("", posts), Options(**options), load_method(name, folder))))
    )


def weights(folder, bias=0, **words):
    fitted = np.array([*words.values(), bias])
    save_arrays(folder, "paper", {"terms": list(words), "plain": fitted, "resampled": fitted + 1})
    return folder


def test_the_published_cost_and_budget_decide_what_is_in_reach(tmp_path):
    # K(1000) = 43,200 lies between d_133 = 41,783 and d_134 = 45,262.
    folder = weights(tmp_path, cat=1, dog=2)
    texts = ["..."] * 1000
    texts[132], texts[133] = "cat", "dog"
    assert picks("paper", folder, texts) == [133]


def test_finds_the_optimum_of_the_published_program(tmp_path):
    rng = np.random.default_rng(1)
    worth = {f"w{number}": rng.normal(0.5) for number in range(20)}
    posts = {number: set(rng.choice(list(worth), 3)) for number in range(66, 90, 2)}
    texts = [" ".join(posts.get(number, "")) or "..." for number in range(1, 91)]

    def value(chosen):
        fits = sum(math.exp(0.08 * i) + 10 for i in chosen) <= 0.0192 * 90**2 + 24 * 90
        return fits * sum(max(worth[word], 0) for word in set().union(*map(posts.get, chosen)))

    optimum = max(value(chosen) for size in range(1, 13) for chosen in combinations(posts, size))
    assert value(picks("paper", weights(tmp_path, **worth), texts)) == pytest.approx(optimum)
    assert optimum < sum(max(worth[word], 0) for word in set().union(*posts.values()))  # the budget binds


def test_keeps_no_post_that_adds_nothing_not_even_the_first(tmp_path):
    folder = weights(tmp_path, cat=1, dog=1, spam=-5)
    assert picks("paper", folder, ["hello", "cat", "cat dog spam", "dog", "spam"]) == [3]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_cost_that_overflows_is_only_out_of_reach(tmp_path):
    assert picks("paper", weights(tmp_path, cat=1, dog=9), ["cat", *["..."] * 8900, "dog"]) == [1]


def test_fixed_rate_keeps_the_best_tenth_wherever_it_is(tmp_path):
    worth = {f"w{number}": number for number in range(1, 40)}
    assert picks("fixed-rate", weights(tmp_path, **worth), list(worth)) == [37, 38, 39]


def test_the_regression_keeps_what_is_more_likely_than_not(tmp_path):
    folder, texts = weights(tmp_path, bias=-2, cat=3, dog=1), ["cat", "dog dog dog", "cat dog", "fish"]
    assert picks("logistic", folder, texts) == [1, 3]
    assert picks("logistic", folder, texts, posts=1) == [3]
    assert picks("logistic-resampled", folder, texts) == [1, 2, 3]


def train(tmp_path, *threads):
    method_class("paper").train(read_labelled([labelled_file(tmp_path / "data.jsonl", *threads)]), tmp_path)
    return load_arrays(tmp_path, "paper")


def test_training_learns_words_but_no_name_address_or_test_label(tmp_path):
    posts = gold("*outage at https://secret.example/page says Beatrix", *["lunch"] * 9)
    hidden = {"split": "test", "posts": gold("*lunch", "*zebra", "outage")}
    arrays = train(tmp_path, *[{"posts": posts}] * 5, *[hidden] * 50)
    assert set(arrays.strings("terms")) == {"outag", "at", "<url>", "says", "lunch"}
    assert picks("logistic", tmp_path, ["lunch", "outage at noon", "zebra"]) == [2]


def test_resampling_brings_picks_to_three_in_ten(tmp_path):
    arrays = train(tmp_path, *[{"posts": gold("*lunch", *["lunch"] * 9)}] * 100)
    chances = [1 / (1 + math.exp(-arrays[name].sum())) for name in ("plain", "resampled")]
    assert chances == pytest.approx([0.1, 0.3], abs=0.01)


@pytest.mark.parametrize(
    ("threads", "cause"),
    [
        ([gold("*cat", "dog")] * 2, "needs 3 threads"),
        ([["cat", "dog"]] * 3, "there are 0"),
        ([gold("cat", "dog")] * 3, "some posts that were picked"),
        ([gold("*cat", "dog"), gold("*fish"), gold("bird")], "no word is in 3 threads"),
    ],
)
def test_too_little_to_train_on(tmp_path, threads, cause):
    with pytest.raises(MatomeError, match=cause):
        train(tmp_path, *({"posts": posts} for posts in threads))
