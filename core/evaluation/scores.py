"""Precision, recall and F, and how far an average of them can be trusted."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats

Counts = tuple[int, int, int]  # hits, found and wanted, for `Score.of`
_RESAMPLES = 2000


class Score(NamedTuple):
    """Each from 0 to 1."""

    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, hits: float, found: float, wanted: float) -> "Score":
        """All are zero where there is no hit."""
        return cls(hits / found, hits / wanted, 2 * hits / (found + wanted)) if hits else cls(0, 0, 0)


class Estimate(NamedTuple):
    """A figure and its 95% interval, which one sample alone does not have."""

    value: float
    interval: tuple[float, float] | None = None


def bootstrap(
    samples: Sequence[Sequence[float]], statistic: Callable[[Floats], Sequence[float]] | None = None
) -> list[Estimate]:
    """The mean of each column, or a statistic of those means, with its percentile interval.

    The same number of samples is always redrawn in the same way, so results repeat.
    """
    table = np.array(samples, dtype=np.float64)
    size = len(table)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    figures = np.vstack([table.mean(axis=0), draws @ table / size])
    if statistic:
        figures = np.array([statistic(means) for means in figures], dtype=np.float64)
    lows, highs = np.quantile(figures[1:], [0.025, 0.975], axis=0).tolist()
    return [
        Estimate(value, (low, high) if size > 1 else None)
        for value, low, high in zip(figures[0].tolist(), lows, highs, strict=True)
    ]
