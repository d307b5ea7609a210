"""What a post's words and word pairs say of it: one linear model for each of a few traits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from core.arrays import NONE, Floats, Ints, take
from core.scoring.letters import LETTER_TRAITS, encode_letters
from core.text.words import Words

TRAITS = ("pick", "decision", "action", "question", "answer", "opens", "reverses", "spoken_pick")
_SLICE = 10_000  # texts at a time
EDGE = 0  # the term before a text's first and after its last


@dataclass(frozen=True)
class Vocabulary:
    """The terms and pairs of terms that have weights."""

    terms: list[str]  # the first is EDGE
    pairs: Ints  # sorted: first term * len(terms) + second term

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def __len__(self) -> int:
        return len(self.terms) + len(self.pairs)

    def numbers(self, terms: list[str]) -> Ints:
        """NONE for an unknown term."""
        number = self._numbers.get
        return np.array([number(term, NONE) for term in terms], dtype=np.int64)

    def sequence(self, words: Words) -> tuple[Ints, Ints, Ints]:
        """For each term of each text, and for its end: the text, the term, and the pair ending there."""
        terms = np.insert(self.numbers(words.terms)[words.ids], words.offsets[1:], EDGE)
        before = np.concatenate([[EDGE], terms[:-1]])
        pairs = np.where((terms == NONE) | (before == NONE), NONE, before * len(self.terms) + terms)
        return np.repeat(np.arange(len(words)), np.diff(words.offsets) + 1), terms, pairs

    def encode(self, words: Words) -> csr_array:
        """Texts by terms and pairs. Long texts are scaled down, since length is a signal of its own."""
        text, terms, pairs = self.sequence(words)
        distinct, inverse = np.unique(pairs, return_inverse=True)
        slot = np.searchsorted(self.pairs, distinct)
        known = np.append(self.pairs, -2)[slot] == distinct
        column = np.concatenate([terms, np.where(known, slot + len(self.terms), NONE)[inverse]])
        cells = np.sort((np.tile(text, 2) * len(self) + column)[column != NONE])
        row, column = np.divmod(cells[np.diff(cells, prepend=NONE) > 0], len(self))
        counts = np.bincount(row, minlength=len(words))
        scale = ((np.diff(words.offsets) + 4.0) ** -0.5).astype(np.float32)
        offsets = np.concatenate([[0], np.cumsum(counts)])
        return csr_array((scale[row], column, offsets), shape=(len(words), len(self)))


@dataclass(frozen=True)
class Lexicon:
    """What is known of a vocabulary."""

    vocabulary: Vocabulary
    weights: Floats  # its entries by TRAITS; the last row is the bias
    letter_weights: Floats  # BUCKETS by LETTER_TRAITS
    specificity: Floats  # of each term, 0 to 1: how well it would name a subject

    def specificity_of(self, terms: list[str]) -> Floats:
        """An unknown term is as specific as can be."""
        return take(self.specificity, self.vocabulary.numbers(terms), 1)

    def traits(self, words: Words) -> dict[str, Floats]:
        slices = list(words.slices(_SLICE))
        logits = np.concatenate([self.vocabulary.encode(part) @ self.weights[:-1] for part in slices])
        logits += self.weights[-1]
        scores = np.concatenate([encode_letters(part) @ self.letter_weights for part in slices])
        by_letters = zip(LETTER_TRAITS, scores.T, strict=True)
        by_words = zip(TRAITS, logits.T, strict=True)
        return {f"word_{trait}": (logit + 2) / 2 for trait, logit in by_words} | {
            f"letter_{trait}": 8 * score for trait, score in by_letters
        }
