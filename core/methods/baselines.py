"""Methods that understand nothing, to measure the others by."""

import zlib

import numpy as np

from core.arrays import Floats
from core.classical.ranking import Ranking
from core.task import Task


class Lead(Ranking):
    """The first posts."""

    def scores(self, task: Task) -> Floats:
        return np.zeros(len(task.window))


class Longest(Ranking):
    """The posts with the most characters."""

    def scores(self, task: Task) -> Floats:
        return np.array([len(post.text) for post in task.window.posts], dtype=np.float64)


class Random(Ranking):
    """Any posts. The text is the seed, so that a window always gives the same ones."""

    def scores(self, task: Task) -> Floats:
        seed = zlib.crc32("\n".join(task.window.words.spaced).encode(errors="replace"))
        return np.random.default_rng(seed).random(len(task.window))
