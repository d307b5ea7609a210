"""The one problem that every ILP method fills in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Floats, Ints

TOLERANCE = 1e-7


class Group(NamedTuple):
    """Posts of which only `limit` may be picked: near duplicates, or one author's posts."""

    posts: Ints
    limit: int = 1


@dataclass(frozen=True)
class CoverageProblem:
    """Maximise the values of the picked posts plus the weights of the concepts that they cover."""

    values: Floats  # of each post; signed
    concepts: csr_array  # posts by concepts; any stored entry means "covers"
    weights: Floats  # of each concept; one at or below zero is never counted
    costs: Floats  # of each post; not negative, and infinite for a post that may not be picked
    budget: float = math.inf
    groups: Sequence[Group] = ()
    least: int = 0
    most: int | None = None

    def objective(self, picks: Ints) -> float:
        covered = np.unique(self.concepts[picks].indices)
        return float(self.values[picks].sum() + self.weights[covered].clip(0).sum())


@dataclass(frozen=True)
class Solution:
    """The picked posts in order, their objective, and a bound that no solution can pass."""

    picks: Ints
    objective: float
    bound: float

    @property
    def gap(self) -> float:
        """The most by which the optimum can be better, as a share. Zero proves the optimum."""
        slack = self.bound - self.objective
        return slack / max(abs(self.bound), abs(self.objective)) if slack > 10 * TOLERANCE else 0.0


class InfeasibleError(ValueError):
    """No set of posts reaches the least count within the other limits."""
