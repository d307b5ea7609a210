"""From what Slack sends to what the service is told."""

import pytest

from bot.events import ChannelCreated, Deleted, Joined, Message, Place, Reacted, Removed
from bot.reply import say
from bot.requests import DigestRequest
from bot.slack import names
from tests.bot.slack.workspace import BOT_USER, TEAM


@pytest.fixture
def aiko(team):
    return team.add_user("aiko")


@pytest.fixture
def channel(team, aiko, platform):
    return team.add_channel("ops", [aiko])


async def test_a_burst_by_a_new_author_asks_for_their_name_once(slack, team, inbox, channel, aiko):
    for n in range(50):
        team.post(channel, aiko, f"line {n}")
    await slack.settled()
    assert [each.author for each in inbox.of(Message)] == ["aiko"] * 50
    assert slack.calls["users.info"] == 1


async def test_a_new_name_is_used_at_once(slack, team, inbox, channel, aiko):
    team.post(channel, aiko, "before")
    await slack.settled()
    team.rename(aiko, "愛子")
    team.post(channel, aiko, "after")
    await slack.settled()
    assert [each.author for each in inbox.of(Message)] == ["aiko", "愛子"]


async def test_names_expire_but_an_old_one_beats_none(slack, team, inbox, channel, aiko, monkeypatch):
    monkeypatch.setattr(names, "LIFETIME_SECONDS", 0)
    for name, fault in (("aiko", None), ("愛子", None), ("unheard of", 503)):
        team.users[aiko]["profile"]["display_name"] = name
        slack.fail("users.info", fault, times=3 if fault else 0)
        team.post(channel, aiko, "hello")
        await slack.settled()
    assert [each.author for each in inbox.of(Message)] == ["aiko", "愛子", "愛子"]


async def test_a_private_answer_waits_out_a_rate_limit(slack, inbox, channel, aiko):
    command = slack.command(channel, aiko)
    await slack.settled()
    slack.fail("response_url", 429, retry_after=0.05)
    await inbox.calls[0].respond(say("hello"))
    refused, accepted = slack.call_times["response_url"]
    assert accepted - refused >= 0.05
    assert [reply["text"] for reply in command.replies] == ["hello"]


async def test_a_message_is_kept_when_names_cannot_be_had(slack, team, inbox, channel, aiko):
    slack.fail("users.info", 429, retry_after=60)
    team.post(channel, aiko, "hello", user_profile={"display_name": "Aiko S"})
    await slack.settled()
    assert [(each.author, each.text) for each in inbox.of(Message)] == [("Aiko S", "hello")]


async def test_a_private_channels_name_is_not_spelt_out(slack, team, inbox, channel, aiko):
    private, group = team.add_channel("layoffs", [aiko], is_private=True), team.add_group("sre", [aiko])
    team.post(channel, aiko, f"<!subteam^{group}> see <#{channel}|> and <#{private}|>")
    await slack.settled()
    [message] = inbox.of(Message)
    assert (message.text, message.mentions) == ("@sre see #ops and #channel", (group,))


async def test_a_tombstone_is_a_deletion(slack, team, inbox, channel, aiko):
    parent = team.post(channel, aiko, "parent")
    team.post(channel, aiko, "reply", thread_ts=parent)
    team.delete(channel, parent)
    await slack.settled()
    assert inbox.of(Deleted) == [Deleted(Place(TEAM, channel), (parent,))]


async def test_a_bots_change_is_an_edit_though_it_has_no_user_and_no_mark(slack, team, inbox, channel):
    ts = team.post(channel, None, "running", subtype="bot_message", bot_id="B1", username="CI")
    team.change(channel, ts, text="passed")
    await slack.settled()
    first, second = inbox.of(Message)
    assert (second.id, second.author, second.text, second.kind) == (ts, "CI", "passed", "bot")
    assert first.edited is None
    assert second.edited > second.time


async def test_reactions_and_the_life_of_a_channel(slack, team, inbox, channel, aiko):
    ts = team.post(channel, aiko, "hello")
    team.react(channel, ts, aiko)
    team.react(channel, ts, aiko, remove=True)
    team.join(channel, team.add_user("ben"))
    slack.send_event({"type": "channel_id_changed", "old_channel_id": channel, "new_channel_id": "C9"})
    await slack.settled()
    assert [(each.message, each.added) for each in inbox.of(Reacted)] == [(ts, True), (ts, False)]
    assert [each.place.channel for each in inbox.of(ChannelCreated | Removed)] == [channel, channel]
    assert [each.place.channel for each in inbox.of(Joined)] == [channel, "C9"]


async def test_only_the_bots_own_token_being_revoked_is_a_removal(slack, inbox, platform, aiko):
    slack.send_event({"type": "tokens_revoked", "tokens": {"oauth": [aiko]}})
    slack.send_event({"type": "app_uninstalled"}, team_id="T0OTHER")
    await slack.settled()
    assert not inbox.of(Removed)
    slack.send_event({"type": "tokens_revoked", "tokens": {"bot": [BOT_USER]}})
    await slack.settled()
    assert [each.place for each in inbox.of(Removed)] == [Place(TEAM, "")]


async def test_events_are_filed_by_installation_not_by_the_authors_team(slack, inbox, platform, aiko):
    event = {"type": "message", "channel": "C9", "channel_type": "channel", "user": aiko, "text": "hi"}
    slack.send_event(event | {"ts": "1.1"}, team_id="T0OTHER", authorizations=[{"team_id": TEAM}])
    slack.send_event(event | {"ts": "2.2"}, team_id="T0OTHER", authorizations=[{"team_id": "T0OTHER"}])
    await slack.settled()
    assert [(each.place.workspace, each.id) for each in inbox.of(Message)] == [(TEAM, "1.1")]


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("{}", ""),
        ("{}: about R&amp;D", "about R&D"),
        ("昨日 {}", "昨日"),
        ("could you summarize this {}", "could you summarize this"),
        ("we decided to adopt {} for stand-ups", None),
    ],
)
async def test_a_mention_is_a_request_unless_it_only_talks_about_matome(
    slack, team, inbox, channel, aiko, text, asked
):
    ts = team.post(channel, aiko, text.format(f"<@{BOT_USER}>"))
    team.edit(channel, ts, text.format(f"<@{BOT_USER}>") + " ")
    await slack.settled()
    assert [call.request for call in inbox.calls] == ([] if asked is None else [asked])
    assert {each.kind for each in inbox.of(Message)} == {"person" if asked is None else "notice"}


async def test_another_bots_mention_is_not_answered(slack, team, inbox, channel):
    team.post(channel, team.add_user("CI", is_bot=True), f"<@{BOT_USER}>", bot_id="B1")
    await slack.settled()
    assert not inbox.calls


async def test_a_direct_message_is_a_request_and_is_not_stored(slack, team, inbox, platform, aiko):
    team.post(team.direct_channel(aiko), aiko, "catchup")
    await platform.post(await platform.direct(TEAM, aiko), say("help"), "key")
    await slack.settled()
    assert [call.request for call in inbox.calls] == ["catchup"]
    assert not inbox.of(Message)


async def test_the_menu_answers_where_the_asker_is_looking(slack, team, inbox, channel, aiko):
    parent = team.post(channel, aiko, "parent")
    for ts in (parent, team.post(channel, aiko, "reply", thread_ts=parent)):
        slack.shortcut(channel, aiko, ts)
    await slack.settled()
    for call in inbox.calls:
        assert (call.place, call.request) == (Place(TEAM, channel, parent), DigestRequest())
        await call.respond(say("hello"))
    assert [each.get("thread_ts") for each in slack.api.ephemerals] == [None, parent]

    team.leave(channel, BOT_USER)
    await inbox.calls[1].respond(say("invite me"))
    assert slack.api.ephemerals[-1]["text"] == "invite me"
