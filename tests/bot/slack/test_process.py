"""A real `matome run`."""

import asyncio
import os
import signal
import sqlite3
import sys
from contextlib import asynccontextmanager, closing

from tests.bot.scenarios.lines import DECISION
from tests.bot.slack.loopback import APP_TOKEN, BOT_TOKEN
from tests.bot.slack.rules import displayed
from tests.bot.waiting import until

EVENTS = 10_000
RUN = (sys.executable, "-c", "from bot.cli import main; main()", "run")


@asynccontextmanager
async def matome(slack, folder):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("MATOME_", "DISCORD_"))
    }
    environment = (
        inherited | slack.environment | {"MATOME_LOG_LEVEL": "debug", "PYTHONPATH": os.pathsep.join(sys.path)}
    )
    with (folder / "log").open("ab") as log:
        process = await asyncio.create_subprocess_exec(
            *RUN, cwd=folder, env=environment, stdout=log, stderr=log
        )
    try:
        await slack.connected()
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        await until(lambda: not slack.sockets)


def stored(folder):
    with closing(sqlite3.connect(folder / "matome.db")) as database:
        return database.execute(
            "SELECT messages.id, CAST(body AS TEXT) FROM bodies"
            " LEFT JOIN messages ON text_id = bodies.id ORDER BY messages.id"
        ).fetchall()


async def test_a_kill_amid_ten_thousand_events_loses_none_acknowledged_and_stores_none_twice(
    slack, team, tmp_path
):
    aiko = team.add_user("aiko")
    channel = team.add_channel("release", [aiko])
    slack.fail("conversations.history", 429, times=99, retry_after=3600)  # or history would hide a loss
    texts = [*(f"zebra {n}" for n in range(EVENTS - 1)), DECISION]

    async with matome(slack, tmp_path) as process:
        sent = {team.post(channel, aiko, text): text for text in texts}
        await until(lambda: len(slack.unacknowledged) < EVENTS * 0.6, patience=120)
        process.kill()
    acknowledged = {each.payload["event"]["ts"] for each in slack.envelopes.values() if each.acknowledged_at}
    assert EVENTS / 3 < len(acknowledged) < EVENTS
    assert acknowledged <= dict(stored(tmp_path)).keys()

    async with matome(slack, tmp_path) as process:
        slack.resend()
        await slack.settled()
        assert stored(tmp_path) == sorted(sent.items())
        [answer] = await slack.command(channel, aiko, "last 1").replied()
        assert DECISION in displayed(answer)
        process.send_signal(signal.SIGTERM)
        assert await process.wait() == 0

    log = (tmp_path / "log").read_text()
    assert "Connected to Slack" in log
    assert not any(
        words in log for words in ("zebra", "Thursday", APP_TOKEN, BOT_TOKEN, "Traceback", "ERROR")
    )
