"""How much each post bears on a subject that the reader named."""

import numpy as np

from core.arrays import NONE, Floats, group_total, local_mean, running_total, take
from core.scoring.reading import Reading
from core.text.phrases import Phrases
from core.text.words import HAS_CJK, Kind, Words, split_words

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75  # BM25's k1 and b
_ONE_EXCHANGE_SECONDS = 900
_FAINT, _SURE_LINK = 0.15, 0.8
_STRETCH, _OWN_SHARE = 8, 0.5  # posts on each side; the weight of a post's own match beside theirs


def bm25(words: Words, query: str) -> Floats:
    """Japanese and Chinese words match inside compounds too, where segmenters differ from query to text."""
    asked = split_words([query], words.cjk_language)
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
    """From 0, for no bearing, to 1. A reply seldom repeats the words, so a match spreads along links."""
    window, links = reading.window, reading.links
    match = bm25(window.words, query)
    if not match.any():
        return match
    match /= match.max()
    # An inferred link may well join two subjects if it spans a long pause, or is doubtful and leads to news.
    is_given, chance = window.replied != NONE, links.chances.max(axis=1)
    is_prompt = np.nan_to_num(window.seconds - window.seconds[links.parents]) < _ONE_EXCHANGE_SECONDS
    is_apart = (chance < _SURE_LINK) & reading.has("decision")
    is_sure = is_given | (is_prompt & ~is_apart)
    carries = np.where(is_given, 0.9, np.where(is_sure, 0.8, 0.08) * chance)
    inherited = match
    for _ in range(6):
        inherited = np.maximum(inherited, carries * inherited[links.parents])
    is_answer = reading.has("answer") & (is_sure | (reading.has("pick") & ~is_apart))
    # Long talk on one subject is one stretch of the window. All of it counts, but for other conversations.
    stretch = local_mean(local_mean(match**2, _STRETCH), _STRETCH)
    matches_before = running_total(links.conversations, match)
    is_amid = (matches_before > 0) & (matches_before < group_total(links.conversations, match) - 1e-9)
    bears = (inherited > _FAINT) | (is_amid & is_sure)
    combined = (_OWN_SHARE * inherited + stretch / stretch.max()) * bears
    combined /= combined.max()
    # An answer is as relevant as its question, however much later it came.
    return np.asarray(np.maximum(combined, take(combined, reading.answers.questions) * is_answer))
