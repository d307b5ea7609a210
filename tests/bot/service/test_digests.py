import asyncio
import logging
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.engine import Engine
from bot.events import Deleted, Place, Removed
from bot.platform import NotJoinedError, RateLimitedError, TooLongError, UnavailableError
from bot.reply import Heading
from bot.store import posted
from core.digest import Digest, Pick, Quote, Topic
from tests.bot.store.builders import NOW, OPS, minute
from tests.bot.waiting import until

DECISION = "We decided to ship the billing release on Thursday."
OTHER_DECISION = "Decided: we will move the search cluster to Osaka."
THREAD = Place("T1", "C1", "00001")


@pytest.fixture
def quote_everything(monkeypatch):
    """For tests of what becomes of the picks, whichever they are."""

    async def summarize(_engine, thread, options, method):
        picks = (Pick(Quote(post, post.text, position)) for position, post in enumerate(thread.posts))
        return Digest(
            thread.id,
            method,
            len(thread.posts),
            tuple(Topic((each.quote.post.id,), (each,)) for each in picks),
        )

    monkeypatch.setattr(Engine, "summarize", summarize)


async def decide(chat):
    await chat.say(1, DECISION)
    await chat.say(2, OTHER_DECISION, author_id="U2", author="ben", time=minute(200))


@pytest.fixture
async def talk(chat, quote_everything):
    await decide(chat)
    return chat


async def test_a_digest_states_its_period_and_links_each_quote_in_the_askers_zone(talk):
    answer = await talk.ask()
    assert answer[0].title == "#ops · Dec 8 21:00 – Dec 9 21:00 Asia/Tokyo · 2 of 2 messages"
    assert {(line.author, line.time, line.link, line.text) for line in answer.lines} == {
        ("aiko", "11:01", "https://chat.example/C1/00001", DECISION),
        ("ben", "14:20", "https://chat.example/C1/00002", OTHER_DECISION),
    }
    assert not talk.posts


@pytest.mark.parametrize("request_", ["from ben", "from <@U2>", "about cluster", "last 1", "since 14:00"])
async def test_filters(chat, request_):
    await decide(chat)
    assert [line.text for line in (await chat.ask(request_)).lines if not line.context] == [OTHER_DECISION]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("yesterday", "quiet"),
        ("about giraffes", "No message in this period matches"),
        ("2026-01-01", "older than 90 days are not kept"),
        ("2025-12-01", "Dec 1, 2025"),
        ("2027-01-01", "has not begun"),
        ("3d yesturday", "“yesturday”"),
        ("using magic", "“magic”"),
        ("#nowhere", "cannot find it"),
    ],
)
async def test_an_answer_without_quotes_says_why(chat, request_, words):
    await decide(chat)
    answer = await chat.ask(request_)
    assert words in answer
    assert ("quiet" in answer) == (words == "quiet")
    assert not answer.lines
    assert not answer.buttons


async def test_bots_are_counted_and_quoted_only_as_the_start_of_a_thread(chat):
    await chat.say(1, "Alert: checkout latency is above 3 s", kind="bot", author_id="B1", author="pager")
    await chat.say(2, "Build 77 passed", kind="bot", author_id="B1", author="pager")
    await chat.say(3, "aiko joined", kind="notice")
    answer = await chat.ask()
    assert "Bot posts left out: 2" in answer
    assert "quiet" not in answer

    await chat.say(4, "We decided to roll back the checkout deploy.", thread="00001")
    assert [(line.author, line.context) for line in (await chat.ask()).lines] == [
        ("pager", True),
        ("aiko", False),
    ]


@pytest.mark.parametrize("days", [5, 300])
async def test_an_old_parent_is_context_even_past_retention_unless_its_author_opted_out(chat, days):
    chat.write(
        1, "Which day should billing ship?", time=NOW - timedelta(days=days), author_id="U2", author="ben"
    )
    await chat.say(2, DECISION, thread="00001")
    answer = await chat.ask()
    assert [line.author for line in answer.lines] == ["ben", "aiko"]
    assert "1 of 1 messages" in answer

    await chat.ask("optout", asker="U2")
    assert [line.author for line in (await chat.ask()).lines] == ["aiko"]


async def test_a_forums_posts_are_conversations_under_their_titles(chat):
    chat.faults["history"] = [RateLimitedError(60)]
    await chat.say(1, DECISION, thread="00001", title="Release date")
    await chat.say(3, OTHER_DECISION, thread="00002", title="Search")  # its first message was deleted
    headings = [block.text for block in (await chat.ask())[0].blocks if isinstance(block, Heading)]
    assert sorted(headings) == ["Release date", "Search"]


async def test_a_long_list_is_paged_with_a_total_and_never_cut(chat, quote_everything):
    written = [chat.write(number).text for number in range(25)]
    await chat.connect()
    assert "1–20 of 25" in await chat.ask("decisions")

    chat.most_blocks = 5
    pages = [await chat.ask("decisions")]
    while "Show more" in pages[-1].buttons:
        pages.append(await chat.ask(pages[-1].buttons["Show more"]))
    assert all(len(page) <= 3 and all(map(chat.fits, page)) for page in pages)
    assert [line.text for page in pages for line in page.lines] == written

    chat.barred.add(("U2", OPS))
    assert "cannot read" in await chat.ask(pages[0].buttons["Show more"], asker="U2")


async def test_a_message_that_is_too_long_after_all_is_halved(talk):
    talk.faults["respond"] = [TooLongError()]
    answer = await talk.ask()
    assert len(answer) == len(answer.lines) == 2
    assert "Share here" in answer.buttons


async def test_a_call_that_is_delivered_again_is_answered_once(talk):
    await asyncio.gather(talk.mention(id="same"), talk.mention(id="same"))
    assert len(talk.posts) == 1


@pytest.mark.parametrize(
    ("step", "fault"),
    [("post", UnavailableError()), ("posted", UnavailableError()), ("post", RateLimitedError(0))],
)
async def test_a_failed_post_is_looked_for_before_it_is_sent_again(talk, step, fault):
    talk.faults[step] = [fault]
    await talk.mention()
    assert len(talk.posts) == 1
    assert DECISION in talk.shown()


async def test_sharing_makes_the_digest_afresh_and_posts_it_once(talk):
    share = (await talk.ask()).buttons["Share here"]
    await talk.erase(1)
    assert "somebody else's" in await talk.ask(share, asker="U2")
    await asyncio.gather(talk.ask(share), talk.ask(share))
    assert [line.text for line in talk.shown().lines] == [OTHER_DECISION]
    assert "Shared by aiko" in talk.shown()


async def test_sharing_checks_access_again(talk):
    lobby = talk.add_channel("lobby")
    share = (await talk.ask("#ops", place=lobby)).buttons["Share here"]
    talk.shared_outside.add(lobby)
    assert "guests or outside members" in await talk.ask(share, place=lobby)
    talk.barred = {("U1", lobby)}
    assert "You cannot post" in await talk.ask(share, place=lobby)
    talk.barred = {("U1", OPS)}
    assert "cannot read" in await talk.ask(share, place=lobby)
    assert not talk.posts


async def test_a_private_channel_is_shown_elsewhere_only_to_a_member_who_asks(talk):
    lobby = talk.add_channel("lobby")
    talk.facts[OPS] = replace(talk.facts[OPS], private=True)
    talk.barred.add(("U2", OPS))
    answer = await talk.ask("<#C1>", place=lobby)
    assert DECISION in answer
    assert not answer.buttons
    assert await talk.ask("<#C1>", place=lobby, asker="U2") == await talk.ask(
        "<#C404>", place=lobby, asker="U2"
    )
    await talk.mention("<#C1>", place=lobby)
    assert "is private" in talk.shown(lobby)
    assert not talk.shown(lobby).lines


async def test_age_restricted_text_stays_in_its_channel_even_for_the_asker_alone(talk):
    talk.facts[OPS] = replace(talk.facts[OPS], age_restricted=True)
    assert "age-restricted" in await talk.ask("#ops", place=talk.add_channel("lobby"))
    assert DECISION in await talk.ask()


@pytest.mark.parametrize("fault", [UnavailableError("500"), ValueError(DECISION)])
async def test_a_check_that_fails_refuses_and_logs_no_text(talk, caplog, fault):
    caplog.set_level(logging.DEBUG, "bot")
    talk.faults["can_read"] = [fault]
    answer = await talk.ask()
    assert "could not do that" in answer
    assert type(fault).__name__ in caplog.text
    assert "billing" not in caplog.text


async def test_a_posted_digest_follows_edits_deletions_and_opt_outs(talk):
    await talk.mention()
    await talk.say(1, DECISION.replace("Thursday", "Friday"), edited=minute(9))
    assert "Friday" in talk.shown()
    assert "Thursday" not in talk.shown()
    await talk.ask("optout", asker="U2")
    assert "Osaka" not in talk.shown()
    await talk.erase(1)
    assert "billing" not in talk.shown()
    assert len(talk.posts) == 1


async def test_a_deletion_alone_sets_off_the_update(talk):
    await talk.mention()
    await talk.service.record(Deleted(OPS, ("00001",)))
    await until(lambda: DECISION not in talk.shown(), patience=5)


async def test_an_update_that_fails_is_made_later_even_after_a_restart(talk, restart, clock):
    await talk.mention()
    talk.faults["update"] = [UnavailableError("500")]
    await talk.erase(1)
    assert DECISION in talk.shown()
    clock.advance(seconds=2)
    await restart()
    await talk.service.idle()
    assert DECISION not in talk.shown()


async def test_expiry_leaves_a_posted_digest_alone_but_a_later_deletion_does_not(talk, restart, clock):
    await talk.mention()
    clock.advance(days=91)
    await talk.connect()
    await restart()
    await talk.service.idle()
    assert DECISION in talk.shown()
    await talk.erase(1)
    assert DECISION not in talk.shown()


async def test_a_deletion_while_the_digest_is_on_its_way_is_not_missed(talk, monkeypatch):
    post = talk.post

    async def slow_post(*args):
        await talk.service.record(Removed(OPS, NOW))
        talk.written.clear()
        return await post(*args)

    monkeypatch.setattr(talk, "post", slow_post)
    await talk.mention()
    assert talk.posts
    assert not talk.shown().lines


async def test_a_digest_in_parts_shrinks_and_one_that_was_deleted_stays_so(talk):
    talk.most_blocks = 2
    await talk.mention()
    assert len(talk.posts) == 2
    await talk.erase(1)
    assert len(talk.posts) == 1
    talk.posts.clear()
    await talk.erase(2)
    assert not talk.posts


async def test_an_update_withdraws_a_digest_whose_source_has_become_private(talk):
    lobby = talk.add_channel("lobby")
    await talk.mention("#ops", place=lobby)
    talk.facts[OPS] = replace(talk.facts[OPS], private=True)
    await talk.say(1, "We decided on the layoffs.", edited=minute(9))
    assert "withdrawn" in talk.shown(lobby)
    assert not talk.shown(lobby).lines


class Crash(BaseException):
    """Stops a call as a kill would: no handler catches it."""


async def crash_after_posting(chat):
    chat.faults["posted"] = [Crash()]
    with pytest.raises(Crash):
        await chat.mention()


async def test_a_digest_cut_short_by_a_crash_is_finished_and_kept_true(talk, restart):
    talk.most_blocks = 2
    await crash_after_posting(talk)
    await restart()
    await talk.service.idle()
    assert [line.text for line in talk.shown().lines] == [DECISION, OTHER_DECISION]
    await talk.erase(1)
    assert [line.text for line in talk.shown().lines] == [OTHER_DECISION]


@pytest.mark.parametrize("arrives_late", [False, True])
async def test_a_post_in_flight_at_a_crash_is_waited_for_and_never_sent_late(
    talk, restart, clock, arrives_late
):
    await crash_after_posting(talk)
    await restart()
    in_flight = dict(talk.posts)
    talk.posts.clear()
    await talk.erase(1)
    if arrives_late:
        talk.posts |= in_flight
    clock.advance(minutes=1)
    await talk.service.idle()
    assert [line.text for line in talk.shown().lines] == [OTHER_DECISION] * arrives_late
    assert not await talk.service.store.read(posted.stale)


async def test_a_share_that_failed_can_be_pressed_again(talk):
    share = (await talk.ask()).buttons["Share here"]
    talk.faults["post"] = [NotJoinedError()]
    assert "cannot post there" in await talk.ask(share)
    talk.faults["post"] = [UnavailableError(), UnavailableError()]
    assert "try again" in await talk.ask(share)
    assert "Shared." in await talk.ask(share)
    assert len(talk.posts) == 1


async def test_a_digest_posted_incomplete_is_completed_once_the_history_is_read(chat, clock):
    chat.write(1, DECISION)
    chat.faults["history"] = [RateLimitedError(20)]
    await chat.mention()
    clock.advance(seconds=16)
    await chat.service.idle()
    assert "Incomplete" in chat.shown()
    clock.advance(seconds=31)
    await chat.service.idle()
    assert DECISION in chat.shown()
    assert "Incomplete" not in chat.shown()
    assert len(chat.posts) == 1


async def test_last_counts_the_history_that_arrives_meanwhile(chat):
    for number in range(1, 6):
        chat.write(number)
    assert "of 2 messages" in await chat.ask("last 2")


async def test_sharing_is_not_offered_where_matome_cannot_post(talk):
    for facts in ({"direct": True}, {"joined": False}):
        answer = await talk.ask("#ops", place=talk.add_channel("elsewhere", **facts))
        assert answer.lines
        assert not answer.buttons
