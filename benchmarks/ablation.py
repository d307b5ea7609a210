"""What each term of the ILP is worth: `python -m benchmarks.ablation DATA`.

It fits the model again, and scores each training window with the folds that have not seen it.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import row, table
from core.arrays import NONE
from core.coverage.curves import Curves
from core.coverage.formulation import formulate
from core.coverage.problem import CoverageProblem
from core.coverage.solver import solve
from core.evaluation.scores import Score
from core.evaluation.trials import compare
from core.options import Options
from core.scoring.training.pipeline import Fit, fit_model
from core.scoring.training.tuning import HeldOut
from core.task import Task
from training.sets import shipped_sets

COLUMNS = {
    "slack_ja": ("slack_ja",),
    "slack_en": ("slack_en",),
    "Gitter and IRC": ("open_chat_en", "irc_picks"),
    "Invented work": ("work_en_2", "work_ja_2", "work_zh_2"),
}

Variant = Callable[[Task, Curves], CoverageProblem]


def _with(**constants: float) -> Variant:
    return lambda task, curves: formulate(task, replace(curves, **constants))


def _words_alone(task: Task, curves: Curves) -> CoverageProblem:
    problem = formulate(task, curves)
    users = np.bincount(problem.concepts.indices, minlength=len(problem.weights))
    return replace(problem, values=np.zeros(len(problem.values)), weights=np.log(users.clip(1)))


VARIANTS: dict[str, Variant] = {
    "The whole model": formulate,
    "No word coverage": _with(word_weight=0),
    "No topic coverage": _with(topic_weight=0),
    "No position cost": _with(window_rate=0, conversation_rate=0),
    "No groups (repeats, reversals, authors)": lambda task, curves: replace(
        formulate(task, curves), groups=()
    ),
    "No corrections for reversals and verdicts": lambda task, curves: replace(
        formulate(task, curves), values=task.reading.chances["pick"] - curves.floor
    ),
    "No floor under a post's value": _with(floor=0),
    "Always 10 posts, in place of K(n)": lambda task, curves: formulate(
        replace(task, options=Options(posts=10)), curves
    ),
    "Nothing learned: word coverage alone": _words_alone,
}


def main(data: Path) -> None:
    report(fit_model(shipped_sets(data)))


def report(fit: Fit) -> None:
    print(fit.model.curves)
    columns = [
        [each for each in fit.held_out if each.example.labelled.source in sets] for sets in COLUMNS.values()
    ]
    table(
        "Cross-validated F",
        *(f"{name} ({len(windows)})" for name, windows in zip(COLUMNS, columns, strict=True)),
    )
    for name, variant in VARIANTS.items():
        row(name, *(f"{100 * _mean_f(windows, variant, fit.model.curves):.1f}" for windows in columns))

    counts = []
    for example, task in fit.held_out:
        labels = example.labelled.labels
        if any(label.reverses is not None for label in labels):
            replaced = [earlier for label in labels for earlier in label.reverses or ()]
            found = np.flatnonzero(task.outcomes.reversed_by != NONE)
            counts.append(compare(found, np.isin([label.id for label in labels], replaced)))
    print("\nReversed decisions in the invented chats:", Score.of(*np.sum(counts, axis=0).tolist()))


def _mean_f(windows: Sequence[HeldOut], variant: Variant, curves: Curves) -> float:
    counts = [
        compare(solve(variant(task, curves)).picks, example.labelled.picks) for example, task in windows
    ]
    return float(np.mean([Score.of(*each).f for each in counts]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
