"""Finds floods: many near-copies of a message, by any authors, close together."""

import numpy as np

from core.arrays import NONE, Ints, group_total, previous, roots
from core.text.words import Kind, Words

FLOOD, RAID = 10, 200  # copies
_BANDS, _BAND, _AGREEING = 4, 3, 8  # MinHash: a band finds a candidate, and 8 of the 12 hashes confirm it
_REACH = 40  # posts between two copies
_SHORT, _SHORT_REACH = 4, 2  # a few words ("thanks") recur innocently, so those must be closer


def originals(words: Words, least: int = FLOOD) -> Ints:
    """For each post of a flood, the flood's first post. Every other post is its own original."""
    index = np.arange(len(words))
    # Spammers vary numbers, mentions, emoji and a random word or two, so those do not tell copies apart.
    is_word = (words.kinds <= Kind.FUNCTION) | (words.kinds == Kind.URL)
    recurs = np.bincount(words.ids, minlength=len(words.terms)) > 1
    telling = (is_word & recurs)[words.ids]
    sizes = np.bincount(words.rows[telling], minlength=len(words))
    own_words = np.bincount(words.rows[(is_word & ~recurs)[words.ids]], minlength=len(words))
    comparable = 3 * own_words <= sizes
    hashes = _min_hashes(words.ids[telling], sizes, len(words.terms))
    first = index
    for is_sort, reach in ((sizes >= _SHORT, _REACH), (sizes < _SHORT, _SHORT_REACH)):
        place = np.cumsum(np.bincount(first)[first] == 1)  # one flood does not keep another's posts apart
        copy_of = index
        for band in hashes.reshape(_BANDS, _BAND, -1):
            earlier = previous(np.where(comparable & is_sort, band.sum(axis=0, dtype=np.int64), -1 - index))
            alike = (hashes == hashes[:, earlier]).sum(axis=0) >= _AGREEING
            is_copy = (earlier != NONE) & (place - place[earlier] <= reach) & alike
            copy_of = np.where(is_copy, np.minimum(earlier, copy_of), copy_of)
        found = roots(copy_of)
        first = np.where(group_total(found, np.ones(len(words))) >= least, found, first)
    return first


def _min_hashes(ids: Ints, sizes: Ints, terms: int) -> Ints:
    """Hashes by posts. Two posts agree in a hash as often as they share terms."""
    of_terms = np.random.default_rng(0).integers(1, 1 << 31, (_BANDS * _BAND, terms), dtype=np.int32)
    hashes = np.zeros((len(of_terms), len(sizes)), dtype=np.int32)
    starts = (np.cumsum(sizes) - sizes)[sizes > 0]
    for row, of_term in zip(hashes, of_terms, strict=True):
        row[sizes > 0] = np.minimum.reduceat(of_term[ids], starts)
    return hashes
