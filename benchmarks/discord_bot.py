"""The bot on Discord, through real discord.py: `python -m benchmarks.discord_bot DATA`."""

import asyncio
import sys
import time
from collections import defaultdict
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.bot_load import Timing, measure
from tests.bot.discord.driver import DiscordDriver
from tests.bot.discord.server import TOKEN
from tests.bot.waiting import until

# Far more often than Discord asks. Each is sent through the bot's event loop, so a late one shows a stall.
HEARTBEAT_SECONDS = 0.25


class DiscordStage:
    """Meets `benchmarks.bot_load.Stage`."""

    name = "Discord"

    def __init__(self, chat: DiscordDriver) -> None:
        self._chat = chat
        self._acknowledged: dict[str, float] = {}
        self._answered: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._identifies = 0
        self.command = chat.server.matome("run")
        self.environment = {"DISCORD_TOKEN": TOKEN}
        chat.server.heartbeat_ms = HEARTBEAT_SECONDS * 1000
        chat.server.on_call = self._note

    def person(self, name: str) -> str:
        return self._chat.person(name)

    def channel(self, name: str, members: list[str]) -> str:
        return self._chat.channel(name, members)

    def say(self, channel: str, person: str, text: str, *, at: datetime | None = None) -> None:
        self._chat.say(channel, person, text, at=at)

    async def connected(self) -> None:
        await until(lambda: self._chat.server.sessions, patience=60)

    async def time_digest(self, channel: str, person: str) -> Timing:
        began = time.perf_counter()
        token = self._chat.send_command(channel, person).token
        await asyncio.wait_for(self._answered[token].wait(), 60)
        return Timing(self._acknowledged[token] - began, time.perf_counter() - began)

    def watch(self) -> None:
        self._chat.server.heartbeats.clear()
        self._identifies = self._chat.server.identifies

    def watched(self) -> dict[str, str]:
        server = self._chat.server
        longest = max(later - earlier for earlier, later in pairwise(server.heartbeats))
        return {
            "latest heartbeat": f"{max(longest - HEARTBEAT_SECONDS, 0) * 1000:.0f} ms late",
            "sessions lost": str(server.identifies - self._identifies),
        }

    async def _note(self, _method: str, path: str, body: Any) -> None:
        match path.split("/"):
            case ["", "interactions", _, token, "callback"]:
                self._acknowledged[token] = time.perf_counter()
            # A long answer comes in parts, and its button in the last.
            case ["", "webhooks", _, token] if body.get("components"):
                self._answered[token].set()


async def main(data: Path) -> None:
    async with DiscordDriver(Path()) as chat:
        await measure(DiscordStage(chat), data)
        chat.server.calls.clear()  # the tests check payloads


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
