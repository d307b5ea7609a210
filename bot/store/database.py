"""Transactions and locks that run off the event loop."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from alembic.util import CommandError
from sqlalchemy import Connection, Executable, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.store.connecting import LOCK_WAIT_MS, connect, migrate
from core.errors import MatomeError

P = ParamSpec("P")
T = TypeVar("T")

READERS = 4
SCRUB_WAIT_MS = 50
SCRUB_RETRY_SECONDS = 0.5
TURN_POLL_SECONDS = 0.05
_WRITE_LOCK = zlib.crc32(b"matome")


class Database:
    """SQLite or PostgreSQL. On either, writes take turns across processes, so each may read, then decide."""

    def __init__(self, url: str) -> None:
        """Open the database and bring it up to date. Raise MatomeError if that cannot be done."""
        try:
            self.engine = connect(url)
            self._transact(migrate)
        except (ArgumentError, DBAPIError, CommandError, OSError) as error:
            cause = str(getattr(error, "orig", error)).splitlines()[0]
            raise MatomeError(f"Cannot use the database (MATOME_DATABASE_URL): {cause}") from None
        self._readers = ThreadPoolExecutor(READERS, "store-reader")
        self._writer = ThreadPoolExecutor(1, "store-writer")
        self._held: set[str] = set()
        self._unscrubbed = True  # a killed process may have left erased text in the log
        self._scrub_timer: asyncio.TimerHandle | None = None

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def run() -> T:
            with self.engine.connect() as connection:
                return query(connection, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    async def write(
        self, change: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function in one transaction, and return once that is on disk."""

        def run() -> T:
            result = self._transact(lambda connection: change(connection, *args, **kwargs))
            self._scrub()
            return result

        result = await asyncio.get_running_loop().run_in_executor(self._writer, run)
        self._scrub_later()
        return result

    async def drain(
        self, step: Callable[Concatenate[Connection, P], int], /, *args: P.args, **kwargs: P.kwargs
    ) -> int:
        """Repeat a small write until it counts nothing, and give the sum. Other writes go in between."""
        total = 0
        while count := await self.write(step, *args, **kwargs):
            total += count
        return total

    @asynccontextmanager
    async def alone(self, name: str) -> AsyncIterator[bool]:
        """Take a lock that no other task or process has, if it is free. It ends with its process."""
        if name in self._held:
            yield False
            return
        async with AsyncExitStack() as stack:
            self._held.add(name)
            stack.callback(self._held.discard, name)
            if self.engine.dialect.name == "sqlite":  # there is only one process
                yield True
                return
            connection = await asyncio.to_thread(self.engine.connect)
            stack.push_async_callback(asyncio.to_thread, connection.close)  # its rollback frees the lock
            yield await asyncio.to_thread(_try_lock, connection, name)

    @asynccontextmanager
    async def turn(self, name: str) -> AsyncIterator[None]:
        """Wait for the lock of `alone`."""
        while True:
            async with self.alone(name) as mine:
                if mine:
                    yield
                    return
            await asyncio.sleep(TURN_POLL_SECONDS)

    def close(self) -> None:
        if self._scrub_timer:
            self._scrub_timer.cancel()
        self._readers.shutdown()
        self._writer.shutdown()
        self._scrub()
        self.engine.dispose()

    def _transact(self, change: Callable[[Connection], T]) -> T:
        with self.engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(select(func.pg_advisory_xact_lock(_WRITE_LOCK)))
            result = change(connection)
            if connection.info.pop("erased", False):
                self._unscrubbed = True
        return result

    def _scrub(self) -> None:
        """Empty SQLite's write-ahead log of erased text, unless a reader is in the way."""
        if self._unscrubbed and self.engine.dialect.name == "sqlite":
            with self.engine.connect() as connection:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {SCRUB_WAIT_MS}")
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_MS}")
            if busy:
                return
        self._unscrubbed = False

    def _scrub_later(self, *, retrying: bool = False) -> None:
        if retrying:
            self._scrub_timer = None
            self._writer.submit(self._scrub)
        if self._unscrubbed and not self._scrub_timer:
            retry = partial(self._scrub_later, retrying=True)
            self._scrub_timer = asyncio.get_running_loop().call_later(SCRUB_RETRY_SECONDS, retry)


def _try_lock(connection: Connection, name: str) -> bool:
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(func.hashtextextended(name, 0)))))


def note_erasure(connection: Connection) -> None:
    """Say that this transaction erases text, so that no copy is left in the log."""
    connection.info["erased"] = True


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows; where one exists, set the columns given and keep the others."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table, tuple(rows[0])), rows)


@cache
def _upsert(dialect: str, table: Table, names: tuple[str, ...]) -> Executable:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    if changes := {name: insert.excluded[name] for name in names if not table.c[name].primary_key}:
        return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
    return insert.on_conflict_do_nothing()
