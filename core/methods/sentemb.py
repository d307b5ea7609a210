"""Kågebäck et al. (2014), as Kobayashi et al. describe it: the sum of sentence-vector similarities."""

import numpy as np

from core.arrays import Floats, Ints
from core.classical.greedy import Objective
from core.classical.vectors import EmbeddingMethod, directions
from core.task import Task


class SentEmb(EmbeddingMethod):
    """Picks the posts that are each most like all the others."""

    r = 0.2

    def objective(self, task: Task, words: list[list[str]]) -> Objective:
        return SimilaritySum(self.vectors.embed(words).sums)


class SimilaritySum(Objective):
    """The sum of the cosines of every post with every pick."""

    def __init__(self, posts: Floats) -> None:
        units = directions(posts)
        self._sums = np.einsum("ij,j->i", units, units.sum(axis=0))

    def gains(self, posts: Ints) -> Floats:
        return np.asarray(self._sums[posts])

    def add(self, post: int) -> None:
        """One pick does not change the worth of another."""
