"""Starting with another version of Procrastinate than the one that made its tables."""

import asyncio

import pytest

from bot.service import open_service
from bot.settings import Settings
from core.errors import MatomeError
from tests.bot.service.chat import Chat

pytest.importorskip("procrastinate")

from bot.schedules import queue_tables
from bot.schedules.workers import open_workers


@pytest.fixture
async def service(postgres_url):
    async with open_service(Settings(_env_file=None, database_url=postgres_url)) as opened:
        opened.attach(Chat(), mirror=False)
        yield opened


async def execute(service, script):
    await service.store.write(lambda connection: connection.exec_driver_sql(script.replace("%", "%%")))


async def carried(service):
    done = asyncio.Queue()
    async with asyncio.timeout(10), open_workers(service, done.put) as workers:
        await workers.submit({"a schedule": Chat.name})
        return await done.get()


async def test_the_tables_of_an_older_version_are_migrated_once(service):
    old = {name: path for name, path in queue_tables.migrations().items() if name < "02.06"}
    for path in old.values():
        await execute(service, path.read_text())
    await execute(service, f"COMMENT ON TABLE procrastinate_jobs IS '{max(old)}'")
    for _ in range(2):
        assert await carried(service) == "a schedule"


async def test_the_tables_of_a_newer_version_are_refused(service):
    await carried(service)
    await execute(service, "COMMENT ON TABLE procrastinate_jobs IS '99.00.00_01_pre_rename_everything'")
    with pytest.raises(MatomeError, match="Upgrade the procrastinate package"):
        await carried(service)
