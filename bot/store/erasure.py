"""Erasing messages, and remembering enough that they stay erased."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, exists, select, update

from bot.events import Place, Removed
from bot.store import forwards, texts
from bot.store.database import upsert
from bot.store.tables import (
    EPOCH,
    buttons,
    calls,
    channels,
    listings,
    messages,
    metadata,
    posted,
    quotes,
    reactions,
    rules,
    threads,
    tombstones,
    within,
)

CHUNK = 2000  # messages in one statement
STEP = 500  # messages erased in one transaction, where there may be very many
BUTTON_LIFE = timedelta(days=7)


class Moment(NamedTuple):
    """The present, and the start of the retention period."""

    now: datetime
    oldest: datetime


def mark_changed(connection: Connection, *quoted: ColumnElement[bool]) -> None:
    """Have the posted digests with these quotes made again."""
    affected = posted.c.key.in_(select(quotes.c.posted).where(*quoted))
    connection.execute(update(posted).where(affected).values(changes=posted.c.changes + 1, retry_at=EPOCH))


def erase_ids(connection: Connection, place: Place, ids: Sequence[str], at: datetime, *, final: bool) -> None:
    """Erase messages of a channel. Unless that is final, a later reading of history may bring them back."""
    key = {"workspace": place.workspace, "channel": place.channel, "thread": ""}
    upsert(connection, tombstones, [{**key, "id": id_, "at": at, "final": final} for id_ in set(ids)])
    for start in range(0, len(ids), CHUNK):
        chunk = ids[start : start + CHUNK]
        mark_changed(connection, within(quotes, place.parent), quotes.c.id.in_(chunk))
        _delete_messages(connection, place, chunk)


def erase_unseen(
    connection: Connection, place: Place, since: datetime, moment: Moment, *conditions: ColumnElement[bool]
) -> None:
    """Erase the messages that a reading of history, begun at `since`, should have met and did not."""
    unseen = select(messages.c.id).where(within(messages, place), messages.c.seen_at < since, *conditions)
    unseen = unseen.where(messages.c.time >= moment.oldest)  # the rest has expired, and was not deleted
    erase_ids(connection, place, connection.scalars(unseen).all(), since, final=False)


def erase_some(connection: Connection, scope: Place, *conditions: ColumnElement[bool]) -> int:
    """Erase a step's worth of these messages. Zero means done."""
    found = select(messages.c.channel, messages.c.id).where(within(messages, scope), *conditions).limit(STEP)
    by_channel = defaultdict(list)
    for channel, id_ in connection.execute(found):
        by_channel[Place(scope.workspace, channel)].append(id_)
    for place, ids in by_channel.items():
        _delete_messages(connection, place, ids)
    return sum(map(len, by_channel.values()))


def erase_removed(connection: Connection, event: Removed) -> int:
    """Erase some of what applying the event would. Zero means done."""
    if is_superseded(connection, event):
        return 0
    mark_changed(connection, within(quotes, event.place))
    return erase_some(connection, event.place, messages.c.version <= event.at)


def is_superseded(connection: Connection, event: Removed) -> bool:
    place = event.place
    stone = select(tombstones.c.at).filter_by(
        workspace=place.workspace, channel=place.channel, thread=place.thread, id=""
    )
    return bool(event.at <= (connection.scalar(stone) or EPOCH))


def forget_person(connection: Connection, place: Place, person: str) -> None:
    """Erase all of a person in a channel or workspace but their messages, and have their quotes removed."""
    started = select(messages.c.id).where(within(messages, place), messages.c.author_id == person)
    titled = select(threads.c.thread).where(
        within(threads, place),
        threads.c.text_id.is_not(None),
        (threads.c.titled_by == person)
        | started.where(messages.c.id == threads.c.thread).correlate(threads).exists(),
    )
    theirs = (quotes.c.author_id == person) | (quotes.c.forwarded_from == person)
    mark_changed(connection, within(quotes, place), theirs | quotes.c.thread.in_(titled))
    forwards.erase(connection, place, person)
    _delete(connection, threads, within(threads, place), threads.c.thread.in_(titled))
    connection.execute(delete(reactions).where(within(reactions, place), reactions.c.person == person))


def erase_place(connection: Connection, place: Place, at: datetime, *, keep_later: bool = False) -> None:
    """Erase a thread, channel or workspace; with `keep_later`, except what was written after `at`."""
    _delete(
        connection, messages, within(messages, place), *([messages.c.version <= at] if keep_later else [])
    )
    forget_place(connection, place, at, keep_later=keep_later)


def forget_place(connection: Connection, place: Place, at: datetime, *, keep_later: bool = False) -> None:
    """Erase all of a place but its messages, and have its quotes removed."""
    mark_changed(connection, within(quotes, place))
    titled = [threads.c.titled_at <= at] if keep_later else []
    _delete(connection, threads, within(threads, place), *titled)
    connection.execute(delete(listings).where(within(listings, place)))
    if not place.thread:
        connection.execute(delete(channels).where(within(channels, place)))
        connection.execute(delete(reactions).where(within(reactions, place), reactions.c.at <= at))
    if not place.channel:
        # Opt-outs and exclusions stay: a new installation would otherwise read those messages again.
        for table in reversed(metadata.sorted_tables):
            if "workspace" in table.c and table not in (messages, threads, reactions, tombstones, rules):
                connection.execute(delete(table).where(within(table, place)))
    key = {"workspace": place.workspace, "channel": place.channel, "thread": place.thread, "id": ""}
    upsert(connection, tombstones, [{**key, "at": at, "final": False}])


def expire_messages(connection: Connection, oldest: datetime) -> int:
    """Erase some of the messages that are past retention, or free their space. Zero means done."""
    for row in connection.execute(select(channels.c.workspace, channels.c.channel)).all():
        if erased := erase_some(connection, Place(*row), messages.c.time < oldest):
            return erased
    return texts.reclaim(connection)


def expire_the_rest(connection: Connection, moment: Moment) -> None:
    """Erase whatever served only messages that are past retention."""
    in_use = exists().where(
        *(messages.c[key] == threads.c[key] for key in ("workspace", "channel", "thread"))
    )
    _delete(connection, threads, ~in_use)
    for table in (reactions, tombstones, calls):
        connection.execute(delete(table).where(table.c.at < moment.oldest))
    connection.execute(delete(buttons).where(buttons.c.at < max(moment.oldest, moment.now - BUTTON_LIFE)))


def _delete_messages(connection: Connection, place: Place, ids: Collection[str]) -> None:
    connection.execute(delete(reactions).where(within(reactions, place.parent), reactions.c.id.in_(ids)))
    _delete(connection, messages, within(messages, place.parent), messages.c.id.in_(ids))


def _delete(connection: Connection, table: Table, *conditions: ColumnElement[bool]) -> int:
    """Delete messages or threads, with their text."""
    texts.erase(connection, select(table.c.text_id).where(*conditions))
    return connection.execute(delete(table).where(*conditions)).rowcount
