"""Parts of speech. Japanese shows in them what a post does, and its segmenter gives them at no cost."""

from enum import IntEnum, auto

from core.text.segmenters import Morpheme


class PartOfSpeech(IntEnum):
    """Every word of another language is OTHER."""

    OTHER = 0
    NOUN = auto()
    PROPER_NOUN = auto()
    PRONOUN = auto()
    VERB = auto()
    AUXILIARY = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    ADNOMINAL = auto()
    CONJUNCTION = auto()
    INTERJECTION = auto()
    CASE_PARTICLE = auto()
    TOPIC_PARTICLE = auto()
    ADVERBIAL_PARTICLE = auto()
    CONJUNCTIVE_PARTICLE = auto()
    FINAL_PARTICLE = auto()


_UNIDIC = {
    "名詞": PartOfSpeech.NOUN,
    "固有名詞": PartOfSpeech.PROPER_NOUN,
    "代名詞": PartOfSpeech.PRONOUN,
    "動詞": PartOfSpeech.VERB,
    "助動詞": PartOfSpeech.AUXILIARY,
    "形容詞": PartOfSpeech.ADJECTIVE,
    "副詞": PartOfSpeech.ADVERB,
    "連体詞": PartOfSpeech.ADNOMINAL,
    "接続詞": PartOfSpeech.CONJUNCTION,
    "感動詞": PartOfSpeech.INTERJECTION,
    "格助詞": PartOfSpeech.CASE_PARTICLE,
    "係助詞": PartOfSpeech.TOPIC_PARTICLE,
    "副助詞": PartOfSpeech.ADVERBIAL_PARTICLE,
    "接続助詞": PartOfSpeech.CONJUNCTIVE_PARTICLE,
    "終助詞": PartOfSpeech.FINAL_PARTICLE,
}


def part_of_speech(word: Morpheme) -> PartOfSpeech:
    return _UNIDIC.get(word.subpart) or _UNIDIC.get(word.part, PartOfSpeech.OTHER)
