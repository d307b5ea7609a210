"""What a scenario can do, on any platform: act as people do, and read what they would see.

A driver has the real service, adapter and SDK on one side, and a stand-in for the platform on the other.
What people do is synchronous and only queues events; `settle`, and every way of asking, waits for them.
"""

import asyncio
from abc import ABC, abstractmethod
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from bot.events import Place
from bot.service import open_service
from bot.settings import Settings
from bot.store import messages


def ago(**duration):
    return datetime.now(UTC) - timedelta(**duration)


@dataclass(frozen=True)
class Said:
    """A message. `channel` is never a thread, and `thread` is the id of the message that started one."""

    channel: str
    id: str
    link: str
    thread: str = ""


@dataclass
class Shown:
    """One or more of Matome's messages. `words in shown` looks in the text."""

    text: str = ""  # as it is displayed: without markup or escapes
    links: list[str] = field(default_factory=list)  # where its links lead
    pings: list = field(default_factory=list)  # whatever would notify somebody
    messages: list = field(default_factory=list, repr=False)  # the payloads

    def __contains__(self, words):
        return words in self.text

    def __bool__(self):
        return bool(self.messages)


class Driver(ABC):
    """`async with` runs the stand-in, and calls `stop` on exit. People and channels are ids."""

    workspace: str
    matome: str  # the bot's own user id
    tokens: tuple[str, ...]

    def __init__(self, folder):
        self.database = folder / "matome.db"
        self.service = None
        self._running = AsyncExitStack()

    async def start(self, **settings):
        """Start Matome, and wait until it has read the history."""
        defaults = {"database_url": f"sqlite:///{self.database}", "requests_per_minute": 1000}
        chosen = Settings(_env_file=None, **defaults | self.settings() | settings)
        self.service = await self._running.enter_async_context(open_service(chosen))
        self.platform = self.make_platform(chosen, self.service)
        self.service.attach(self.platform)
        self._running.push_async_callback(_cancel, asyncio.create_task(self.platform.run()))
        await self.connected()
        await self.settle()

    async def stop(self):
        await self._running.aclose()
        self.service = None

    @asynccontextmanager
    async def downtime(self, **settings):
        """Whatever happens inside gives no events."""
        await self.settle()
        await self.stop()
        yield
        await self.start(**settings)

    async def settle(self):
        """Wait until Matome has nothing left to do. What it posts comes back as events, hence two rounds."""
        for _ in range(2):
            await self.delivered()
            await self.service.idle()

    async def stored(self, channel):
        """The texts in the store once it has settled, by message id."""
        await self.settle()
        rows = await self.service.store.read(messages.window, Place(self.workspace, channel))
        return {row.id: row.text for row in rows}

    def on_disk(self):
        """Every byte of the database and its log."""
        return b"".join(path.read_bytes() for path in self.database.parent.glob(f"{self.database.name}*"))

    # Matome's side

    @abstractmethod
    def settings(self) -> dict:
        """The fields of Settings that lead to the stand-in."""

    @abstractmethod
    def make_platform(self, settings, inbox): ...

    @abstractmethod
    async def connected(self):
        """Wait until the adapter has recorded `Connected`."""

    @abstractmethod
    async def delivered(self):
        """Wait until every event so far has reached the service."""

    # People and places; these work before `start` too

    @abstractmethod
    def person(self, name, *, locale="en-US", admin=False, bot=False) -> str: ...

    @abstractmethod
    def channel(self, name, members, *, private=False, joined=True) -> str:
        """Nobody but `members` can read a private one. Matome can read it if `joined`."""

    @abstractmethod
    def invite_matome(self, channel): ...

    @abstractmethod
    def remove(self, channel, person):
        """Take a person, or `self.matome`, out of a private channel."""

    @abstractmethod
    def delete_channel(self, channel): ...

    @abstractmethod
    def uninstall(self): ...

    # Messages. `<@id>` and `<#id>` in a text are mentions on both platforms.

    @abstractmethod
    def say(self, channel, person, text, *, at=None, thread: Said | None = None) -> Said:
        """Post at the time `at`, in the thread under the message `thread`, which is opened if need be."""

    @abstractmethod
    def forward(self, channel, person, original: Said, *, at=None) -> Said: ...

    @abstractmethod
    def say_in_card(self, channel, bot, text) -> Said:
        """Post with no text of its own: all of it is in an attachment or embed."""

    @abstractmethod
    def edit(self, message: Said, text): ...

    @abstractmethod
    def unfurl(self, message: Said):
        """Add a link's preview, which gives a change event."""

    @abstractmethod
    def delete(self, message: Said): ...

    @abstractmethod
    def react(self, message: Said, person, *, remove=False): ...

    @abstractmethod
    def break_history(self, broken=True):
        """Make every call for a channel's history fail, or work again."""

    # Asking. Each settles before and after, and returns what the asker alone was shown.

    @abstractmethod
    async def ask(self, place, asker, command="digest", **options) -> Shown:
        """Use a slash command in the channel `place`.

        `command`: digest, catchup, help, status, optout, optin, timezone, exclude or include. `options`:
        period, about, length, only ("decisions", "actions", "open"), zone; as ids: channel, author, person.
        """

    @abstractmethod
    async def menu(self, message: Said, asker) -> Shown: ...

    @abstractmethod
    async def press(self, place, asker, shown: Shown) -> Shown:
        """Press the first button."""

    @abstractmethod
    def posted(self, channel, thread: Said | None = None) -> Shown:
        """What everyone now sees of Matome's posts in a channel, or else in one of its threads."""

    @abstractmethod
    def direct(self, person) -> Shown:
        """Matome's direct messages to a person."""

    async def move(self, person, zone, channel):
        """Give a person a time zone, in the way that the platform has for it."""
        await self.ask(channel, person, "timezone", zone=zone)

    async def mention(self, channel, person, words="", *, thread=None) -> Said:
        await self.settle()
        said = self.say(channel, person, f"<@{self.matome}> {words}".strip(), thread=thread)
        await self.settle()
        return said


async def _cancel(task):
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
