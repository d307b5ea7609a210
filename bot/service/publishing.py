"""Digests that stay where others can see them, and keeping those true to their sources."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

import msgspec

from bot.events import Place
from bot.platform import GoneError, NotJoinedError
from bot.reply import Reply
from bot.service import sending
from bot.service.chores import BUSY_SECONDS, retry_delay
from bot.service.logs import describe
from bot.service.runtime import Runtime
from bot.store import posted
from bot.store.posted import Posted, Quoted

log = logging.getLogger(__name__)

POLL_SECONDS = 30.0  # for changes that another process stored
FIRST_REVISION = timedelta(seconds=15)  # each further one waits twice as long
MOST_REVISIONS = 10


@dataclass(frozen=True, slots=True)
class Document:
    """A reply, the messages that it quotes, and how to make it again."""

    reply: Reply
    quoted: Sequence[Quoted]
    kind: str  # names its remaker
    recipe: object  # kept as JSON, so it must hold no message text
    is_provisional: bool = False  # history that it needs is still being read


# From a recipe's JSON and the place where it is posted. It checks again that all there may read the sources.
Remaker = Callable[[Runtime, str, Place], Awaitable[Document]]


async def publish(runtime: Runtime, place: Place, document: Document, key: str) -> None:
    """Post a document, unless that was done under this key.

    It is recorded first, so that after a crash the Updater finds whatever arrived and keeps it true.
    """
    store, recipe = runtime.store, msgspec.json.encode(document.recipe).decode()
    async with store.turn(_lock(key)):
        if (earlier := await store.read(posted.find, key)) and (await _settle(runtime, earlier)).parts:
            return
        digest = Posted(key, place.workspace, place.channel, place.thread, document.kind, recipe, ())
        await _show(runtime, await store.write(posted.begin, digest, document.quoted), document)


class Updater:
    """Makes a posted digest again when a message that it quotes is edited or erased."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.remakers: dict[str, Remaker] = {}

    async def step(self) -> float:
        runtime, rest = self._runtime, POLL_SECONDS
        for digest in await runtime.store.read(posted.stale):
            if not runtime.serves(digest.workspace):
                continue
            wait = (digest.retry_at - runtime.now()).total_seconds()
            if wait <= 0:
                async with runtime.store.alone(_lock(digest.key)) as mine:
                    if (
                        mine
                        and (latest := await runtime.store.read(posted.find, digest.key))
                        and latest.changes
                    ):
                        await self._try_update(latest)
                    wait = 0 if mine else BUSY_SECONDS
            rest = min(rest, wait)
        return rest

    async def _try_update(self, digest: Posted) -> None:
        try:
            await self._update(digest)
        except Exception as error:
            level = logging.DEBUG if isinstance(error, NotJoinedError) else logging.WARNING
            log.log(level, "Could not update a digest in %s: %s", digest.channel, describe(error))
            until = self._runtime.now() + retry_delay(error, digest.failures)
            await self._runtime.store.write(posted.postpone, digest, until)

    async def _update(self, digest: Posted) -> None:
        runtime = self._runtime
        digest = await _settle(runtime, digest)
        if digest.pending:
            await runtime.store.write(posted.postpone, digest, digest.pending_since + sending.IN_FLIGHT)
        elif digest.parts:
            await _show(
                runtime, digest, await self.remakers[digest.kind](runtime, digest.recipe, digest.place)
            )
        else:  # nothing of it arrived
            await runtime.store.write(posted.forget, digest.key)


def _lock(key: str) -> str:
    return f"posted/{key}"


async def _settle(runtime: Runtime, digest: Posted) -> Posted:
    """Find out what became of a message that was being sent. It stays pending while it may yet appear."""
    if not digest.pending:
        return digest
    platform, found = runtime.platform(digest.workspace), None
    with suppress(GoneError):
        found = await platform.find_post(
            digest.place, digest.pending, digest.pending_since - sending.CLOCK_SKEW
        )
    if not found and runtime.now() < digest.pending_since + sending.IN_FLIGHT:
        return digest
    parts = [*digest.parts, found] if found else digest.parts
    await runtime.store.write(posted.set_parts, digest.key, parts)
    return digest._replace(parts=parts, pending=None)


async def _show(runtime: Runtime, digest: Posted, document: Document) -> None:
    """Make a digest's messages say what the document does, adding or deleting some if need be."""
    store, platform, place = runtime.store, runtime.platform(digest.workspace), digest.place
    old, new = list(digest.parts), list[str]()

    async def show_part(part: Reply) -> None:
        while old:
            with suppress(GoneError):  # somebody deleted this part
                await platform.update(place, old[0], part)
                new.append(old.pop(0))
                return
            old.pop(0)
        if new or not digest.parts:  # one that was deleted altogether stays so
            new.append(await _add_part(runtime, digest._replace(parts=new), part))

    await sending.send(document.reply, platform.fits, show_part)
    for surplus in old:
        with suppress(GoneError):
            await platform.delete(place, surplus)
    if not new:
        await store.write(posted.forget, digest.key)
        return
    await store.write(posted.remember, digest._replace(parts=new), document.quoted)
    if document.is_provisional and digest.failures < MOST_REVISIONS:
        await store.write(posted.revise_later, digest, runtime.now() + FIRST_REVISION * 2**digest.failures)


async def _add_part(runtime: Runtime, digest: Posted, part: Reply) -> str:
    store, key = runtime.store, sending.new_key()
    await store.write(posted.set_parts, digest.key, digest.parts, key, runtime.now())
    try:
        message = await sending.post_part(runtime, digest.place, part, key)
    except sending.NOT_TAKEN:
        await store.write(posted.set_parts, digest.key, digest.parts)
        raise
    await store.write(posted.set_parts, digest.key, [*digest.parts, message])
    return message
