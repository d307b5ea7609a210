"""Word segmenters for Japanese and Chinese. Each loads its dictionary on first use."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

_FIELD = "|"
_LONGEST_RUN = 500  # characters; MeCab takes quadratic time over a run of katakana


class Morpheme(NamedTuple):
    """A Japanese word, with UniDic's first three levels of its part of speech."""

    surface: str
    lemma: str
    part: str
    subpart: str
    detail: str

    @classmethod
    def read(cls, token: str) -> "Morpheme":
        return cls(*token.split(_FIELD))


def japanese(text: str) -> list[str]:
    """Split text into tokens for `Morpheme.read`. Equal words give equal tokens, so each is read once."""
    if len(text) <= _LONGEST_RUN:
        return _mecab()(text).split("\n")
    runs = (text[start : start + _LONGEST_RUN] for start in range(0, len(text), _LONGEST_RUN))
    return "\n".join(map(_mecab(), runs)).split("\n")


def chinese(text: str) -> list[str]:
    import rjieba

    return list(rjieba.cut(text))


def chinese_tagged(text: str) -> list[tuple[str, str]]:
    """Each word with jieba's part of speech."""
    import rjieba

    return list(rjieba.tag(text))


@cache
def _mecab() -> Callable[[str], str]:
    import fugashi
    import unidic_lite

    # Formatting inside MeCab is several times as fast as reading each node's features in Python.
    def line(lemma: str) -> str:
        return _FIELD.join(["%m", lemma, "%f[0]", "%f[1]", "%f[2]"]) + "\\\\n"

    folder = unidic_lite.DICDIR
    tagger = fugashi.GenericTagger(
        f'-d "{folder}" -r "{folder}/mecabrc" -O "" -F "{line("%f[10]")}" -U "{line("%m")}" -E "\\\\n"'
    )
    parse: Callable[[str], str] = tagger.parse
    return parse
