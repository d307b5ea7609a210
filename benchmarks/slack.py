"""The bot on Slack, through real Bolt: `python -m benchmarks.slack DATA`."""

import asyncio
import sys
import time
from datetime import datetime
from pathlib import Path

from benchmarks.bot_load import Timing, measure
from tests.bot.slack.loopback import LoopbackSlack
from tests.bot.slack.rules import nodes

HEARTBEAT_SECONDS = 2.0  # the stand-in hangs up if a ping goes unanswered for half of this


class SlackStage:
    """Meets `benchmarks.bot_load.Stage`."""

    name = "Slack"
    command = (sys.executable, "-m", "bot.cli", "run")

    def __init__(self, slack: LoopbackSlack) -> None:
        self._slack = slack
        slack.heartbeat = HEARTBEAT_SECONDS

    @property
    def environment(self) -> dict[str, str]:
        return self._slack.environment

    def person(self, name: str) -> str:
        return self._slack.workspace.add_user(name)

    def channel(self, name: str, members: list[str]) -> str:
        return self._slack.workspace.add_channel(name, members)

    def say(self, channel: str, person: str, text: str, *, at: datetime | None = None) -> None:
        section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
        blocks = [{"type": "rich_text", "elements": [section]}]
        self._slack.workspace.post(channel, person, text, at=at and at.timestamp(), blocks=blocks)

    async def connected(self) -> None:
        await self._slack.connected()

    async def time_digest(self, channel: str, person: str) -> Timing:
        command = self._slack.command(channel, person)
        # A long answer comes in parts, and its button in the last.
        await command.replied(lambda reply: any(node["type"] == "button" for node in nodes(reply["blocks"])))
        return Timing(command.acknowledged_at - command.sent_at, command.replied_at - command.sent_at)

    def watch(self) -> None:
        self._slack.envelopes.clear()
        self._slack.calls.clear()

    def watched(self) -> dict[str, str]:
        events = [each for each in self._slack.envelopes.values() if each.type == "events_api"]
        slowest = max((each.acknowledged_at or time.perf_counter()) - each.sent_at for each in events)
        return {
            "slowest acknowledgement of an event": f"{slowest * 1000:.0f} ms",
            "connections lost to a late heartbeat": str(self._slack.calls["apps.connections.open"]),
        }


async def main(data: Path) -> None:
    async with LoopbackSlack() as slack:
        await measure(SlackStage(slack), data)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
