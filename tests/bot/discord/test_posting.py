"""Posting once and finding an earlier post, with the gateway and, as in a worker, without it."""

import pytest

from bot.discord.adapter import DiscordPlatform
from bot.events import Place
from bot.platform import GoneError, NotJoinedError, RateLimitedError, UnavailableError
from bot.reply import say
from bot.settings import Settings
from tests.bot.scenarios.driver import ago

KEY = "0123456789abcdef012345678"


@pytest.fixture(params=["gateway", "worker"])
async def platform(request, chat, ben, ops):
    if request.param == "gateway":
        await chat.start()
        yield chat.platform
    else:
        worker = DiscordPlatform(Settings(_env_file=None, **chat.settings()), inbox=None)
        yield worker
        await worker.close()
        assert chat.server.identifies == 0


@pytest.fixture
def place(chat, ops):
    return Place(chat.workspace, ops)


async def test_a_post_sent_again_with_its_key_is_one_post_and_may_ping_nobody(chat, platform, place):
    first = await platform.post(place, say("hello"), KEY)
    assert await platform.post(place, say("hello"), KEY) == first
    assert len(chat.posted(place.channel).messages) == 1
    assert chat.server.calls[-1][2]["allowed_mentions"] == {"parse": []}


async def test_a_post_taken_before_the_connection_dropped_is_found_among_many(chat, platform, place, ben):
    for number in range(150):
        chat.say(place.channel, ben, f"before {number}", at=ago(seconds=30))
    await platform.post(place, say("another post"), "another-key")
    assert await platform.find_post(place, KEY, ago(minutes=1)) is None
    chat.server.fail("POST", "/channels/*/messages", "drop")
    with pytest.raises(UnavailableError):
        await platform.post(place, say("hello"), KEY)
    posted = chat.posted(place.channel).messages[-1]
    chat.say(place.channel, ben, "a copy", embeds=posted.embeds, at=ago(seconds=20))
    assert await platform.find_post(place, KEY, ago(minutes=1)) == str(posted.id)


async def test_a_history_that_cannot_be_read_is_not_taken_for_no_post(chat, platform, place):
    await platform.post(place, say("hello"), KEY)
    chat.overwrite(place.channel, chat.matome, deny=["read_message_history"])
    await chat.delivered()
    with pytest.raises(NotJoinedError):
        await platform.find_post(place, KEY, ago(minutes=1))


async def test_a_direct_message_is_posted_found_and_its_recipients_alone(chat, platform, ben):
    direct = await platform.direct(chat.workspace, ben)
    posted = await platform.post(direct, say("hello"), KEY)
    assert "hello" in chat.direct(ben)
    assert await platform.find_post(direct, KEY, ago(minutes=1)) == posted
    assert (await platform.channel(direct)).direct
    assert await platform.can_read(ben, direct)
    assert not await platform.can_read(chat.person("eve"), direct)


async def test_a_long_rate_limit_is_reported_with_its_pause(chat, platform, place):
    chat.server.retry_after = 120
    chat.server.fail("POST", "/channels/*/messages", 429)
    with pytest.raises(RateLimitedError) as raised:
        await platform.post(place, say("hello"), KEY)
    assert raised.value.retry_after == 120


@pytest.mark.parametrize(("locked", "expected"), [(False, "corrected"), (True, "")])
async def test_a_post_in_an_archived_thread_is_corrected_or_else_deleted(
    chat, platform, ops, ben, locked, expected
):
    starter = chat.say(ops, ben, "the starter")
    chat.say(ops, ben, "the reply", thread=starter)
    thread = Place(chat.workspace, ops, starter.id)
    posted = await platform.post(thread, say("a quote since deleted"), KEY)
    chat.server.archive(starter.id, locked=locked)
    await chat.delivered()
    await platform.update(thread, posted, say("corrected"))
    assert chat.posted(ops, starter).text == expected


async def test_a_persons_channels_and_roles(chat, platform):
    staff = chat.role("staff", "manage_guild")
    aiko = chat.person("a_1990", nick="Aiko", roles=[staff])
    chat.channel("theirs", [aiko], private=True, joined=False)
    chat.channel("not-theirs", private=True)
    chat.channel("projects", kind="CATEGORY")
    await chat.delivered()
    channels = await platform.channels_of(chat.workspace, aiko)
    assert [(each.name, each.joined, each.private) for each in channels] == [
        ("ops", True, False),
        ("theirs", False, True),
    ]
    assert await platform.groups_of(chat.workspace, aiko) == [staff]
    person = await platform.person(chat.workspace, aiko)
    assert (person.name, person.other_names, person.admin) == ("Aiko", ("a_1990",), True)


async def test_somebody_who_has_left_can_read_nothing(chat, platform, place, ben):
    chat.backend.remove_member(chat.guild.id, int(ben))
    assert not await platform.can_read(ben, place)
    assert await platform.channels_of(chat.workspace, ben) == []


@pytest.mark.parametrize("channel", ["1", "C123", "../users/@me", "9" * 30])
async def test_an_id_that_is_no_channel_is_gone(chat, platform, channel):
    with pytest.raises(GoneError):
        await platform.channel(Place(chat.workspace, channel))
