import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from core.classical import greedy
from core.classical.greedy import Objective, modified_greedy
from core.classical.terms import unit_rows
from core.classical.vectors import Embedded, directions
from core.evaluation.oracle import MatchedWords
from core.methods import embdist
from core.methods.docemb import DocumentCosine
from core.methods.embdist import NearestWords
from core.methods.sentemb import SimilaritySum
from core.methods.tfidf import CoverageAndDiversity

POSTS, WORDS = 14, 12
SCALINGS = {"ln": np.log, "x": lambda x: x, "exp": np.exp}
SUBMODULAR = [*SCALINGS, "sentemb", "tfidf", "oracle"]
few = settings(max_examples=25)
seeds = st.integers(0, 2**32 - 1)
subsets = st.sets(st.integers(0, POSTS - 1))


class Document:
    """Random posts, some empty and some repeated, with each objective as its paper writes it."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.counts = rng.poisson(0.25, (POSTS, WORDS)).astype(float)
        self.counts[0], self.counts[1] = 1, self.counts[2]
        self.vectors = rng.normal(size=(WORDS, 6)).astype(np.float32)
        self.sums = self.counts @ self.vectors
        self.clusters = rng.integers(0, 3, POSTS)
        self.references = rng.poisson(0.7, (2, WORDS))
        self.costs = rng.integers(1, 6, POSTS).astype(float)

    def objective(self, name, picks=()):
        if name in SCALINGS:
            objective = NearestWords(Embedded(csr_array(self.counts), self.vectors), SCALINGS[name])
        elif name == "tfidf":
            objective = CoverageAndDiversity(unit_rows(csr_array(self.counts)), self.clusters, 3, 2)
        elif name == "oracle":
            objective = MatchedWords(*(spelled(rows) for rows in (self.counts, self.references)))
        else:
            objective = {"docemb": DocumentCosine, "sentemb": SimilaritySum}[name](self.sums)
        for post in picks:
            objective.add(post)
        return objective

    def value(self, name, picks):
        if name in SCALINGS:
            units = directions(self.vectors.astype(float))
            distances = np.linalg.norm(units - units[:, None], axis=2)
            held = np.flatnonzero(self.counts[picks].sum(axis=0))
            nearest = [
                min((distances[w, v] for v in held if v != w), default=distances.max()) for w in range(WORDS)
            ]
            return -self.counts.sum(axis=0) @ SCALINGS[name](np.array(nearest))
        if name == "docemb":
            summary, whole = directions(np.array([self.sums[picks].sum(axis=0), self.sums.sum(axis=0)]))
            return summary @ whole
        if name == "oracle":
            return np.minimum(self.references, self.counts[picks].sum(axis=0)).sum()
        units = directions(self.sums if name == "sentemb" else self.counts)
        cosines = units @ units.T
        if name == "sentemb":
            return cosines[:, picks].sum()
        coverage = np.minimum(cosines[:, picks].sum(axis=1), 3 / POSTS * cosines.sum(axis=1)).sum()
        return coverage + 2 * np.sqrt(np.bincount(self.clusters[picks], cosines.mean(axis=0)[picks])).sum()


def spelled(rows):
    return [[str(word) for word in np.repeat(np.arange(WORDS), row.astype(int))] for row in rows]


class Values(Objective):
    def __init__(self, *values):
        self.values, self.looked_at = np.array(values, float), 0

    def gains(self, posts):
        self.looked_at += len(posts)
        return self.values[posts]

    def add(self, post):
        pass


@pytest.mark.parametrize("name", [*SUBMODULAR, "docemb"])
@few
@given(seeds, subsets)
def test_gains_are_those_of_the_published_objective(name, seed, picks):
    document, picks = Document(seed), sorted(picks)
    others = np.setdiff1d(np.arange(POSTS), picks)[:3]
    expected = [document.value(name, [*picks, post]) - document.value(name, picks) for post in others]
    assert document.objective(name, picks).gains(others) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", SUBMODULAR)
@few
@given(seeds, subsets, subsets)
def test_a_post_adds_no_more_to_a_larger_summary(name, seed, some, more):
    document, others = Document(seed), np.setdiff1d(np.arange(POSTS), list(some | more))
    to_smaller, to_larger = (document.objective(name, picks).gains(others) for picks in (some, some | more))
    assert (to_larger <= to_smaller + 1e-6).all()
    assert name == "sentemb" or (to_larger >= 0).all()  # monotone too; but a cosine can be negative


def test_the_cosine_of_document_vectors_is_not_submodular():
    objective = DocumentCosine(np.array([[1.0, 5], [1, -5]]))
    alone = objective.gains(np.array([1]))
    objective.add(0)
    assert objective.gains(np.array([1])) > alone
    assert not objective.submodular


@pytest.mark.parametrize("name", [*SUBMODULAR, "docemb"])
@few
@given(seeds, st.integers(1, 25), st.sampled_from([0, 0.3, 1]))
def test_lazy_and_plain_greedy_pick_the_same(name, seed, budget, r):
    document = Document(seed)
    plain = modified_greedy(document.objective(name), document.costs, budget, r, lazy=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(greedy, "_BATCH", 2)  # or a document this small is one batch, and nothing is put off
        lazy = modified_greedy(document.objective(name), document.costs, budget, r)
    assert lazy.tolist() == plain.tolist()
    assert document.costs[lazy].sum() <= budget


def test_lazy_greedy_looks_at_few_posts_again():
    lazy, plain = Values(*range(5000)), Values(*range(5000))
    modified_greedy(lazy, np.ones(5000), 10, 1)
    modified_greedy(plain, np.ones(5000), 10, 1, lazy=False)
    assert lazy.looked_at < plain.looked_at / 5


@pytest.mark.parametrize(
    ("values", "costs", "r", "picks"),
    [
        ((6, 4, 4), (10, 5, 5), 1, [1, 2]),
        ((6, 4, 4), (10, 5, 5), 0, [0]),
        ((2, 9), (1, 10), 1, [1]),  # the best single post beats what the greedy gathers
        ((9, 8, 1), (7, 7, 3), 1, [0, 2]),  # one that no longer fits does not end the search
        ((3, 0, -1), (1, 1, 1), 1, [0]),
        ((0, 0), (1, 1), 1, [0]),
        ((5, 1), (np.inf, 1), 0, [1]),
        ((5,), (11,), 1, []),
    ],
)
def test_the_modified_greedy_with_a_budget_of_ten(values, costs, r, picks):
    assert modified_greedy(Values(*values), np.array(costs, float), 10, r).tolist() == picks


def test_sampling_the_rare_words_barely_changes_the_gains(monkeypatch):
    rng = np.random.default_rng(0)
    counts = csr_array(rng.poisson(3 / np.arange(3, 1003), (300, 1000)).astype(np.float32))
    embedded = Embedded(counts, rng.normal(size=(1000, 8)).astype(np.float32))
    exact = NearestWords(embedded, np.log)
    monkeypatch.setattr(embdist, "EXACT_WORDS", 400)
    sampled = NearestWords(embedded, np.log)
    assert not np.array_equal(sampled.gains(np.arange(300)), exact.gains(np.arange(300)))
    assert sampled.gains(np.arange(300)) == pytest.approx(exact.gains(np.arange(300)), rel=0.05)
