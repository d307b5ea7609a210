"""Text to words and back. A network that writes needs the words as spelt, not the engine's stems."""

import re
from collections.abc import Iterable, Sequence

from core.text import segmenters
from core.text.cleaning import CODE_MARK, QUOTE_MARK, URL_MARK, parts, visible
from core.text.stopwords import STOPWORDS
from core.text.words import CHUNK, CJK, HAS_CJK, HAS_KANA, fold

_UNSPOKEN = re.compile(f"[{URL_MARK}{CODE_MARK}{QUOTE_MARK}`*\\s]")
_LONGEST_WORD = 60  # characters; anything longer is a hash or a dump
_WIDE = f"{CJK}\u3001-\u303f\uff01-\uff65"
_NO_SPACE = re.compile(rf" (?=[.,!?:;%)’{_WIDE}])|(?<=[(#$£€’{_WIDE}]) ")
_SENTENCE_ENDS = {".", "!", "?", "\n"}
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?] ))[a-z](?=[a-z']*(?:[ ,]|$))")


def spelt_words(text: str, language: str | None = None) -> list[str]:
    """The words of an author's own prose: no secret, spoiler, struck-out text, code block or link."""
    prose = _UNSPOKEN.sub(" ", parts(visible(text)).prose.replace("’", "'"))
    is_japanese = language == "ja" or bool(HAS_KANA(prose))
    words = [word for chunk in CHUNK.findall(prose) for word in _segmented(chunk, is_japanese)]
    return [word for word in words if 0 < len(word) <= _LONGEST_WORD]


def written(words: Iterable[str], source: Sequence[str]) -> str:
    """Folded words as running text. Names keep the spelling that they have in the source."""
    spellings: dict[str, str] = {}
    for before, word in zip([".", *source], source, strict=False):
        # A capital says nothing about a word that opens a sentence, or about one like "They".
        is_plain = before in _SENTENCE_ENDS or (len(word) > 1 and fold(word) in STOPWORDS)
        if not (is_plain and word.istitle()):
            spellings.setdefault(fold(word), word)
    text = _NO_SPACE.sub("", " ".join(spellings.get(word, word) for word in words))
    return _SENTENCE_START.sub(lambda letter: letter[0].upper(), text)


def _segmented(chunk: str, is_japanese: bool) -> list[str]:
    if not HAS_CJK(chunk):
        return [chunk]
    if is_japanese:
        return [segmenters.Morpheme.read(token).surface for token in segmenters.japanese(chunk) if token]
    return segmenters.chinese(chunk)
