"""On PostgreSQL, Procrastinate carries the jobs to whichever process is free. A job is a schedule's id."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress

import procrastinate
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException, UniqueViolation
from procrastinate.jobs import Job as QueuedJob
from procrastinate.jobs import Status

from bot.schedules import queue_tables
from bot.schedules.scheduler import CONCURRENCY, FINISH_SECONDS, Job
from bot.service import Service
from bot.service.chores import Chore

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 5.0
DEAD_SECONDS = 30.0  # without a heartbeat
RECOVERY_SECONDS = 2.0
STUCK_SECONDS = 900.0  # a live worker can lose a job, if the database was away at the moment it ended
CONNECTIONS = 4


class Workers:
    """This process's end of the queue. There is one for each platform, as not all need have both tokens."""

    def __init__(self, app: procrastinate.App, work: Job, queues: list[str]) -> None:
        async def attempt(schedule: str) -> None:
            await work(schedule)

        self._app = app
        self._jobs = app.job_manager
        self._task = app.task(name="attempt")(attempt)
        self._queues = queues
        self._first_seen: dict[tuple[int | None, int], float] = {}
        self._working = asyncio.create_task(Chore("Taking jobs", self._work).run())

    async def submit(self, schedules: Mapping[str, str]) -> None:
        queued = {job.lock for job in await self._jobs.list_jobs_async()}
        new = [
            self._task.configure(queue=queue, lock=id_, queueing_lock=id_).make_new_job(schedule=id_)
            for id_, queue in schedules.items()
            if id_ not in queued
        ]
        if new:
            with suppress(AlreadyEnqueued):  # by another process, just now; the rest will be submitted again
                await self._jobs.batch_defer_jobs_async(new)

    async def recover(self) -> float:
        """Put the jobs of dead workers back."""
        lost = {
            job.id: job for job in await self._jobs.get_stalled_jobs(seconds_since_heartbeat=DEAD_SECONDS)
        }
        lost |= {job.id: job for job in await self._stuck()}
        for job in lost.values():
            with suppress(ConnectorException):  # another process was quicker
                try:
                    await self._jobs.retry_job(job)
                except UniqueViolation:  # its schedule has been queued again
                    await self._jobs.finish_job(job, Status.ABORTED, delete_job=True)
                log.warning("Recovered job %s from a worker that has stopped", job.id)
        return RECOVERY_SECONDS

    async def finish(self) -> None:
        self._working.cancel()
        await asyncio.wait([self._working])

    async def _work(self) -> float:
        """Procrastinate's worker ends by itself only if it loses the database."""
        try:
            await self._app.run_worker_async(
                queues=self._queues,
                concurrency=CONCURRENCY,
                delete_jobs="always",  # the tables of schedules have the outcome
                install_signal_handlers=False,
                shutdown_graceful_timeout=FINISH_SECONDS,
                fetch_job_polling_interval=RECOVERY_SECONDS,
                update_heartbeat_interval=HEARTBEAT_SECONDS,
                stalled_worker_timeout=DEAD_SECONDS,
            )
        finally:
            if self._working.cancelling():  # even if an error in stopping has taken the place of that
                raise asyncio.CancelledError
        return RECOVERY_SECONDS

    async def _stuck(self) -> list[QueuedJob]:
        now, running = time.monotonic(), list(await self._jobs.list_jobs_async(status=Status.DOING.value))
        keys = [(job.id, job.attempts) for job in running]
        self._first_seen = {key: self._first_seen.get(key, now) for key in keys}
        return [job for job in running if now - self._first_seen[job.id, job.attempts] > STUCK_SECONDS]


@asynccontextmanager
async def open_workers(service: Service, work: Job) -> AsyncIterator[Workers]:
    await service.store.drain(queue_tables.advance)
    engine = service.store.engine
    _, address = engine.dialect.create_connect_args(engine.url)
    address = {name: value for name, value in address.items() if name != "context"}  # SQLAlchemy's adapters
    connector = procrastinate.PsycopgConnector(kwargs=address, min_size=1, max_size=CONNECTIONS)
    async with procrastinate.App(connector=connector).open_async() as app:
        workers = Workers(app, work, [platform.name for platform in service.runtime.platforms])
        recovering = asyncio.create_task(Chore("Recovering jobs", workers.recover).run())
        try:
            yield workers
        finally:
            recovering.cancel()
            await workers.finish()
