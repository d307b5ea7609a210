"""Putting the service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from bot.engine import Engine
from bot.service.inbox import Service
from bot.service.runtime import Runtime
from bot.settings import Settings
from bot.store import Clock, Store, utc_now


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
