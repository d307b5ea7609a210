import asyncio
from contextlib import suppress

import pytest

from bot.events import Connected
from bot.slack import connection
from bot.slack.adapter import SlackPlatform
from tests.bot.slack.loopback import LoopbackSlack
from tests.bot.waiting import until


class RecordingInbox:
    """Stands in for the service, where a test is about translation alone."""

    def __init__(self):
        self.events = []
        self.calls = []

    async def record(self, *events):
        self.events += events

    async def handle(self, call):
        self.calls.append(call)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


@pytest.fixture(autouse=True)
def quick_reconnects(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(connection, "CHECK_SECONDS", 0.01)


@pytest.fixture
async def slack():
    async with LoopbackSlack() as loopback:
        yield loopback


@pytest.fixture
def team(slack):
    return slack.workspace


@pytest.fixture
def inbox():
    return RecordingInbox()


@pytest.fixture
async def platform(slack, inbox):
    """The adapter, connected."""
    adapter = SlackPlatform(slack.settings(), inbox)
    running = asyncio.create_task(adapter.run())
    await until(lambda: inbox.of(Connected))
    yield adapter
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
