"""Digests that stay where others can see them, and keeping those true to their sources."""

import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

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


@dataclass(frozen=True, slots=True)
class Document:
    """A reply, the messages that it quotes, and how to make it again."""

    reply: Reply
    quoted: Sequence[Quoted]
    kind: str  # names its remaker
    recipe: object  # kept as JSON, so it must hold no message text


# From a recipe's JSON and the place where it is posted. It checks again that all there may read the sources.
Remaker = Callable[[Runtime, str, Place], Awaitable[Document]]


async def publish(
    runtime: Runtime, place: Place, document: Document, key: str, tried_at: datetime | None = None
) -> None:
    """Post a document and remember its quotes. After a crash or failure, repeat it with `tried_at`."""
    parts: list[str] = []
    try:
        await sending.post(runtime, place, document.reply, key, parts, tried_at)
    finally:
        if parts:
            recipe = msgspec.json.encode(document.recipe).decode()
            record = Posted(key, place.workspace, place.channel, place.thread, document.kind, recipe, parts)
            await runtime.store.write(posted.remember, record, document.quoted)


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
                async with runtime.store.alone(f"posted/{digest.key}") as mine:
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
        runtime, place = self._runtime, digest.place
        platform = runtime.platform(place.workspace)
        document = await self.remakers[digest.kind](runtime, digest.recipe, place)
        old, new = list(digest.parts), []

        async def rewrite(_name: str, part: Reply) -> None:
            while old:
                with suppress(GoneError):  # somebody deleted this part
                    await platform.update(place, old[0], part)
                    new.append(old.pop(0))
                    return
                old.pop(0)
            if new:
                new.append(await sending.post_part(runtime, place, part, secrets.token_hex()))
                await runtime.store.write(posted.set_parts, digest.key, new)

        await sending.send(document.reply, platform.fits, rewrite)
        for surplus in old:
            with suppress(GoneError):
                await platform.delete(place, surplus)
        if new:
            await runtime.store.write(posted.remember, digest._replace(parts=new), document.quoted)
        else:
            await runtime.store.write(posted.forget, digest.key)
