"""The history still to be read: a queue of listings that survives restarts.

Each gap in the events starts a *round*, which reads a channel again from its newest message. A round that was
interrupted is finished as well, from its cursor, and the new one stops where that one resumed.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, bindparam, case, delete, exists, func, select, update

from bot.events import Place
from bot.store import rules
from bot.store.database import upsert
from bot.store.tables import EPOCH, channels, listings, threads, within

ListingKind = Literal["history", "threads"]

RECENT = timedelta(days=2)

_KNOWN = select(channels.c.channel).where(
    channels.c.workspace == bindparam("workspace"), channels.c.channel.in_(bindparam("ids"))
)
_WORKSPACES = select(listings.c.workspace, func.min(listings.c.retry_at)).group_by(listings.c.workspace)


class Listing(NamedTuple):
    """A row of `tables.listings`."""

    workspace: str
    channel: str
    thread: str
    kind: ListingKind
    round: datetime
    position: datetime
    horizon: datetime
    cursor: str | None = None
    began: datetime | None = None
    earlier_round: datetime | None = None
    floor: datetime | None = None
    retry_at: datetime = EPOCH
    failures: int = 0

    @property
    def place(self) -> Place:
        return Place(self.workspace, self.channel, self.thread)

    @property
    def row(self) -> ColumnElement[bool]:
        return and_(*(column == getattr(self, column.name) for column in listings.primary_key))


def put(connection: Connection, *queued: Listing) -> None:
    upsert(connection, listings, [listing._asdict() for listing in queued])


def mirrored(connection: Connection, scope: Place | None = None) -> list[Place]:
    """The channels that the store knows: all, or those of one workspace."""
    query = select(channels.c.workspace, channels.c.channel)
    return [
        Place(*row) for row in connection.execute(query.where(within(channels, scope)) if scope else query)
    ]


def start(connection: Connection, place: Place, now: datetime) -> None:
    """Start a round for a channel, or have one thread read."""
    if rules.in_force(connection, place).channel_excluded:
        return
    if place.thread:
        start_new(connection, place.workspace, [place.channel], now)
        put(connection, Listing(place.workspace, place.channel, place.thread, "history", now, now, now))
        return
    here = within(listings, place)
    begun = listings.c.cursor.is_not(None) | (listings.c.thread != "")
    earlier = connection.scalar(select(func.min(listings.c.round)).where(here, begun))
    connection.execute(delete(listings).where(here, ~and_(begun, listings.c.round == earlier)))
    connection.execute(update(listings).where(here).values(floor=None, retry_at=EPOCH, failures=0))
    # What it has yet to find includes threads, which may have had replies during this gap.
    connection.execute(update(listings).where(here).filter_by(thread="").values(horizon=now))
    floor = connection.scalar(select(listings.c.position).where(here).filter_by(thread="", kind="history"))
    fresh = Listing(place.workspace, place.channel, "", "history", now, now, now, earlier_round=earlier)
    put(connection, fresh._replace(floor=floor), fresh._replace(kind="threads"))
    upsert(connection, channels, [{"workspace": place.workspace, "channel": place.channel, "round": now}])


def start_again(connection: Connection, scope: Place, now: datetime) -> None:
    """Start a round for each known channel of a workspace."""
    for channel in mirrored(connection, scope):
        start(connection, channel, now)


def start_new(connection: Connection, workspace: str, ids: Collection[str], now: datetime) -> None:
    """Start a round for each of these channels that the store does not know yet."""
    known = connection.scalars(_KNOWN, {"workspace": workspace, "ids": list(ids)}).all()
    for channel in sorted({*ids} - {*known}):
        start(connection, Place(workspace, channel), now)


def is_read(connection: Connection, place: Place, since: datetime) -> bool:
    """Whether the store holds all that was written in a channel or thread from `since` on."""
    if not mirrored(connection, place.parent):
        return False
    unread = exists().where(within(listings, place.parent), listings.c.horizon >= since)
    if place.thread:
        if connection.scalar(select(unread.where(listings.c.thread == place.thread))):
            return False
        if has_thread_been_read(connection, place, EPOCH):
            return True
        unread = unread.where(listings.c.thread == "")
    return not connection.scalar(select(unread))


def lacks_only_old_threads(connection: Connection, place: Place, since: datetime) -> bool:
    """Whether all that is unread from `since` on would be replies in threads that began before it."""
    past = and_(listings.c.thread == "", listings.c.kind == "history", listings.c.position < since)
    more = exists().where(within(listings, place), listings.c.horizon >= since, ~past)
    return not place.thread and bool(mirrored(connection, place)) and not connection.scalar(select(more))


def has_thread_been_read(connection: Connection, thread: Place, since: datetime) -> bool:
    """Whether a whole reading of it began after `since`, and after its channel's latest round did."""
    this_round = select(channels.c.round).where(within(channels, thread.parent)).scalar_subquery()
    read = exists().where(
        within(threads, thread), threads.c.read_at >= since, threads.c.read_at >= this_round
    )
    return bool(connection.scalar(select(read)))


def hurry(connection: Connection, place: Place, since: datetime, now: datetime) -> None:
    """Put a channel's or thread's history from `since` on at the head of the queue."""
    start_new(connection, place.workspace, [place.channel], now)
    if place.thread and not connection.scalar(select(exists().where(within(listings, place)))):
        start(connection, place, now)
    connection.execute(
        update(channels).where(within(channels, place.parent)).values(wanted_at=now, wanted_since=since)
    )


def workspaces(connection: Connection) -> dict[str, datetime]:
    """The workspaces with history to read, and when each may next be tried."""
    return {row[0]: row[1] for row in connection.execute(_WORKSPACES)}


def next_listing(connection: Connection, workspace: str, now: datetime) -> Listing | None:
    """What somebody asked for comes first, then what a daily digest needs, then what was never read."""
    is_old = case((listings.c.horizon < now - RECENT, 1), else_=0)
    wanted_at = case((listings.c.horizon >= channels.c.wanted_since, channels.c.wanted_at))
    read_before = case((listings.c.position < listings.c.earlier_round, 1), else_=0)
    same_channel = and_(
        listings.c.workspace == channels.c.workspace, listings.c.channel == channels.c.channel
    )
    query = (
        select(*(listings.c[name] for name in Listing._fields))
        .join(channels, same_channel)
        .where(listings.c.workspace == workspace, listings.c.retry_at <= now)
        .order_by(
            wanted_at.desc().nulls_last(), is_old, read_before, listings.c.position.desc(), listings.c.kind
        )
    )
    row = connection.execute(query.limit(1)).first()
    return Listing(*row) if row else None


def pause(connection: Connection, workspace: str, until: datetime) -> None:
    """Keep every process from a workspace's history for a while."""
    due = (listings.c.workspace == workspace, listings.c.retry_at < until)
    connection.execute(update(listings).where(*due).values(retry_at=until))


def postpone(connection: Connection, listing: Listing, until: datetime) -> None:
    connection.execute(
        update(listings).where(listing.row).values(retry_at=until, failures=listing.failures + 1)
    )
