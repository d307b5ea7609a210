"""Chooses the words that may have weights. Weights are published, so no name or address is among them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.arrays import NONE
from core.scoring.lexicon import Vocabulary
from core.text import segmenters
from core.text.words import HAS_CJK, HAS_KANA, Kind, split_words
from core.window import Window

MIN_WINDOWS = 3
_CAPITALISED = re.compile(r"\b[A-Z][^\W\dA-Z]+\b")
_CHINESE_NAMES = ("nr", "nrfg", "nrt")


def choose_terms(windows: Sequence[Window]) -> list[str]:
    """Terms seen in at least three windows, other than names, handles, numbers and addresses."""
    uses: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for window in windows:
        words = window.words
        counts = np.bincount(words.ids, minlength=len(words.terms))
        plain = (counts > 0) & ~np.isin(words.kinds, (Kind.IDENTIFIER, Kind.NUMBER))
        its_uses = {words.terms[term]: int(counts[term]) for term in np.flatnonzero(plain)}
        uses.update(its_uses)
        seen.update(its_uses.keys())
    capitalised = _content_terms(
        [word for w in windows for p in w.parts for word in _CAPITALISED.findall(p.prose)]
    )
    authors = _content_terms(sorted({post.author for window in windows for post in window.posts}))
    return sorted(
        term
        for term, count in seen.items()
        if count >= MIN_WINDOWS
        and term not in authors
        and capitalised[term] < 0.5 * uses[term]
        and not _is_cjk_name(term)
    )


def choose_vocabulary(windows: Sequence[Window]) -> Vocabulary:
    """The chosen terms, and their pairs that are seen in at least three windows."""
    single = Vocabulary(["", *choose_terms(windows)], np.empty(0, dtype=np.int64))
    seen = np.concatenate([np.unique(single.sequence(window.words)[2]) for window in windows])
    pairs, counts = np.unique(seen, return_counts=True)
    return Vocabulary(single.terms, pairs[(counts >= MIN_WINDOWS) & (pairs != NONE)])


def _content_terms(texts: list[str]) -> Counter[str]:
    words = split_words(texts)
    return Counter(words.terms[term] for term in words.ids[words.kinds[words.ids] == Kind.CONTENT])


def _is_cjk_name(term: str) -> bool:
    if len(term) < 2 or not HAS_CJK(term):
        return False
    japanese = [segmenters.Morpheme.read(token) for token in segmenters.japanese(term)]
    return all(word.detail == "人名" for word in japanese) or (
        not HAS_KANA(term) and segmenters.chinese_tagged(term)[0][1] in _CHINESE_NAMES
    )
