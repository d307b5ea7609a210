"""How much each post bears on a subject that the reader named."""

import numpy as np

from core.arrays import Floats, group_max, group_total, local_mean
from core.scoring.reading import Reading
from core.text.phrases import Phrases
from core.text.words import HAS_CJK, Kind, Words, split_words

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75  # BM25's k1 and b


def bm25(words: Words, query: str) -> Floats:
    """Japanese and Chinese words match inside compounds too, where segmenters differ from query to text."""
    asked = split_words([query], "ja" if words.languages.count("ja") > words.languages.count("zh") else "zh")
    terms = list(zip(asked.terms, asked.kinds, strict=True))
    wanted = [term for term, kind in terms if kind in (Kind.CONTENT, Kind.IDENTIFIER, Kind.NUMBER)]
    numbers = {term: number for number, term in enumerate(words.terms)}
    lengths = np.diff(words.offsets)
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / max(lengths.mean(), 1))
    scores = np.zeros(len(words))
    for term in wanted or asked.terms:
        counts = np.bincount(words.rows[words.ids == numbers.get(term, -1)], minlength=len(words))
        if HAS_CJK(term):
            inside, _ = Phrases([term]).find(words)
            counts = np.maximum(counts, np.bincount(inside, minlength=len(words)))
        users = np.count_nonzero(counts)
        scores += np.log1p((len(words) - users + 0.5) / (users + 0.5)) * counts / (counts + damping)
    return scores


def relevance(reading: Reading, query: str) -> Floats:
    """From 0 to 1. An answer seldom repeats its question's words, so a match spreads through its conversation."""
    match = bm25(reading.window.words, query)
    if not match.any():
        return match
    match /= match.max()
    parents, conversations = reading.links.parents, reading.links.conversations
    inherited = match
    for _ in range(6):
        inherited = np.maximum(inherited, 0.7 * inherited[parents])
    density = group_total(conversations, match) / (group_total(conversations, np.ones(len(match))) + 2)
    # Long talk on one subject is one stretch of the window, however it was linked.
    stretch = local_mean(local_mean(match**2, 12), 12)
    related = group_max(conversations, match) > 0
    combined = (inherited + density / density.max() + 2 * stretch / stretch.max()) * related
    return np.asarray(combined / combined.max())
