"""Tanaka, Yano, Ninomiya and Takamura (2014): maximum coverage for bulletin boards, as published."""

import math

import numpy as np

from core.arrays import Floats, Ints
from core.classical.regression import WordWeighted
from core.coverage.problem import CoverageProblem
from core.coverage.solver import solve
from core.methods.base import Selection
from core.task import Task


class Paper(WordWeighted):
    """Covers the greatest weight of words. A late post costs more, and the budget grows with the thread."""

    def costs(self, numbers: Ints) -> Floats:
        """d_i, for post numbers from 1. It is infinite past post 8,872, and out of any budget long before."""
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(0.08 * numbers) + 10)

    def budget(self, posts: int, task: Task) -> float:
        """K(n)."""
        return (0.0192 * posts**2 + 24 * posts) * task.options.scale

    def select(self, task: Task) -> Selection:
        numbers = np.cumsum([not post.context_only for post in task.window.posts])
        costs = np.where(task.eligible, self.costs(numbers), math.inf)
        budget = self.budget(int(numbers[-1]), task)
        problem = CoverageProblem(
            values=np.zeros(len(costs)),
            concepts=self.encode(task.window.words),
            weights=self.weights,
            costs=costs,
            budget=budget,
            least=int(costs.min() <= budget),  # where no word has weight, one post is as optimal as none
            most=task.options.posts,
        )
        solution = solve(problem)
        return Selection(solution.picks, solution.gap)
