from contextlib import AsyncExitStack

import pytest

from bot.service import open_service
from bot.settings import Settings
from bot.store import messages
from tests.bot.service.chat import Chat
from tests.bot.store.builders import OPS, Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def restart(database_url, clock):
    """Starts the service, or stops it and starts it again, with these settings."""
    chat = Chat()
    async with AsyncExitStack() as running:

        async def start(**settings):
            await running.aclose()
            chosen = Settings(
                _env_file=None, database_url=database_url, **{"requests_per_minute": 1000} | settings
            )
            chat.service = await running.enter_async_context(open_service(chosen, clock=clock))
            chat.service.attach(chat)
            return chat

        yield start


@pytest.fixture
async def chat(restart):
    return await restart()


@pytest.fixture
def stored(chat):
    async def texts(place=OPS):
        return [each.text for each in await chat.service.store.read(messages.window, place)]

    return texts
