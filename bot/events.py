"""What happens on a platform, in neutral terms.

Events may be recorded twice, late or out of order: the store ends up the same. All times carry a zone.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from msgspec import Struct, structs


class Place(Struct, frozen=True):
    """A channel, or one thread of it."""

    workspace: str  # a Slack team's or Discord server's id
    channel: str  # for a Discord thread or forum post, its parent
    thread: str = ""  # the id that a thread shares with the message that started it

    @property
    def parent(self) -> "Place":
        """The channel as a whole."""
        return Place(self.workspace, self.channel)


# "person" includes bridges and workflows that carry a person's words. "notice" is never quoted or counted,
# and its text is not kept: joins and the like, requests to Matome, and Matome's own posts.
Kind = Literal["person", "bot", "notice"]


class Message(Struct, frozen=True, kw_only=True):
    """One version of a message, new or edited. The latest edit wins.

    A thread's starter is in the channel (`place.thread` is empty), unless it opens a forum post.
    """

    place: Place
    id: str
    time: datetime
    edited: datetime | None = None
    text: str = ""  # as `core.thread.Post.text`; the store cuts the secrets
    author_id: str = ""  # what a mention of the author would hold, where they can be mentioned
    author: str = ""
    kind: Kind = "person"
    reply_to: str = ""  # a reply to one message, as opposed to a post in a thread
    forwarded: bool = False
    forwarded_from: str = ""  # the id of whoever wrote the forwarded words, if that is known
    comment: str = ""  # the start of a forward's `text`, which is the forwarder's own
    title: str = ""  # the name of the thread that it is in, if threads have names
    title_author: str = ""  # the id of whoever opened that thread
    private: bool = False  # it is in a private thread
    mentions: tuple[str, ...] = ()  # ids of people and groups
    reactions: dict[str, int] = {}  # count for each emoji; believed only on a page of history

    def without_forward(self) -> "Message":
        kind = self.kind if self.comment else "notice"
        return structs.replace(self, text=self.comment, forwarded=False, kind=kind)


class Deleted(Struct, frozen=True):
    """Messages that are gone for good. `place.thread` need not be known."""

    place: Place
    ids: tuple[str, ...]


class Reacted(Struct, frozen=True, kw_only=True):
    """A reaction added or removed. With no person, `emoji` was cleared; with no emoji either, all were."""

    place: Place
    message: str
    at: datetime  # the time of arrival, where the platform gives none
    person: str = ""
    emoji: str = ""
    added: bool = False


class Renamed(Struct, frozen=True):
    """A thread has a new title."""

    place: Place
    title: str
    at: datetime
    author: str = ""  # as `Message.title_author`


class Removed(Struct, frozen=True):
    """A thread, a channel or (with an empty `place.channel`) a workspace was deleted, or Matome left it."""

    place: Place
    at: datetime


class Joined(Struct, frozen=True):
    """Matome can now read this channel or private thread."""

    place: Place


class ChannelCreated(Struct, frozen=True):
    """There is a new public channel, which Matome could join."""

    place: Place


class Connected(Struct, frozen=True):
    """Events of this workspace may have been missed: at start, on install, and after a real gap.

    It has the whole retention period read again, so it is not for a resumed session or a routine refresh.
    """

    workspace: str
    installation: str = ""  # tells this app or bot from any other; it is stored, so it must be no secret


class Uninstalled(Struct, frozen=True):
    """An installation has lost workspaces that it cannot name, as when that happened with Matome stopped."""

    installation: str
    applies_to: Callable[[str], bool]  # asked of each workspace that it was the last to connect to


Event = Message | Deleted | Reacted | Renamed | Removed | Joined | ChannelCreated | Connected | Uninstalled
