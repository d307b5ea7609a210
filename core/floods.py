"""Finds floods: many near-copies of a message, by any authors, close together."""

import numpy as np

from core.arrays import NONE, Ints, group_total, previous, roots
from core.text.words import Kind, Words

FLOOD = 10  # copies
_BANDS, _HASHES_PER_BAND = 3, 3
_REACH = 40  # posts between two copies; a few words ("thanks") recur innocently, so those must be closer
_SHORT, _SHORT_REACH = 4, 2


def originals(words: Words, least: int = FLOOD) -> Ints:
    """For each post of a flood, the flood's first post. Every other post is its own original."""
    index = np.arange(len(words))
    # Spammers vary numbers, mentions, emoji and a random word, so those do not tell copies apart.
    recurs = np.bincount(words.ids, minlength=len(words.terms)) > 1
    telling = recurs & np.isin(words.kinds, (Kind.CONTENT, Kind.IDENTIFIER, Kind.FUNCTION, Kind.URL))
    kept = telling[words.ids]
    ids, sizes = words.ids[kept], np.bincount(words.rows[kept], minlength=len(words))
    is_worded = np.bincount(words.rows, words.kinds[words.ids] <= Kind.FUNCTION, len(words))
    comparable = 2 * sizes >= is_worded  # not if most of its words are its own
    reach = np.where(sizes < _SHORT, _SHORT_REACH, _REACH)
    starts = (np.cumsum(sizes) - sizes)[sizes > 0]

    rng = np.random.default_rng(0)
    copy_of = index
    for _ in range(_BANDS):
        key = np.zeros(len(words), dtype=np.int64)
        for _ in range(_HASHES_PER_BAND):
            hashes = rng.integers(1, 1 << 40, len(words.terms))
            key[sizes > 0] = key[sizes > 0] * 127 + np.minimum.reduceat(hashes[ids], starts)
        earlier = previous(np.where(comparable, key, -1 - index))
        copy_of = np.where(
            (earlier != NONE) & (index - earlier <= reach), np.minimum(earlier, copy_of), copy_of
        )
    first = roots(copy_of)
    return np.where(group_total(first, np.ones(len(words))) >= least, first, index)
