"""Slack's own cases, from the socket through the service and back; the shared ones are in scenarios."""

import asyncio
import random
from collections import Counter

import pytest

from bot.events import Place
from bot.slack import connection
from bot.store import messages
from bot.wording import digest, service
from tests.bot.scenarios.driver import ago
from tests.bot.scenarios.lines import ACTION, ANSWER, BILLING, DECISION, QUESTION, SECRET
from tests.bot.slack.driver import SlackDriver, shown
from tests.bot.slack.rules import nodes
from tests.bot.waiting import until


@pytest.fixture
async def chat(tmp_path):
    async with SlackDriver(tmp_path) as driver:
        yield driver


@pytest.fixture
def aiko(chat):
    return chat.person("aiko")


@pytest.fixture
def release(chat, aiko):
    return chat.channel("release", [aiko])


def act_at_random(chat, channel, people, chance):
    """Post, reply, edit, delete and react."""
    alive = []
    for step in range(40):
        said, person = chance.choice(alive or [None]), chance.choice(people)
        match chance.choice(["post", "reply", "broadcast", "edit", "unfurl", "delete", "react", "react"]):
            case "reply" | "broadcast" as how if said and not said.thread:
                fields = {"subtype": "thread_broadcast"} if how == "broadcast" else {}
                alive.append(chat.say(channel, person, f"reply {step}", thread=said, **fields))
            case "edit" if said:
                chat.edit(said, f"edit {chance.random()}")
            case "unfurl" if said:
                chat.unfurl(said)
            case "delete" if said:
                chat.delete(said)
                alive.remove(said)
            case "react" if said:
                reactions = chat.team.channels[channel].messages[said.id].get("reactions", ())
                chat.react(said, person, remove=any(person in each["users"] for each in reactions))
            case _:
                alive.append(chat.say(channel, person, f"post {step}"))
    return [chat.team.channels[channel].messages[said.id] for said in alive]


async def test_events_in_any_order_and_number_give_the_same_store(chat, aiko):
    chat.slack.fail("conversations.history", 429, retry_after=3600)  # or history would put faults right
    await chat.start()
    people = [aiko, chat.person("ben")]
    for seed in range(8):
        chance, channel = random.Random(seed), chat.channel(f"c{seed}", people)
        chat.slack.held = events = []
        alive = act_at_random(chat, channel, people, chance)
        chat.slack.held = None
        events += chance.choices(events, k=20)
        chance.shuffle(events)
        for event in events:
            chat.slack.send_event(event)
            if chance.random() < 0.05:
                await chat.delivered()
        await chat.settle()
        rows = await chat.service.store.read(messages.window, Place(chat.workspace, channel))
        assert [(row.id, row.thread, row.text, row.score) for row in rows] == [
            (
                m["ts"],
                m.get("thread_ts", ""),
                m["text"],
                sum(each["count"] for each in m.get("reactions", ())),
            )
            for m in alive
        ], seed


async def test_an_edit_within_a_second_of_the_last_version_counts(chat, release, aiko):
    await chat.start()
    second = int(chat.team.clock())
    chat.team.clock = lambda: second + 0.5
    said = chat.say(release, aiko, SECRET)
    for text in ("never mind", "nothing"):
        chat.edit(said, text)
        assert await chat.stored(release) == {said.id: text}
    async with chat.downtime():
        missed = chat.say(release, aiko, SECRET)
        chat.edit(missed, "oops")
    chat.slack.send_event(
        {
            "type": "message",
            "channel_type": "channel",
            "channel": release,
            "user": aiko,
            "ts": missed.id,
            "text": SECRET,
        }
    )
    assert await chat.stored(release) == {said.id: "nothing", missed.id: "oops"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"files": [{"title": SECRET}]}, {"files": [{"mode": "tombstone"}]}),
        ({"attachments": [{"is_share": True, "text": SECRET}]}, {"attachments": []}),
        ({"attachments": [{"text": SECRET}]}, {"attachments": [{"text": "closed"}]}),
    ],
    ids=["file", "forward", "card"],
)
async def test_what_is_taken_out_of_a_message_without_an_edit_is_erased(chat, release, aiko, before, after):
    said = chat.say(release, aiko, "", **before)
    await chat.start()
    assert b"Osaka" in chat.on_disk()
    chat.team.change(release, said.id, **after)
    await until(lambda: b"Osaka" not in chat.on_disk(), patience=2)


async def test_an_unmarked_change_during_downtime_replaces_an_earlier_one(chat, release, aiko):
    await chat.start()
    chat.team.clock = ago(hours=1).timestamp
    said = chat.say(release, aiko, "running")
    chat.team.change(release, said.id, text=SECRET)
    async with chat.downtime():
        chat.team.change(release, said.id, text="done")
    assert await chat.stored(release) == {said.id: "done"}


async def test_a_mention_that_slack_sends_again_is_answered_once(chat, release, aiko):
    await chat.start()
    decision = chat.say(release, aiko, DECISION)
    await chat.mention(release, aiko, thread=decision)
    chat.slack.resend(chat.slack.envelopes.values())
    await chat.settle()
    assert chat.slack.calls["chat.postMessage"] == 1


async def test_a_mention_in_the_channel_is_answered_under_itself(chat, release, aiko):
    await chat.start()
    chat.say(release, aiko, DECISION)
    assert DECISION in chat.posted(release, await chat.mention(release, aiko, "3h"))


async def test_a_direct_message_can_ask_for_a_private_channel(chat, aiko):
    leads = chat.channel("leads", [aiko], private=True)
    chat.say(leads, aiko, SECRET)
    await chat.start()
    chat.say(chat.team.direct_channel(aiko), aiko, f"3d <#{leads}|>")
    await chat.settle()
    assert SECRET in shown(chat.slack.api.ephemerals)


async def test_notices_are_ignored_and_broadcasts_captions_and_bridges_count_once(chat, release, aiko):
    def talk():
        chat.say(release, aiko, f"<@{aiko}> has joined the channel", subtype="channel_join")
        question = chat.say(release, aiko, QUESTION, subtype="file_share", files=[{"title": "trace.png"}])
        chat.say(release, aiko, ANSWER, thread=question, subtype="thread_broadcast")
        chat.say(release, None, f"&lt;kim&gt; {DECISION}", subtype="bot_message", bot_id="B1")
        chat.say(
            release, None, f"<@{aiko}> says: {BILLING}", subtype="bot_message", bot_id="B2", workflow_id="Wf1"
        )

    talk()
    await chat.start()
    talk()
    assert Counter((await chat.stored(release)).values()) == dict.fromkeys(
        [QUESTION, ANSWER, DECISION, f"@aiko says: {BILLING}"], 2
    )
    assert "of 8 messages" in await chat.ask(release, aiko)


@pytest.mark.parametrize(
    "fields", [{"is_restricted": True}, {"is_stranger": True, "team_id": "T0OTHER"}], ids=str
)
async def test_a_guest_or_outsider_gets_only_their_own_channel(chat, release, aiko, fields):
    partners = chat.channel("partners", [aiko])
    chat.say(release, aiko, SECRET)
    chat.say(partners, aiko, DECISION)
    await chat.start()
    offered = await chat.ask(partners, aiko, channel=release)
    guest = chat.person("kim", **fields)
    chat.team.join(partners, guest)

    assert service.HAS_OUTSIDERS.en in await chat.press(partners, aiko, offered)
    assert not chat.posted(partners, await chat.mention(partners, aiko, f"<#{release}>"))
    assert (await chat.ask(partners, guest, channel=release)).text == service.CANNOT_READ.en
    await chat.press(partners, guest, await chat.ask(partners, guest))
    assert DECISION in chat.posted(partners)
    assert SECRET not in chat.posted(partners)


async def test_a_comment_outlives_the_forward_of_somebody_who_opts_out(chat, release, aiko):
    ben = chat.person("ben")
    random = chat.channel("random", [ben])
    original = chat.say(random, ben, SECRET)
    await chat.start()
    before = chat.forward(release, aiko, original, comment=DECISION)
    await chat.ask(random, ben, "optout")
    after = chat.forward(release, aiko, original, comment="password:")
    assert await chat.stored(release) == {before.id: DECISION, after.id: "password:"}
    assert "Forwarded" not in await chat.ask(release, aiko)


async def test_a_public_digest_can_be_shared_among_full_members(chat, release, aiko):
    general = chat.channel("general", [aiko, chat.person("ben")])
    chat.say(release, aiko, DECISION)
    await chat.start()
    await chat.press(general, aiko, await chat.ask(general, aiko, channel=release))
    assert DECISION in chat.posted(general)


async def test_a_check_that_fails_is_a_refusal(chat, release, aiko):
    chat.say(release, aiko, SECRET)
    await chat.start()
    chat.slack.fail("conversations.members", 503, times=9)
    assert (await chat.ask(release, aiko)).text == service.PLATFORM_FAILED("en", platform="Slack")


async def test_public_channels_are_joined_only_with_the_setting(chat, aiko):
    old = chat.channel("old", [aiko], joined=False)
    chat.channel("archived", [aiko], joined=False, is_archived=True)
    chat.say(old, aiko, DECISION)
    await chat.start()
    assert "/invite @Matome" in await chat.ask(old, aiko)
    async with chat.downtime(join_public_channels=True):
        pass
    assert DECISION in await chat.ask(old, aiko)
    assert digest.QUIET.en in await chat.ask(chat.channel("new", [aiko], joined=False), aiko)
    assert chat.slack.calls["conversations.join"] == 2


async def test_history_resumes_where_a_rate_limit_stopped_it_and_commands_go_on(chat, release, aiko):
    chat.slack.api.page_size = 15
    said = [chat.say(release, aiko, f"note {n}", at=ago(hours=n + 1)) for n in range(100)]
    chat.slack.fail("conversations.history", None, times=2)
    chat.slack.fail("conversations.history", 429, retry_after=3600)
    await chat.start()
    assert service.INCOMPLETE.en in await chat.ask(release, aiko, period="1w")
    assert set(await chat.stored(release)) == {each.id for each in said[:30]}
    assert chat.slack.calls["conversations.history"] == 3

    async with chat.downtime():
        pass
    assert len(await chat.stored(release)) == 100
    assert chat.slack.calls["conversations.history"] < 3 + 2 * 7


async def test_a_gap_during_a_reading_loses_no_reply_under_an_old_parent_that_was_passed(chat, release, aiko):
    chat.slack.api.page_size = 5
    old = [chat.say(release, aiko, f"note {n}", at=ago(days=100 + n)) for n in range(20)]
    chat.say(release, aiko, DECISION)
    chat.slack.fail("conversations.history", None, times=3)
    chat.slack.fail("conversations.history", 429, retry_after=3600)
    await chat.start()
    chat.say(release, aiko, BILLING, thread=old[6])
    async with chat.downtime():
        chat.say(release, aiko, ANSWER, thread=old[7])
    assert set((await chat.stored(release)).values()) == {DECISION, BILLING, ANSWER}


async def test_history_is_read_while_joining_channels_waits_for_a_rate_limit(chat, release, aiko):
    chat.channel("random", [aiko], joined=False)
    chat.say(release, aiko, DECISION)
    chat.slack.fail("conversations.join", 429, retry_after=3600)
    await chat.start(join_public_channels=True)
    assert DECISION in await chat.ask(release, aiko)


async def test_a_removal_that_slack_does_not_announce_is_found_within_the_hour(chat, release, aiko):
    chat.say(release, aiko, SECRET)
    await chat.start(join_public_channels=True)
    chat.team.channels[release].members.remove(chat.matome)
    chat.service.store.clock = lambda: ago(hours=-1)
    assert not await chat.stored(release)


async def test_a_stalled_history_blocks_no_command_and_what_is_asked_for_is_read_first(chat, aiko):
    await chat.start()
    asked, listing, go_on = [], chat.slack.api.conversations_history, asyncio.Event()
    chat.slack.api.conversations_history = lambda **given: asked.append(given["channel"]) or listing(**given)
    chat.slack.fail("conversations.history", go_on.wait, after=True)
    channels = [chat.channel(f"c{n}", [aiko]) for n in range(6)]
    await chat.delivered()
    await until(lambda: asked)
    wanted = next(each for each in channels[2:] if each not in asked)
    assert service.INCOMPLETE.en in shown(await chat.slack.command(wanted, aiko).replied())
    go_on.set()
    await chat.settle()
    assert asked[1] == wanted


async def test_replies_are_kept_when_slack_will_not_list_them(chat, release, aiko):
    await chat.start()
    question = chat.say(release, aiko, QUESTION)
    chat.say(release, aiko, ANSWER, thread=question)
    async with chat.downtime():
        chat.slack.fail("conversations.replies", "missing_scope", times=99)
    answer = await chat.ask(release, aiko)
    assert ANSWER in answer
    assert service.INCOMPLETE.en in answer


async def test_what_was_said_while_the_socket_was_down_is_read(chat, release, aiko):
    await chat.start()
    chat.slack.cut_sockets()
    said = chat.say(release, aiko, DECISION)
    await until(lambda: DECISION.encode() in chat.on_disk())
    assert await chat.stored(release) == {said.id: DECISION}


async def test_what_was_said_while_the_database_was_down_is_read(chat, release, aiko, monkeypatch, caplog):
    async def fail(*_):
        raise OSError

    await chat.start()
    with monkeypatch.context() as patch:
        patch.setattr(chat.service.store, "record", fail)
        chat.say(release, aiko, DECISION)
        await until(lambda: "not stored" in caplog.text)
        chat.slack.unacknowledged.clear()  # Slack gives up after five minutes
        await until(lambda: "cannot be recorded" in caplog.text, patience=5)
        assert not await chat.platform.is_listening()
    await until(lambda: DECISION.encode() in chat.on_disk(), patience=5)


async def test_events_that_slack_drops_for_their_number_are_read(chat, release, aiko, monkeypatch):
    monkeypatch.setattr(connection, "LIMITED_SECONDS", 0.3)
    await chat.start()
    chat.slack.limit_events()
    await chat.settle()
    chat.slack.held = []
    chat.say(release, aiko, DECISION)
    await until(lambda: DECISION.encode() in chat.on_disk(), patience=5)


async def test_an_answer_that_slack_finds_too_long_is_split(chat, release, aiko):
    for hours, text in enumerate((DECISION, BILLING, ACTION, QUESTION)):
        chat.say(release, aiko, text, at=ago(hours=3 * hours))
    await chat.start()
    whole = await chat.ask(release, aiko, length="long")
    chat.slack.api.max_total = len(whole.text) + len("".join(whole.links)) - 50
    answer = await chat.ask(release, aiko, length="long")
    await chat.press(release, aiko, answer)
    for each in (answer, chat.posted(release)):
        assert len(each.messages) > 1
        assert each.links == whole.links


@pytest.mark.parametrize(("fault", "after"), [("drop", True), (500, True), (500, False), (429, False)])
async def test_trouble_while_posting_gives_one_copy(chat, release, aiko, fault, after):
    await chat.start()
    decision = chat.say(release, aiko, DECISION)
    chat.slack.fail("chat.postMessage", fault, after=after)
    await chat.mention(release, aiko, thread=decision)
    assert len(chat.posted(release, decision).messages) == 1


async def test_emoji_in_a_quote_are_shown_as_emoji(chat, release, aiko):
    chat.say(release, aiko, "We decided to ship at 10:30:45 :tada: :1st_place_medal: :了解: :e-mail:")
    await chat.start()
    [message] = (await chat.ask(release, aiko)).messages
    names = [node["name"] for node in nodes(message["blocks"]) if node["type"] == "emoji"]
    assert names == ["tada", "1st_place_medal", "了解", "e-mail"]
