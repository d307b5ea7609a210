"""Methods that judge each post on its own."""

from abc import abstractmethod

from core.arrays import Floats, best
from core.methods.base import Method, Selection
from core.task import Task


class Ranking(Method):
    """Picks the posts with the best scores; the earlier wins a tie."""

    @abstractmethod
    def scores(self, task: Task) -> Floats:
        """One for each post of the window."""

    def select(self, task: Task) -> Selection:
        return Selection(best(self.scores(task), task.eligible, task.count))
