"""The database: a mirror of the channels, and what the service must remember.

The modules here hold plain functions of a connection, to be passed to `Store.read` or `Store.write`.
"""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from bot.events import Event, Place, Removed
from bot.store import erasure, mirror, rules, schedule_tables  # noqa: F401 - erasure goes through all tables
from bot.store.database import Database
from bot.store.erasure import Moment

MAX_BATCH = 500  # calls to `record`

Clock = Callable[[], datetime]
_Pending = tuple[Sequence[Event], asyncio.Future[None]]


def utc_now() -> datetime:
    return datetime.now(UTC)


class Store(Database):
    """A database that takes events in batches: all that arrive during one commit share the next."""

    def __init__(self, url: str, retention: timedelta, clock: Clock = utc_now) -> None:
        super().__init__(url)
        self.retention = retention
        self.clock = clock
        self._pending: list[_Pending] = []
        self._flushing: asyncio.Task[None] | None = None

    def moment(self) -> Moment:
        now = self.clock()
        return Moment(now, now - self.retention)

    async def record(self, *events: Event) -> None:
        """Return once the events are on disk."""
        for event in events:
            if isinstance(event, Removed):  # all at once, it would hold up every other event
                await self.drain(erasure.erase_removed, event)
        stored: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._pending.append((events, stored))
        if not self._flushing or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        await asyncio.shield(stored)

    async def opt_out(self, workspace: str, person: str) -> int:
        """Keep a person's messages out, erase those that are stored, and say how many they were."""
        await self.write(rules.opt_out, workspace, person)
        return await self.drain(rules.enforce, workspace=workspace, person=person)

    async def exclude(self, scope: Place, person: str = "", name: str = "") -> None:
        """Keep out and erase a person or bot in a channel or workspace, or else the whole channel."""
        await self.write(rules.exclude, scope, person, name, self.clock())
        await self.drain(rules.enforce, workspace=scope.workspace, person=person)

    async def erase(self, place: Place) -> None:
        """Erase a channel or workspace that Matome turns out to have lost."""
        await self.drain(erasure.erase_removed, Removed(place, self.clock()))
        await self.write(erasure.erase_place, place, self.clock())

    async def keep_house(self) -> None:
        """Apply retention, and finish any opt-out or exclusion that a crash cut short."""
        await self.drain(rules.enforce)
        await self.drain(erasure.expire_messages, self.moment().oldest)
        await self.write(erasure.expire_the_rest, self.moment())

    async def aclose(self) -> None:
        if self._flushing:
            await self._flushing
        self.close()

    async def _flush(self) -> None:
        while self._pending:
            batch, self._pending = self._pending[:MAX_BATCH], self._pending[MAX_BATCH:]
            await self._commit(batch)

    async def _commit(self, batch: list[_Pending]) -> None:
        try:
            await self.write(mirror.apply, [event for events, _ in batch for event in events], self.moment())
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
            else:  # one bad event must not cost the others theirs
                await self._commit(batch[: len(batch) // 2])
                await self._commit(batch[len(batch) // 2 :])
        else:
            for _, stored in batch:
                stored.set_result(None)
