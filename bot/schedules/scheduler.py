"""Notices what is due, and has the job done: in this process, or on PostgreSQL by any."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Protocol

from bot.schedules import job, runs
from bot.service import Service
from bot.service.chores import BUSY_SECONDS
from bot.service.runtime import Runtime

POLL_SECONDS = 5.0  # for new schedules, and what other processes have put off
CONCURRENCY = 8  # jobs at a time in one process
FINISH_SECONDS = 5.0  # for the jobs under way, when told to stop

Job = Callable[[str], Awaitable[None]]


class Carrier(Protocol):
    """Takes a schedule's id to where the job is done."""

    async def submit(self, schedules: Mapping[str, str]) -> None:
        """Each id comes with its platform's name, and comes again for as long as it has work to do."""

    async def finish(self) -> None:
        """Take no more jobs, and give those under way a moment."""


class InProcess:
    """Does the jobs here and now. After a crash, the database still says what is left to do."""

    def __init__(self, work: Job) -> None:
        self._work = work
        self._slots = asyncio.Semaphore(CONCURRENCY)
        self._running: set[asyncio.Task[None]] = set()
        self._finishing = False

    async def submit(self, schedules: Mapping[str, str]) -> None:
        self._running = {asyncio.create_task(self._do(id_)) for id_ in schedules}
        for failure in await asyncio.gather(*self._running, return_exceptions=True):
            if failure:
                raise failure

    async def finish(self) -> None:
        self._finishing = True
        if self._running:
            await asyncio.wait(self._running, timeout=FINISH_SECONDS)

    async def _do(self, id_: str) -> None:
        async with self._slots:
            if not self._finishing:
                await self._work(id_)


@asynccontextmanager
async def open_carrier(service: Service) -> AsyncIterator[Carrier]:
    """Take jobs for the platforms that are attached."""

    async def work(schedule_id: str) -> None:
        await job.attempt(service.runtime, schedule_id)
        service.wake()  # a quoted message may have changed while its digest was on the way

    if service.store.engine.dialect.name == "sqlite":
        yield InProcess(work)
        return
    from bot.schedules.workers import open_workers

    async with open_workers(service, work) as workers:
        yield workers


async def dispatch(runtime: Runtime, carrier: Carrier) -> float:
    """Open the runs that are due, submit what is ready, and say how many seconds to rest.

    This is done only where this process is getting the events. Without them, or the reading of history that a
    new connection starts, a busy day would pass for a quiet one.
    """
    work, now = await runtime.store.read(runs.next_work), runtime.now()
    waits = {each: (at - now).total_seconds() for each, at in work.items() if runtime.serves(each)}
    due = [workspace for workspace, wait in waits.items() if wait <= 0]
    if heard := [each for each in due if await runtime.platform(each).is_listening(each)]:
        ready = await runtime.store.write(runs.open_due, heard, now)
        await carrier.submit({id_: runtime.platform(workspace).name for id_, workspace in ready})
    return BUSY_SECONDS if due else min([POLL_SECONDS, *waits.values()])
