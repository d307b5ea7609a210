"""What a reader can ask of a digest."""

from dataclasses import dataclass
from typing import Literal

Act = Literal["decision", "action", "open", "answer"]
Length = Literal["short", "normal", "long"]


@dataclass(frozen=True, slots=True)
class Options:
    """The filters and length of one digest."""

    posts: int | None = None  # at most this many picks, in place of the method's own budget
    length: Length = "normal"
    about: str | None = None
    author: str | None = None  # an author's id, or a name in any letter case
    only: Act | None = None  # every post with this act, with no budget

    @property
    def scale(self) -> float:
        """By how much `length` changes a method's own budget."""
        return {"short": 0.5, "normal": 1, "long": 2}[self.length]
