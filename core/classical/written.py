"""Words as they were written, unstemmed and without marks: what vectors, word limits and ROUGE count."""

import re

from core.text import segmenters
from core.text.words import CJK, HAS_CJK, fold
from core.window import Window

# Combining marks are no letters to `\w`, but they are inside the words of Hindi, Thai and pointed Arabic.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0eff"
_RUN = re.compile(rf"[{CJK}]+|(?:[^\W_{CJK}]|[{_MARKS}])+")


def written_words(text: str, language: str) -> list[str]:
    """`language` is "ja" or "zh", for the text that has no spaces."""
    runs = _RUN.findall(fold(text))
    if text.isascii():
        return runs
    return [word for run in runs for word in (_segmented(run, language) if HAS_CJK(run) else [run])]


def words_of_posts(window: Window) -> list[list[str]]:
    return list(map(written_words, (part.prose for part in window.parts), window.words.languages))


def _segmented(run: str, language: str) -> list[str]:
    if language == "ja":
        return [segmenters.Morpheme.read(token).surface for token in segmenters.japanese(run)]
    return segmenters.chinese(run)
