"""What the engine returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from core.options import Act
from core.thread import Post

Role = Literal["decision", "action", "open", "answer", "plain", "question", "parent", "adjacent"]


@dataclass(frozen=True, slots=True)
class Quote:
    """One line of a post's own words, with `…` at each cut. It is plain text, to be escaped by displays."""

    post: Post
    text: str
    position: int  # of the post in its thread
    role: Role = "plain"  # a pick's leading act, or why a post is shown beside a pick
    quotation: bool = False  # a block quote or forward: somebody else's words


@dataclass(frozen=True, slots=True)
class Pick:
    """A chosen post, and the two posts at most that make it readable."""

    quote: Quote
    acts: tuple[Act, ...] = ()
    context: tuple[Quote, ...] = ()

    @property
    def lines(self) -> list[Quote]:
        """The pick and its context, in the order they were posted."""
        return sorted((self.quote, *self.context), key=lambda quote: quote.position)


@dataclass(frozen=True, slots=True)
class Topic:
    """The picks of one conversation, or of several on one subject."""

    keywords: tuple[str, ...]
    picks: tuple[Pick, ...]
    title: str = ""  # a forum post's or named thread's own title
    channel: str = ""

    @property
    def heading(self) -> str:
        return self.title or " · ".join(self.keywords)


@dataclass(frozen=True, slots=True)
class Digest:
    """What a reader missed. No post is shown twice."""

    thread: str
    method: str
    considered: int
    topics: tuple[Topic, ...] = ()
    unanswered: tuple[Quote, ...] = ()
    summary: str | None = None  # generated words, which every display must mark as such
    gap: float | None = None  # for an ILP: the most by which the optimum can be better, as a share

    @property
    def picks(self) -> list[Pick]:
        return [pick for topic in self.topics for pick in topic.picks]

    def quotes(self) -> Iterator[Quote]:
        """Everything that is shown: picks, their context and the unanswered questions."""
        for pick in self.picks:
            yield from pick.lines
        yield from self.unanswered
