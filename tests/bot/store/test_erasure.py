import asyncio
import random
import re
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import func, select

from bot.events import Deleted, Place, Removed
from bot.store import erasure, messages
from bot.store.tables import bodies
from tests.bot.store.builders import NOW, OPS, message, minute
from tests.bot.waiting import until


def on_disk(store):
    path = Path(store.engine.url.database)
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


async def expire(store):
    store.clock.advance(days=91)
    await store.keep_house()


WAYS = {
    "delete": lambda store: store.record(Deleted(OPS, ("00001",))),
    "edit": lambda store: store.record(message(1, "oops", thread="00001", edited=minute(2))),
    "thread": lambda store: store.record(Removed(Place("T1", "C1", "00001"), NOW)),
    "channel": lambda store: store.record(Removed(OPS, NOW)),
    "workspace": lambda store: store.record(Removed(Place("T1", ""), NOW)),
    "optout": lambda store: store.opt_out("T1", "U1"),
    "exclude": lambda store: store.exclude(OPS),
    "retention": expire,
}


@pytest.mark.parametrize("way", WAYS)
async def test_erased_text_is_not_left_in_the_file_or_its_log(file_store, way):
    await file_store.record(message(1, "zebra " * 3000, thread="00001", title="okapi"))
    assert b"zebra" in on_disk(file_store)
    await WAYS[way](file_store)
    assert b"zebra" not in on_disk(file_store)
    assert (b"okapi" in on_disk(file_store)) == (way in ("delete", "edit"))  # the thread itself lives on


async def test_no_copy_is_left_by_many_edits_and_deletions(file_store):
    """With SQLite's `secure_delete` alone, one is: pages are rebalanced, and keep rows that have moved."""
    chance = random.Random(1)
    alive = {}

    def write(number, step):
        alive[number] = f"<{number}.{step}>"
        text = alive[number] * chance.choice([1, 3, 10, 30, 100])
        return message(number, text, time=minute(0), edited=minute(step))

    for step in range(30):
        fresh = range(step * 200, step * 200 + 200)
        await file_store.record(
            *(write(number, step) for number in [*chance.sample(sorted(alive), len(alive) // 8), *fresh])
        )
        doomed = chance.sample(sorted(alive), len(alive) // 6)
        await file_store.record(Deleted(OPS, tuple(f"{number:05}" for number in doomed)))
        for number in doomed:
            del alive[number]
        assert set(re.findall(r"<\d+\.\d+>", on_disk(file_store).decode("latin-1"))) == set(alive.values())


async def test_the_space_of_expired_text_is_used_again_and_leaves_no_copy(file_store):
    await file_store.record(*(message(number, "old " * 20, time=minute(0)) for number in range(4000)))
    await file_store.record(*(message(5000 + number, f"zebra {number}", time=NOW) for number in range(200)))
    await file_store.drain(erasure.expire_messages, minute(1))
    assert (
        await file_store.read(lambda connection: connection.scalar(select(func.count(bodies.c.id)))) == 3200
    )
    assert len(await file_store.read(messages.window, OPS)) == on_disk(file_store).count(b"zebra") == 200


async def test_the_log_is_emptied_once_a_long_read_has_ended(file_store, monkeypatch):
    monkeypatch.setattr("bot.store.database.SCRUB_RETRY_SECONDS", 0.01)
    await file_store.record(message(1, "zebra"))
    with file_store.engine.connect() as reader:
        reader.exec_driver_sql("BEGIN")
        messages.window(reader, OPS)
        await file_store.record(Deleted(OPS, ("00001",)))
        assert b"zebra" in on_disk(file_store)
    await until(lambda: b"zebra" not in on_disk(file_store))


async def test_retention_keeps_what_is_recent_and_refuses_what_is_not(store):
    await store.record(
        message(1, time=NOW - timedelta(days=89)), message(2), message(3, time=NOW - timedelta(days=91))
    )
    assert len(await store.read(messages.window, OPS)) == 2
    store.clock.advance(days=2)
    assert await store.write(erasure.expire_messages, store.moment().oldest) == 1
    assert [each.id for each in await store.read(messages.window, OPS)] == ["00002"]


@pytest.mark.parametrize("way", ["channel", "workspace", "optout", "exclude"])
async def test_events_are_stored_amid_a_large_erasure(store, monkeypatch, way):
    monkeypatch.setattr(erasure, "STEP", 2)
    await store.record(*map(message, range(40)))
    erasing = asyncio.create_task(WAYS[way](store))
    await asyncio.sleep(0)
    await store.record(message(1, place=Place("T2", "C2")))
    assert await store.read(messages.window, OPS)
    await erasing
    assert not await store.read(messages.window, OPS)
