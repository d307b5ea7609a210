"""Tanaka et al.'s two baselines: the regression alone."""

from core.arrays import best
from core.classical.regression import WordWeighted
from core.methods.base import Selection
from core.task import Task


class Logistic(WordWeighted):
    """Keeps each post that is more likely picked than not; the likeliest one, where there is none."""

    max_posts = 50_000  # the digest grows with the window

    def select(self, task: Task) -> Selection:
        logits = self.encode(task.window.words) @ self.weights + self.bias
        likely = round(int((logits[task.eligible] > 0).sum()) * task.options.scale)
        return Selection(best(logits, task.eligible, task.options.posts or max(likely, 1)))


class LogisticResampled(Logistic):
    """The same, fitted with picked posts resampled to 3 in 10."""

    regression = "resampled"
