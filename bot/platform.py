"""The protocol that both adapters meet. An adapter only translates; the service holds all policy."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from bot.events import Event, Message, Place
from bot.reply import Reply
from bot.requests import Request


class PlatformError(Exception):
    """A call that failed. Adapters raise nothing else, and put no message text or token in it."""


class RateLimitedError(PlatformError):
    """The platform asks for a pause."""

    def __init__(self, retry_after: float) -> None:
        super().__init__(f"rate limited for {retry_after:g} s")
        self.retry_after = retry_after


class NotJoinedError(PlatformError):
    """Matome is not in the channel, or lacks the permission to read or post there."""


class GoneError(PlatformError):
    """The thing does not exist, as far as Matome may know, or belongs to another workspace."""


class UnavailableError(PlatformError):
    """A server error, a lost connection or any other failure. A post may have been taken all the same."""


class TooLongError(PlatformError):
    """The platform refused a message for its size, although it seemed to fit."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Channel:
    """What is true now of a channel, or of a thread if `place` names one."""

    place: Place
    name: str  # without the #; for a thread, its channel's
    joined: bool = True  # Matome can read its history
    private: bool = False  # some full member of the workspace may not read the channel
    private_thread: bool = False
    age_restricted: bool = False
    forum: bool = False  # it takes no posts outside its threads
    direct: bool = False  # a direct or group message


@dataclass(frozen=True, slots=True, kw_only=True)
class Person:
    """A member of a workspace."""

    id: str
    name: str
    other_names: tuple[str, ...] = ()  # real name, user name
    zone: str | None = None  # an IANA name
    locale: str | None = None  # such as "ja-JP"
    admin: bool = False  # a Slack admin or owner; on Discord, Manage Server


@dataclass(frozen=True, slots=True)
class ThreadInfo:
    """A thread with replies to read."""

    id: str
    latest: datetime  # of its last reply, or any later time


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """One call's worth of a listing."""

    messages: Sequence[Message] = ()
    threads: Sequence[ThreadInfo] = ()
    cursor: str | None = None  # None on the last page; it must still work after a restart
    horizon: datetime | None = None  # if known: later pages, and their threads, hold nothing newer
    reached: datetime | None = None  # how far back it looked, if that is past the oldest of `messages`


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of `matome doctor`. It is a problem if it has a fix."""

    text: str
    fix: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """Somebody asks for something: a command, a mention, the message menu or a button."""

    id: str  # the same when delivered again; for a mention, the message's id
    asker: str
    place: Place  # where they asked; for the message menu, the thread of the chosen message
    request: Request | str  # text is parsed by the service: without the command or the mention of Matome
    # Shows one message to the asker alone. It is called five times at most. None if there is no way to.
    respond: Callable[[Reply], Awaitable[None]] | None = None
    answer_in: Place | None = None  # for a mention: where everyone will see the answer
    locale: str | None = None  # where the platform sends it with the request


class Inbox(Protocol):
    """The service, as an adapter sees it."""

    async def record(self, *events: Event) -> None:
        """Return once the events are stored durably; raise if they are not."""

    async def handle(self, call: Call) -> None:
        """Answer a call that has been acknowledged. Failures are answered too, and never raised."""


class Platform(Protocol):
    """A chat platform, as the service sees it. Facts about access are fresh at each call."""

    @property
    def name(self) -> str:
        """Either "Slack" or "Discord"."""

    async def run(self) -> None:
        """Connect, and feed the inbox until cancelled. Raise MatomeError for what the operator must fix."""

    async def sign_in(self) -> None:
        """Get ready to make calls without `run`, as a worker does. Raise MatomeError for a bad token."""

    async def close(self) -> None:
        """Undo `sign_in`."""

    async def is_listening(self, workspace: str | None = None) -> bool:
        """Whether events are arriving, of this workspace or at all, and any gap in them has been recorded."""

    async def check(self) -> list[Finding]:
        """Examine tokens, scopes, intents and invitations, without `run`, and leave nothing open."""

    def serves(self, workspace: str) -> bool:
        """Whether the workspace is this adapter's to look after, even if Matome has been removed from it."""

    async def channels(self, workspace: str) -> list[Channel]:
        """The channels that Matome can read, without threads or direct messages.

        GoneError has the workspace erased, so raise it only for what cannot be an outage.
        """

    async def channel(self, place: Place) -> Channel:
        """Raise GoneError if the place is not in `place.workspace`, or Matome no longer is."""

    async def join_public_channels(self, workspace: str) -> None:
        """Join those not yet joined, where the platform has such a thing."""

    async def has_outsiders(self, place: Place) -> bool:
        """Whether a guest or somebody from another organisation can read this place."""

    async def person(self, workspace: str, person: str) -> Person: ...

    async def groups_of(self, workspace: str, person: str) -> list[str]:
        """The ids of their user groups or roles, as in `Message.mentions`."""

    async def channels_of(self, workspace: str, person: str) -> list[Channel]:
        """The channels that they are in (on Discord, can read), whether or not Matome has joined."""

    async def can_read(self, person: str, place: Place) -> bool: ...

    async def can_post(self, person: str, place: Place) -> bool: ...

    async def can_manage(self, person: str, place: Place) -> bool:
        """Whether they moderate the place: Manage Messages on Discord, an admin or owner on Slack."""

    async def can_schedule(self, person: str, place: Place) -> bool:
        """Whether they may have digests posted there: Manage Messages on Discord, membership on Slack."""

    async def history(self, place: Place, cursor: str | None, oldest: datetime) -> Page:
        """List a channel's messages, newest first, or a thread's, in any order, back to `oldest`.

        Stored messages that a finished listing lacks are erased, so never return an empty page for an
        error. Where threads are found only by their starters, go on past `oldest` to the very beginning.
        """

    async def threads(self, place: Place, cursor: str | None, oldest: datetime) -> Page:
        """List the channel's threads that `history` does not: archived ones too, if active since `oldest`."""

    async def starter(self, thread: Place) -> Message:
        """Fetch the message that started a thread. Raise GoneError if there is none."""

    def link(self, place: Place, message: str) -> str: ...

    def fits(self, reply: Reply) -> bool:
        """Whether the reply, rendered, is within the limits of one message."""

    async def direct(self, workspace: str, person: str) -> Place:
        """Open the direct messages with a person, as a place to post in."""

    async def post(self, place: Place, reply: Reply, key: str) -> str:
        """Send one message, never twice, and return its id. `key` is opaque: 25 characters at most."""

    async def find_post(self, place: Place, key: str, after: datetime) -> str | None:
        """The id of the message that `post` sent with this key since `after`, if it arrived."""

    async def update(self, place: Place, message: str, reply: Reply) -> None: ...

    async def delete(self, place: Place, message: str) -> None:
        """Delete one of Matome's own messages."""
