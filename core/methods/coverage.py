"""The default method: Tanaka et al.'s ILP with a learned value for each post, and fitted curves."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.coverage.formulation import formulate
from core.coverage.solver import solve
from core.methods.base import Method, Selection
from core.scoring.model import Model, load_model
from core.task import Task

if TYPE_CHECKING:
    from core.evaluation.labelled import Labelled


class Coverage(Method):
    """Picks the valuable posts that together cover the window's words and conversations."""

    folds_floods = True

    def __init__(self, folder: Path | None = None) -> None:
        self._model = load_model(folder)

    @property
    def model(self) -> Model:
        return self._model

    def select(self, task: Task) -> Selection:
        solution = solve(formulate(task, self.model.curves))
        return Selection(solution.picks, solution.gap)

    @classmethod
    def train(cls, threads: Sequence["Labelled"], out: Path, epochs: int | None = None) -> None:
        from core.scoring.training.pipeline import fit_model

        fit_model(threads, epochs).model.save(out)
