"""Fits the thresholds of the acts and the constants of the ILP, on windows that their model has not seen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import PoissonRegressor

from core.arrays import Floats
from core.coverage.curves import Curves
from core.coverage.formulation import formulate, positions
from core.coverage.solver import solve
from core.evaluation.labelled import PICKED
from core.scoring.model import HEADS
from core.scoring.training.examples import Example
from core.task import Task

_THRESHOLDS = np.linspace(0.1, 0.7, 61)
_NOISE = 0.002  # in F: a constant moves from its starting value only for more than this
_GRID = {
    "posts_rate": (0.09, 0.1, 0.11, 0.12),  # a digest is about one post in ten
    "floor": (0.1, 0.15, 0.2),
    "word_weight": (0.02, 0.1, 0.3),
    "topic_weight": (0.02, 0.1, 0.3),
    "cost_base": (1, 3, 10, 30),
}


class HeldOut(NamedTuple):
    """A labelled window, as a task for a model that was fitted without it."""

    example: Example
    task: Task


def fit_thresholds(held_out: Sequence[HeldOut]) -> dict[str, float]:
    """Each set of data has one vote, so that a large and easy set does not decide for the others."""
    sets = defaultdict(list)
    for each in held_out:
        sets[each.example.labelled.source].append(each)
    votes = [members[0].example.labelled.weight for members in sets.values()]
    thresholds = {}
    for head in HEADS:
        scores = np.average([_threshold_scores(members, head) for members in sets.values()], 0, votes)
        # The middle of the plateau, since the peak itself is noise.
        thresholds[head] = float(np.median(_THRESHOLDS[scores >= 0.98 * scores.max()]))
    return thresholds


def _threshold_scores(held_out: Sequence[HeldOut], head: str) -> Floats:
    chances = np.concatenate([each.task.reading.chances[head] for each in held_out])
    right = np.concatenate([each.example.target(head) for each in held_out]) >= PICKED
    found = chances >= _THRESHOLDS[:, None]
    return np.asarray(2 * (found & right).sum(axis=1) / (found.sum(axis=1) + right.sum()).clip(1))


def fit_curves(held_out: Sequence[HeldOut]) -> Curves:
    """One constant at a time, by the F-score of the digests themselves."""
    weights = [each.example.labelled.weight * len(each.task.window) for each in held_out]
    curves = Curves(**_position_rates(held_out))
    for name, values in _GRID.items():
        trials = [replace(curves, **{name: value}) for value in values]
        scores = [
            np.average(f_scores(held_out, trial), weights=weights) + _NOISE * (trial == curves)
            for trial in trials
        ]
        curves = trials[int(np.argmax(scores))]
    return curves


def _position_rates(held_out: Sequence[HeldOut]) -> dict[str, float]:
    """As in the paper, the cost mirrors where picks fall: exp(rate * position) inverts their rate."""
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
