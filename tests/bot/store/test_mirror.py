import asyncio
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.events import Deleted, Place, Reacted, Removed, Renamed
from bot.store import messages, mirror
from tests.bot.store.builders import NOW, OPS, message, minute

OTHER = Place("T1", "C2")
THREAD = Place("T1", "C1", "00000")


async def texts(store, place=OPS):
    return [each.text for each in await store.read(messages.window, place)]


def post(number, edit, text):
    place, thread = (OTHER if number == 5 else OPS), (THREAD.thread if number in (1, 2) else "")
    edited = minute(10 * edit) if edit else None
    return message(
        number, text, place=place, thread=thread, edited=edited, title=f"t{edit}" if thread else ""
    )


numbers, times = st.integers(0, 5), st.integers(0, 40).map(minute)
ids = numbers.map("{:05}".format)
posts = st.builds(post, numbers, st.integers(0, 3), st.sampled_from(["a", "b", "a longer one"]))
reactions = st.builds(
    Reacted,
    place=st.just(OPS),
    message=ids,
    at=times,
    person=st.sampled_from(["U1", "U2", ""]),
    emoji=st.sampled_from(["+1", "eyes"]),
    added=st.booleans(),
)
others = st.one_of(
    st.builds(Deleted, st.just(OPS), st.tuples(ids)),
    st.builds(Renamed, st.just(THREAD), st.sampled_from(["x", "y"]), times),
    st.builds(Removed, st.sampled_from([THREAD, OPS, Place("T1", "")]), times),
)


def outcome(store, batches):
    with store.engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        for batch in batches:
            mirror.apply(connection, batch, store.moment())
        stored = messages.window(connection, OPS), messages.window(connection, OTHER)
        return *stored, messages.titles(connection, OPS, {THREAD.thread})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])  # each outcome is rolled back
@given(
    st.lists(posts, min_size=3, max_size=8),
    st.lists(reactions, max_size=6),
    st.lists(others, max_size=3),
    st.data(),
)
def test_events_in_any_order_and_any_number_of_times_give_the_same_store(
    store, posts, reactions, others, data
):
    events = posts + reactions + others
    shuffled = data.draw(st.permutations(events + data.draw(st.lists(st.sampled_from(events), max_size=4))))
    size = data.draw(st.integers(1, 6))

    expected = outcome(store, [[event] for event in events])

    assert (
        outcome(store, [shuffled[start : start + size] for start in range(0, len(shuffled), size)])
        == expected
    )
    deleted = {id_ for event in events if isinstance(event, Deleted) for id_ in event.ids}
    assert not deleted & {each.id for each in expected[0]}


async def test_the_latest_edit_wins(store):
    await store.record(message(1, "third", edited=minute(9)))
    await store.record(message(1, "the first one"), message(1, "the second one", edited=minute(5)))
    assert await texts(store) == ["third"]


async def test_history_cannot_bring_back_a_deleted_message(store):
    await store.record(Deleted(OPS, ("00001",)))
    await store.write(mirror.save, [message(1), message(2)], store.moment(), NOW + timedelta(hours=1))
    assert await texts(store) == ["message 2"]


@pytest.mark.parametrize(("place", "left"), [(THREAD, [0, 2]), (OPS, [2]), (Place("T1", ""), [])])
async def test_removal_erases_all_within_and_refuses_latecomers(store, place, left):
    events = [message(0), message(1, thread=THREAD.thread), message(2, place=OTHER)]
    await store.record(*events, message(3, place=Place("T2", "C1")))
    await store.record(Removed(place, minute(5)))
    await store.record(*events)
    assert await texts(store) + await texts(store, OTHER) == [f"message {number}" for number in left]
    assert await texts(store, Place("T2", "C1")) == ["message 3"]


async def test_history_read_after_rejoining_is_taken(store):
    await store.record(message(1), Removed(OPS, minute(5)))
    await store.write(mirror.save, [message(1)], store.moment(), NOW)
    await store.record(Removed(OPS, minute(5)))
    assert await texts(store) == ["message 1"]


async def test_reactions_are_counted_from_history_and_then_from_events(store):
    async def score_after(at, **change):
        await store.record(Reacted(place=OPS, message="00001", at=minute(at), **change))
        [stored] = await store.read(messages.window, OPS)
        return stored.score

    await store.write(mirror.save, [message(1, reactions={"+1": 3, "eyes": 1})], store.moment(), minute(10))
    assert await score_after(5, person="U1", emoji="+1", added=True) == 4  # history has counted it
    assert await score_after(11, person="U2", emoji="+1", added=True) == 5
    assert await score_after(12, person="U2", emoji="+1", added=True) == 5  # delivered again
    assert await score_after(13, person="U1", emoji="+1", added=False) == 4
    assert await score_after(14, emoji="+1") == 1
    assert await score_after(15) == 0


async def test_a_private_thread_is_not_in_its_channels_window(store):
    await store.record(message(1), message(2, thread="P1", private=True))
    assert await texts(store) == ["message 1"]
    assert await texts(store, replace(OPS, thread="P1")) == ["message 2"]


async def test_an_opt_out_outlives_the_removal_of_the_bot(store):
    await store.record(message(1), message(2, author_id="U2"))
    assert await store.opt_out("T1", "U1") == 1
    await store.record(Removed(Place("T1", ""), minute(5)))
    await store.write(mirror.save, [message(1), message(2, author_id="U2")], store.moment(), NOW)
    assert await texts(store) == ["message 2"]


async def test_secrets_and_what_a_database_refuses_are_not_stored(store):
    await store.record(message(1, "password: hunter2secret"), message(2, "nul\0 half \ud83d", author="a\0"))
    first, second = await texts(store)
    assert "hunter2" not in first
    assert second == "nul half ?"


async def test_one_bad_event_does_not_cost_the_others_in_its_batch(store):
    events = [message(1), message(2, time=None), message(3)]
    results = await asyncio.gather(*map(store.record, events), return_exceptions=True)
    assert [isinstance(result, Exception) for result in results] == [False, True, False]
    assert await texts(store) == ["message 1", "message 3"]
