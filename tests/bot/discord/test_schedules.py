"""Schedules and catch-up, through the native commands."""

from unittest.mock import patch

import pytest

from bot.schedules.scheduler import dispatch, open_carrier
from tests.bot.scenarios.driver import ago
from tests.bot.scenarios.lines import ACTION, BILLING, DECISION, SECRET

DAILY = {"when": "daily 09:00", "zone": "Asia/Tokyo"}


@pytest.fixture
def mo(chat):
    return chat.person("mo", roles=[chat.role("mods", "manage_messages")])


async def a_day_later(chat):
    """Do what is due by then."""
    await chat.settle()
    store = chat.service.store
    async with open_carrier(chat.service) as carrier:
        for minutes in (1, 5):  # a second turn, to try again or to tell of a pause
            with (
                chat.server.at(ago(days=-1, minutes=-minutes)),
                patch.object(store, "clock", chat.server.clock.now),
            ):
                await dispatch(chat.service.runtime, carrier)
                await chat.settle()


async def test_a_schedule_is_set_listed_run_and_removed(chat, mo, ops):
    news = chat.channel("news")
    await chat.start()
    confirmation = await chat.ask(ops, mo, "schedule", **DAILY, to=f"<#{news}>", length="short")
    assert "09:00 Asia/Tokyo" in confirmation
    assert "/digest-unschedule number:1" in confirmation
    assert "#ops short → #news" in await chat.ask(ops, mo, "schedules")
    chat.say(ops, mo, DECISION)
    await a_day_later(chat)
    assert DECISION in chat.posted(news)
    assert "is removed" in await chat.ask(ops, mo, "unschedule", number="1")
    assert "There are none" in await chat.ask(ops, mo, "schedules")


async def test_a_channel_takes_manage_messages_and_a_direct_message_does_not(chat, ben, ops):
    await chat.start()
    assert "Manage Messages" in await chat.ask(ops, ben, "schedule", **DAILY)
    assert "is set" in await chat.ask(ops, ben, "schedule", **DAILY, to="me")
    chat.say(ops, ben, DECISION)
    await a_day_later(chat)
    assert DECISION in chat.direct(ben)
    assert not chat.posted(ops)


async def test_a_schedule_needs_a_zone_which_discord_does_not_give(chat, mo, ops):
    await chat.start()
    assert "/digest-timezone" in await chat.ask(ops, mo, "schedule", when="weekdays 9:30")
    await chat.ask(ops, mo, "timezone", zone="Europe/Paris")
    assert "09:30 Europe/Paris" in await chat.ask(ops, mo, "schedule", when="weekdays 9:30")


async def test_a_forum_is_a_source_but_no_destination(chat, mo, ops):
    forum = chat.channel("support", kind="FORUM")
    await chat.start()
    assert "A forum takes no messages" in await chat.ask(ops, mo, "schedule", **DAILY, to="#support")
    await chat.ask(ops, mo, "schedule", **DAILY, channel=forum)
    chat.forum_post(forum, mo, "Release date", DECISION)
    await a_day_later(chat)
    assert DECISION in chat.posted(ops)


@pytest.mark.parametrize("change", ["owner left", "role lost", "age limit", "made private", "cannot post"])
async def test_each_run_checks_again_and_tells_the_owner_why_it_stopped(chat, mo, ben, ops, change):
    leads = chat.channel("leads")
    await chat.start()
    assert "is set" in await chat.ask(ops, mo, "schedule", **DAILY, channel=leads)
    chat.say(leads, ben, SECRET)
    match change:
        case "owner left":
            chat.backend.remove_member(chat.guild.id, int(mo))
        case "role lost":
            chat.backend.edit_member(chat.guild.id, int(mo), {"role_ids": []})
        case "age limit":
            chat.server.age_restricted.add(int(leads))
            chat.backend.announce_channel_update(int(leads))
        case "made private":
            chat.overwrite(leads, ben, deny=["view_channel"])
        case "cannot post":
            chat.overwrite(ops, chat.matome, deny=["embed_links"])
    await a_day_later(chat)
    assert not chat.posted(ops)
    assert "is paused" in chat.direct(mo)
    assert SECRET not in chat.direct(mo)


@pytest.mark.parametrize("failure", [429, 503, "drop"])
async def test_a_failed_post_leads_to_one_copy_even_once_its_nonce_is_forgotten(chat, mo, ops, failure):
    async def forget(*_):
        chat.server.nonces.clear()

    await chat.start()
    await chat.ask(ops, mo, "schedule", **DAILY)
    chat.say(ops, mo, DECISION)
    chat.server.on_call = forget
    chat.server.fail("POST", "/channels/*/messages", failure)
    await a_day_later(chat)
    assert chat.posted(ops).text.count(DECISION) == 1


async def test_a_catchup_has_the_channels_one_may_read_and_leads_with_ones_roles(chat, ben, ops):
    oncall = chat.role("oncall")
    aiko = chat.person("aiko", roles=[oncall])
    chat.say(ops, ben, DECISION)
    page = chat.say(chat.channel("alerts"), ben, f"<@&{oncall}> can you look at the queue?")
    chat.say(chat.channel("leads", [ben], private=True), ben, SECRET)
    chat.say(ops, ben, f"<@{aiko}> {SECRET}", thread=chat.private_thread(ops, "review", [ben, chat.matome]))
    await chat.start()
    assert "in your direct messages" in await chat.ask(ops, aiko, "catchup")
    catchup = chat.direct(aiko)
    assert catchup.links[0] == page.link
    assert DECISION in catchup
    assert not any(words in catchup for words in ("Osaka", "leads", "review"))
    assert not catchup.pings


@pytest.mark.parametrize("command", ["catchup", "schedule-catchup"])
async def test_a_catchup_is_narrowed_to_the_channels_named(chat, ben, ops, command):
    billing, other = chat.channel("billing"), chat.channel("other")
    await chat.start()
    narrowed = {"channels": f"<#{ops}>#billing"}
    if command == "schedule-catchup":
        await chat.ask(ops, ben, command, **DAILY, **narrowed)
    for channel, text in ((ops, DECISION), (billing, BILLING), (other, ACTION)):
        chat.say(channel, ben, text)
    await (chat.ask(ops, ben, command, **narrowed) if command == "catchup" else a_day_later(chat))
    assert [text in chat.direct(ben) for text in (DECISION, BILLING, ACTION)] == [True, True, False]


async def test_buttons_in_a_direct_message_know_their_server_after_a_restart(chat, ben, ops):
    aiko = chat.person("aiko")
    chat.say(ops, ben, DECISION, at=ago(days=5))
    asked = [
        chat.say(ops, ben, f"<@{aiko}> can you review change {n}?", at=ago(minutes=n)) for n in range(1, 15)
    ]
    await chat.start()
    await chat.ask(ops, aiko, "catchup")
    first = chat.direct(aiko)
    async with chat.downtime():
        pass
    second = await chat.press(None, aiko, first, "More waiting on you")
    assert {*first.links, *second.links} == {each.link for each in asked}
    await chat.press(None, aiko, first, "One week")
    assert DECISION in chat.direct(aiko)


async def test_closed_direct_messages_are_explained(chat, ben, ops):
    chat.say(ops, ben, DECISION)
    chat.server.closed_direct_messages = True
    await chat.start()
    assert "Please allow direct messages" in await chat.ask(ops, ben, "catchup")


async def test_a_catchup_asks_no_more_of_discord_for_more_channels(chat, ben, ops):
    for number in range(15):
        chat.say(chat.channel(f"team-{number}"), ben, f"We decided to hire {number} people.")
    await chat.start()
    chat.server.calls.clear()
    await chat.ask(ops, ben, "catchup")
    assert len(chat.server.calls) <= 10
