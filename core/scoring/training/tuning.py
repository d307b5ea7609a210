"""Fits the thresholds of the acts and the constants of the ILP, on windows that their model has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import PoissonRegressor

from core.arrays import Floats
from core.coverage.curves import Curves
from core.coverage.formulation import formulate, positions
from core.coverage.solver import solve
from core.scoring.training.examples import Example
from core.task import Task

_GRID = {
    "posts_rate": (0.09, 0.1, 0.11, 0.12),  # a digest is about one post in ten
    "floor": (0.05, 0.1, 0.15),
    "word_weight": (0.02, 0.1, 0.3),
    "topic_weight": (0.02, 0.1, 0.3),
    "cost_base": (1, 3, 10, 30),
}


class HeldOut(NamedTuple):
    """A labelled window, as a task for a model that was fitted without it."""

    example: Example
    task: Task


def best_threshold(chances: Floats, targets: Floats, weights: Floats) -> float:
    """Where the F-score is highest: the middle of its plateau, since the peak itself is noise."""
    known = ~np.isnan(targets)
    if not targets[known].any():
        return 0.5
    order = np.argsort(-chances[known])
    chances, found, weights = chances[known][order], (targets * weights)[known][order], weights[known][order]
    scores = np.cumsum(found) / (np.cumsum(weights) + found.sum())
    return float(np.median(chances[scores >= 0.98 * scores.max()]))


def fit_curves(held_out: Sequence[HeldOut]) -> Curves:
    """One constant at a time, by the F-score of the digests themselves."""
    weights = [each.example.labelled.weight * len(each.task.window) for each in held_out]
    curves = Curves(**_position_rates(held_out))
    for name, values in _GRID.items():
        trials = [replace(curves, **{name: value}) for value in values]
        curves = max(trials, key=lambda trial: float(np.average(f_scores(held_out, trial), weights=weights)))
    return curves


def _position_rates(held_out: Sequence[HeldOut]) -> dict[str, float]:
    """As in the paper, the cost mirrors where picks fall: exp(rate * position) is the inverse of their rate."""
    places = np.concatenate([np.column_stack(positions(each.task)) for each in held_out])
    picks = np.concatenate([each.example.labelled.picks for each in held_out])
    weights = np.concatenate(
        [np.full(len(each.task.window), each.example.labelled.weight) for each in held_out]
    )
    slopes = PoissonRegressor(alpha=1e-4).fit(places, picks, weights).coef_
    return {"window_rate": round(-float(slopes[0]), 2), "conversation_rate": round(-float(slopes[1]), 2)}


def f_scores(held_out: Sequence[HeldOut], curves: Curves) -> list[float]:
    scores = []
    for example, task in held_out:
        gold, picks = example.labelled.picks, solve(formulate(task, curves)).picks
        scores.append(2 * gold[picks].sum() / (gold.sum() + len(picks)))
    return scores
