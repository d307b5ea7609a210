import pytest
from discord.backoff import ExponentialBackoff

from tests.bot.discord.driver import DiscordDriver


@pytest.fixture
async def chat(tmp_path):
    """A server that has invited Matome, which is not yet started."""
    async with DiscordDriver(tmp_path) as driver:
        yield driver


@pytest.fixture
def no_backoff(monkeypatch):
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda _: 0)


@pytest.fixture
def ben(chat):
    return chat.person("ben")


@pytest.fixture
def ops(chat):
    return chat.channel("ops")
