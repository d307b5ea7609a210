"""One run, cut short at every point, on a platform in memory whose messages hold two blocks each."""

import asyncio
from datetime import timedelta
from itertools import count
from unittest import mock

import pytest
from sqlalchemy import select

from bot.platform import RateLimitedError, TooLongError, UnavailableError
from bot.schedules import job, runs
from bot.store.schedule_tables import outbox, schedules
from bot.store.tables import bodies, metadata
from core.digest import Digest, Pick, Quote, Topic
from core.errors import MatomeError
from tests.bot.scenarios.lines import ACTION, BILLING, DECISION
from tests.bot.schedules.timed import rows
from tests.bot.service.chat import words_of
from tests.bot.service.conftest import clock, restart  # noqa: F401
from tests.bot.store.builders import OPS

TEXTS = (DECISION, BILLING, ACTION)


class Crash(BaseException):
    """Nothing catches it, and nothing is written after it."""


class Bench:
    def __init__(self, chat, clock):  # noqa: F811
        self.chat, self.clock, self.runtime = chat, clock, chat.service.runtime
        self._numbers = count(1)

    async def pass_a_day(self):
        """People write, and a run falls due."""
        self.chat.posts.clear()
        self.said = [next(self._numbers) for _ in TEXTS]
        for number, text in zip(self.said, TEXTS, strict=True):
            await self.chat.say(number, text, time=self.clock() + timedelta(hours=1), author_id=f"U{number}")
        self.clock.advance(days=1)
        await self.runtime.store.write(runs.open_due, ["T1"], self.clock())

    async def attempt(self, after=0):
        self.clock.advance(seconds=after)
        for schedule in rows(self.chat.service, select(schedules)):
            await job.attempt(self.runtime, schedule.id)
        await self.chat.service.idle()

    @property
    def copies(self):
        return [words_of(*self.chat.shown()).count(text) for text in TEXTS]

    @property
    def is_done(self):
        pending = select(schedules.c.id).where(schedules.c.retry_at.is_not(None))
        return not rows(self.chat.service, pending) and not rows(self.chat.service, select(outbox))

    @property
    def notices(self):
        return words_of(*(reply for place, reply, _ in self.chat.posts.values() if place != OPS))


async def pick_all(thread, *_):
    """Stands in for the engine, so that these tests hold whatever its weights."""
    picks = tuple(Pick(Quote(post, post.text, position)) for position, post in enumerate(thread.posts))
    return Digest(thread.id, "all", len(picks), (Topic(("plans",), picks),))


@pytest.fixture
async def bench(restart, clock):  # noqa: F811
    chat = await restart()
    chat.most_blocks, chat.can_schedule = 2, chat.can_post
    chat.service.runtime.engine.summarize = pick_all
    await chat.connect()
    await chat.ask("schedule daily 09:00 UTC")
    bench = Bench(chat, clock)
    await bench.pass_a_day()
    return bench


async def test_a_crash_after_any_write_or_post_leaves_one_copy(bench, monkeypatch):
    steps_left, this_task = 0, asyncio.current_task()  # the reading of history writes too

    def counted(step):
        async def take(*args, **kwargs):
            nonlocal steps_left
            result = await step(*args, **kwargs)
            if asyncio.current_task() is this_task and (steps_left := steps_left - 1) == 0:
                raise Crash
            return result

        return take

    monkeypatch.setattr(bench.runtime.store, "write", counted(bench.runtime.store.write))
    monkeypatch.setattr(bench.chat, "post", counted(bench.chat.post))
    for last_step in count(1):
        steps_left = last_step
        try:
            await bench.attempt()
            break
        except Crash:
            await bench.attempt(after=30)
        assert (bench.copies, bench.is_done) == ([1, 1, 1], True), last_step
        await bench.pass_a_day()
    assert len(bench.chat.posts) >= 3
    assert last_step > 3 * len(bench.chat.posts)


async def test_no_table_but_the_mirror_holds_text_during_or_after_a_delivery(bench):
    def dump():
        tables = (table for table in metadata.sorted_tables if table is not bodies)
        return str([rows(bench.chat.service, select(table)) for table in tables])

    bench.chat.faults["post"] = [None, UnavailableError()]
    await bench.attempt()
    during = dump()
    await bench.attempt(after=30)
    assert bench.copies == [1, 1, 1]
    assert not any(word in during + dump() for word in ("Thursday", "invoice", "status page"))


async def test_a_post_that_may_still_be_on_its_way_is_not_sent_again(bench):
    post, arrive = bench.chat.post, asyncio.Event()

    async def slow_post(*args):
        bench.chat.post = post
        held.set()
        await arrive.wait()
        return await post(*args)

    held, bench.chat.post = asyncio.Event(), slow_post
    stalled = asyncio.create_task(bench.attempt())
    await held.wait()
    await bench.attempt(after=1)  # another worker has taken the first for dead
    assert not bench.chat.posts
    arrive.set()
    await stalled
    assert len(bench.chat.posts) == 1  # it has been superseded, and stops
    await bench.attempt(after=30)
    assert (bench.copies, bench.is_done) == ([1, 1, 1], True)


async def test_attempts_at_once_make_one_copy(bench):
    await asyncio.gather(*(bench.attempt() for _ in range(5)))
    await bench.attempt(after=30)
    assert (bench.copies, bench.is_done) == ([1, 1, 1], True)


async def test_retry_after_is_obeyed_and_a_refused_size_is_halved(bench):
    bench.chat.faults["post"] = [RateLimitedError(120), TooLongError()]
    await bench.attempt()
    await bench.attempt(after=119)
    assert not bench.chat.posts
    await bench.attempt(after=1)
    assert (bench.copies, bench.is_done) == ([1, 1, 1], True)


@pytest.mark.parametrize("erased", [1, 3])
async def test_what_is_deleted_between_attempts_leaves_the_parts_already_sent(bench, erased):
    bench.chat.faults["posted"] = [None, None, UnavailableError()]
    await bench.attempt()
    assert bench.copies[0] == 1
    for number in bench.said[:erased]:
        await bench.chat.erase(number)
    await bench.attempt(after=30)
    assert (bench.copies, bench.is_done) == ([0] * erased + [1] * (3 - erased), True)


async def test_access_lost_between_attempts_withdraws_the_parts_already_sent(bench):
    bench.chat.faults["post"] = [None, UnavailableError()]
    await bench.attempt()
    bench.chat.barred.add(("U1", OPS))
    bench.chat.faults["posted"] = [UnavailableError()]
    for _ in range(3):
        await bench.attempt(after=30)
    assert not bench.chat.shown()
    assert (bench.notices.count("is paused"), bench.is_done) == (1, True)


async def test_a_schedule_removed_halfway_finishes_its_digest_and_keeps_it_true(bench):
    bench.chat.faults["post"] = [None, UnavailableError()]
    await bench.attempt()
    assert "is removed" in await bench.chat.ask("unschedule 1")
    await bench.attempt(after=30)
    await bench.chat.erase(bench.said[0])
    assert bench.copies == [0, 1, 1]
    assert not rows(bench.chat.service, select(schedules))


async def test_a_run_that_never_left_joins_those_missed_after_it(bench):
    bench.chat.faults["post"] = [UnavailableError()]
    await bench.attempt()
    await bench.pass_a_day()
    await bench.attempt()
    assert "of 6 messages" in bench.chat.shown()
    assert bench.is_done


async def test_a_worker_that_lacks_the_method_leaves_the_run_to_another(bench):
    bench.runtime.engine.summarize = mock.AsyncMock(side_effect=MatomeError("no such extra"))
    await bench.attempt()
    bench.runtime.engine.summarize = pick_all
    await bench.attempt(after=30)
    assert (bench.copies, bench.notices) == ([1, 1, 1], "")


async def test_a_failing_check_sends_nothing_and_a_day_of_that_pauses(bench):
    bench.chat.faults["can_read"] = [UnavailableError()] * 1000
    began = bench.clock()
    while not bench.is_done:
        await bench.runtime.store.write(runs.open_due, ["T1"], bench.clock.now + timedelta(seconds=900))
        await bench.attempt(after=900)
    assert timedelta(hours=24) < bench.clock() - began < timedelta(hours=28)
    assert not bench.chat.shown()
    assert "After a day of trying" in bench.notices
