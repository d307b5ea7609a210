"""The database: a mirror of the channels, and what the service must remember.

The modules here hold plain functions of a connection, to be passed to `Store.read` or `Store.write`.
"""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from bot.events import Event
from bot.store import mirror, schedule_tables  # noqa: F401 - erasing a workspace goes through every table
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
        stored: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._pending.append((events, stored))
        if not self._flushing or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        await asyncio.shield(stored)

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
