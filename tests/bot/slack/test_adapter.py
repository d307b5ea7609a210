"""What the service asks of Slack: access, history and posts."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.events import Place
from bot.platform import GoneError, NotJoinedError, RateLimitedError, TooLongError, UnavailableError
from bot.reply import say
from tests.bot.slack.rules import displayed
from tests.bot.slack.workspace import TEAM

NOW = datetime.now(UTC).replace(microsecond=0)
DAY = timedelta(days=1)


@pytest.fixture
def aiko(team):
    return team.add_user("aiko", tz="Asia/Tokyo", locale="ja-JP")


@pytest.fixture
def place(team, aiko):
    return Place(TEAM, team.add_channel("ops", [aiko]))


async def read_all(platform, place, oldest):
    pages = [await platform.history(place, None, oldest)]
    while pages[-1].cursor:
        pages.append(await platform.history(place, pages[-1].cursor, oldest))
    return {m.id: m for page in pages for m in page.messages}, [t.id for page in pages for t in page.threads]


async def test_membership_is_read_to_its_last_page_and_afresh(platform, slack, team, place):
    slack.api.page_size = 2
    people = [team.add_user(f"p{n}") for n in range(7)]
    team.channels[place.channel].members.update(people)
    assert await platform.can_read(people[-1], place)
    assert not await platform.can_read(people[-1], Place("T0OTHER", place.channel))
    team.leave(place.channel, people[-1])
    assert not await platform.can_read(people[-1], place)


async def test_nobody_reads_another_persons_direct_messages(platform, team, aiko):
    direct = await platform.direct(TEAM, aiko)
    assert (await platform.channel(direct)).direct
    assert await platform.can_read(aiko, direct)
    assert not await platform.can_read(team.add_user("ben"), direct)


@pytest.mark.parametrize("crowd", [0, 30])
@pytest.mark.parametrize(
    "change", [{"is_restricted": True}, {"is_ultra_restricted": True}, {"team_id": "T0OTHER"}], ids=str
)
async def test_one_guest_or_outsider_is_noticed_at_once(platform, slack, team, place, aiko, crowd, change):
    team.channels[place.channel].members.update(team.add_user(f"p{n}") for n in range(crowd))
    assert not await platform.has_outsiders(place)
    team.users[aiko].update(change)
    assert await platform.has_outsiders(place)
    assert slack.calls["users.info"] <= 4


@pytest.mark.parametrize("flag", ["is_ext_shared", "is_pending_ext_shared", "is_org_shared"])
async def test_a_shared_channel_has_outsiders(platform, team, flag):
    assert await platform.has_outsiders(Place(TEAM, team.add_channel("partner", **{flag: True})))


async def test_a_member_whom_slack_will_not_describe_is_an_outsider(platform, team, place):
    team.channels[place.channel].members.add("U0HIDDEN")
    assert await platform.has_outsiders(place)


async def test_another_organisations_admin_manages_nothing_here(platform, team, place):
    assert await platform.can_manage(team.add_user("ours", is_admin=True), place)
    assert not await platform.can_manage(team.add_user("theirs", is_admin=True, team_id="T0OTHER"), place)


async def test_a_persons_zone_language_groups_and_channels(platform, slack, team, place, aiko):
    slack.api.page_size = 1
    team.add_channel("random", [aiko], joined=False)
    team.add_channel("leads", [aiko], is_private=True)
    team.add_channel("old", [aiko], is_archived=True)
    team.add_channel("others", [])
    group, _ = team.add_group("sre", [aiko]), team.add_group("sales", [])
    person = await platform.person(TEAM, aiko)
    assert (person.name, person.zone, person.locale, person.admin) == ("aiko", "Asia/Tokyo", "ja-JP", False)
    channels = [(each.name, each.joined, each.private) for each in await platform.channels_of(TEAM, aiko)]
    assert channels == [("ops", True, False), ("random", False, False), ("leads", True, True)]
    assert await platform.groups_of(TEAM, aiko) == [group]
    slack.fail("usergroups.list", "paid_teams_only")
    assert await platform.groups_of(TEAM, aiko) == []


async def test_history_is_paged_to_the_end_and_finds_old_threads_with_new_replies(
    slack, team, place, aiko, platform
):
    def post(age, **fields):
        return team.post(place.channel, aiko, "words", at=(NOW - age * DAY).timestamp(), **fields)

    slack.api.page_size = 3
    revived, forgotten = post(400), post(300)
    post(299, thread_ts=forgotten)
    post(399, thread_ts=revived)
    replies = [post(age, thread_ts=revived) for age in (90, 5, 4, 3, 2, 1)]
    recent = [post(age) for age in range(10, 20)]
    messages, threads = await read_all(platform, place, NOW - 90 * DAY)
    assert (set(messages), threads) == ({revived, *recent}, [revived])
    messages, _ = await read_all(platform, Place(TEAM, place.channel, revived), NOW - 90 * DAY)
    assert [ts for ts, each in messages.items() if each.place.thread] == replies


async def test_an_empty_page_is_not_the_end(slack, team, place, aiko, platform):
    ts = team.post(place.channel, aiko, "words")
    listing = slack.api.conversations_history
    empty = {"messages": [], "has_more": True, "response_metadata": {"next_cursor": "0"}}
    slack.api.conversations_history = lambda **given: listing(**given) if "cursor" in given else empty
    assert list((await read_all(platform, place, NOW - DAY))[0]) == [ts]


async def test_a_page_by_many_authors_lists_the_users_once(slack, team, place, platform):
    slack.held = []
    for n in range(40):
        team.post(place.channel, team.add_user(f"p{n}"), "words")
    messages, _ = await read_all(platform, place, NOW - DAY)
    assert {each.author for each in messages.values()} == {f"p{n}" for n in range(40)}
    assert (slack.calls["users.list"], slack.calls["users.info"]) == (1, 0)


async def test_a_deleted_parent_is_gone_but_its_thread_is_read(team, place, aiko, platform):
    parent = team.post(place.channel, aiko, "parent")
    team.post(place.channel, aiko, "reply", thread_ts=parent)
    thread = Place(TEAM, place.channel, parent)
    assert (await platform.starter(thread)).text == "parent"
    team.delete(place.channel, parent)
    assert await read_all(platform, place, NOW - DAY) == ({}, [parent])
    with pytest.raises(GoneError):
        await platform.starter(thread)


async def test_no_call_is_made_until_retry_after_has_passed(slack, place, platform):
    slack.fail("conversations.history", 429, retry_after=60)
    for _ in range(3):
        with pytest.raises(RateLimitedError) as limited:
            await platform.history(place, None, NOW)
        assert 50 < limited.value.retry_after <= 60
    assert slack.calls["conversations.history"] == 1


@pytest.mark.parametrize("fault", [429, 503, "drop"])
async def test_a_check_rides_out_brief_trouble_and_never_guesses(slack, place, aiko, platform, fault):
    slack.fail("conversations.members", fault)
    assert await platform.can_read(aiko, place)
    slack.fail("conversations.members", fault, times=9)
    with pytest.raises((RateLimitedError, UnavailableError)):
        await platform.can_read(aiko, place)


@pytest.mark.parametrize("where", ["channel", "thread", "direct"])
@pytest.mark.parametrize("fault", ["drop", 500, "internal_error"])
async def test_a_post_whose_answer_was_lost_is_not_resent_and_can_be_found(
    slack, team, place, aiko, platform, where, fault
):
    if where == "thread":
        place = Place(TEAM, place.channel, team.post(place.channel, aiko, "parent"))
    elif where == "direct":
        place = await platform.direct(TEAM, aiko)
    slack.api.page_size = 2
    await platform.post(place, say("another digest"), "other-key")
    assert await platform.find_post(place, "key", NOW) is None

    slack.fail("chat.postMessage", fault, after=True)
    with pytest.raises(UnavailableError):
        await platform.post(place, say("the digest"), "key")
    _, ours = team.posted(place.channel)
    for _ in range(5):
        team.post(
            place.channel, aiko, "a copy of the mark", thread_ts=place.thread, metadata=ours["metadata"]
        )
    assert await platform.find_post(place, "key", NOW) == ours["ts"]


async def test_a_post_unfurls_nothing_and_can_be_updated_and_deleted(team, place, platform):
    ts = await platform.post(place, say("first"), "key")
    await platform.update(place, ts, say("second"))
    [post] = team.posted(place.channel)
    assert displayed(post) == post["text"] == "second"
    assert (post["unfurl_links"], post["unfurl_media"], post["parse"]) == (False, False, "none")
    assert await platform.find_post(place, "key", NOW) == ts
    await platform.delete(place, ts)
    assert not team.posted(place.channel)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("not_in_channel", NotJoinedError),
        ("is_archived", NotJoinedError),
        ("channel_not_found", GoneError),
        ("msg_blocks_too_long", TooLongError),
        ("a_code_not_yet_invented", UnavailableError),
    ],
)
async def test_refusals_are_told_apart_and_quote_nothing(slack, place, platform, code, error):
    slack.fail("chat.postMessage", code)
    with pytest.raises(error, match=f"^chat.postMessage: {code}$") as raised:
        await platform.post(place, say("words"), "key")
    assert raised.value.__context__ is None
