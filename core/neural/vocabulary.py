"""Numbers for the words that a network knows."""

from collections import Counter
from collections.abc import Iterable, Sequence

PAD, UNKNOWN, START, STOP = range(4)
_RESERVED = ("<pad>", "<unknown>", "<start>", "<stop>")
_MOST_WORDS = 20_000


class Vocabulary:
    """Words in a fixed order, after the reserved ones."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = [*_RESERVED, *words]
        self._numbers = {word: number for number, word in enumerate(self.words) if number > STOP}

    def __len__(self) -> int:
        return len(self.words)

    def numbers(self, words: Iterable[str]) -> list[int]:
        return [self._numbers.get(word, UNKNOWN) for word in words]

    def extended(self, words: Iterable[str]) -> "Vocabulary":
        """With those of the words that are new added at the end."""
        return Vocabulary(dict.fromkeys([*self._numbers, *words]))


def common_words(documents: Sequence[Iterable[str]]) -> list[str]:
    """The words of several documents, commonest first. The rest teach a network what an unknown word is."""
    least = min(4, 1 + len(documents) // 20)
    counts = Counter(word for document in documents for word in dict.fromkeys(document))
    return [word for word, count in counts.most_common(_MOST_WORDS) if count >= least]
