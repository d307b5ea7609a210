"""A removal while Matome was stopped erases; another bot's token and an outage erase nothing."""

import pytest

from tests.bot.discord.test_process import matome
from tests.bot.scenarios.lines import SECRET
from tests.bot.waiting import until


@pytest.fixture(autouse=True)
async def stopped(chat, ben, ops):
    """Matome has stored a secret, and been stopped with history still to read."""
    chat.break_history()
    await chat.start()
    chat.say(ops, ben, SECRET)
    await chat.settle()
    await chat.stop()
    chat.break_history(False)
    assert b"Osaka" in chat.on_disk()


async def run_until_read(chat):
    """Run until a server that has just invited Matome is read, and the other's history has been tried."""
    guild = chat.add_server("New")
    chat.backend.create_channel(guild.id, "general")
    chat.server.calls.clear()
    async with matome(chat):
        await until(lambda: chat.server.count("GET", f"/guilds/{chat.workspace}"))
        await until(lambda: chat.server.count("GET", "*/users/@me/threads/archived/private"))


async def test_a_removal_while_stopped_erases_at_the_next_start(chat):
    chat.uninstall()
    async with matome(chat):
        await until(lambda: b"Osaka" not in chat.on_disk())


async def test_a_server_that_is_down_at_the_start_is_kept(chat):
    chat.server.down.add(chat.guild.id)
    await run_until_read(chat)
    assert b"Osaka" in chat.on_disk()


async def test_the_token_of_another_bot_erases_nothing(chat):
    chat.uninstall()
    chat.backend.bot_user = chat.backend.make_user("Staging", bot=True)
    await run_until_read(chat)
    assert b"Osaka" in chat.on_disk()


async def test_a_process_leaves_the_servers_of_other_shards_alone(chat):
    other = 1 - (chat.guild.id >> 22) % 2
    await chat.start(discord_shard_count=2, discord_shard_ids=str(other))
    assert b"Osaka" in chat.on_disk()
