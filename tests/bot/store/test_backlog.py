from datetime import timedelta

import pytest

from bot.events import Place
from bot.store import backlog, pages
from bot.store.backlog import Listing
from tests.bot.store.builders import NOW


def threads(channel, days, **fields):
    times = {f"{day}d": NOW - timedelta(days=day) for day in days}
    return [Listing("T1", channel, id_, "history", NOW, at, at, **fields) for id_, at in times.items()]


async def queue(store, *listings):
    """These listings, and no others."""
    await store.write(backlog.start_new, "T1", {each.channel for each in listings}, NOW)
    await store.write(backlog.put, *listings)
    for channel in {each.channel for each in listings}:
        for kind in ("history", "threads"):
            await store.write(pages.finish, Listing("T1", channel, "", kind, NOW, NOW, NOW), store.moment())


async def test_the_order_is_what_is_asked_for_then_recent_then_never_read(store):
    later = NOW + timedelta(hours=1)
    await queue(
        store,
        *threads("read", [0.5, 4], earlier_round=NOW),
        *threads("new", [1, 5, 6]),
        *threads("first", [7, 30]),
        *threads("second", [8, 9]),
        *threads("failing", [0], retry_at=later),
    )
    for channel in ("first", "second", "failing"):
        await store.write(backlog.hurry, Place("T1", channel), NOW - timedelta(days=10), store.clock())
    order = []
    while listing := await store.read(backlog.next_listing, "T1", NOW):
        assert (await store.read(backlog.workspaces, NOW))["T1"] <= NOW
        order.append(f"{listing.channel} {listing.thread}")
        await store.write(pages.finish, listing, store.moment())
    assert ", ".join(order) == (
        "second 8d, second 9d, first 7d, new 1d, read 0.5d, new 5d, new 6d, first 30d, read 4d"
    )
    assert await store.read(backlog.workspaces, NOW) == {"T1": later}


@pytest.mark.parametrize("is_asked_for", [False, True])
async def test_a_turn_costs_no_more_as_the_queue_grows(file_store, is_asked_for):
    def steps(connection):
        counted = []
        connection.connection.set_progress_handler(lambda: counted.append(1), 1)
        backlog.workspaces(connection, NOW)
        backlog.next_listing(connection, "T1", NOW)
        connection.connection.set_progress_handler(None, 1)
        return len(counted)

    await queue(file_store, *threads("C1", range(3, 13)), *threads("C2", [20]))
    if is_asked_for:
        await file_store.write(backlog.hurry, Place("T1", "C2"), NOW - timedelta(days=2000), NOW)
    few = await file_store.read(steps)
    await queue(file_store, *threads("C1", range(13, 1000)))
    assert await file_store.read(steps) < 2 * few
