"""What differs between Slack and Discord: their faults, and who may have a digest posted."""

import pytest

from tests.bot.scenarios.lines import DECISION
from tests.bot.schedules.conftest import SETUPS
from tests.bot.schedules.timed import on
from tests.bot.waiting import until

on_slack = pytest.mark.parametrize("chat", [each for each in SETUPS if "slack" in each], indirect=True)
on_discord = pytest.mark.parametrize("chat", ["discord-sqlite"], indirect=True)


@pytest.fixture
async def due(chat, ben, admin, release):
    chat.say(release, ben, DECISION)
    await chat.start()
    await chat.schedule(release, admin)


@on_slack
@pytest.mark.parametrize(
    ("fault", "taken"), [(429, False), (500, False), (500, True), ("drop", False), ("drop", True)]
)
async def test_a_fault_of_slack_leads_to_one_copy(chat, release, due, fault, taken):
    chat.slack.fail("chat.postMessage", fault, after=taken, times=2)
    await chat.reach(on(0, 9))
    chat.slack.fail("conversations.history", 503, times=3)  # a search that fails is not "not found"
    for _ in range(4):
        await chat.wait(60)
    assert len(chat.posted(release).messages) == 1
    assert chat.outcomes() == ["sent"]


@on_discord
@pytest.mark.parametrize("fault", [429, 503, "drop"])
async def test_a_fault_of_discord_leads_to_one_copy(chat, release, due, fault):
    chat.server.fail("POST", "/channels/*/messages", fault)
    await chat.reach(on(0, 9))
    chat.server.nonces.clear()  # Discord keeps them for a few minutes only
    await chat.wait(600)
    assert len(chat.posted(release).messages) == 1
    assert chat.outcomes() == ["sent"]


@on_slack
async def test_no_run_is_made_while_events_are_not_arriving(chat, ben, admin, release):
    await chat.start()
    await chat.schedule(release, admin)
    chat.slack.fail("apps.connections.open", 429, times=99, retry_after=3600)
    chat.slack.cut_sockets()
    await until(lambda: chat.slack.calls["apps.connections.open"] == 2)
    chat.say(release, ben, DECISION)
    await chat.reach(on(0, 9))
    assert chat.outcomes() == []

    async with chat.downtime():
        chat.slack.recover()
    await chat.wait()
    assert DECISION in chat.posted(release)


@on_slack
async def test_a_guest_in_the_destination_stops_other_channels_digests(chat, ben, admin, release, due):
    news = chat.channel("news", [admin])
    await chat.schedule(release, admin, to=f"<#{news}>")
    guest = chat.person("guest", is_restricted=True)
    for channel in (news, release):
        chat.team.join(channel, guest)
    await chat.reach(on(0, 9))
    assert not chat.posted(news)
    assert "guests or outside members" in chat.direct(admin)
    assert DECISION in chat.posted(release)


@on_slack
async def test_an_archived_destination_pauses_the_schedule(chat, admin, release, due):
    chat.team.channels[release].flags["is_archived"] = True
    await chat.reach(on(0, 9))
    assert "Matome cannot post there" in chat.direct(admin)


@on_slack
async def test_asked_in_a_direct_message_it_goes_there_and_a_catch_up_goes_nowhere_else(chat, aiko, release):
    await chat.start()
    direct = chat.team.direct_channel(aiko)
    assert "#release → direct message" in await chat.schedule(direct, aiko, channel=release)
    assert "is personal" in await chat.schedule(release, aiko, catchup=True, to=f"<#{release}>")


@on_discord
async def test_a_channel_takes_manage_messages_at_first_and_at_each_run(chat, aiko, ben, release):
    chat.say(release, ben, DECISION)
    await chat.start()
    assert "Manage Messages" in await chat.schedule(release, aiko)
    chat.overwrite(release, aiko, allow=["manage_messages"])
    assert "is set" in await chat.schedule(release, aiko)
    chat.remove(release, aiko)
    await chat.reach(on(0, 9))
    assert not chat.posted(release)
    assert "Manage Messages" in chat.direct(aiko)


@on_discord
async def test_forums_and_age_restricted_channels_as_sources(chat, ben, admin, release):
    forum, adult = chat.channel("help", kind="FORUM"), chat.channel("adult", nsfw=True)
    post = chat.forum_post(forum, ben, "Release date", DECISION)
    chat.say(adult, ben, DECISION)
    await chat.start()
    assert "A forum takes no messages" in await chat.schedule(release, admin, to=f"<#{forum}>")
    assert "age-restricted" in await chat.schedule(release, admin, channel=adult)
    await chat.schedule(release, admin, channel=forum)
    await chat.schedule(release, ben, channel=adult, to="me")
    await chat.reach(on(0, 9))
    assert chat.posted(release).links == [post.link]
    assert DECISION in chat.direct(ben)
