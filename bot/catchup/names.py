"""Whether a message calls somebody by name, without a mention: `Ben, can you…`, `のぐちさん`, `王总`."""

import re
import unicodedata
from collections.abc import Iterable

from core.text.cleaning import parts

_HAN = "\u3400-\u9fff々"
_KANA = "ぁ-ゖー"
_HONORIFIC = (
    "(?:さん|さま|様|くん|君|ちゃん|氏|殿|先生|先輩|[部課社係]長|老师|老師|总|總|哥|姐|同学|同學|经理|經理)"
)
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_NAME_PART = re.compile(rf"[{_HAN}{_KANA}]+|[^\W\d_{_HAN}{_KANA}]+")
_WORD_START = "(?:^|ha|ga|wo|ni|de|to|no|mo)"  # or a particle
_INLINE_CODE = re.compile("`[^`]+`")
_ASIDE = re.compile(r"[(\[|/@].*")  # as in "Ben (on leave)"
_KANA_ADDRESS = re.compile(rf"([{_KANA}]{{2,12}}?){_HONORIFIC}")
# Hepburn spelling and long vowels, brought to the form of Unicode's names for the kana.
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        ("sh(?=i)", "s"), ("ch(?=i)", "t"), ("j(?=i)", "z"), ("sh", "sy"), ("ch", "ty"), ("j", "zy"),
        ("tsu", "tu"), ("fu", "hu"), ("du", "zu"), ("m(?=[bp])", "n"),
        ("o(?:u|h(?![aeiouy]))", "o"), (r"(.)\1", r"\1"),
    )
]  # fmt: skip
# Words that are names only when somebody is spoken to.
_ALSO_WORDS = {"april", "august", "june", "may", "will", "the", "team", "dev", "admin", "test", "support"}


class Names:
    """The forms of one person's names."""

    def __init__(self, names: Iterable[str]) -> None:
        whole = {_ASIDE.sub("", _fold(name)).strip() for name in names} - {""}
        pieces = {piece for name in whole for piece in _NAME_PART.findall(name)}
        forms = [form for name in whole | pieces for form in _forms(name)]
        self._pattern = re.compile("|".join(forms) or "(?!)", re.MULTILINE)
        sounds = [
            _sound(name) for name in pieces if len(name) > 1 and re.fullmatch(f"[A-Za-z]+|[{_KANA}]+", name)
        ]
        # A name that begins with a vowel is often the end of another: Itō, Saitō.
        endings = [(_WORD_START if sound[0] in "aiueo" else "") + sound for sound in sounds if len(sound) > 2]
        self._sounds = re.compile(f"(?:{'|'.join(endings) or '(?!)'})$")
        # Most messages hold no part of any name, and need no closer look.
        hints = [re.escape(name[0] if _is_han(name) else name) for name in whole | pieces]
        self._hint = re.compile("|".join([*hints, _HONORIFIC]), re.IGNORECASE)

    def are_called(self, text: str) -> bool:
        """Only the author's own words count: not code, links or quoted lines."""
        if not self._hint.search(_fold(text)):
            return False
        split = parts(text)
        prose = "" if split.is_quotation else _fold(_INLINE_CODE.sub(" ", split.prose))
        if self._pattern.search(prose):
            return True
        return any(self._sounds.search(_sound(kana)) for kana in _KANA_ADDRESS.findall(prose))


def _fold(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TO_HIRAGANA)


def _is_han(name: str) -> bool:
    return bool(re.fullmatch(f"[{_HAN}]+", name))


def _forms(name: str) -> list[str]:
    literal = re.escape(name)
    if _is_han(name):
        # A Chinese name begins with a family name of one character; a Japanese one, of two or three.
        family = "|".join(name[:size] for size in (2, 3) if size < len(name))
        return [
            literal if len(name) > 1 else f"(?<![{_HAN}]){name}{_HONORIFIC}",
            *([f"(?:{family}){_HONORIFIC}"] if family else []),
            *(
                [
                    f"[小老]{name[0]}(?![{_HAN}]{_HONORIFIC}|{_HONORIFIC})|{name[0]}(?:总|總|老师|老師|哥|姐|经理|經理)"
                ]
                * (len(name) < 4)
            ),
        ]
    if len(name) < 2:
        return []
    if re.search(f"[{_HAN}{_KANA}]", name):
        boundary = f"(?<![{_KANA}])" if name[0] in "あいうえお" else ""
        return [f"{boundary}{literal} ?{_HONORIFIC}", f"^{literal}[、,:]"]
    word = rf"(?<![A-Za-z0-9_@#./-])(?i:{literal})(?![A-Za-z0-9_]|\.\w)"
    forms = [
        rf"{word}(?: ?{_HONORIFIC}|-?san\b|-(?:kun|chan|sama)\b)",
        rf"(?:^|[.!?] ){word}(?:[,:、]| (?i:can|could|would|will|do|did|are|have) you\b| (?i:please|pls)\b)",
        rf"(?:\b(?i:hi|hey|hello|cc|ping|fyi)[,:]? |, (?=\S+\?)){word}",
    ]
    if len(name) > 2 and name.lower() not in _ALSO_WORDS:  # in mid-sentence, a capital marks a name
        forms.append(
            rf"(?:(?<=[\w,] )|(?<=[{_HAN}{_KANA}、]))(?={re.escape(name[0].upper())}){word}(?!['’]s)"
        )
    return forms


def _sound(name: str) -> str:
    """One spelling for a name in kana and in Latin letters."""
    letters = name.lower() if name.isascii() else ""
    for kana in "" if letters else re.sub("[っー]", "", name):
        words = unicodedata.name(kana).lower().split()  # such as "hiragana letter small ya"
        letters = (letters[:-1] if "small" in words else letters) + words[-1]
    for pattern, plain in _SPELLINGS:
        letters = pattern.sub(plain, letters)
    return letters
