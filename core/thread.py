"""What the engine reads."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct


class Post(Struct, frozen=True, gc=False):
    """One message.

    `text` is plain text with the marks that chat platforms share: `> ` quotations, backticks, `~~struck~~`
    and `||spoilers||`. Mentions are already `@name` and `#channel`, and links are bare URLs.
    """

    id: str
    text: str
    author: str = ""
    time: datetime | None = None  # always with a zone
    reply_to: str | None = None  # the message replied to, or else the first one of its platform thread
    score: int = 0  # count of reactions
    link: str = ""
    author_id: str = ""  # tells namesakes apart, where the source has ids
    title: str = ""  # on the first post of a forum post or named thread
    channel: str = ""  # set where one digest spans several channels
    forwarded: bool = False  # the `> ` lines of `text` are a forward
    context_only: bool = False  # an old parent or a bot's thread starter: shown beside a pick, never picked

    @property
    def speaker(self) -> str:
        return self.author_id or self.author


class Thread(Struct, frozen=True):
    """The posts of one window, oldest first; channel by channel, where there are several."""

    id: str
    posts: Sequence[Post]
    title: str = ""
    language: str | None = None  # settles the language of posts in Han characters alone
