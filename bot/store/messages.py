"""Reading the mirror."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, func, select

from bot.events import Kind, Place
from bot.store import texts
from bot.store.erasure import CHUNK
from bot.store.tables import EPOCH, bodies, messages, reactions, threads, tombstones, within

LONGEST_DELAY = timedelta(hours=1)  # of an event


class Stored(Struct, gc=False):
    """A message as it is kept."""

    id: str
    thread: str
    kind: Kind
    author_id: str
    author: str
    reply_to: str
    forwarded: bool
    forwarded_from: str | None
    private: bool
    time: datetime
    mentions: Sequence[str]
    text: str = ""
    score: int = 0  # count of reactions


class Extent(NamedTuple):
    """How much is stored of a place."""

    messages: int
    since: datetime | None


_COLUMNS = [messages.c[name] for name in Stored.__struct_fields__ if name not in ("text", "score")]


def window(
    connection: Connection,
    place: Place,
    since: datetime = EPOCH,
    until: datetime | None = None,
    last: int | None = None,
) -> list[Stored]:
    """The messages of a thread, or of a channel with its threads but not its private ones, oldest first."""
    conditions = [_in_view(place), messages.c.time >= since, *([messages.c.time < until] if until else [])]
    return _load(connection, place, conditions, last)


def stragglers(connection: Connection, place: Place, until: datetime, read_at: datetime) -> list[Stored]:
    """The last messages of a period that arrived only after it was read, as a resent event does."""
    written = (messages.c.time >= until - LONGEST_DELAY, messages.c.time < until)
    return _load(connection, place, [_in_view(place), *written, messages.c.stored_at > read_at])


def start_of_last(
    connection: Connection, place: Place, until: datetime, count: int, bots: Collection[str]
) -> datetime | None:
    """The time of the `count`th latest message by a person or one of these bots, if there are so many."""
    quotable = (messages.c.kind == "person") | (messages.c.kind == "bot") & messages.c.author_id.in_(bots)
    query = select(messages.c.time).where(_in_view(place), messages.c.time < until, quotable)
    start: datetime | None = connection.scalar(
        query.order_by(messages.c.time.desc()).offset(count - 1).limit(1)
    )
    return start


def by_id(connection: Connection, channel: Place, ids: Collection[str]) -> list[Stored]:
    """Those of these messages that are stored, notices and private ones included."""
    here, ordered = within(messages, channel.parent), sorted(ids)
    chunks = (ordered[start : start + CHUNK] for start in range(0, len(ordered), CHUNK))
    return [
        found
        for chunk in chunks
        for found in _load(connection, channel.parent, [here, messages.c.id.in_(chunk)])
    ]


def erased(connection: Connection, channel: Place, ids: Collection[str]) -> set[str]:
    """Those of these messages that are known to be gone."""
    query = select(tombstones.c.id).where(within(tombstones, channel.parent), tombstones.c.id.in_(ids))
    return set(connection.scalars(query))


def titles(connection: Connection, channel: Place, of_threads: Collection[str]) -> dict[str, str]:
    query = (
        select(threads.c.thread, bodies.c.body)
        .join(bodies, bodies.c.id == threads.c.text_id)
        .where(
            within(threads, channel.parent),
            threads.c.thread.between(min(of_threads, default=""), max(of_threads, default="")),
        )
    )
    return {thread: texts.decode(body) for thread, body in connection.execute(query) if thread in of_threads}


def extent(connection: Connection, place: Place) -> Extent:
    return Extent(
        *connection.execute(select(func.count(), func.min(messages.c.time)).where(_in_view(place))).one()
    )


def authors(connection: Connection, place: Place) -> list[tuple[str, str]]:
    """The id and name of everybody with a message in a place."""
    query = select(messages.c.author_id, messages.c.author).where(_in_view(place), messages.c.author_id != "")
    return [(id_, name) for id_, name in connection.execute(query.distinct())]


def _in_view(place: Place) -> ColumnElement[bool]:
    """What a reader of the place can see, without the notices."""
    posts = within(messages, place) & (messages.c.kind != "notice")
    return posts if place.thread else posts & ~messages.c.private


def _load(
    connection: Connection, place: Place, conditions: list[ColumnElement[bool]], last: int | None = None
) -> list[Stored]:
    query = select(messages.c.reactions, messages.c.counted_at, bodies.c.body, *_COLUMNS)
    query = query.outerjoin(bodies, bodies.c.id == messages.c.text_id).where(*conditions)
    if last:
        query = query.order_by(messages.c.time.desc()).limit(last)
    rows = connection.execute(query).all()
    found = [Stored(*row[3:]) for row in rows]
    changes = _reaction_changes(connection, place, [message.id for message in found])
    for message, row in zip(found, rows, strict=True):
        message.text = texts.decode(row[2])
        message.score = _count(row[0], row[1], changes.get(message.id, ()))
    return sorted(found, key=lambda message: (message.time, message.id))


def _reaction_changes(connection: Connection, place: Place, ids: list[str]) -> dict[str, list[Row[Any]]]:
    changes = defaultdict(list)
    if ids:
        # Ids grow with time on both platforms, so this range is the window and little else.
        query = select(reactions).where(
            within(reactions, place.parent), reactions.c.id.between(min(ids), max(ids))
        )
        for change in connection.execute(query):
            changes[change.id].append(change)
    return changes


def _count(counted: dict[str, int], counted_at: datetime, changes: Iterable[Row[Any]]) -> int:
    """Replay the changes since history was read. A change that repeats the one before it is the same one."""
    if not changes:
        return sum(counted.values())
    counts = Counter(counted)
    states: dict[str, dict[str, bool]] = defaultdict(dict)
    for change in sorted(changes, key=lambda change: (change.at, change.person, not change.added)):
        if not change.person:
            for emoji in [change.emoji] if change.emoji else [*counts, *states]:
                states.pop(emoji, None)
                if change.at > counted_at:
                    counts[emoji] = 0
        elif states[change.emoji].get(change.person) != change.added:
            states[change.emoji][change.person] = change.added
            if change.at > counted_at:
                counts[change.emoji] = max(0, counts[change.emoji] + (1 if change.added else -1))
    return counts.total()
