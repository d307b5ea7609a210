"""The one path from a call to its answer: authorise, load, digest, deliver. And the work in between."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from bot.engine import Engine
from bot.events import ChannelCreated, Connected, Event, Message, Reacted
from bot.platform import Call, Platform, PlatformError
from bot.reply import Example, Note, Reply, say
from bot.requests import (
    Command,
    DigestRequest,
    NotUnderstoodError,
    Press,
    Request,
    RuleRequest,
    TimezoneRequest,
    grammar,
)
from bot.service import commands, digests, making
from bot.service.backfill import Backfill
from bot.service.chores import Chore
from bot.service.exchange import Exchange
from bot.service.logs import describe
from bot.service.presenting import NAME_CHARS, clip
from bot.service.publishing import Updater
from bot.service.runtime import RefusedError, Runtime
from bot.service.throttle import Throttle
from bot.settings import Settings
from bot.store import Clock, Store, erasure, people, utc_now
from bot.wording import service as words

log = logging.getLogger(__name__)

HOUSEKEEPING_SECONDS = 3600.0
PRESS_WAIT_SECONDS = 0.1

Handler = Callable[[Exchange, Any], Awaitable[None]]


class Service:
    """The inbox of both adapters.

    A feature adds itself to `handlers` (by a request's type or a command's name), `buttons` (by the kind
    given to `Runtime.offer`) and `updater.remakers` (by a document's kind), and works through `repeat`.
    """

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.store = runtime.store
        self.handlers: dict[type | str, Handler] = {
            DigestRequest: digests.answer,
            RuleRequest: commands.set_rule,
            TimezoneRequest: commands.set_timezone,
            Press: self._press,
            "help": commands.show_help,
            "status": commands.show_status,
            "optout": commands.opt_out,
            "optin": commands.opt_in,
        }
        self.buttons: dict[str, Handler] = {digests.SHARE: digests.share, making.MORE: digests.show_more}
        self.updater = Updater(runtime)
        self.updater.remakers[making.KIND] = making.remake
        self._throttle = Throttle(runtime.settings.requests_per_minute)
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
            self.repeat("Retention", self._expire)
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
                self.survey(event.workspace)
            elif isinstance(event, ChannelCreated) and self.runtime.settings.join_public_channels:
                self.survey(event.place.workspace)
        # Most events are new posts and reactions. The little work that they make can wait for the next poll.
        if not all(
            isinstance(each, Reacted) or (isinstance(each, Message) and not each.edited) for each in events
        ):
            self.wake()

    async def handle(self, call: Call) -> None:
        done = asyncio.Event()
        self._calls.add(done)
        try:
            await self._answer(Exchange.open(self.runtime, call))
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

    async def _answer(self, exchange: Exchange) -> None:
        call = exchange.call
        try:
            if not await self.store.write(people.claim_call, call.place, call.id, self.runtime.now()):
                return
            await exchange.meet()
            request = self._admit(call)
            await self.handlers[request.name if isinstance(request, Command) else type(request)](
                exchange, request
            )
        except Exception as error:
            await exchange.remark(_explain(exchange, error))

    def _admit(self, call: Call) -> Request:
        """Count a call against its asker's limit, and parse it. Opting out is never refused."""
        wait = self._throttle.admit((call.place.workspace, call.asker), self.runtime.now())
        if wait and call.request not in ("optout", Command("optout")):
            limit = self.runtime.settings.requests_per_minute
            raise RefusedError(words.TOO_MANY_REQUESTS, limit=limit, seconds=math.ceil(wait.total_seconds()))
        return grammar.parse(call.request) if isinstance(call.request, str) else call.request

    async def _press(self, exchange: Exchange, press: Press) -> None:
        offer = await self.store.read(people.find_offer, exchange.workspace, press.value)
        if not offer or offer.asker not in ("", exchange.call.asker):
            raise RefusedError(words.BUTTON_EXPIRED)
        while True:  # the two presses of a double click take turns
            async with self.store.alone(f"button/{offer.id}") as mine:
                if mine:
                    return await self.buttons[offer.kind](exchange, offer)
            await asyncio.sleep(PRESS_WAIT_SECONDS)

    async def _read(self, backfill: Backfill) -> float:
        rest = await backfill.step()
        if not rest:  # what it read may have changed a quote
            self.wake()
        return rest

    def survey(self, workspace: str | None = None) -> None:
        """Have a workspace's channels listed, and any stored workspace that has not connected checked."""
        for backfill in self._backfills:
            backfill.survey(workspace)

    async def _expire(self) -> float:
        """Apply retention in small transactions, between which events are stored."""
        if await self.store.write(erasure.expire_messages, self.store.moment().oldest):
            return 0
        await self.store.write(erasure.expire_the_rest, self.store.moment())
        return HOUSEKEEPING_SECONDS


def _explain(exchange: Exchange, error: Exception) -> Reply:
    language = exchange.language
    if isinstance(error, RefusedError):
        return say(error.reason(language, **error.values))
    if isinstance(error, NotUnderstoodError):
        phrase = words.SOMETHING_MISSING if error.incomplete else words.NOT_UNDERSTOOD
        examples = (Example(f"/digest {error.example}"), Example("/digest help", words.SEE_HELP(language)))
        return Reply(blocks=(Note(phrase(language, word=clip(error.word, NAME_CHARS))), *examples))
    log.error("A call in %s failed: %s", exchange.call.place.channel, describe(error))
    if isinstance(error, PlatformError):
        return say(words.PLATFORM_FAILED(language, platform=exchange.platform.name))
    return say(words.FAILED(language))


@asynccontextmanager
async def open_service(
    settings: Settings, *, isolated: bool = False, clock: Clock = utc_now
) -> AsyncIterator[Service]:
    """Open the store, migrating it, and start the engine: in a process of its own, if `isolated`."""
    from bot.catchup import commands as catchup  # these build on the service, so cannot be imported before it
    from bot.schedules import commands as schedules

    store = Store(settings.database_url, timedelta(days=settings.retention_days), clock)
    engine = Engine(settings.method, settings.model, isolated=isolated)
    service = Service(Runtime(settings, store, engine))
    catchup.install(service)
    schedules.install(service)
    try:
        yield service
    finally:
        await service.close()
        await store.aclose()
        engine.close()
