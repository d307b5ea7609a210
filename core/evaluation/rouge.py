"""ROUGE-N, ROUGE-L and ROUGE-S (Lin, 2004), on unstemmed words of any language."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from math import comb

import numpy as np

from core.arrays import Floats
from core.classical.written import written_words
from core.evaluation.labelled import Labelled
from core.evaluation.scores import Counts, Score
from core.text.words import HAS_KANA

Text = Sequence[str]  # its words


def rouge(
    summary: str, references: Sequence[str], language: str = "zh", measures: Sequence[str] = ()
) -> dict[str, Score]:
    """Matches and totals are summed over the references. `language` says how to split Han characters."""
    words = written_words(summary, language)
    wanted = [written_words(reference, language) for reference in references]
    return {
        name: Score.of(*map(sum, zip(*(MEASURES[name](words, each) for each in wanted), strict=True)))
        for name in measures or MEASURES
    }


def language_of(labelled: Labelled) -> str:
    """One segmenter for a thread's summaries and its references, so that their words agree."""
    if labelled.thread.language in ("ja", "zh"):
        return labelled.thread.language
    return "ja" if any(map(HAS_KANA, labelled.references)) else "zh"


def _ngrams(size: int, summary: Text, reference: Text) -> Counts:
    found, wanted = (
        Counter(zip(*(words[start:] for start in range(size)), strict=False))
        for words in (summary, reference)
    )
    return (found & wanted).total(), found.total(), wanted.total()


def _longest_common_subsequence(summary: Text, reference: Text) -> Counts:
    """A row of the usual table is kept as the bits of one number: a zero where the row steps up."""
    places: Counter[str] = Counter()
    for place, word in enumerate(reference):
        places[word] |= 1 << place
    row = full = (1 << len(reference)) - 1
    for word in summary:
        matches = row & places[word]
        row = ((row + matches) | (row - matches)) & full
    return len(reference) - row.bit_count(), len(summary), len(reference)


def _skip_bigrams(summary: Text, reference: Text) -> Counts:
    """Pairs of words in their order, at any distance."""
    shared = {word: number for number, word in enumerate(set(summary) & set(reference))}

    def pairs(words: Text) -> Floats:
        counts, before = np.zeros((len(shared), len(shared))), np.zeros(len(shared))
        for number in (shared[word] for word in words if word in shared):
            counts[number] += before
            before[number] += 1
        return counts

    hits = int(np.minimum(pairs(summary), pairs(reference)).sum())
    return hits, comb(len(summary), 2), comb(len(reference), 2)


MEASURES: dict[str, Callable[[Text, Text], Counts]] = {
    **{f"ROUGE-{size}": partial(_ngrams, size) for size in (1, 2, 3, 4)},
    "ROUGE-L": _longest_common_subsequence,
    "ROUGE-S": _skip_bigrams,
}
