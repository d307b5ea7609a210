"""A thread as arrays: what every method starts from."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from core.arrays import NONE, Floats, Ints, Mask, numbered
from core.text.cleaning import Parts, parts
from core.text.phrases import Phrases, count_cues
from core.text.uses import Uses
from core.text.words import HAS_CJK, Words, split_words
from core.thread import Post, Thread

_NAME_BREAK = re.compile(r"[\s(（|/]")


@dataclass(frozen=True)
class Window:
    """Posts with their words. Each array has an item for each post."""

    posts: list[Post]
    positions: Ints  # in the thread
    parts: list[Parts]
    words: Words
    title: str = ""

    @classmethod
    def of(cls, thread: Thread) -> "Window":
        split = [parts(post.text) for post in thread.posts]
        words = split_words([part.prose for part in split], thread.language)
        return cls(list(thread.posts), np.arange(len(split)), split, words, thread.title)

    def __len__(self) -> int:
        return len(self.posts)

    def subset(self, kept: Mask) -> "Window":
        if kept.all():
            return self
        posts, split = list(compress(self.posts, kept)), list(compress(self.parts, kept))
        return Window(posts, self.positions[kept], split, self.words.subset(kept), self.title)

    @cached_property
    def speakers(self) -> Ints:
        """Each unsigned post has a speaker of its own."""
        return numbered(post.speaker or index for index, post in enumerate(self.posts))

    @cached_property
    def channels(self) -> Ints:
        return numbered(post.channel for post in self.posts)

    @cached_property
    def seconds(self) -> Floats:
        """NaN where a post has no time."""
        return np.array([post.time.timestamp() if post.time else np.nan for post in self.posts])

    @cached_property
    def replied(self) -> Ints:
        """The earlier post that the platform says each one replies to, or NONE.

        Where that post is not in the window, the first reply to it stands in for it.
        """
        seen: dict[tuple[str, str | None], int] = {}
        replied = []
        for index, post in enumerate(self.posts):
            replied.append(seen.get((post.channel, post.reply_to), NONE))
            seen[post.channel, post.id] = index
            if post.reply_to is not None:
                seen.setdefault((post.channel, post.reply_to), index)
        return np.array(replied)

    @cached_property
    def cues(self) -> dict[str, Floats]:
        return count_cues(self.words)

    @cached_property
    def uses(self) -> Uses:
        return Uses.of(self.words)

    @cached_property
    def addressees(self) -> Ints:
        """The first other speaker that each post names, with or without an `@`, or NONE."""
        patterns: dict[str, int] = {}
        authors = dict(zip((post.author for post in self.posts), self.speakers.tolist(), strict=True))
        for author, speaker in authors.items():
            if name := _NAME_BREAK.split(author.strip(), maxsplit=1)[0]:
                patterns[Phrases.pattern("@" + name)] = speaker
                if len(name) >= (2 if HAS_CJK(name) else 3):
                    patterns[Phrases.pattern(name)] = speaker
        post, name_number = Phrases(list(patterns)).find(self.words)
        named = np.array(list(patterns.values()), dtype=np.int64)[name_number]
        other = named != self.speakers[post]
        naming, first = np.unique(post[other], return_index=True)
        addressees = np.full(len(self), NONE)
        addressees[naming] = named[other][first]
        return addressees
