"""Methods that understand nothing, to measure the others by."""

import zlib

import numpy as np

from core.arrays import best
from core.methods.base import Method, Selection
from core.task import Task


class Longest(Method):
    """The posts with the most characters."""

    def select(self, task: Task) -> Selection:
        lengths = np.array([len(post.text) for post in task.window.posts], dtype=np.float64)
        return Selection(best(lengths, task.eligible, task.count))


class Random(Method):
    """Any posts. The text is the seed, so that a window always gives the same ones."""

    def select(self, task: Task) -> Selection:
        seed = zlib.crc32("\n".join(task.window.words.spaced).encode(errors="replace"))
        return Selection(
            best(np.random.default_rng(seed).random(len(task.window)), task.eligible, task.count)
        )
