"""Tanaka et al.'s ILP without their two constraints."""

import numpy as np

from core.arrays import Floats, Ints
from core.methods.paper import Paper
from core.task import Task


class FixedRate(Paper):
    """Every post costs the same, and one in ten is kept."""

    max_posts = 50_000  # the digest grows with the window

    def costs(self, numbers: Ints) -> Floats:
        return np.ones(len(numbers))

    def budget(self, posts: int, task: Task) -> float:
        return task.options.posts or max(posts / 10 * task.options.scale, 1)
