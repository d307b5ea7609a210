"""Nothing leaks through Discord's overwrites, private threads, age limits or other servers."""

import asyncio
import math

import pytest

from bot.events import Place
from tests.bot.scenarios.lines import DECISION, SECRET

REFUSED = "You cannot read that channel"


@pytest.fixture
def leads(chat):
    channel = chat.channel("leads")
    chat.say(channel, chat.person("aiko"), SECRET)
    return channel


@pytest.mark.parametrize(
    ("overwrites", "allowed"),
    [
        ({}, True),
        ({"everyone": {"deny": ["view_channel"]}}, False),
        ({"everyone": {"deny": ["read_message_history"]}}, False),
        ({"everyone": {"deny": ["view_channel"]}, "staff": {"allow": ["view_channel"]}}, True),
        ({"staff": {"deny": ["view_channel"]}}, False),
        ({"staff": {"deny": ["view_channel"]}, "oncall": {"allow": ["view_channel"]}}, True),
        ({"staff": {"allow": ["view_channel"]}, "dana": {"deny": ["view_channel"]}}, False),
    ],
)
async def test_overwrites_decide_who_gets_a_digest(chat, ops, leads, overwrites, allowed):
    targets = {"everyone": chat.workspace, "staff": chat.role("staff"), "oncall": chat.role("oncall")}
    targets["dana"] = chat.person("dana", roles=[targets["staff"], targets["oncall"]])
    chat.overwrite(leads, chat.matome, allow=["view_channel", "read_message_history"])
    await chat.start()
    for target, change in overwrites.items():
        chat.overwrite(leads, targets[target], **change)
    answer = await chat.ask(ops, targets["dana"], channel=leads)
    assert (SECRET in answer, REFUSED in answer) == (allowed, not allowed)


async def test_a_lost_role_counts_at_once_although_no_event_tells_of_it(chat, ops):
    staff = chat.role("staff")
    dana = chat.person("dana", roles=[staff])
    office = chat.channel("office", private=True)
    chat.overwrite(office, staff, allow=["view_channel"])
    chat.say(office, dana, SECRET)
    await chat.start()
    assert SECRET in await chat.ask(ops, dana, channel=office)
    chat.backend.remove_member_role(chat.guild.id, int(dana), int(staff))
    assert REFUSED in await chat.ask(ops, dana, channel=office)


async def test_a_voice_channels_chat_needs_connect(chat, ben, ops):
    voice = chat.channel("board", kind="VOICE")
    chat.say(voice, ben, SECRET)
    chat.overwrite(voice, ben, deny=["connect"])
    await chat.start()
    assert REFUSED in await chat.ask(ops, ben, channel=voice)


async def test_a_check_that_fails_is_a_refusal(chat, ben, leads):
    await chat.start()
    chat.server.fail("GET", "/guilds/*/members/*", 503, times=math.inf)
    answer = await chat.ask(leads, ben)
    assert "Discord did not answer" in answer
    assert SECRET not in answer


async def test_a_channel_of_another_server_is_refused_even_to_its_member(chat, ben, ops):
    other = chat.add_server("Elsewhere")
    chat.backend.add_member(other.id, int(ben))
    there = str(chat.backend.create_channel(other.id, "plans").id)
    reply = chat.say(there, ben, SECRET, thread=chat.say(there, ben, SECRET))
    await chat.start()
    assert SECRET in await chat.ask(there, ben)
    assert REFUSED in await chat.ask(ops, ben, channel=there)
    assert REFUSED in await chat.ask(ops, ben, channel=reply.thread)
    await chat.mention(ops, ben, f"<#{there}>")
    assert REFUSED in chat.posted(ops)


async def test_a_private_thread_is_for_its_members_and_moderators(chat, ben, ops):
    aiko, moderator = chat.person("aiko"), chat.person("mo", roles=[chat.role("mods", "manage_threads")])
    thread = chat.private_thread(ops, "review", [aiko, chat.matome])
    chat.say(ops, aiko, SECRET, thread=thread)
    await chat.start()
    assert SECRET in await chat.ask(thread.id, aiko)
    assert SECRET in await chat.ask(ops, moderator, channel=thread.id)
    assert REFUSED in await chat.ask(ops, ben, channel=thread.id)


async def test_a_private_thread_never_enters_its_parent(chat, ben, ops):
    thread = chat.private_thread(ops, "review", [ben, chat.matome])
    chat.say(ops, ben, SECRET, thread=thread)
    chat.say(ops, ben, DECISION)
    await chat.start()
    chat.say(ops, ben, f"Agreed. {SECRET}", thread=thread)
    answer = await chat.ask(ops, ben)
    assert DECISION in answer
    assert "Osaka" not in answer
    assert "review" not in answer

    seen_in_parent = await chat.ask(ops, ben, channel=thread.id)
    assert "Osaka" in seen_in_parent
    assert not seen_in_parent.messages[-1].components
    await chat.mention(ops, ben, f"<#{thread.id}>")
    assert "Osaka" not in chat.posted(ops)


async def test_a_mention_brings_matome_into_a_private_thread(chat, ben, ops):
    thread = chat.private_thread(ops, "review", [ben])
    chat.say(ops, ben, SECRET, thread=thread)
    await chat.start()
    assert "in a private thread, mention it" in await chat.ask(thread.id, ben)
    chat.add_to_thread(thread.id, chat.matome)  # as Discord does, just before it delivers the mention
    chat.say(ops, ben, f"<@{chat.matome}>", thread=thread)
    await chat.settle()
    assert SECRET in chat.posted(ops, thread)
    assert not chat.posted(ops)


@pytest.mark.parametrize("kept_out", ["role", "person"])
async def test_one_denying_overwrite_keeps_a_digest_from_other_channels(chat, ben, ops, leads, kept_out):
    await chat.start()
    offer = await chat.ask(ops, ben, channel=leads)
    target = chat.role("interns") if kept_out == "role" else chat.person("eve")
    chat.overwrite(leads, target, deny=["view_channel"])
    assert "cannot be posted anywhere else" in await chat.press(ops, ben, offer)
    await chat.mention(ops, ben, f"<#{leads}>")
    assert SECRET not in chat.posted(ops)


async def test_an_age_restricted_channel_and_its_threads_stay_where_they_are(chat, ben, ops):
    adult = chat.channel("after-dark", nsfw=True)
    reply = chat.say(adult, ben, SECRET, thread=chat.say(adult, ben, DECISION))
    await chat.start()
    assert SECRET in await chat.ask(adult, ben)
    assert "age-restricted" in await chat.ask(ops, ben, channel=adult)
    assert "age-restricted" in await chat.ask(ops, ben, channel=reply.thread)
    await chat.mention(ops, ben, f"<#{adult}>")
    assert "age-restricted" in chat.posted(ops)
    assert SECRET not in chat.posted(ops)


async def test_a_hidden_channel_is_not_read_whatever_its_overwrites_say(chat, ben, ops, leads):
    await chat.start()
    chat.backend.channels[int(leads)].name = "___hidden___"
    chat.backend.announce_channel_update(int(leads))
    assert "To invite it" in await chat.ask(ops, ben, channel=leads)
    assert await chat.stored(leads) == {}


async def test_sharing_takes_the_permission_to_post_there(chat, ben, ops):
    starter = chat.say(ops, ben, DECISION)
    chat.say(ops, ben, SECRET, thread=starter)
    chat.overwrite(ops, ben, deny=["send_messages_in_threads"])
    await chat.start()
    assert "You cannot post here" in await chat.press(starter.id, ben, await chat.ask(starter.id, ben))
    assert "Shared" in await chat.press(ops, ben, await chat.ask(ops, ben))
    assert DECISION in chat.posted(ops)
    assert not chat.posted(ops, starter)


async def test_manage_messages_makes_a_moderator_in_that_channel_alone(chat, ben, ops, leads):
    chat.overwrite(ops, ben, allow=["manage_messages"])
    await chat.start()
    for channel, expected in ((ops, True), (leads, False)):
        place = Place(chat.workspace, channel)
        assert await chat.platform.can_manage(ben, place) is expected
        assert await chat.platform.can_schedule(ben, place) is expected
    await chat.ask(leads, ben, "exclude", channel=leads)
    assert SECRET in await chat.ask(leads, ben)


async def test_while_disconnected_access_is_asked_of_discord_and_not_of_the_stale_copy(chat, ben, leads):
    await chat.start()
    await chat.platform.client.shards[0].disconnect()
    await asyncio.sleep(0)  # the SDK tells of it in a task
    chat.overwrite(leads, ben, deny=["view_channel"])
    assert not await chat.platform.can_read(ben, Place(chat.workspace, leads))
