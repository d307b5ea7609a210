"""Zhu and Peng's four extractors, and their ensemble."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from core.classical.terms import term_counts
from core.engine import summarize
from core.methods import load_method
from core.methods.ensemble import VOTERS, WEIGHTS, elect
from core.methods.textrank import ranks
from core.options import Options
from core.thread import Post, Thread
from core.window import Window
from tests.core.chats import example, picked


def thread(texts):
    return Thread("", [Post(str(number), text) for number, text in enumerate(texts)])


def picks(name, texts, count):
    return sorted(map(int, picked(summarize(thread(texts), Options(count), load_method(name)))))


@given(st.integers(0, 2**32 - 1), st.integers(1, 40))
def test_textrank_is_pagerank_on_the_published_graph(seed, size):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.exponential(0.6, (size, 1)) ** 3, (size, 30)).astype(float)
    logs = np.log(counts.sum(axis=1).clip(2))
    edges = np.sign(counts) @ np.sign(counts).T / (logs + logs[:, None]) * (1 - np.eye(size))
    expected = np.linalg.solve(
        np.eye(size) - 0.85 * edges / edges.sum(axis=0).clip(1e-9), np.full(size, 0.15)
    )
    assert ranks(csr_array(counts)) == pytest.approx(expected, abs=1e-4)


def test_textrank_needs_no_graph_in_memory_where_every_post_shares_a_word():
    counts = csr_array(np.ones((10_000, 1)))
    tracemalloc.start()
    ranks(counts)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000**2 / 10


@pytest.mark.parametrize("name", ["textrank", "mmr", "lda", "tfidf", "ensemble"])
@pytest.mark.parametrize(
    "texts",
    [
        [
            "haha",
            "lunch",
            "the server crashed",
            "server disk crashed after the deploy",
            "the deploy, the disk",
        ],
        [
            "はい",
            "ランチ",
            "サーバーが停止した",
            "デプロイ後にサーバーのディスクが停止",
            "デプロイとディスク",
        ],
        ["哈哈", "午饭", "数据库崩溃了", "部署之后数据库的硬盘崩溃了", "部署和硬盘"],
    ],
    ids=["en", "ja", "zh"],
)
def test_the_central_post_is_among_the_first_two_picks(name, texts):
    assert 3 in picks(name, texts, 2)


def test_mmr_passes_over_a_repeat_that_textrank_takes():
    texts = ["server disk crashed", "server disk crashed", "deploy rollback planned", "ok"]
    assert picks("textrank", texts, 2) == [0, 1]
    assert picks("mmr", texts, 2) == [0, 2]


def test_traditional_and_full_width_are_folded_but_japanese_is_not():
    def rows(*texts):
        return term_counts(Window.of(thread(texts))).toarray().tolist()

    traditional, simplified = rows("發佈ＡＰＩ的時間", "发布API的时间")
    assert traditional == simplified
    japanese, chinese, *_ = rows("機械です", "机械", "機械", "機械")
    assert japanese != chinese


def test_the_heaviest_votes_win_and_a_tie_goes_to_the_higher_ranked():
    ballots = [np.array(ballot) for ballot in ([0, 1], [7, 5], [5, 1], [9, 8])]
    assert elect(ballots, (1, 3, 2, 4), 2).tolist() == [5, 9]
    assert elect(ballots, (5, 1, 1, 1), 2).tolist() == [1, 0]


@pytest.mark.parametrize("count", [1, 2, 3, 6])
def test_the_ensemble_weighs_the_picks_of_the_four_methods(count):
    texts = [post.text for post in example("zh")]
    votes = np.zeros(len(texts))
    for name, weight in zip(("lead", "textrank", "lda", "mmr"), WEIGHTS[min(count, 3) - 1], strict=True):
        votes[picks(name, texts, count)] += weight
    assert sorted(votes[picks("ensemble", texts, count)]) == sorted(votes)[-count:]


def test_the_weights_keep_what_the_paper_says_of_them():
    lead, textrank, lda, mmr = zip(*WEIGHTS, strict=True)
    assert [voter.__name__ for voter in VOTERS] == ["Lead", "TextRank", "Lda", "Mmr"]
    assert min(lead[0], textrank[0]) > max(lda[0], mmr[0])
    assert lead[0] > lead[1] >= lead[2]
    assert mmr[0] < mmr[1] <= mmr[2]


def test_the_baselines():
    texts = ["bb", "a", "dddd", "ccc"]
    assert picks("lead", texts, 2) == [0, 1]
    assert picks("longest", texts, 2) == [2, 3]
    assert len({tuple(picks("random", [*texts, str(seed)], 2)) for seed in range(10)}) > 3
