"""A window as the model reads it: its conversations, and the chances of each post."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask, sigmoid
from core.conversations.answers import Answers, match_answers
from core.conversations.linker import Links, link
from core.conversations.pairs import Pairs
from core.errors import MatomeError
from core.scoring.lexicon import Lexicon
from core.scoring.model import HEADS, Model
from core.scoring.network import Network
from core.scoring.signals import Columns, signals
from core.scoring.structure import structure
from core.window import Window


@dataclass(frozen=True)
class Reading:
    """Each array has an item for each post of the window."""

    window: Window
    model: Model
    links: Links
    chances: dict[str, Floats]  # for each of HEADS
    reverses: Floats  # how much its words are those of a change of mind

    def has(self, head: str) -> Mask:
        return self._holders[head]

    @cached_property
    def _holders(self) -> dict[str, Mask]:
        return {head: chance >= self.model.thresholds[head] for head, chance in self.chances.items()}

    @cached_property
    def answers(self) -> Answers:
        return match_answers(self.window, self.links, self.chances, self.model.matcher)

    @cached_property
    def still_open(self) -> Floats:
        """The chance of being an open question, in the light of the answers that were matched to it."""
        return self.chances["open"] * (1 - self.answers.received())


def read(window: Window, model: Model) -> Reading:
    columns, links = measure(window, model.lexicon, model.linker)
    if list(columns) != model.measures:
        raise MatomeError("these weights are from another version: make them again with `matome train`")
    return Reading(
        window,
        model,
        links,
        chances(window, model.scorer(stack(columns))),
        columns["word_reverses"] + columns["letter_reverses"] / 2,
    )


def measure(window: Window, lexicon: Lexicon, linker: Network) -> tuple[Columns, Links]:
    """All that the scorer sees of each post."""
    columns = signals(window) | lexicon.traits(window.words)
    links = link(Pairs(window, columns), linker)
    return columns | structure(window, columns, links), links


def stack(columns: Columns) -> Floats:
    """Posts by measures."""
    return np.array(list(columns.values()), dtype=np.float32).T


def chances(window: Window, logits: Floats) -> dict[str, Floats]:
    """A quoted question or decision is not the poster's own."""
    own = np.array([not part.is_quotation for part in window.parts])
    by_head = zip(HEADS, sigmoid(logits).T, strict=True)
    return {head: chance if head == "pick" else chance * own for head, chance in by_head}
