"""The interface of every method."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from core.arrays import Ints
from core.errors import MatomeError
from core.limits import MAX_POSTS
from core.scoring.model import Model, load_model
from core.task import Task

if TYPE_CHECKING:
    from core.evaluation.labelled import Labelled


class Selection(NamedTuple):
    """What a method chose."""

    picks: Ints  # indices of eligible posts of the window, in any order
    gap: float | None = None
    summary: str | None = None


class Method(ABC):
    """Chooses the posts of a digest. Grouping, context and excerpts are the same for all methods."""

    name: str
    folds_floods: ClassVar[bool] = False
    max_posts: ClassVar[int] = MAX_POSTS
    learns_without_labels: ClassVar[bool] = False  # `train` then gets every split, and no label

    def __init__(self, folder: Path | None = None) -> None:
        """`folder` is `--model`: trained weights or, for some methods, a model's name."""
        self.folder = folder

    @property
    def model(self) -> Model:
        """What finds the conversations and acts that a digest is laid out by."""
        return load_model()

    @abstractmethod
    def select(self, task: Task) -> Selection:
        """Called only when some post is eligible."""

    @classmethod
    def train(cls, threads: Sequence["Labelled"], out: Path, epochs: int | None = None) -> None:
        """Fit weights into a folder. `threads` holds every split: no label of `test` may be read."""
        raise MatomeError("this method has no weights to fit")

    @classmethod
    def train_without(
        cls, parts: Collection[str], threads: Sequence["Labelled"], out: Path, epochs: int | None = None
    ) -> None:
        """`train`, with some parts of the model switched off."""
        raise MatomeError("this method has no parts to switch off")
