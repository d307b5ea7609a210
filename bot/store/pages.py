"""Storing a page of history, and erasing what it shows to have been deleted."""

from datetime import datetime

from sqlalchemy import Connection, delete, exists, func, select

from bot.platform import Page
from bot.store import backlog, mirror
from bot.store.backlog import Listing
from bot.store.database import upsert
from bot.store.erasure import Moment, erase_unseen
from bot.store.tables import channels, listings, messages, threads, within


def save(connection: Connection, listing: Listing, page: Page, read_at: datetime, moment: Moment) -> None:
    """Store a page that was requested at `read_at`, and move its listing on in the same transaction."""
    still_wanted = exists().where(listing.row, listings.c.cursor.is_not_distinct_from(listing.cursor))
    if not connection.scalar(select(still_wanted)):
        return
    listing = listing._replace(began=listing.began or read_at, cursor=page.cursor, failures=0)
    mirror.save(connection, page.messages, moment, read_at)
    _queue_threads(connection, listing, page, moment)
    if not listing.thread and listing.kind == "history":
        listing = _reconcile(connection, listing, page, moment)
    if page.cursor and not (listing.floor and listing.position <= listing.floor):
        backlog.put(
            connection, listing._replace(horizon=min(listing.horizon, page.horizon or listing.horizon))
        )
        _erase_passed(connection, listing, moment)
        return
    if listing.thread and listing.began:
        erase_unseen(connection, listing.place, listing.began, moment)
        key = {"workspace": listing.workspace, "channel": listing.channel, "thread": listing.thread}
        upsert(connection, threads, [{**key, "read_at": listing.began}])
    finish(connection, listing, moment)


def finish(connection: Connection, listing: Listing, moment: Moment) -> None:
    connection.execute(delete(listings).where(listing.row))
    _erase_passed(connection, listing, moment)


def _erase_passed(connection: Connection, moved: Listing, moment: Moment) -> None:
    """Erase what no page showed and none still can, such as a deleted thread, before it counts as read."""
    channel = moved.place.parent
    this_round = connection.scalar(select(channels.c.round).where(within(channels, channel)))
    horizon = connection.scalar(select(func.max(listings.c.horizon)).where(within(listings, channel)))
    backlog.stop_hurrying(connection, channel, horizon)
    passed = (messages.c.time > horizon, messages.c.time <= moved.horizon) if horizon else ()
    if this_round:
        erase_unseen(connection, channel, this_round, moment, *passed)


def _queue_threads(connection: Connection, listing: Listing, page: Page, moment: Moment) -> None:
    if listing.thread:
        return
    queued = select(listings.c.thread).where(
        within(listings, listing.place),
        listings.c.round == listing.round,
        listings.c.thread.in_([thread.id for thread in page.threads]),
    )
    known = set(connection.scalars(queued))
    latest = {thread.id: thread.latest for thread in page.threads if thread.latest >= moment.oldest}
    blank = listing._replace(kind="history", cursor=None, began=None, floor=None)
    fresh = [
        blank._replace(thread=id_, position=at, horizon=at) for id_, at in latest.items() if id_ not in known
    ]
    backlog.put(connection, *fresh)


def _reconcile(connection: Connection, listing: Listing, page: Page, moment: Moment) -> Listing:
    """Erase what is missing from the stretch of a channel that a page spans, and say how far it reached."""
    if not (reached := page.reached or min((message.time for message in page.messages), default=None)):
        return listing
    spanned = (messages.c.thread == "", messages.c.time > reached, messages.c.time <= listing.position)
    erase_unseen(connection, listing.place, listing.round, moment, *spanned)
    return listing._replace(position=min(reached, listing.position))
