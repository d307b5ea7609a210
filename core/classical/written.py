"""Words as they were written, unstemmed and without marks: what vectors, word limits and ROUGE count."""

import re

from core.text import segmenters
from core.text.words import CHUNK, HAS_CJK, fold
from core.window import Window

_JOINERS = re.compile(r"[-'./:_@]")  # a chunk keeps `don't` and `v2.4` whole; ROUGE's tools do not


def written_words(text: str, language: str) -> list[str]:
    """`language` is "ja" or "zh", for the text that has no spaces."""
    runs = [chunk for chunk in CHUNK.findall(_JOINERS.sub(" ", fold(text))) if chunk[0].isalnum()]
    if text.isascii():
        return runs
    return [word for run in runs for word in (_segmented(run, language) if HAS_CJK(run) else [run])]


def words_of_posts(window: Window) -> list[list[str]]:
    return list(map(written_words, (part.prose for part in window.parts), window.words.languages))


def _segmented(run: str, language: str) -> list[str]:
    if language == "ja":
        return [segmenters.Morpheme.read(token).surface for token in segmenters.japanese(run)]
    return segmenters.chinese(run)
