import asyncio
import random
from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import structs

from bot.events import ChannelCreated, Joined, Removed
from bot.platform import GoneError, RateLimitedError, UnavailableError
from bot.service import sources
from bot.store import backlog
from tests.bot.store.builders import NOW, OPS, minute


def numbered(*numbers):
    return [f"message {number}" for number in numbers]


def fill(chat, numbers, **fields):
    for number in numbers:
        chat.write(number, **fields)


async def test_history_is_read_to_the_end_with_new_replies_under_parents_of_any_age(chat, stored):
    chat.write(0, "from last year", time=NOW - timedelta(days=300))
    fill(chat, range(1, 9))
    fill(chat, range(10, 15), thread="00000")
    await chat.connect()
    assert await stored() == numbered(*range(1, 9), *range(10, 15))
    assert "Incomplete" not in await chat.ask()


async def test_edits_and_deletions_made_during_downtime_are_reconciled(chat, restart, stored):
    fill(chat, range(1, 8))
    fill(chat, [10, 11], thread="00002")
    chat.write(12, thread="00003")
    await chat.connect()

    await restart()
    for number in (1, 3, 7, 10, 12):
        del chat.written[OPS][f"{number:05}"]
    chat.write(4, "edited", edited=minute(20))
    chat.write(13, thread="00002")
    await chat.connect()

    assert await stored() == ["message 2", "edited", *numbered(5, 6, 11, 13)]


async def test_a_reading_resumes_where_it_stopped_and_still_covers_the_downtime(chat, restart, stored):
    fill(chat, range(1, 16))
    chat.faults["history"] = [None, None, RateLimitedError(60)]
    await chat.connect()
    assert await stored() == numbered(*range(10, 16))

    chat.write(16)
    del chat.written[OPS]["00011"]
    await chat.connect()  # while it is still paused
    await restart()
    chat.reads.clear()
    await chat.service.idle()

    # The newest page, then all that was never read, and last what was read before, as far as it goes.
    assert [cursor for _, _, cursor in chat.reads] == [None, "00010", "00007", "00004", "00014"]
    assert await stored() == numbered(*range(1, 11), *range(12, 17))


@pytest.mark.parametrize("seed", range(6))
async def test_after_any_run_of_interruptions_the_store_mirrors_the_channel(chat, clock, stored, seed):
    chance, history = random.Random(seed), chat.written[OPS]
    fill(chat, range(1, 16))
    chat.faults["history"] = [RateLimitedError(60)]
    for number in range(20, 80, 10):
        starters = [id_ for id_, each in history.items() if not each.place.thread]
        for reply in range(number, number + chance.randint(1, 5)):
            chat.write(reply, thread=chance.choice(starters[:2] + starters[-2:] + [""]))
        replies = [each for each in history.values() if each.place.thread]
        for each in chance.sample(replies, min(len(replies), 1)):
            history[each.id] = structs.replace(each, text=f"edit {number}", edited=minute(100 + number))
        in_use = {each.place.thread for each in replies}
        del history[chance.choice(sorted(history.keys() - in_use))]

        await chat.connect()  # the pause of the turn before still holds
        chat.faults["history"] = [None] * chance.randint(0, 8) + [RateLimitedError(60)]
        clock.advance(seconds=60)
        await chat.service.idle()
    chat.faults.clear()
    clock.advance(seconds=60)
    await chat.service.idle()
    assert await stored() == [history[id_].text for id_ in sorted(history)]


async def test_retry_after_is_obeyed_and_the_digest_says_that_it_is_incomplete(chat, clock):
    fill(chat, range(1, 8))
    chat.faults["history"] = [None, RateLimitedError(60)]
    await chat.connect()
    clock.advance(seconds=59)
    assert "Incomplete" in await chat.ask()
    assert "still being read" in await chat.ask("status")
    assert len(chat.reads) == 1

    clock.advance(seconds=1)
    await chat.service.idle()
    assert "Incomplete" not in await chat.ask()


async def test_a_failure_is_never_shown_as_quiet_and_holds_up_no_other_channel(chat, clock, stored):
    later = chat.add_channel("later")
    chat.write(1, place=later)
    chat.faults["history"] = [UnavailableError("500")] * 2
    chat.faults["channels"] = [UnavailableError("500")]
    await chat.connect()
    answer = await chat.ask()
    assert "Incomplete" in answer
    assert "quiet" not in answer

    clock.advance(seconds=2)
    await chat.service.idle()
    assert await stored(later) == numbered(1)
    assert "Incomplete" in await chat.ask()
    clock.advance(seconds=4)
    await chat.service.idle()
    assert "quiet" in await chat.ask()


async def test_the_newest_is_read_first_unless_somebody_asks(chat, clock):
    busy, asked = chat.add_channel("busy"), chat.add_channel("asked")
    fill(chat, range(100, 109), place=busy)
    fill(chat, range(50, 56))
    fill(chat, range(1, 7), place=asked)
    chat.faults["history"] = [None, None, None, RateLimitedError(5)]
    await chat.connect()
    await chat.ask(place=asked)
    clock.advance(seconds=5)
    await chat.service.idle()
    assert [channel for channel, _, _ in chat.reads[3:]] == ["ASKED", "BUSY", "BUSY", "C1"]


async def test_a_thread_that_is_asked_for_is_read_ahead_of_its_channel(chat, clock):
    fill(chat, range(1, 10))
    thread = chat.write(20, thread="00001").place
    chat.faults["history"] = [None, RateLimitedError(5), None, RateLimitedError(5)]
    await chat.connect()
    assert "Incomplete" in await chat.ask(place=thread)
    clock.advance(seconds=5)
    await chat.service.idle()
    assert "Incomplete" not in await chat.ask(place=thread)
    assert "Incomplete" in await chat.ask()


async def test_the_first_digest_after_an_invitation_waits_a_moment_for_history(chat):
    chat.write(1, "We decided to ship the billing release on Thursday.")
    answer = await chat.ask()
    assert "Thursday" in answer
    assert "Incomplete" not in answer


async def test_history_that_hangs_does_not_block_a_command(chat, monkeypatch):
    monkeypatch.setattr("bot.service.making.PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(chat, "history", lambda *_: asyncio.Event().wait())
    monkeypatch.setattr(chat.service, "idle", chat.service.finish_calls)
    assert "Incomplete" in await chat.ask()


async def test_a_window_that_began_after_the_gap_is_complete(chat, clock):
    chat.faults["history"] = [RateLimitedError(9000)]
    await chat.connect()
    clock.advance(hours=2)
    assert "quiet" in await chat.ask("1h")


async def test_what_was_lost_during_downtime_is_erased(chat, restart, stored):
    deleted, left = chat.add_channel("deleted"), chat.add_channel("left")
    for place in (OPS, deleted, left):
        chat.write(1, place=place)
    await chat.connect()
    await restart()
    del chat.facts[deleted]
    chat.facts[left] = replace(chat.facts[left], joined=False)
    await chat.connect()
    assert [await stored(place) for place in (OPS, deleted, left)] == [numbered(1), [], []]

    await restart()
    chat.faults["channels"] = [GoneError("not installed")]
    await chat.connect()
    assert await stored() == []


async def test_a_removal_that_arrives_after_rejoining_does_no_lasting_harm(chat, stored):
    await chat.say(1)
    await chat.say(9)
    await chat.service.record(Joined(OPS), Removed(OPS, minute(5)))
    await chat.service.idle()
    assert await stored() == numbered(1, 9)


async def test_public_channels_are_joined_only_if_the_setting_says_so(chat, restart, stored):
    public = chat.add_channel("public", joined=False)
    chat.write(1, place=public)
    await chat.connect()
    assert "/invite @Matome" in await chat.ask(place=public)

    await restart(join_public_channels=True)
    await chat.service.record(ChannelCreated(public))
    await chat.service.idle()
    assert await stored(public) == numbered(1)


async def test_retention_is_applied_without_being_asked(chat, restart, clock, stored):
    await chat.say(1)
    clock.advance(days=8)
    await restart(retention_days=7)
    await chat.service.idle()
    assert await stored() == []


async def test_a_call_that_overtakes_the_news_of_a_gap_is_not_told_that_it_was_quiet(chat, restart):
    await chat.connect()
    await restart()
    chat.write(1, "We decided to ship the billing release on Thursday.")
    chat.listening = False
    assert "Thursday" in await chat.ask()


async def test_a_resumed_reading_may_yet_find_a_reply_from_the_latest_gap(chat, clock):
    fill(chat, range(1, 10))
    chat.faults["history"] = [None, RateLimitedError(60), None, RateLimitedError(9000)]
    await chat.connect()
    clock.advance(hours=5)
    del chat.written[OPS]["00009"]  # so that the new reading's first page reaches the old one's cursor
    chat.write(20, thread="00001", time=clock() - timedelta(minutes=5))
    await chat.connect()
    assert "quiet" not in await chat.ask("1h")


async def test_a_digest_says_when_only_older_threads_are_left_to_check(chat):
    for number in range(1, 10):
        chat.write(number, time=NOW - timedelta(days=10 - number, hours=-1))
    chat.faults["history"] = [None, RateLimitedError(60)]
    await chat.connect()
    assert "Nearly complete" in await chat.ask()
    assert "Incomplete" in await chat.ask("1w")
    empty = await chat.ask("1h")
    assert "No message has been found so far" in empty
    assert "quiet" not in empty


async def test_threads_of_last_month_wait_for_the_scan_that_todays_digest_needs(chat):
    for number in range(1, 8):
        chat.write(number, time=NOW - timedelta(days=80 - number))
    chat.write(20, thread="00007", time=NOW - timedelta(days=30))
    chat.faults["history"] = [None, None, None, RateLimitedError(60)]
    await chat.connect()
    assert not await chat.service.store.read(backlog.is_read, OPS, NOW - timedelta(days=31))
    assert await chat.service.store.read(backlog.is_read, OPS, NOW - timedelta(days=1))


async def test_a_reply_deleted_during_downtime_is_gone_once_its_period_counts_as_read(chat, restart):
    chat.write(1, time=NOW - timedelta(days=40))
    chat.write(2, thread="00001", time=NOW - timedelta(days=30))
    chat.write(3, "We decided to close the Osaka office.", thread="00001")
    await chat.connect()
    await restart()
    del chat.written[OPS]["00003"]
    chat.faults["history"] = [None, RateLimitedError(60)]  # the thread itself is not read
    await chat.connect()
    assert "quiet" in await chat.ask()


async def test_a_request_that_was_met_gives_no_priority_after_the_next_gap(chat, clock):
    other = chat.add_channel("other")
    for number in range(1, 7):
        chat.write(number, time=NOW - timedelta(days=30 - number))
    chat.write(1, place=other)
    await chat.ask("60d")
    chat.reads.clear()
    await chat.connect()
    assert [channel for channel, _, _ in chat.reads] in (["C1", "OTHER", "C1"], ["OTHER", "C1", "C1"])


async def test_a_schedule_that_keeps_waiting_does_not_push_a_request_back(chat, clock):
    asked = chat.add_channel("asked")
    chat.faults["history"] = [RateLimitedError(60)]
    await chat.connect()
    await sources.load(chat.service.runtime, OPS, NOW - timedelta(days=1), NOW)
    await chat.ask(place=asked)
    await sources.load(chat.service.runtime, OPS, NOW - timedelta(days=1), NOW)
    clock.advance(seconds=60)
    await chat.service.idle()
    assert [channel for channel, _, _ in chat.reads] == ["ASKED", "C1"]
