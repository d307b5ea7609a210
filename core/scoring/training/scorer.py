"""Fits the network that gives each post's chance of being picked, and of having each act."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from core.arrays import Floats, sigmoid
from core.scoring.model import HEADS
from core.scoring.network import Batch, Network

HIDDEN, BATCH, DROPOUT = 128, 256, 0.25
_PRIOR = -2.5  # most posts are none of these
_EMPHASIS = np.array([2 if head == "pick" else 1 for head in HEADS])


def fit_scorer(inputs: Floats, targets: Floats, weights: Floats, epochs: int, seed: int) -> Network:
    """Targets are NaN where unknown. Posts are drawn in proportion to their weights."""
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    batches = _batches((inputs - mean) / spread, targets, weights / weights.sum(), seed)
    steps = max(100, int(epochs * weights.sum()) // BATCH)
    first, last = Network.fit(
        (inputs.shape[1], HIDDEN, targets.shape[1]), batches, steps, seed, decay=0.3
    ).layers
    # Standardising and the prior go into the layers, so that using the network is two products.
    first[:-1] /= spread[:, None]
    first[-1] -= mean @ first[:-1]
    last[-1] += _PRIOR
    return Network([first, last])


def averaged(networks: list[Network]) -> Network:
    """One wider network whose output is the mean of these, which have one hidden layer."""
    firsts, lasts = zip(*(network.layers for network in networks), strict=True)
    last = np.vstack([*(layer[:-1] for layer in lasts), np.sum([layer[-1] for layer in lasts], axis=0)])
    return Network([np.hstack(firsts), last / len(networks)])


def _batches(inputs: Floats, targets: Floats, shares: Floats, seed: int) -> Iterator[Batch]:
    rng = np.random.default_rng(seed)
    while True:
        for posts in rng.choice(len(inputs), size=(100, BATCH), p=shares):
            kept = rng.random((BATCH, inputs.shape[1]), dtype=np.float32) > DROPOUT
            yield inputs[posts] * kept / np.float32(1 - DROPOUT), partial(_gradient, targets=targets[posts])


def _gradient(outputs: Floats, targets: Floats) -> Floats:
    return np.asarray(np.nan_to_num(sigmoid(outputs + _PRIOR) - targets) * _EMPHASIS / len(outputs))
