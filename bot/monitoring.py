"""`/healthz` and Prometheus' `/metrics`. They show counts alone: no names, ids or text."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from http import HTTPStatus
from typing import get_args

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import SQLAlchemyError

from bot.events import Event
from bot.platform import Call
from bot.schedules.runs import Outcome
from bot.service import Service
from bot.store.schedule_tables import runs, schedules
from bot.store.tables import listings, posted
from core.errors import MatomeError

DATABASE_SECONDS = 3.0


class Monitor:
    """Stands between the adapters and the service, as their inbox, and counts what passes."""

    def __init__(self, service: Service, *, expects_events: bool) -> None:
        self._service = service
        self._expects_events = expects_events
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._events = Counter("matome_events", "Events stored by this process", registry=self._registry)
        self._calls = Histogram("matome_call_seconds", "Time to answer a request", registry=self._registry)
        self._up = self._gauge("up", "Whether this process reaches a part", "part")
        self._schedules = self._gauge("schedules", "Schedules in the database", "state")
        self._runs = self._gauge("runs", "Runs of schedules, within the retention period", "outcome")
        self._overdue = self._gauge("overdue_seconds", "How long the most overdue run has waited")
        self._listings = self._gauge("unread_listings", "Channels and threads with history still to be read")
        self._stale = self._gauge("stale_digests", "Posted digests that await an update")

    async def record(self, *events: Event) -> None:
        await self._service.record(*events)
        self._events.inc(len(events))

    async def handle(self, call: Call) -> None:
        with self._calls.time():
            await self._service.handle(call)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Listen, if the operator has given a port."""
        host, port = self._service.runtime.settings.metrics_host, self._service.runtime.settings.metrics_port
        app = web.Application()
        app.add_routes([web.get("/healthz", self._health), web.get("/metrics", self._metrics)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            if port:
                await _listen(runner, host, port)
            yield
        finally:
            await runner.cleanup()

    async def _health(self, _: web.Request) -> web.Response:
        parts = await self._look()
        return web.json_response(
            parts, status=HTTPStatus.OK if all(parts.values()) else HTTPStatus.SERVICE_UNAVAILABLE
        )

    async def _metrics(self, _: web.Request) -> web.Response:
        await self._look()
        return web.Response(
            body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def _look(self) -> dict[str, bool]:
        """Bring the gauges up to date, and say which parts work."""
        runtime, parts = self._service.runtime, {"database": True}
        try:
            await asyncio.wait_for(runtime.store.read(self._measure, runtime.now()), DATABASE_SECONDS)
        except (SQLAlchemyError, TimeoutError):
            parts["database"] = False
        for platform in runtime.platforms if self._expects_events else ():
            parts[platform.name.lower()] = await platform.is_listening()
        for part, is_up in parts.items():
            self._up.labels(part).set(is_up)
        return parts

    def _measure(self, connection: Connection, now: datetime) -> None:
        for gauge, column, values in (
            (self._schedules, schedules.c.state, ("active", "paused")),
            (self._runs, runs.c.outcome, (None, *get_args(Outcome))),
        ):
            counts = {
                row[0]: row[1] for row in connection.execute(select(column, func.count()).group_by(column))
            }
            for value in values:
                gauge.labels(value or "open").set(counts.get(value, 0))
        unopened = connection.scalar(
            select(func.min(schedules.c.next_due)).where(schedules.c.state == "active")
        )
        unfinished = connection.scalar(select(func.min(runs.c.first_due)).where(runs.c.outcome.is_(None)))
        self._overdue.set((now - min(now, unopened or now, unfinished or now)).total_seconds())
        self._listings.set(connection.execute(select(func.count()).select_from(listings)).scalar_one())
        self._stale.set(connection.execute(select(func.count()).where(posted.c.changes > 0)).scalar_one())

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"matome_{name}", meaning, labels, registry=self._registry)


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise MatomeError(f"MATOME_METRICS_PORT: cannot listen on {host}:{port} ({error.strerror})") from None
