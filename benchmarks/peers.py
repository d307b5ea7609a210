"""sumy's summarizers, given the words that Matome uses."""

from collections.abc import Sequence

import numpy as np
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer

from core.arrays import Ints
from core.text.words import Kind, split_words
from core.thread import Post

SUMY = {"TextRank": TextRankSummarizer, "Luhn": LuhnSummarizer, "LexRank": LexRankSummarizer}


class _Words:
    """A sumy tokenizer that already knows one post's words."""

    def __init__(self, words: list[str]) -> None:
        self._words = words

    def to_words(self, _text: str) -> list[str]:
        return self._words


def sumy_picks(name: str, posts: Sequence[Post], count: int) -> Ints:
    """Text in, picks out, with each post as one sentence. Splitting words is part of the work."""
    words = split_words([post.text for post in posts])
    kinds = dict(zip(words.terms, words.kinds.tolist(), strict=True))
    sentences = [
        Sentence(post.text, _Words([term for term in words.of(index) if kinds[term] <= Kind.NUMBER]))
        for index, post in enumerate(posts)
    ]
    summarizer = SUMY[name]()
    summarizer.stop_words = [term for term, kind in kinds.items() if kind == Kind.FUNCTION]
    index = {id(sentence): number for number, sentence in enumerate(sentences)}
    return np.array(
        [index[id(each)] for each in summarizer(ObjectDocumentModel([Paragraph(sentences)]), count)]
    )
