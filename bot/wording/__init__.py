"""Every reply, in English, Japanese and Chinese: one module for each area of the product."""

from typing import Literal, NamedTuple

Language = Literal["en", "ja", "zh"]


class Phrase(NamedTuple):
    """One reply in the three languages, with `{name}` for each value."""

    en: str
    ja: str
    zh: str

    def __call__(self, language: Language, /, **values: object) -> str:
        template: str = getattr(self, language)
        return template.format(**values)


def language_of(locale: str | None) -> Language | None:
    """The language for a locale such as `ja-JP`, if Matome speaks it."""
    languages: dict[str, Language] = {"en": "en", "ja": "ja", "zh": "zh"}
    return languages.get((locale or "").split("-")[0].lower())
