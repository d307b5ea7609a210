"""Kobayashi, Noguchi and Yatsuka (2015): the similarity of two distributions of word vectors."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints
from core.classical.greedy import Objective
from core.classical.vectors import Embedded, EmbeddingMethod, directions
from core.task import Task

EXACT_WORDS = 2048  # with more distinct words, the rare ones are sampled, so that memory stays linear
_BLOCK = 512  # words whose distances are in memory at once
_SAME = 1e-5  # a smaller squared distance is rounding: the word itself, or one of the same pieces


class EmbDist(EmbeddingMethod):
    """Picks posts so that every word of the window has a near neighbour among their words. g(x) = x."""

    r = 0.7

    def g(self, distances: Floats) -> Floats:
        return distances

    def objective(self, task: Task, words: list[list[str]]) -> Objective:
        return NearestWords(self.vectors.embed(words), self.g)


class EmbDistLn(EmbDist):
    """g(x) = ln x, under which the objective approaches the Kullback-Leibler divergence."""

    r = 1.0

    def g(self, distances: Floats) -> Floats:
        return np.log(distances)


class EmbDistExp(EmbDist):
    """g(x) = e^x."""

    r = 0.7

    def g(self, distances: Floats) -> Floats:
        return np.exp(distances)


class NearestWords(Objective):
    """Minus the sum, over the document's words, of g(distance to the nearest other word of the summary)."""

    def __init__(self, embedded: Embedded, g: Callable[[Floats], Floats]) -> None:
        words, self._counts = _sampled(embedded.counts.sum(axis=0))
        losses = g(_nearest(embedded, words))
        self._offered, self._held = losses[:-1], losses[-1].copy()

    def gains(self, posts: Ints) -> Floats:
        return np.asarray(np.einsum("ij,j->i", (self._held - self._offered[posts]).clip(0), self._counts))

    def add(self, post: int) -> None:
        np.minimum(self._held, self._offered[post], out=self._held)


def _nearest(embedded: Embedded, words: Ints) -> Floats:
    """From each post's nearest other word to each of `words`. A last row is the empty summary's.

    Distances are Euclidean, between vectors scaled to length 1. Where there is no other word, the distance is
    the greatest in the document.
    """
    counts, vectors = embedded.counts, directions(embedded.vectors)
    posts = [counts.indices[start:stop] for start, stop in pairwise(counts.indptr)]
    nearest = np.full((len(posts) + 1, len(words)), np.inf, dtype=np.float32)
    greatest = 1e-12
    for start in range(0, len(words), _BLOCK):
        columns = slice(start, start + _BLOCK)
        squares = 2 - vectors @ (2 * vectors[words[columns]].T)
        greatest = max(greatest, squares.max())
        squares[squares <= _SAME] = np.inf
        for post, its_words in enumerate(posts):
            nearest[post, columns] = squares[its_words].min(axis=0, initial=np.inf)
    return np.sqrt(np.minimum(nearest, greatest, out=nearest), out=nearest)


def _sampled(counts: Floats) -> tuple[Ints, Floats]:
    """The words to sum over, and how many of the document's each stands for."""
    if len(counts) <= EXACT_WORDS:
        return np.arange(len(counts)), counts
    half = EXACT_WORDS // 2
    common, rare = np.split(np.argsort(-counts, kind="stable"), [half])
    step = counts[rare].sum() / half
    drawn = rare[np.searchsorted(np.cumsum(counts[rare]), (np.arange(half) + 0.5) * step)]
    return np.concatenate([common, drawn]), np.concatenate([counts[common], np.full(half, step)])
