"""Where else, nearby, each subject word of each post is used."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.text.words import Words

NEIGHBOURHOOD = 50  # posts on each side


@dataclass(frozen=True)
class Uses:
    """An item for each term in each post, sorted by term and then by post."""

    size: int  # posts
    post: Ints
    before: Ints  # earlier posts of the neighbourhood that use the term
    after: Ints

    @classmethod
    def of(cls, words: Words) -> "Uses":
        by_term = words.content.tocsc()
        post = by_term.indices.astype(np.int64)
        term = np.repeat(np.arange(by_term.shape[1]), np.diff(by_term.indptr))
        key = term * (len(words) + 2 * NEIGHBOURHOOD) + post
        use = np.arange(len(key))
        before = use - np.searchsorted(key, key - NEIGHBOURHOOD)
        after = np.searchsorted(key, key + NEIGHBOURHOOD, side="right") - use - 1
        return cls(len(words), post, before, after)

    def total(self, values: Floats) -> Floats:
        """The sum over each post's uses."""
        return np.bincount(self.post, values, self.size).astype(np.float64)

    def echoes(self, values: Floats) -> tuple[Floats, Floats]:
        """The values of the earlier, and of the later, posts with each post's words; rare words most."""
        totals = np.concatenate([[0], np.cumsum(values[self.post], dtype=np.float64)])
        use, users = np.arange(len(self.post)), self.before + self.after + 1
        earlier, later = (
            totals[use] - totals[use - self.before],
            totals[use + self.after + 1] - totals[use + 1],
        )
        return self.total(earlier / users).clip(0), self.total(later / users).clip(0)
