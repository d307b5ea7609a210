"""Cheng and Lapata's neural sentence extractor, on posts."""

from collections.abc import Sequence
from pathlib import Path

from core.arrays import best
from core.evaluation.labelled import Labelled
from core.methods.base import Method, Selection
from core.neural import extractor
from core.neural.convolution import document_of
from core.task import Task


class NeuralExtractor(Method):
    """Picks the posts that the network finds likeliest to be picked."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder)
        self.network = extractor.Extractor.load(folder)

    def select(self, task: Task) -> Selection:
        return Selection(best(self.network.scores(document_of(task.window.words)), task.eligible, task.count))

    @classmethod
    def train(cls, threads: Sequence[Labelled], out: Path, epochs: int | None = None) -> None:
        extractor.train(threads, epochs).save(out)
