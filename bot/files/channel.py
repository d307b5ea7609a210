"""What every reader is given, and what it returns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from operator import attrgetter
from typing import Literal

from msgspec.structs import replace

from bot.files.limits import MAX_MESSAGE_CHARS, TOO_LONG
from core.errors import MatomeError
from core.thread import Post

DateOrder = Literal["dmy", "mdy", "ymd"]

_MAX_SCORE = 1_000_000


@dataclass(frozen=True, slots=True)
class Reading:
    """Which channels to read, and what a file does not say about itself."""

    channels: Sequence[str] = ()
    zone: tzinfo = UTC  # of times without one
    encoding: str | None = None
    date_order: DateOrder | None = None
    progress: Callable[[int, int], None] = lambda _done, _total: None  # in bytes


@dataclass(frozen=True, slots=True)
class Channel:
    """The messages of one channel or thread, oldest first. Those of bots are `context_only`."""

    name: str
    posts: Sequence[Post]
    id: str = ""
    title: str = ""
    language: str | None = None
    notices: Sequence[datetime | None] = ()  # when each join, pin or deleted post happened


def is_named(wanted: str, *names: str) -> bool:
    """Whether `wanted` is one of the names, in any letter case, with or without a `#` or emoji in front."""

    def bare(name: str) -> str:
        return (re.sub(r"^\W+", "", name) or name).casefold()

    return bare(wanted) in map(bare, filter(None, names))


def tidy(posts: Iterable[Post], where: str) -> list[Post]:
    """Check lengths, give each post its own id, and put the oldest first. An exact repeat counts once."""
    kept: list[Post] = []
    seen: set[tuple[str, str, str]] = set()
    uses: Counter[str] = Counter()
    for post in posts:
        if len(post.text) > MAX_MESSAGE_CHARS:
            raise MatomeError(f"{where}: message {post.id[:40]} is {TOO_LONG}.")
        if not 0 <= post.score <= _MAX_SCORE:  # a forum's votes can be below zero
            post = replace(post, score=min(max(post.score, 0), _MAX_SCORE))
        if (key := (post.id, post.author, post.text)) not in seen:
            seen.add(key)
            uses[post.id] = use = uses.get(post.id, 0) + 1
            kept.append(post if use == 1 else replace(post, id=f"{post.id}~{use}"))
    if not all(post.time for post in kept):
        return kept
    if kept and kept[0].time > kept[-1].time:  # type: ignore[operator]
        kept.reverse()  # newest first, so posts of the same minute are in reverse too
    return sorted(kept, key=attrgetter("time"))
