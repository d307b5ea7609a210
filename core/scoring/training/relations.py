"""Fits the models of pairs of posts: an answer and its question, and a decision and its reversal."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.arrays import Floats
from core.conversations.answers import exchanges
from core.conversations.reversals import decision_pairs, pair_measures
from core.scoring.model import load_model
from core.scoring.network import Network
from core.scoring.training.tuning import HeldOut


def fit_matcher(held_out: Sequence[HeldOut]) -> Network:
    inputs, targets = [], []
    for example, task in held_out:
        if example.has_acts:
            labels = example.labelled.labels
            answers, questions, measures = exchanges(task.window, task.reading.links, task.reading.chances)
            inputs.append(measures)
            targets += [
                str(labels[j].id) in labels[i].answers for i, j in zip(answers, questions, strict=True)
            ]
    return _regression(inputs, targets) or load_model().matcher


def fit_reversal(held_out: Sequence[HeldOut]) -> Network:
    """Where reversals are not labelled, a picked post is known to stand."""
    inputs, targets = [], []
    for example, task in held_out:
        labels, picks = example.labelled.labels, example.labelled.picks
        earlier, later = decision_pairs(task.reading)
        known = picks[earlier] | any(label.reverses is not None for label in labels)
        if known.any():
            earlier, later = earlier[known], later[known]
            inputs.append(pair_measures(task.reading, earlier, later))
            targets += [
                labels[i].id in (labels[j].reverses or ()) for i, j in zip(earlier, later, strict=True)
            ]
    return _regression(inputs, targets) or load_model().reversal


def _regression(inputs: list[Floats], targets: list[bool]) -> Network | None:
    """None where the labels have nothing to teach."""
    if len(set(targets)) < 2:
        return None
    regression = LogisticRegression(C=3, max_iter=1000).fit(np.concatenate(inputs), targets)
    return Network([np.append(regression.coef_[0], regression.intercept_).astype(np.float32)[:, None]])
