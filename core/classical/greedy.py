"""Lin and Bilmes's modified greedy (2010), and the methods that it searches for."""

import copy
import math
from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np

from core.arrays import Floats, Ints, best
from core.classical.written import words_of_posts
from core.methods.base import Method, Selection
from core.task import Task

_BATCH = 128  # posts whose gains are worked out at once


class Objective(ABC):
    """The worth of a summary that starts empty and grows."""

    submodular: ClassVar[bool] = True  # no post's gain ever rises

    @abstractmethod
    def gains(self, posts: Ints) -> Floats:
        """What each of these posts would add, on its own, to the summary so far."""

    @abstractmethod
    def add(self, post: int) -> None: ...


def modified_greedy(
    objective: Objective, costs: Floats, budget: float, r: float, most: float = math.inf, *, lazy: bool = True
) -> Ints:
    """Add the post with the best gain / cost^r that still fits; or take the best single post, if better.

    A submodular objective's stale gain is an upper bound, so `lazy` looks again only at the posts that could
    be best. It picks the same posts; in a tie, the earliest.
    """
    fits = np.isfinite(costs) & (costs <= budget)
    if not fits.any():
        return np.empty(0, dtype=np.int64)
    gains, scaled = np.zeros(len(costs)), np.where(fits, costs, 1) ** r
    _update(gains, objective, np.flatnonzero(fits))
    single = best(gains, fits, 1)
    worth_of_single, worth = gains[single[0]], 0.0
    stale = np.zeros(len(costs), dtype=bool)
    picks: list[int] = []
    while len(picks) < most and fits.any():
        ratios = np.where(fits, gains / scaled, -np.inf)
        post = int(ratios.argmax())
        if stale[post]:
            due = best(ratios, stale, _BATCH if lazy and objective.submodular else len(costs))
            _update(gains, objective, due)
            stale[due] = False
        elif gains[post] <= 0:
            break
        else:
            objective.add(post)
            picks.append(post)
            worth, budget = worth + gains[post], budget - costs[post]
            fits &= costs <= budget
            fits[post] = False
            stale = fits.copy()
    return np.array(picks) if picks and worth >= worth_of_single else single


def _update(gains: Floats, objective: Objective, posts: Ints) -> None:
    for start in range(0, len(posts), _BATCH):
        batch = posts[start : start + _BATCH]
        gains[batch] = objective.gains(batch)


class GreedyMethod(Method):
    """Maximises an objective. Under a limit on words a post costs its words, as in the papers.

    A digest is limited in lines, however long the posts, so there every post costs the same.
    """

    r: float  # fitted on the dev split of Opinosis by benchmarks/scalars.py
    word_limit: int | None = None

    @abstractmethod
    def objective(self, task: Task, words: list[list[str]]) -> Objective:
        """`words` are those of each post, as written."""

    def limited_to(self, words: int) -> Self:
        """The same method, for summaries of this many words at most."""
        limited = copy.copy(self)
        limited.word_limit = words
        return limited

    def select(self, task: Task) -> Selection:
        words = words_of_posts(task.window)
        if self.word_limit is None:
            costs, budget = np.ones(len(words)), task.count
        else:
            costs, budget = np.array([max(len(each), 1) for each in words]), self.word_limit
        costs, most = np.where(task.eligible, costs, math.inf), task.options.posts or math.inf
        return Selection(modified_greedy(self.objective(task, words), costs, budget, self.r, most))
