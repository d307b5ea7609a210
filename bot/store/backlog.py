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


# These run for each page, and the queue can hold every thread of a workspace, so none sorts or scans it all.
_IS_DUE = listings.c.retry_at <= bindparam("now")
_IS_RECENT = listings.c.horizon >= bindparam("recent")
_ALL_WORKSPACES = (
    select(channels.c.workspace, func.min(channels.c.paused_until).label("paused_until"))
    .group_by(channels.c.workspace)
    .subquery()
)
_RETRIES = select(listings.c.retry_at).where(listings.c.workspace == _ALL_WORKSPACES.c.workspace)
_WORKSPACES = select(
    _ALL_WORKSPACES,
    func.coalesce(
        _RETRIES.where(_IS_DUE).limit(1).scalar_subquery(),
        _RETRIES.with_only_columns(func.min(listings.c.retry_at)).scalar_subquery(),
    ),
)
_WANTED_CHANNEL = (
    select(channels.c.channel, channels.c.wanted_since)
    .where(
        channels.c.workspace == bindparam("workspace"),
        channels.c.wanted_at.is_not(None),
        exists().where(
            listings.c.workspace == channels.c.workspace,
            listings.c.channel == channels.c.channel,
            listings.c.horizon >= channels.c.wanted_since,
            _IS_DUE,
        ),
    )
    .order_by(channels.c.wanted_at.desc())
    .limit(1)
)
_DUE = select(*(listings.c[name] for name in Listing._fields)).where(
    listings.c.workspace == bindparam("workspace"), _IS_DUE
)
_ORDER = (listings.c.position.desc(), listings.c.kind)
_NEXT = _DUE.order_by(listings.c.read_before, *_ORDER).limit(1)
# The CASE keeps the planner from walking the whole of `listings_in_turn` in search of a recent one.
_NEXT_RECENT = _DUE.where(_IS_RECENT).order_by(case((listings.c.read_before, 1), else_=0), *_ORDER).limit(1)
_NEXT_WANTED = (
    _DUE.where(listings.c.channel == bindparam("channel"), listings.c.horizon >= bindparam("wanted_since"))
    .order_by(_IS_RECENT.desc(), listings.c.read_before, *_ORDER)
    .limit(1)
)


def put(connection: Connection, *queued: Listing) -> None:
    rows = [
        each._asdict() | {"read_before": each.position < (each.earlier_round or EPOCH)} for each in queued
    ]
    upsert(connection, listings, rows)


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
    key = {"workspace": place.workspace, "channel": place.channel}
    upsert(connection, channels, [{**key, "round": now, "paused_until": EPOCH}])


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


def hurry(
    connection: Connection, place: Place, since: datetime, now: datetime, *, again: bool = True
) -> None:
    """Put a channel's or thread's history from `since` on at the head of the queue.

    Without `again`, one that is being hurried already keeps its place.
    """
    start_new(connection, place.workspace, [place.channel], now)
    if place.thread and not connection.scalar(select(exists().where(within(listings, place)))):
        start(connection, place, now)
    wanted = update(channels).where(within(channels, place.parent)).values(wanted_at=now, wanted_since=since)
    connection.execute(wanted if again else wanted.filter_by(wanted_at=None))


def stop_hurrying(connection: Connection, channel: Place, horizon: datetime | None) -> None:
    """Forget a request once nothing that it needs is left, or it would jump the queue after each gap."""
    is_met = channels.c.wanted_since > horizon if horizon else channels.c.wanted_since.is_not(None)
    connection.execute(
        update(channels).where(within(channels, channel), is_met).values(wanted_at=None, wanted_since=None)
    )


def workspaces(connection: Connection, now: datetime) -> dict[str, datetime]:
    """The workspaces with history to read, and when each may next be tried."""
    rows = connection.execute(_WORKSPACES, {"now": now})
    return {workspace: max(paused_until, retry_at) for workspace, paused_until, retry_at in rows if retry_at}


def next_listing(connection: Connection, workspace: str, now: datetime) -> Listing | None:
    """What somebody asked for comes first, then what a daily digest needs, then what was never read."""
    values = {"workspace": workspace, "now": now, "recent": now - RECENT}
    if wanted := connection.execute(_WANTED_CHANNEL, values).first():
        row = connection.execute(_NEXT_WANTED, values | wanted._asdict()).first()
    else:
        row = connection.execute(_NEXT_RECENT, values).first() or connection.execute(_NEXT, values).first()
    return Listing(*row) if row else None


def pause(connection: Connection, workspace: str, until: datetime) -> None:
    """Keep every process from a workspace's history for a while."""
    connection.execute(update(channels).filter_by(workspace=workspace).values(paused_until=until))


def postpone(connection: Connection, listing: Listing, until: datetime) -> None:
    connection.execute(
        update(listings).where(listing.row).values(retry_at=until, failures=listing.failures + 1)
    )
