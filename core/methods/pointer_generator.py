"""See et al.'s pointer-generator: the one method that writes words of its own."""

from collections.abc import Collection, Sequence
from pathlib import Path

from core.evaluation.labelled import Labelled
from core.methods.base import Method, Selection
from core.neural import writing
from core.neural.pointer_generator import PointerGenerator
from core.task import Task


class Writer(Method):
    """Writes a summary, and picks the posts that it was made from."""

    folds_floods = True

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder)
        self.network = PointerGenerator.load(folder)

    def select(self, task: Task) -> Selection:
        return writing.write(self.network, task)

    @classmethod
    def train(cls, threads: Sequence[Labelled], out: Path, epochs: int | None = None) -> None:
        cls.train_without((), threads, out, epochs)

    @classmethod
    def train_without(
        cls, parts: Collection[str], threads: Sequence[Labelled], out: Path, epochs: int | None = None
    ) -> None:
        writing.train(threads, epochs, parts).save(out)
