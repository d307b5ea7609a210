"""Labelled threads as training examples."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from msgspec import structs

from core.arrays import Floats
from core.evaluation.labelled import Labelled
from core.window import Window

FOLDS = 5


@dataclass(frozen=True)
class Example:
    """A window and its labels."""

    labelled: Labelled
    window: Window
    has_acts: bool  # a part of a labelled window is labelled, even if it holds none

    @classmethod
    def of(cls, labelled: Labelled) -> "Example":
        return cls(labelled, Window.of(labelled.thread), labelled.has_acts)

    @property
    def fold(self) -> int:
        return zlib.crc32(self.labelled.thread.id.encode()) % FOLDS

    @property
    def is_spoken(self) -> bool:
        """Meeting transcripts have picks, but neither times nor acts."""
        return not self.has_acts and not any(post.time for post in self.window.posts)

    def without(self, **blanks: Any) -> "Example":
        """The same, as a source that lacks some fields of a post would give it."""
        posts = [structs.replace(post, **blanks) for post in self.window.posts]
        return replace(self, window=replace(self.window, posts=posts))

    def target(self, name: str) -> Floats:
        """From 0 to 1 for each post, or NaN where the labels do not say."""
        labelled, labels = self.labelled, self.labelled.labels
        if name == "pick" and labelled.has_picks:
            return np.array([label.gold or 0 for label in labels], np.float32)
        if name == "opens" and labelled.has_links:
            return np.array([np.nan if label.context else label.reply_to is None for label in labels])
        if name == "reverses":
            return np.array([np.nan if label.reverses is None else bool(label.reverses) for label in labels])
        if name == "question" and self.has_acts:
            answered = {question for label in labels for question in label.answers}
            return np.array(
                [str(label.id) in answered or "open" in label.acts for label in labels], np.float32
            )
        if name in ("decision", "action", "open", "answer") and self.has_acts:
            return labelled.with_act(name).astype(np.float32)
        return np.full(len(labels), np.nan, dtype=np.float32)
