"""Denil et al.'s extraction by gradient saliency, which needs no labelled picks."""

from collections.abc import Sequence
from pathlib import Path

from core.arrays import best
from core.evaluation.labelled import Labelled
from core.methods.base import Method, Selection
from core.neural import saliency
from core.neural.convolution import document_of
from core.task import Task


class Saliency(Method):
    """Picks the posts that most sway a CNN that tells threads apart by title."""

    learns_without_labels = True

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder)
        self.network = saliency.Classifier.load(folder)

    def select(self, task: Task) -> Selection:
        return Selection(best(self.network.scores(document_of(task.window.words)), task.eligible, task.count))

    @classmethod
    def train(cls, threads: Sequence[Labelled], out: Path, epochs: int | None = None) -> None:
        saliency.train(threads, epochs).save(out)
