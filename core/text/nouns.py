"""The noun phrases of a text, as written: what a heading can be made of."""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise

from core.text import segmenters
from core.text.general_words import is_general
from core.text.stopwords import STOPWORDS
from core.text.words import CHUNK, HAS_CJK

_CHINESE_NOUNS = frozenset({"n", "ns", "nt", "nz", "vn", "j"})
_NO_NOUN = re.compile(
    r"[a-z]{3,}(?:ed|ly|est)|.*'.*|[\d_].*|.|.{25,}|i\.e|e\.g|(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
)
_CHINESE_COMPOUND = 2  # words
_LONGEST = 12  # characters of a Japanese or Chinese compound


def noun_phrases(prose: str, language: str) -> Iterator[str]:
    """Whole compounds in Japanese and Chinese; elsewhere, words and pairs of words."""
    chunks = [chunk.removesuffix("'s") for chunk in CHUNK.findall(prose.replace("’", "'"))]
    for chunk in filter(HAS_CJK, chunks):
        compounds = _japanese(chunk) if language == "ja" else _chinese(chunk)
        yield from (word for word in compounds if 2 <= len(word) <= _LONGEST and not is_general(word))
    yield from filter(_may_be_noun, chunks)
    yield from (" ".join(pair) for pair in pairwise(chunks) if all(map(_may_be_noun, pair)))


def _may_be_noun(chunk: str) -> bool:
    is_word = chunk[:1].isalpha() and not HAS_CJK(chunk)
    return is_word and not is_general(chunk) and not _NO_NOUN.fullmatch(chunk.lower())


def _japanese(chunk: str) -> Iterator[str]:
    def is_nominal(word: segmenters.Morpheme) -> bool:
        if word.part == "名詞":
            return word.subpart != "数詞" and word.detail != "副詞可能" and word.lemma not in STOPWORDS
        return word.part == "接頭辞" or (word.part == "接尾辞" and word.subpart == "名詞的")

    for nominal, group in groupby(map(segmenters.Morpheme.read, segmenters.japanese(chunk)), is_nominal):
        run = list(group)
        is_person = run[-1].surface in ("さん", "様", "くん", "ちゃん", "さま")
        is_count = run[0].part == "接尾辞" or run[0].detail.startswith("助数詞")
        if nominal and not is_person and not is_count and run[-1].part != "接頭辞":
            yield "".join(word.surface for word in run)


def _chinese(chunk: str) -> Iterator[str]:
    tagged = segmenters.chinese_tagged(chunk)
    for nominal, run in groupby(tagged, lambda pair: pair[1] in _CHINESE_NOUNS and pair[0] not in STOPWORDS):
        if nominal:
            words = [word for word, _ in run]
            # A lone character is more often a slip of the segmenter than the start of a noun.
            yield "".join(dropwhile(lambda word: len(word) == 1, words[-_CHINESE_COMPOUND:]))
