"""Splits messages into terms: lemmas, stems and marks, numbered for array work."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain, compress

import numpy as np
import Stemmer
from scipy.sparse import csr_array

from core.arrays import Ints, Mask
from core.text import segmenters
from core.text.cleaning import CODE_MARK, QUOTE_MARK, URL_MARK
from core.text.grammar import PartOfSpeech, part_of_speech
from core.text.stopwords import STOPWORDS

_KANA = "\u3041-\u3096\u30a1-\u30fa"
CJK = f"{_KANA}\u30fc-\u30ff\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_COMBINING = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0eff"
_LETTERS = rf"[^\W{CJK}]++(?:[{_COMBINING}]++[^\W{CJK}]*+)*+"
CHUNK = re.compile(
    rf"""@?{_LETTERS}(?:(?:[-'./]|(?<=\d):(?=\d)){_LETTERS})*+   # v2.4, PROJ-123, don't, 10:30, @ben
    | [{CJK}]++                                                # for a segmenter
    | :[a-z+][\w+-]*+:                                         # an emoji's name
    | [^ \t\r\ufe0f\u200d]""",
    re.VERBOSE,
)
HAS_KANA = re.compile(f"[{_KANA}]").search
HAS_CJK = re.compile(f"[{CJK}]").search
_IS_CHINESE = re.compile("[们們吗嗎呢吧这這么麼沒你您给說说还为发个对时现过]").search  # not in Japanese


class Kind(IntEnum):
    """What sort of term. The first two name a subject."""

    CONTENT = 0
    IDENTIFIER = 1
    FUNCTION = 2
    NUMBER = 3
    PUNCTUATION = 4
    SYMBOL = 5
    EMOJI = 6
    MENTION = 7
    URL = 8
    CODE = 9
    QUOTE = 10
    LINE = 11


Term = tuple[str, Kind]
_MARKS: dict[str, Term] = {
    URL_MARK: ("<url>", Kind.URL),
    CODE_MARK: ("<code>", Kind.CODE),
    QUOTE_MARK: ("<quote>", Kind.QUOTE),
    "\n": ("<line>", Kind.LINE),
    "@": ("<mention>", Kind.MENTION),
}
_PARTS_OF_SPEECH = len(PartOfSpeech)
_STEMMER = Stemmer.Stemmer("english", 0)


@dataclass(frozen=True)
class Words:
    """The terms of many texts: text i is `ids[offsets[i]:offsets[i + 1]]`, as indices of `terms`."""

    terms: list[str]
    kinds: Ints  # of each term
    ids: Ints
    parts_of_speech: Ints  # of each item of `ids`: a PartOfSpeech
    offsets: Ints
    spaced: list[str]  # each text folded, with a space between its chunks, for finding phrases
    languages: list[str]  # of each text: "ja", "zh", or "" for a script with spaces

    def __len__(self) -> int:
        return len(self.spaced)

    def of(self, text: int) -> list[str]:
        return [self.terms[term] for term in self.ids[self.offsets[text] : self.offsets[text + 1]]]

    def slices(self, size: int) -> Iterator["Words"]:
        """The texts so many at a time, for work whose arrays would outgrow the processor's cache."""
        for start in range(0, len(self), size):
            texts, offsets = slice(start, start + size), self.offsets[start : start + size + 1]
            uses = slice(offsets[0], offsets[-1])
            yield self._part(uses, offsets - offsets[0], self.spaced[texts], self.languages[texts])

    def subset(self, kept: Mask) -> "Words":
        offsets = np.concatenate([[0], np.cumsum(np.diff(self.offsets)[kept])])
        lines, languages = list(compress(self.spaced, kept)), list(compress(self.languages, kept))
        return self._part(kept[self.rows], offsets, lines, languages)

    def _part(self, uses: slice | Mask, offsets: Ints, lines: list[str], languages: list[str]) -> "Words":
        ids, parts_of_speech = self.ids[uses], self.parts_of_speech[uses]
        return Words(self.terms, self.kinds, ids, parts_of_speech, offsets, lines, languages)

    @property
    def cjk_language(self) -> str:
        """Which of Japanese and Chinese more of the texts are in."""
        return "ja" if self.languages.count("ja") > self.languages.count("zh") else "zh"

    @cached_property
    def rows(self) -> Ints:
        """The text that each item of `ids` is from."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    @cached_property
    def content(self) -> csr_array:
        """Texts by terms: how often each text uses each term that names a subject."""
        return self.counts(self.kinds <= Kind.IDENTIFIER)

    @cached_property
    def subject_counts(self) -> Ints:
        """How many different terms that name a subject each text has."""
        return np.asarray(np.diff(self.content.indptr))

    def counts(self, wanted: Mask) -> csr_array:
        """Texts by terms: how often each text uses each wanted term."""
        kept = wanted[self.ids]
        offsets = np.concatenate([[0], np.cumsum(kept)])[self.offsets]
        ones = np.ones(offsets[-1], dtype=np.float32)
        matrix = csr_array((ones, self.ids[kept], offsets), shape=(len(self), len(self.terms)))
        matrix.sum_duplicates()
        return matrix


def fold(text: str) -> str:
    """Lower case, with full-width and half-width forms made one."""
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")


def spaced(text: str) -> str:
    """A phrase in the form of `Words.spaced`."""
    return " ".join(CHUNK.findall(fold(text)))


def split_words(texts: Sequence[str], language: str | None = None) -> Words:
    """Split each text by its own script. `language` settles Han-only texts where the others do not."""
    folded = [fold(text) for text in texts]
    languages = _languages(folded, language)
    numbers: dict[Term, int] = {}
    readers = {
        "": _Numbering(numbers, lambda token: (_plain_term(token), PartOfSpeech.OTHER)),
        "ja": _Numbering(numbers, _japanese_term),
        "zh": _Numbering(numbers, lambda token: (_chinese_term(token), PartOfSpeech.OTHER)),
    }
    codes: list[int] = []
    offsets, lines = [0], []
    for text, its_language in zip(folded, languages, strict=True):
        chunks = CHUNK.findall(text)
        lines.append(" ".join(chunks))
        tokens = _segmented(chunks, its_language) if its_language else chunks
        codes += map(readers[its_language].__getitem__, tokens)
        offsets.append(len(codes))
    ids, parts_of_speech = np.divmod(np.array(codes, dtype=np.int64), _PARTS_OF_SPEECH)
    kinds = np.array([kind for _, kind in numbers], dtype=np.int64)
    terms = [term for term, _ in numbers]
    return Words(terms, kinds, ids, parts_of_speech.astype(np.int8), np.array(offsets), lines, languages)


class _Numbering(dict[str, int]):
    """Token to its term's number and part of speech, packed. Only a token's first use runs Python code."""

    def __init__(self, numbers: dict[Term, int], read: Callable[[str], tuple[Term, PartOfSpeech]]) -> None:
        self._numbers, self._read = numbers, read

    def __missing__(self, token: str) -> int:
        term, part = self._read(token)
        self[token] = code = self._numbers.setdefault(term, len(self._numbers)) * _PARTS_OF_SPEECH + part
        return code


def _languages(texts: list[str], hint: str | None) -> list[str]:
    scripts = [_script(text) for text in texts]
    japanese = scripts.count("ja") + (hint == "ja")
    chinese = scripts.count("han") + scripts.count("zh") + (hint == "zh")
    # Japanese has its share of messages without kana (了解, 確認中), but never most of them by far.
    han_language = "ja" if 2 * japanese >= chinese else "zh"
    return [han_language if script == "han" else script for script in scripts]


def _script(text: str) -> str:
    if text.isascii() or not HAS_CJK(text):
        return ""
    return "ja" if HAS_KANA(text) else "zh" if _IS_CHINESE(text) else "han"


def _segmented(chunks: list[str], language: str) -> "chain[str]":
    segment = segmenters.japanese if language == "ja" else segmenters.chinese
    return chain.from_iterable([segment(chunk) if HAS_CJK(chunk) else (chunk,) for chunk in chunks])


def _plain_term(token: str) -> Term:
    if token in STOPWORDS:
        return token, Kind.FUNCTION
    if token.isalpha():
        if len(token) == 1:
            return token, Kind.FUNCTION
        return (_STEMMER.stemWord(token) if token.isascii() else token), Kind.CONTENT
    if token[0] in _MARKS:
        return _MARKS[token[0]]
    if len(token) == 1 and not token.isdigit():
        if token in ".,?!:;'\"()-、。「」『』“”・":
            return token, Kind.PUNCTUATION
        return token, Kind.EMOJI if unicodedata.category(token) == "So" else Kind.SYMBOL
    if token[0] == ":":
        return token, Kind.EMOJI
    if token.endswith("'s"):
        return _plain_term(token[:-2])
    return token, Kind.IDENTIFIER if any(map(str.isalpha, token)) else Kind.NUMBER


def _japanese_term(token: str) -> tuple[Term, PartOfSpeech]:
    if not HAS_CJK(token):
        return _plain_term(token), PartOfSpeech.OTHER
    word = segmenters.Morpheme.read(token)
    if word.part not in ("名詞", "動詞", "形容詞", "形状詞"):
        # The ending carries the act: しましょう proposes, しました reports.
        return (word.surface, Kind.FUNCTION), part_of_speech(word)
    says_little = word.lemma in STOPWORDS or word.subpart in ("非自立可能", "助動詞語幹", "数詞")
    return (word.lemma or word.surface, Kind.FUNCTION if says_little else Kind.CONTENT), part_of_speech(word)


def _chinese_term(token: str) -> Term:
    if not HAS_CJK(token):
        return _plain_term(token)
    return token, Kind.FUNCTION if len(token) == 1 or token in STOPWORDS else Kind.CONTENT
