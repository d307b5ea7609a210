"""A coverage problem in the form that the solver's steps share, and its reduction to fewer posts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Floats, Ints
from core.coverage.problem import TOLERANCE, CoverageProblem


@dataclass(frozen=True)
class Program:
    """Maximise `values @ x + weights @ z` where `x @ usage <= limits` and `least <= sum(x) <= most`.

    Both matrices are lists of entries sorted by post. At these sizes that is several times as quick as
    SciPy's matrices, whose every operation has a fixed price.
    """

    posts: Ints  # what each post is called in the problem
    values: Floats
    weights: Floats
    cover_post: Ints
    cover_concept: Ints
    limits: Floats  # the budget first, then each group's
    usage_post: Ints
    usage_limit: Ints
    usage: Floats
    least: int
    most: int

    @classmethod
    def of(cls, problem: CoverageProblem) -> "Program":
        size = len(problem.values)
        concepts = csr_array(problem.concepts)
        cover_post = np.repeat(np.arange(size), np.diff(concepts.indptr))
        affordable = np.isfinite(problem.costs) & (problem.costs <= problem.budget + TOLERANCE)
        costs = np.where(affordable, problem.costs, 0.0)
        budget = min(problem.budget, costs.sum())
        fit = int(np.searchsorted(np.cumsum(np.sort(costs[affordable])), budget + TOLERANCE, side="right"))
        # In units of a typical post, so that one step size suits the budget and the groups alike.
        unit = budget / fit if budget > 0 and fit else 1.0
        members = [np.arange(size), *(group.posts for group in problem.groups)]
        usage_post = np.concatenate(members)
        order = np.argsort(usage_post, kind="stable")
        whole = cls(
            posts=np.arange(size),
            values=problem.values.astype(np.float64),
            weights=problem.weights.astype(np.float64),
            cover_post=cover_post,
            cover_concept=concepts.indices.astype(np.int64),
            limits=np.array([budget / unit, *(group.limit for group in problem.groups)]),
            usage_post=usage_post[order],
            usage_limit=np.repeat(np.arange(len(members)), [len(posts) for posts in members])[order],
            usage=np.concatenate([costs / unit, np.ones(len(usage_post) - size)])[order],
            least=problem.least,
            most=fit if problem.most is None else min(fit, problem.most),
        )
        return whole.among(np.flatnonzero(affordable))[0]

    def __len__(self) -> int:
        return len(self.posts)

    def among(self, kept: Ints) -> tuple["Program", Ints]:
        """The program over these posts (ascending) alone, and which of the concepts it still has.

        A concept that only one of them covers becomes part of that post's value.
        """
        renamed = np.full(len(self), -1)
        renamed[kept] = np.arange(len(kept))
        entries = (renamed[self.cover_post] >= 0) & (self.weights[self.cover_concept] > 0)
        post, concept = renamed[self.cover_post[entries]], self.cover_concept[entries]
        is_shared = np.bincount(concept, minlength=len(self.weights)) > 1
        shared = is_shared[concept]
        own = np.bincount(post[~shared], self.weights[concept[~shared]], len(kept))
        used = renamed[self.usage_post] >= 0
        smaller = Program(
            posts=self.posts[kept],
            values=self.values[kept] + own,
            weights=self.weights[is_shared],
            cover_post=post[shared],
            cover_concept=(np.cumsum(is_shared) - 1)[concept[shared]],
            limits=self.limits,
            usage_post=renamed[self.usage_post[used]],
            usage_limit=self.usage_limit[used],
            usage=self.usage[used],
            least=self.least,
            most=min(self.most, len(kept)),
        )
        return smaller, np.flatnonzero(is_shared)

    def concepts_of(self, post: int) -> Ints:
        return self.cover_concept[self._cover_starts[post] : self._cover_starts[post + 1]]

    def usage_of(self, post: int) -> tuple[Ints, Floats]:
        """The limits that a post counts against, and by how much; the budget is first."""
        entries = slice(self._usage_starts[post], self._usage_starts[post + 1])
        return self.usage_limit[entries], self.usage[entries]

    def worth(self, concept_prices: Floats) -> Floats:
        """Each post's value plus the prices of its concepts."""
        return self.values + np.bincount(self.cover_post, concept_prices[self.cover_concept], len(self))

    def times_covered(self, chosen: Floats) -> Floats:
        return np.bincount(self.cover_concept, chosen[self.cover_post], len(self.weights)).astype(np.float64)

    def excess(self, chosen: Floats) -> Floats:
        """By how much the chosen posts pass each limit."""
        used = np.bincount(self.usage_limit, self.usage * chosen[self.usage_post], len(self.limits))
        return used - self.limits

    @cached_property
    def _cover_starts(self) -> Ints:
        return np.searchsorted(self.cover_post, np.arange(len(self) + 1))

    @cached_property
    def _usage_starts(self) -> Ints:
        return np.searchsorted(self.usage_post, np.arange(len(self) + 1))
