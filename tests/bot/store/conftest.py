import pytest

from bot.store import Store
from tests.bot.store.builders import RETENTION, Clock


@pytest.fixture
async def store(database_url):
    store = Store(database_url, RETENTION, Clock())
    yield store
    await store.aclose()


@pytest.fixture
async def file_store(sqlite_url):
    store = Store(sqlite_url, RETENTION, Clock())
    yield store
    await store.aclose()
