"""What the store holds of the things that only Discord has."""

import random
import time

import pytest
from simcord.backend import serializers
from simcord.backend.models import Poll, PollAnswer
from simcord.enums import MessageType

from bot.events import Place
from bot.store import messages
from tests.bot.scenarios.driver import ago
from tests.bot.waiting import until


async def rows(chat, channel, thread=""):
    await chat.settle()
    return await chat.service.store.read(messages.window, Place(chat.workspace, channel, thread))


async def texts(chat, channel, thread=""):
    return [row.text for row in await rows(chat, channel, thread)]


async def test_history_is_read_past_one_page_and_no_further_than_retention(chat, ben, ops):
    for age in range(400, 0, -1):
        chat.say(ops, ben, f"note {age}", at=ago(hours=age - 0.5))
    await chat.start(retention_days=10)
    assert await texts(chat, ops) == [f"note {age}" for age in range(240, 0, -1)]
    assert chat.server.count("GET", f"/channels/{ops}/messages") == 3


async def test_archived_threads_are_paged_to_the_end_of_retention(chat, ben):
    forum = chat.channel("help", kind="FORUM")
    for age in range(210, 0, -1):
        at = ago(hours=age - 0.5)
        post = chat.forum_post(forum, ben, f"title {age}", f"post {age}", at=at)
        chat.server.archive(post.thread, archive_timestamp=at.isoformat())
    await chat.start(retention_days=5)
    assert await texts(chat, forum) == [f"post {age}" for age in range(120, 0, -1)]
    assert chat.server.count("GET", "*/threads/archived/public") == 4


@pytest.mark.parametrize("moderator", [False, True])
async def test_archived_private_threads_are_read_if_matome_may(chat, ben, ops, moderator):
    if moderator:
        chat.overwrite(ops, chat.matome, allow=["manage_threads"])
    joined = chat.private_thread(ops, "joined", [ben, chat.matome])
    other = chat.private_thread(ops, "other", [ben])
    for thread in (joined, other):
        chat.say(ops, ben, "said in private", thread=thread)
        chat.server.archive(thread.id)
    await chat.start()
    assert await texts(chat, ops, joined.id) == ["said in private"]
    assert await texts(chat, ops, other.id) == ["said in private"] * moderator


async def test_a_thread_unarchived_amid_the_listing_is_not_taken_for_deleted(chat, ben, ops):
    reply = chat.say(ops, ben, "the reply", thread=chat.say(ops, ben, "the starter"))
    chat.server.archive(reply.thread)

    async def unarchive(_method, path, _body):
        if path.endswith("archived/public"):
            chat.server.unarchive(int(reply.thread))
            await chat.delivered()

    await chat.start()
    async with chat.downtime():
        chat.server.on_call = unarchive
    assert await texts(chat, ops) == ["the starter", "the reply"]


async def test_a_bulk_delete_and_a_deleted_thread_are_erased(chat, ben, ops):
    await chat.start()
    said = [chat.say(ops, ben, f"note {number}") for number in range(4)]
    reply = chat.say(ops, ben, "in the thread", thread=said[3])
    assert len(await texts(chat, ops)) == 5
    chat.backend.bulk_delete_messages(int(ops), [int(each.id) for each in said[:3]])
    chat.delete_channel(reply.thread)
    assert await texts(chat, ops) == ["note 3"]


async def test_a_delete_in_an_archived_thread_is_erased(chat, ben, ops):
    reply = chat.say(ops, ben, "the reply", thread=chat.say(ops, ben, "the starter"))
    chat.server.archive(reply.thread)
    await chat.start()
    assert len(await texts(chat, ops)) == 2
    chat.delete(reply)
    assert await texts(chat, ops) == ["the starter"]


async def test_a_thread_deleted_during_downtime_is_erased(chat, ben, ops):
    reply = chat.say(ops, ben, "the reply", thread=chat.say(ops, ben, "the starter"))
    await chat.start()
    async with chat.downtime():
        chat.delete_channel(reply.thread)
    assert await texts(chat, ops) == ["the starter"]


async def test_an_event_that_could_not_be_placed_is_made_up_for_from_history(chat, ben, ops, no_backoff):
    reply = chat.say(ops, ben, "the reply", thread=chat.say(ops, ben, "the starter"))
    chat.server.archive(reply.thread)
    await chat.start()
    chat.server.fail("GET", f"/channels/{reply.thread}", 503)
    chat.delete(reply)
    await until(lambda: chat.server.count("GET", f"/channels/{ops}/messages") == 2)
    assert await texts(chat, ops) == ["the starter"]


async def test_reactions_are_counted_and_cleared(chat, ben, ops):
    people = [ben, chat.person("aiko"), chat.person("chen")]
    said = chat.say(ops, ben, "ship it")
    chat.backend.add_reaction(*chat.ids(said), "party:123456789012345678", int(ben))
    await chat.start()

    async def score():
        return (await rows(chat, ops))[0].score

    for person in people:
        chat.react(said, person)
    assert await score() == 4
    chat.react(said, ben, remove=True)
    assert await score() == 3
    chat.backend.clear_reaction(*chat.ids(said), "party:123456789012345678")
    assert await score() == 2
    chat.backend.clear_reactions(*chat.ids(said))
    assert await score() == 0


async def test_polls_and_file_captions_are_stored_and_notices_are_not(chat, ben, ops):
    await chat.start()
    answers = [PollAnswer(1, "Monday"), PollAnswer(2, "Thursday")]
    expiry = ago(days=-1).isoformat()
    chat.say(ops, ben, "", poll=Poll("Release when?", answers, expiry))
    file = chat.backend.cdn.store_attachment(chat.backend.snowflake(), int(ops), "a.png", b"", "error rate")
    chat.say(ops, ben, "", attachments=[file])
    chat.backend.create_system_message(int(ops), MessageType.NEW_MEMBER, int(ben))
    assert await texts(chat, ops) == ["Release when?\nMonday / Thursday", "error rate"]


async def test_people_go_by_their_nicknames_in_history_as_in_events(chat, ops):
    aiko, ben = chat.person("a_1990", nick="Aiko"), chat.person("b_77", nick="Ben")
    role = chat.role("oncall")
    old = chat.say(ops, aiko, f"ask <@{ben}> or <@&{role}> in <#{ops}>")
    await chat.start()
    chat.say(ops, ben, f"thanks <@{aiko}>", reference={"channel_id": ops, "message_id": old.id})
    first, second = await rows(chat, ops)
    assert (first.author, first.text) == ("Aiko", "ask @Ben or @oncall in #ops")
    assert list(first.mentions) == [ben, role]
    assert (second.author, second.text, second.reply_to) == ("Ben", "thanks @Aiko", old.id)


async def test_a_quote_does_not_spell_out_a_private_channels_name(chat, ben, ops):
    secret = chat.channel("layoffs", [ben], private=True)
    chat.say(ops, ben, f"see <#{secret}>")
    chat.say(secret, ben, f"here in <#{secret}>, not <#{ops}>")
    await chat.start()
    assert await texts(chat, ops) == ["see #private-channel"]
    assert await texts(chat, secret) == ["here in #layoffs, not #ops"]


@pytest.mark.parametrize(
    ("name", "content", "extra", "expected"),
    [
        ("dana", "back at five", {"application_id": "1"}, ("person", "dana")),
        ("dana (IRC)", "back at five", {}, ("person", "dana (IRC)")),
        ("Relay", "**<dana>** back at five", {}, ("person", "dana")),
        ("Builds", "build 12 passed", {}, ("bot", "Builds")),
        ("News", "https://example.com/a", {"application_id": "1"}, ("bot", "News")),
        (
            "GitHub",
            "pushed",
            {"application_id": "1", "embeds": [{"type": "rich", "title": "a"}]},
            ("bot", "GitHub"),
        ),
    ],
)
async def test_a_bridge_carries_a_persons_words_and_a_feed_does_not(
    chat, ops, name, content, extra, expected
):
    await chat.start()
    hook = chat.backend.create_webhook(int(ops), "hook", int(chat.matome))
    message = chat.backend.create_message(
        int(ops), hook.webhook_user_id, content, webhook_id=hook.id, author_name=name, broadcast=False
    )
    chat.backend.emit("MESSAGE_CREATE", serializers.message_payload(chat.backend, message) | extra)
    assert [(row.kind, row.author) for row in await rows(chat, ops)] == [expected]


async def test_the_text_chat_of_a_voice_channel_is_read(chat, ben):
    voice = chat.channel("standup", kind="VOICE")
    chat.say(voice, ben, "running late")
    await chat.start()
    assert await texts(chat, voice) == ["running late"]


async def test_losing_a_role_erases_the_channel_and_regaining_it_reads_it_again(chat, ben):
    staff = chat.role("staff")
    office = chat.channel("office", [ben], private=True, joined=False)
    chat.overwrite(office, staff, allow=["view_channel"])
    chat.say(office, ben, "the budget is agreed", at=ago(minutes=1))
    await chat.start()
    for _ in range(2):
        assert await texts(chat, office) == []
        chat.backend.add_member_role(chat.guild.id, int(chat.matome), int(staff))
        assert await texts(chat, office) == ["the budget is agreed"]
        chat.backend.remove_member_role(chat.guild.id, int(chat.matome), int(staff))


async def test_without_read_message_history_a_channel_is_not_called_quiet(chat, ben, ops):
    chat.overwrite(ops, chat.matome, deny=["read_message_history"])
    await chat.start()
    chat.say(ops, ben, "we decided to ship on Thursday")
    answer = await chat.ask(ops, ben)
    assert "Read Message History" in answer
    assert "quiet" not in answer
    assert await chat.stored(ops) == {}


async def test_being_removed_from_a_private_thread_erases_it(chat, ben, ops):
    thread = chat.private_thread(ops, "review", [ben])
    chat.say(ops, ben, "said before Matome came", thread=thread)
    await chat.start()
    chat.add_to_thread(thread.id, chat.matome)
    assert await texts(chat, ops, thread.id) == ["said before Matome came"]
    chat.backend.remove_thread_member(int(thread.id), int(chat.matome))
    assert await texts(chat, ops, thread.id) == []


@pytest.mark.parametrize("status", [403, 404])
async def test_a_proxys_refusal_erases_nothing(chat, ben, ops, status):
    chat.say(ops, ben, "we decided to ship on Thursday")
    await chat.start()
    async with chat.downtime():
        chat.server.fail("GET", "/channels/*/messages", status)
    assert await texts(chat, ops) == ["we decided to ship on Thursday"]


async def test_retry_after_is_obeyed(chat, ben, ops):
    chat.say(ops, ben, "we decided to ship on Thursday")
    chat.server.fail("GET", "/channels/*/messages", 429, times=2)
    times = []

    async def note(_method, path, _body):
        if path.endswith("/messages"):
            times.append(time.monotonic())

    chat.server.on_call = note
    await chat.start()
    assert await texts(chat, ops) == ["we decided to ship on Thursday"]
    assert times[2] - times[0] >= 2 * chat.server.retry_after


async def test_a_long_rate_limit_does_not_hold_up_commands(chat, ben, ops):
    chat.server.retry_after = 600
    chat.server.fail("GET", "/channels/*/messages", 429)
    await chat.start()
    chat.say(ops, ben, "we decided to ship on Thursday")
    assert "ship on Thursday" in await chat.ask(ops, ben)
    assert chat.server.count("GET", "/channels/*/messages") == 1


async def test_a_day_is_complete_long_before_the_whole_channel_is_read(chat, ben, ops):
    for age in range(150, 0, -1):
        chat.say(ops, ben, f"note {age}", at=ago(hours=age - 0.5))

    async def break_after_one_page(method, path, _):
        if path == f"/channels/{ops}/messages" and chat.server.count(method, path) == 2:
            chat.break_history()

    chat.server.on_call = break_after_one_page
    await chat.start()
    day = await chat.ask(ops, ben)
    assert "of 24 messages" in day
    assert "may be missing" not in day
    assert "Incomplete" in await chat.ask(ops, ben, period="1w")

    async with chat.downtime():
        chat.break_history(False)
    assert "of 150 messages" in await chat.ask(ops, ben, period="1w")


async def test_the_title_of_a_forum_post_stays_out_with_its_author(chat, ben):
    aiko, forum = chat.person("aiko"), chat.channel("support", kind="FORUM")
    post = chat.forum_post(forum, aiko, "Leaving the Osaka team", "I hand over next month.")
    chat.say(forum, ben, "We decided that I take over the rota.", thread=post)
    await chat.start()
    await chat.ask(post.thread, aiko, "optout")
    async with chat.downtime():
        pass
    chat.backend.edit_channel(int(post.thread), {"name": "Leaving Osaka"})
    await chat.settle()
    assert b"Osaka" not in chat.on_disk()


async def test_a_title_goes_with_whoever_opened_the_thread_under_anothers_message(chat, ben, ops):
    aiko = chat.person("aiko")
    starter = chat.say(ops, ben, "Who takes the rota?")
    chat.say(ops, aiko, "Not me.", thread=starter)
    chat.backend.edit_channel(int(starter.id), {"name": "Leaving the Osaka team"})
    chat.say(ops, ben, "We decided that I take over the rota.", thread=starter)
    await chat.start()
    await chat.press(ops, ben, await chat.ask(ops, ben))
    assert "Osaka" in chat.posted(ops)
    await chat.ask(ops, aiko, "optout")
    assert "Osaka" not in chat.posted(ops)
    await until(lambda: b"Osaka" not in chat.on_disk(), patience=5)


async def test_a_title_is_not_shown_while_its_starter_may_be_by_somebody_who_opted_out(chat, ben, ops):
    aiko = chat.person("aiko")
    starter = chat.say(ops, aiko, "Leaving the Osaka team")
    chat.say(ops, ben, "Sorry to hear it.", thread=starter)
    chat.backend.edit_channel(int(starter.id), {"name": "Leaving the Osaka team"})
    await chat.start()
    await chat.ask(ops, aiko, "optout")
    chat.say(ops, ben, "We decided that I take over the rota.", thread=starter)
    assert "Osaka" not in await chat.ask(ops, ben)
    chat.server.fail("GET", f"/channels/{ops}/messages/*", 503)
    assert "Osaka" not in await chat.ask(ops, ben)


@pytest.mark.parametrize("seed", range(3))
async def test_events_in_any_order_and_number_give_the_same_store(chat, ben, ops, monkeypatch, seed):
    await chat.start()
    held, chance = [], random.Random(seed)
    with monkeypatch.context() as patch:
        for session in chat.server.sessions.values():
            patch.setattr(session, "dispatch", lambda *event: held.append(event))
        said = [chat.say(ops, ben, f"draft {n}") for n in range(12)]
        for n, each in enumerate(said[:8]):
            chat.edit(each, f"final {n}")
        for each in said[4:10]:
            chat.delete(each)
    assert len(held) == 12 + 8 + 6
    for event in chance.sample(held * 2, 2 * len(held)):
        chat.server.emit(*event)
        if chance.random() < 0.3:
            await chat.delivered()
    assert await texts(chat, ops) == [*(f"final {n}" for n in range(4)), "draft 10", "draft 11"]
