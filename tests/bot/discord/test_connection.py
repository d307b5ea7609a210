"""Sessions, shards, outages and `matome doctor`."""

import asyncio
import logging
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.discord.adapter import DiscordPlatform
from bot.settings import Settings
from core.errors import MatomeError
from tests.bot.discord.driver import bits
from tests.bot.scenarios.lines import BILLING, DECISION
from tests.bot.waiting import until

NEEDED = ("view_channel", "read_message_history", "send_messages", "send_messages_in_threads", "embed_links")


def unattached(chat, **settings):
    return DiscordPlatform(Settings(_env_file=None, **chat.settings() | settings), inbox=None)


async def problems(chat, **settings):
    return [f"{each.text}. {each.fix}" for each in await unattached(chat, **settings).check() if each.fix]


async def test_a_resumed_session_replays_its_gap_and_reads_no_history(chat, ben, ops):
    await chat.start()
    chat.server.calls.clear()
    await chat.server.disconnect(resumable=True)
    said = chat.say(ops, ben, DECISION)
    assert await chat.stored(ops) == {said.id: DECISION}
    assert (chat.server.identifies, chat.server.calls) == (1, [])


async def test_a_new_session_reconciles_its_gap(chat, ben, ops):
    deleted = chat.say(ops, ben, BILLING)
    await chat.start()
    await chat.server.disconnect(resumable=False)
    chat.delete(deleted)
    said = chat.say(ops, ben, DECISION)
    await chat.connected()
    assert await chat.stored(ops) == {said.id: DECISION}


async def test_a_removal_during_a_gap_erases_the_server(chat, ben, ops):
    chat.say(ops, ben, DECISION)
    await chat.start()
    await chat.server.disconnect(resumable=False)
    chat.uninstall()
    await chat.connected()
    await chat.platform.client.on_shard_ready(0)  # the SDK sends it two seconds after the last server
    assert await chat.stored(ops) == {}


async def test_an_outage_erases_nothing_and_is_followed_by_a_new_reading(chat, ben, ops):
    old = chat.say(ops, ben, BILLING)
    await chat.start()
    chat.backend.emit("GUILD_DELETE", {"id": chat.workspace, "unavailable": True})
    missed = chat.say(ops, ben, DECISION, broadcast=False)
    assert await chat.stored(ops) == {old.id: BILLING}
    assert not await chat.platform.is_listening(chat.workspace)
    chat.server.restore(chat.workspace)
    assert await chat.stored(ops) == {old.id: BILLING, missed.id: DECISION}
    assert await chat.platform.is_listening(chat.workspace)


async def test_it_is_listening_only_while_connected(chat):
    worker = unattached(chat)
    await worker.sign_in()
    assert not await worker.is_listening()
    assert not await worker.is_listening(chat.workspace)
    await worker.close()

    await chat.start()
    assert await chat.platform.is_listening()
    await chat.platform.client.shards[0].disconnect()
    await asyncio.sleep(0)  # the SDK tells of it in a task
    assert not await chat.platform.is_listening()
    assert not await chat.platform.is_listening(chat.workspace)


async def test_a_server_that_installs_matome_gets_a_first_digest_from_its_history(chat, ben):
    await chat.start()
    subscribers, chat.backend.subscribers = chat.backend.subscribers, []
    guild = chat.add_server("New")
    chat.backend.add_member(guild.id, int(ben))
    general = str(chat.backend.create_channel(guild.id, "general").id)
    chat.say(general, ben, DECISION)
    chat.backend.subscribers = subscribers
    chat.backend.emit("GUILD_CREATE", {"id": str(guild.id)})
    assert DECISION in await chat.ask(general, ben)


async def test_as_many_shards_are_opened_as_discord_asks_for(chat):
    chat.server.shards = 2
    await chat.start()
    await until(lambda: len(chat.server.sessions) == 2)
    assert [session.shard for session in chat.server.sessions.values()] == [[0, 2], [1, 2]]


async def test_a_process_opens_only_its_own_shards_and_leaves_the_commands_to_the_first(chat):
    await chat.start(discord_shard_count=3, discord_shard_ids="2")
    assert [session.shard for session in chat.server.sessions.values()] == [[2, 3]]
    assert chat.server.count("PUT", "*/commands") == 0


@pytest.mark.parametrize("route", [("GET", "/users/@me"), ("PUT", "*/commands"), ("GET", "/gateway/bot")])
async def test_starting_is_tried_again_until_discord_answers(chat, ben, ops, no_backoff, route):
    chat.say(ops, ben, DECISION)
    chat.server.fail(*route, 503, times=2)
    await chat.start()
    assert DECISION in await chat.ask(ops, ben)


async def test_a_crash_loop_cannot_use_up_the_days_sessions(chat, caplog):
    chat.server.identifies = 900
    running = asyncio.create_task(unattached(chat).run())
    await until(lambda: "waiting 864 s" in caplog.text)
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    assert chat.server.identifies == 900


async def test_the_sdk_logs_no_payload_even_when_all_else_is_at_debug(chat, ben, ops, caplog):
    caplog.set_level(logging.DEBUG)
    await chat.start()
    chat.say(ops, ben, DECISION)
    chat.server.fail("POST", "/webhooks/*", 400)
    assert "Discord did not answer" in await chat.ask(ops, ben)
    assert not any(
        secret in caplog.text for secret in (DECISION, *chat.tokens, *chat.backend.interaction_tokens)
    )


async def test_a_wrong_token_is_named(chat):
    with pytest.raises(MatomeError, match="refuses DISCORD_TOKEN"):
        await unattached(chat, discord_token="wrong").run()
    with pytest.raises(MatomeError, match="refuses DISCORD_TOKEN"):
        await unattached(chat, discord_token="wrong").sign_in()
    [problem] = await problems(chat, discord_token="wrong")
    assert "Reset Token" in problem


async def test_a_missing_intent_is_named(chat, ops):
    chat.server.content_intent = False
    with pytest.raises(MatomeError, match="turn on Message Content Intent"):
        await unattached(chat).run()
    [problem] = await problems(chat)
    assert "turn on Message Content Intent" in problem


async def test_doctor_finds_nothing_wrong_with_the_least_permissions_and_uses_no_session(chat, ops):
    chat.backend.edit_role(chat.guild.id, chat.guild.id, {"permissions": 0})
    assert await problems(chat) == []
    assert chat.server.identifies == 0


async def test_doctor_gives_an_invitation_with_the_least_permissions(chat):
    chat.uninstall()
    [problem] = await problems(chat)
    query = parse_qs(urlsplit(problem.split()[-1]).query)
    assert query == {
        "client_id": [str(chat.backend.application_id)],
        "scope": ["bot applications.commands"],
        "permissions": [str(bits(*NEEDED))],
    }


@pytest.mark.parametrize(
    ("permission", "name"),
    [
        ("read_message_history", "Read Message History"),
        ("send_messages_in_threads", "Send Messages in Threads"),
        ("embed_links", "Embed Links"),
    ],
)
async def test_doctor_names_a_missing_permission(chat, ops, permission, name):
    chat.overwrite(ops, chat.workspace, deny=[permission])
    [problem] = await problems(chat)
    assert name in problem


async def test_doctor_mentions_a_read_only_channel_without_calling_it_a_problem(chat, ops):
    chat.overwrite(chat.channel("rules"), chat.workspace, deny=["send_messages"])
    [finding] = [each for each in await unattached(chat).check() if "lacks" in each.text]
    assert finding.text.endswith("Matome lacks Send Messages in #rules")
    assert not finding.fix


async def test_doctor_says_when_discord_cannot_be_reached(chat):
    chat.server.fail("GET", "/users/@me", 503)
    [problem] = await problems(chat)
    assert "503" in problem
