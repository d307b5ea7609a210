"""Whether a message calls somebody by name, without a mention: `Ben, can you…`, `のぐちさん`, `王总`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from core.text.cleaning import parts

_HAN = "\u3400-\u9fff々"
_KANA = "ぁ-ゖー"  # katakana is folded to hiragana
_TITLE = "(?:老师|老師|总|總|哥|姐|同学|同學|经理|經理)"
_HONORIFIC = f"(?:さん|さま|様|くん|君|ちゃん|氏|殿|先生|先輩|[部課社係]長|{_TITLE})"
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_NAME_PART = re.compile(rf"[{_HAN}{_KANA}]+|[^\W\d_{_HAN}{_KANA}]+")
_ASIDE = re.compile(r"[(\[|/@].*")  # as in "Ben (on leave)"
_INLINE_CODE = re.compile("`[^`]+`")
_KANA_ADDRESS = re.compile(rf"([{_KANA}]{{2,12}}?){_HONORIFIC}")
_AFTER_PARTICLE = "(?:^|ha|ga|wo|ni|de|to|no|mo)"
# Hepburn spelling and long vowels, brought to the form of Unicode's names for the kana.
_SPELLINGS = (
    ("sh(?=i)", "s"), ("ch(?=i)", "t"), ("j(?=i)", "z"), ("sh", "sy"), ("ch", "ty"), ("j", "zy"),
    ("tsu", "tu"), ("fu", "hu"), ("du", "zu"), ("m(?=[bp])", "n"), ("o(?:u|h(?![aeiouy]))", "o"),
    (r"(.)\1", r"\1"),
)  # fmt: skip
# These are names only when somebody is spoken to.
_ALSO_WORDS = {"april", "august", "june", "may", "will", "the", "team", "dev", "admin", "test", "support"}


class Names:
    """The ways to write one person's names."""

    def __init__(self, names: Iterable[str]) -> None:
        whole = {_ASIDE.sub("", _fold(name)).strip() for name in names} - {""}
        pieces = {piece for name in whole for piece in _NAME_PART.findall(name)}
        in_han = [name.replace(" ", "") for name in whole if _is_in(_HAN + " ", name)]
        self._written = _any_of(
            [*(form for name in whole | pieces for form in _forms(name)), *(n for n in in_han if len(n) > 1)]
        )
        self._nicknames = _any_of(f"[小老]{name[0]}|{name[0]}{_TITLE}" for name in in_han if len(name) < 4)
        sounds = [_sound(name) for name in pieces if _is_in("A-Za-z", name) or _is_in(_KANA, name)]
        # A name that begins with a vowel is often the end of another: Itō, Saitō.
        self._sounds = _any_of(
            f"{_AFTER_PARTICLE if sound[0] in 'aiueo' else ''}{sound}$" for sound in sounds if len(sound) > 2
        )
        # Most messages hold no part of any name, and need no closer look.
        hints = (re.escape(name[0] if _is_in(_HAN, name) else name) for name in whole | pieces)
        self._hint = re.compile("|".join([*hints, _HONORIFIC]), re.IGNORECASE)

    def are_called(self, text: str) -> bool:
        """Only the author's own words count: not code, links or quoted lines."""
        if not self._hint.search(_fold(text)) or (split := parts(text)).is_quotation:
            return False
        prose = _fold(_INLINE_CODE.sub(" ", split.prose))
        if self._written.search(prose):
            return True
        if re.search(f"[{_KANA}]", prose):
            return any(self._sounds.search(_sound(kana)) for kana in _KANA_ADDRESS.findall(prose))
        return bool(self._nicknames.search(prose))  # in Japanese, 小田 is no nickname of 田中


def _forms(name: str) -> Iterator[str]:
    """Patterns for a name, or a part of one, in a place that shows it to be a name."""
    literal = re.escape(name)
    if len(name) == 1:
        if _is_in(_HAN, name):
            yield f"(?<![{_HAN}]){name}{_HONORIFIC}"
    elif re.search(f"[{_HAN}{_KANA}]", name):
        boundary = f"(?<![{_KANA}])" if name[0] in "あいうえお" else ""
        yield f"{boundary}{literal} ?{_HONORIFIC}|^{literal}[、,:]"
        if _is_in(_HAN, name):  # no space says where the family name ends
            yield f"(?:{name[:2]}|{name[:3]}){_HONORIFIC}"
    else:
        word = rf"(?<![A-Za-z0-9_@#./-])(?i:{literal})(?![A-Za-z0-9_]|\.\w)"
        yield rf"{word}(?: ?{_HONORIFIC}|-?san\b|-(?:kun|chan|sama)\b)"
        yield rf"(?:^|[.!?] ){word}(?:[,:、]| (?i:(?:can|could|would|will|do|did|are|have) you|please|pls)\b)"
        yield rf"(?:\b(?i:hi|hey|hello|cc|ping|fyi)[,:]? |, (?=\S+\?)){word}"
        if len(name) > 2 and name.lower() not in _ALSO_WORDS:  # in mid-sentence, a capital marks a name
            capital = re.escape(name[0].upper())
            yield rf"(?:(?<=[\w,] )|(?<=[{_HAN}{_KANA}、]))(?={capital}){word}(?!['’]s)"


def _sound(name: str) -> str:
    """One spelling for a name in kana and in Latin letters."""
    letters = name.lower() if name.isascii() else _romanize(name)
    for spelling, plain in _SPELLINGS:
        letters = re.sub(spelling, plain, letters)
    return letters


def _romanize(kana: str) -> str:
    letters = ""
    for each in re.sub("[っー]", "", kana):
        words = unicodedata.name(each).lower().split()  # such as "hiragana letter small ya"
        letters = (letters[:-1] if "small" in words else letters) + words[-1]
    return letters


def _fold(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TO_HIRAGANA)


def _is_in(script: str, name: str) -> bool:
    return bool(re.fullmatch(f"[{script}]+", name))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)", re.MULTILINE)
