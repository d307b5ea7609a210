"""A real `matome run`."""

import asyncio
import os
import signal
import sqlite3
import sys
from contextlib import asynccontextmanager, closing

from tests.bot.discord.driver import shown
from tests.bot.discord.server import TOKEN
from tests.bot.scenarios.lines import DECISION
from tests.bot.waiting import until

EVENTS = 10_000


@asynccontextmanager
async def matome(chat):
    folder = chat.database.parent
    environment = {
        "DISCORD_TOKEN": TOKEN,
        "MATOME_LOG_LEVEL": "debug",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    with (folder / "log").open("ab") as log:
        command = chat.server.matome("run")
        process = await asyncio.create_subprocess_exec(
            *command, cwd=folder, env=environment, stdout=log, stderr=log
        )
    try:
        await until(lambda: chat.server.sessions or process.returncode is not None, patience=60)
        assert process.returncode is None, (folder / "log").read_text()
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        chat.server.sessions.clear()


def query(chat, sql):
    with closing(sqlite3.connect(chat.database)) as database:
        return database.execute(sql).fetchall()


async def test_a_kill_amid_ten_thousand_events_loses_none_and_stores_none_twice(chat, ben, ops):
    def count(table):
        return query(chat, f"SELECT count(*) FROM {table}")[0][0]

    async with matome(chat) as process:
        await until(lambda: count("channels") and not count("listings"))
        texts = [*(f"zebra {n}" for n in range(EVENTS - 1)), DECISION]
        sent = [chat.say(ops, ben, text).id for text in texts]
        await until(lambda: count("messages"), patience=60)
        process.kill()
    assert count("messages") < EVENTS

    async with matome(chat) as process:
        await until(lambda: count("messages") >= EVENTS and not count("listings"), patience=120)
        assert query(chat, "SELECT id FROM messages ORDER BY id") == [(id_,) for id_ in sent]
        command = chat.send_command(ops, ben, period="last 1")
        await until(lambda: command.responded)
        process.send_signal(signal.SIGTERM)
        assert await process.wait() == 0
    assert DECISION in shown([chat.backend.get_message(int(ops), command.message_id)])

    log = (chat.database.parent / "log").read_text()
    assert "Connected to the Discord server" in log
    assert not any(words in log for words in ("zebra", "Thursday", TOKEN, command.token, "WARNING", "ERROR"))
