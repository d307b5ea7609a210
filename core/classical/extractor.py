"""Zhu and Peng's extractors: methods that put posts in order by their words alone."""

from abc import abstractmethod

from scipy.sparse import csr_array

from core.arrays import Ints, Mask
from core.classical.terms import term_counts
from core.methods.base import Method, Selection
from core.task import Task


class Extractor(Method):
    """Ranks from a table of counts, which `ensemble` makes once for all its voters."""

    @abstractmethod
    def rank(self, counts: csr_array, eligible: Mask, count: int) -> Ints:
        """The best `count` eligible posts, best first. `counts` is posts by terms."""

    def select(self, task: Task) -> Selection:
        return Selection(self.rank(term_counts(task.window), task.eligible, task.count))
