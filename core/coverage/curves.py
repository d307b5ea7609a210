"""The fitted constants of the ILP: the position cost, the length budget and the weight of each term."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.options import Options

LEAST_POSTS, MOST_POSTS = 4, 20


@dataclass(frozen=True)
class Curves:
    """The defaults are where fitting starts."""

    cost_base: float = 10.0
    window_rate: float = 0.0
    conversation_rate: float = 0.0
    posts_rate: float = 0.1  # picks for each post of the window
    floor: float = 0.15  # the chance of being picked at which a post is worth nothing
    word_weight: float = 0.1
    topic_weight: float = 0.1

    def costs(self, window_position: Floats, conversation_position: Floats) -> Floats:
        """The paper's d = base + exp(rate * position). Positions run from 0 to 1, so it is bounded."""
        exponent = self.window_rate * window_position + self.conversation_rate * conversation_position
        return self.cost_base + np.exp(exponent)

    def count(self, posts: int, options: Options) -> int:
        """K(n), in posts of average cost."""
        if options.posts is not None:
            return options.posts
        return round(min(max(self.posts_rate * posts, LEAST_POSTS), MOST_POSTS) * options.scale)
