"""Finds many phrases in many texts in one pass."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from ahocorasick_rs import AhoCorasick

from core.arrays import Floats, Ints
from core.text.words import HAS_CJK, Words, spaced

_BREAK = " \n "
_SLICE = 2000  # texts at a time, since each match is a Python object for a moment


class Phrases:
    """Phrases that match as whole words in scripts with spaces, and anywhere in Japanese and Chinese."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._automaton = AhoCorasick(patterns)

    @staticmethod
    def pattern(phrase: str, starts_line: bool = False, ends_line: bool = False) -> str:
        before = _BREAK[1:] if starts_line else "" if HAS_CJK(phrase[0]) else " "
        after = _BREAK[:-1] if ends_line else "" if HAS_CJK(phrase[-1]) else " "
        return before + spaced(phrase) + after

    def find(self, words: Words) -> tuple[Ints, Ints]:
        """The text and the phrase of each match, in the order of the texts."""
        found = [
            self._find(words.spaced[start : start + _SLICE], start) for start in range(0, len(words), _SLICE)
        ]
        texts, phrases = np.concatenate(found or [np.empty((2, 0), dtype=np.int64)], axis=1)
        return texts, phrases

    def _find(self, texts: list[str], first: int) -> Ints:
        document = _BREAK + _BREAK.join(texts) + _BREAK
        matches = self._automaton.find_matches_as_indexes(document, overlapping=True)
        phrase, start, _ = np.array(matches, dtype=np.int64).reshape(-1, 3).T
        # A text's share of the document runs from the line break before it.
        ends = 1 + np.cumsum([len(text) + len(_BREAK) for text in texts])
        return np.stack([first + np.searchsorted(ends, start, side="right"), phrase])


def count_cues(words: Words) -> dict[str, Floats]:
    """How often each text uses each class of cues.toml."""
    names, classes, phrases = _cues()
    text, phrase = phrases.find(words)
    counts = np.bincount(classes[phrase] * len(words) + text, minlength=len(names) * len(words))
    return dict(zip(names, counts.astype(np.float32).reshape(len(names), -1), strict=True))


@cache
def _cues() -> tuple[list[str], Ints, Phrases]:
    table = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
    classes, patterns = [], []
    for number, listing in enumerate(table.values()):
        for cue in listing.replace("\n", "").split(","):
            starts, ends = len(cue) > 1 and cue[0] == "^", len(cue) > 1 and cue[-1] == "$"
            patterns.append(Phrases.pattern(cue[starts : len(cue) - ends], starts, ends))
            classes.append(number)
    return list(table), np.array(classes), Phrases(patterns)
