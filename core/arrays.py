"""Array types, and the few operations on keyed sequences that keep the engine free of per-post loops."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

NONE = -1  # the index of a post that does not exist


def numbered(keys: Iterable[Hashable]) -> Ints:
    """Number the keys in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)


def previous(keys: Ints) -> Ints:
    """For each item, the nearest earlier item with the same key."""
    order = np.argsort(keys, kind="stable")
    same = keys[order[1:]] == keys[order[:-1]]
    result = np.full(len(keys), NONE)
    result[order[1:][same]] = order[:-1][same]
    return result


def following(keys: Ints) -> Ints:
    """For each item, the nearest later item with the same key."""
    mirrored = previous(keys[::-1])[::-1]
    return np.where(mirrored == NONE, NONE, len(keys) - 1 - mirrored)


def latest(keys: Ints, wanted: Ints) -> Ints:
    """For each item, the nearest earlier item whose key is the one that it wants."""
    size = len(keys)
    index = np.arange(size)
    ordered = np.sort(keys * size + index)
    slot = np.searchsorted(ordered, wanted * size + index) - 1
    key, item = np.divmod(ordered[slot], size)
    return np.where((slot >= 0) & (key == wanted) & (wanted != NONE), item, NONE)


def take(values: NDArray[Any], index: Ints, missing: float = 0) -> NDArray[Any]:
    """`values[index]`, with `missing` where the index is NONE."""
    padding = np.full((1, *values.shape[1:]), missing, dtype=values.dtype)
    return np.concatenate([values, padding])[index]


def running_total(keys: Ints, values: Floats) -> Floats:
    """For each item, the sum of the earlier items with the same key."""
    order = np.argsort(keys, kind="stable")
    before = np.cumsum(values[order], dtype=np.float64) - values[order]
    result = np.empty(len(keys))
    result[order] = before - before[np.searchsorted(keys[order], keys[order])]
    return result


def group_total(keys: Ints, values: Floats) -> Floats:
    """For each item, the sum of all items with its key."""
    return np.bincount(keys, values)[keys].astype(np.float64)


def group_max(keys: Ints, values: Floats) -> Floats:
    """For each item, the greatest of all items with its key."""
    greatest = np.full(keys.max(initial=0) + 1, -np.inf, dtype=values.dtype)
    np.maximum.at(greatest, keys, values)
    return greatest[keys]


def local_mean(values: Floats, reach: int) -> Floats:
    """For each item, the mean of the items within `reach` of it."""
    totals = np.concatenate([[0.0], np.cumsum(values, dtype=np.float64)])
    index = np.arange(len(values))
    start, stop = np.maximum(index - reach, 0), np.minimum(index + reach + 1, len(values))
    return np.asarray((totals[stop] - totals[start]) / (stop - start))


def roots(parents: Ints) -> Ints:
    """The root of each item in a forest where a root is its own parent."""
    while not np.array_equal(above := parents[parents], parents):
        parents = above
    return parents


def best(scores: Floats, among: Mask, count: int) -> Ints:
    """The `count` best-scored items among those marked, best first; the earlier wins a tie."""
    candidates = np.flatnonzero(among)
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]


def likeliest(items: Ints, others: Ints, chances: Floats, size: int) -> tuple[Ints, Floats]:
    """For each of `size` items, the likeliest other that it is paired with (or NONE), and that chance."""
    order = np.argsort(chances, kind="stable")  # the likeliest is written last
    found, greatest = np.full(size, NONE), np.zeros(size)
    found[items[order]], greatest[items[order]] = others[order], chances[order]
    return found, greatest


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def earlier_marked(marked: Mask, count: int) -> Ints:
    """For each item, the `count` nearest earlier items among those marked."""
    rank = (np.cumsum(marked) - marked)[:, None] - np.arange(1, count + 1)
    return take(np.flatnonzero(marked), rank.clip(NONE), NONE)
