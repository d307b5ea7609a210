"""Reads labelled threads. The labels are kept apart from the Thread, so that no method can see them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from core.arrays import Mask
from core.errors import MatomeError
from core.thread import Post, Thread

PICKED = 0.5  # the share of labellers from which a post counts as picked


class Query(Struct, frozen=True):
    """A question about a thread, and the posts that bear on it."""

    query: str
    relevant: list[str] = []
    reference: str = ""


class LabelledPost(Struct, frozen=True):
    """A post as the file has it."""

    id: str | int
    text: str
    author: str | None = None
    time: datetime | None = None
    reply_to: str | int | None = None
    score: int | None = None
    gold: float | None = None
    acts: list[str] = []
    answers: list[str] = []
    reverses: list[str] | None = None  # on a decision, where that was labelled: the earlier ones it replaces
    conversation: str | int | None = None
    reply_to_all: list[str] = []
    context: bool = False


class _Line(Struct, frozen=True):
    id: str | int
    posts: list[LabelledPost]
    lang: str | None = None
    title: str | None = None
    split: str | None = None
    references: list[str] = []
    queries: list[Query] = []


@dataclass(frozen=True)
class Labelled:
    """A thread, and what is known to be right for it."""

    thread: Thread
    labels: list[LabelledPost]
    source: str = ""  # the file's name without its ending
    split: str | None = None
    references: tuple[str, ...] = ()
    queries: tuple[Query, ...] = ()
    weight: float = 1  # in training

    @property
    def has_picks(self) -> bool:
        return any(label.gold is not None for label in self.labels)

    @property
    def has_acts(self) -> bool:
        return any(label.acts or label.answers for label in self.labels)

    @property
    def has_links(self) -> bool:
        return any(label.conversation is not None for label in self.labels)

    @property
    def picks(self) -> Mask:
        return np.array([(label.gold or 0) >= PICKED for label in self.labels], dtype=bool)

    def with_act(self, act: str) -> Mask:
        marks = [bool(label.answers) if act == "answer" else act in label.acts for label in self.labels]
        return np.array(marks, dtype=bool)


def read_labelled(paths: Iterable[Path]) -> list[Labelled]:
    """Every thread of these JSON Lines files, or of those in these folders."""
    files = [file for path in paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    return [labelled for file in files for labelled in _read(file)]


def for_training(threads: Iterable[Labelled]) -> list[Labelled]:
    """All but the `test` split."""
    return [labelled for labelled in threads if labelled.split != "test"]


def _read(path: Path) -> Iterator[Labelled]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise MatomeError(f"{path}: {getattr(error, 'strerror', error)}") from error
    for number, row in enumerate(text.split("\n"), start=1):
        if row.strip():
            try:
                yield _labelled(msgspec.json.decode(row, type=_Line, strict=False), path.stem)
            except (msgspec.DecodeError, RecursionError) as error:
                raise MatomeError(f"{path}, line {number}: {error}") from error


def _labelled(line: _Line, source: str) -> Labelled:
    # Where conversations are labelled, the reply links are labels too.
    links_are_labels = any(post.conversation is not None for post in line.posts)
    posts = [
        Post(
            id=str(post.id),
            text=post.text,
            author=post.author or "",
            time=post.time and post.time.replace(tzinfo=post.time.tzinfo or UTC),
            reply_to=None if links_are_labels or post.reply_to is None else str(post.reply_to),
            score=post.score or 0,
        )
        for post in line.posts
    ]
    thread = Thread(str(line.id), posts, line.title or "", line.lang)
    return Labelled(thread, line.posts, source, line.split, tuple(line.references), tuple(line.queries))
