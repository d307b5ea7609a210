"""What the adapters feed, and the work that goes on between their events and calls."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.events import ChannelCreated, Connected, Event, Message, Reacted, Removed, Uninstalled
from bot.platform import Call, Platform
from bot.service import making
from bot.service.answering import Router
from bot.service.backfill import Backfill
from bot.service.chores import Chore
from bot.service.logs import describe
from bot.service.publishing import Updater
from bot.service.runtime import Runtime
from bot.store import installations

log = logging.getLogger(__name__)

HOUSEKEEPING_SECONDS = 3600.0


class Service:
    """The inbox of both adapters.

    A feature adds itself to `handlers` (by a request's type or a command's name), `buttons` (by the kind
    given to `Runtime.offer`) and `updater.remakers` (by a document's kind), and works through `repeat`.
    """

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.store = runtime.store
        self._router = Router(runtime)
        self.handlers, self.buttons = self._router.handlers, self._router.buttons
        self.updater = Updater(runtime)
        self.updater.remakers[making.KIND] = making.remake
        self._backfills: list[Backfill] = []
        self._chores: list[Chore] = []
        self._watchers: list[Chore] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._calls: set[asyncio.Event] = set()

    def attach(self, platform: Platform, *, mirror: bool = True) -> None:
        """Serve a platform. With `mirror`, also read its history, update digests and apply retention."""
        self.runtime.platforms.append(platform)
        if not mirror:
            return
        if not self._backfills:
            self._watchers.append(self.repeat("Updating digests", self.updater.step))
            self.repeat("Retention", self._keep_house)
        self._backfills.append(Backfill(self.runtime, platform))
        reader = self.repeat(f"Reading {platform.name}", partial(self._read, self._backfills[-1]))
        self.runtime.readers[platform.name] = reader
        self._watchers.append(reader)

    def repeat(self, name: str, step: Callable[[], Awaitable[float]]) -> Chore:
        """Run a step until the service closes, resting for the seconds that it returns or until woken."""
        chore = Chore(name, step)
        self._chores.append(chore)
        self._tasks.append(asyncio.create_task(chore.run(), name=name))
        return chore

    async def record(self, *events: Event) -> None:
        await self.store.record(*events)
        for event in events:
            if isinstance(event, Connected):
                self._survey(event.workspace)
            elif isinstance(event, ChannelCreated) and self.runtime.settings.join_public_channels:
                self._survey(event.place.workspace)
            elif isinstance(event, Removed) and not event.place.channel:
                for backfill in self._backfills:
                    backfill.forget(event.place.workspace)
            elif isinstance(event, Uninstalled):
                await self._erase_lost(event)
        # Most events are new posts and reactions. The little work that they make can wait for the next poll.
        if not all(
            isinstance(each, Reacted) or (isinstance(each, Message) and not each.edited) for each in events
        ):
            self.wake()

    async def handle(self, call: Call) -> None:
        done = asyncio.Event()
        self._calls.add(done)
        try:
            await self._router.answer(call)
        except Exception as error:
            log.error("Could not answer a call in %s: %s", call.place.channel, describe(error))
        finally:
            self.wake()
            self._calls.discard(done)
            done.set()

    def wake(self) -> None:
        """Have the store looked at for history to read and digests to update."""
        for chore in self._watchers:
            chore.wake()

    async def finish_calls(self) -> None:
        while self._calls:
            await next(iter(self._calls)).wait()

    async def idle(self) -> None:
        """Wait until no call is being answered, and all other work is done or waits to be tried again."""
        self.wake()
        while self._calls or not all(chore.resting.is_set() for chore in self._chores):
            await self.finish_calls()
            for chore in self._chores:
                await chore.resting.wait()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _survey(self, workspace: str) -> None:
        for backfill in self._backfills:
            backfill.survey(workspace)

    async def _erase_lost(self, event: Uninstalled) -> None:
        for place in await self.store.read(installations.lost, event):
            log.warning("Erasing %s, from which Matome has been removed", place.workspace)
            await self.record(Removed(place, self.runtime.now()))

    async def _read(self, backfill: Backfill) -> float:
        rest = await backfill.step()
        if not rest:  # what it read may have changed a quote
            self.wake()
        return rest

    async def _keep_house(self) -> float:
        await self.store.keep_house()
        return HOUSEKEEPING_SECONDS
