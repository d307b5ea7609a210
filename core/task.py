"""One digest to be made, and what is worked out for it on demand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.conversations.outcomes import Outcomes, outcomes
from core.options import Options
from core.relevance import relevance
from core.scoring.model import Model
from core.scoring.reading import Reading, read
from core.text.cleaning import is_blank
from core.text.words import fold
from core.window import Window


@dataclass(frozen=True)
class Task:
    """A window that is not empty, and what was asked of it."""

    window: Window
    options: Options
    model: Model
    copies: Ints | None = None  # where floods were folded: how many posts each one stands for

    @cached_property
    def reading(self) -> Reading:
        return read(self.window, self.model)

    @cached_property
    def outcomes(self) -> Outcomes:
        return outcomes(self.reading)

    @cached_property
    def relevance(self) -> Floats | None:
        return relevance(self.reading, self.options.about) if self.options.about else None

    @cached_property
    def eligible(self) -> Mask:
        """The posts that may be picked."""
        posts = self.window.posts
        eligible = np.array([not post.context_only for post in posts])
        eligible &= [not is_blank(part.prose) for part in self.window.parts]
        if author := self.options.author:
            name = fold(author).removeprefix("@")
            eligible &= [post.author_id == author or fold(post.author) == name for post in posts]
        return eligible if self.relevance is None else eligible & (self.relevance > 0)

    @property
    def count(self) -> int:
        """How many picks suit this task."""
        return self.model.curves.count(int(self.eligible.sum()), self.options)
