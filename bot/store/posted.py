"""Digests that were posted: which messages each quotes, and how to make it again. No text is kept."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from bot.events import Place
from bot.store import messages, rules
from bot.store.database import upsert
from bot.store.messages import Stored
from bot.store.tables import EPOCH, posted, quotes


class Posted(NamedTuple):
    """A row of `tables.posted`."""

    key: str
    workspace: str
    channel: str
    thread: str
    kind: str
    recipe: str
    parts: Sequence[str]
    changes: int = 0
    retry_at: datetime = EPOCH
    failures: int = 0
    pending: str | None = None
    pending_since: datetime = EPOCH

    @property
    def place(self) -> Place:
        return Place(self.workspace, self.channel, self.thread)


_ALL = select(*(posted.c[name] for name in Posted._fields))
_STALE = _ALL.where(posted.c.changes > 0)


class Quoted(NamedTuple):
    """A message as it was when a digest was made from it."""

    channel: Place
    message: Stored
    stored: bool = True  # not so for a thread's starter from before the retention period


def begin(connection: Connection, digest: Posted, quoted: Sequence[Quoted]) -> Posted:
    """Record a digest before it is sent. It counts as changed until it is remembered."""
    forget(connection, digest.key)
    remember(connection, digest, quoted)
    connection.execute(update(posted).filter_by(key=digest.key).values(changes=posted.c.changes + 1))
    return digest._replace(changes=1)


def remember(connection: Connection, digest: Posted, quoted: Sequence[Quoted]) -> None:
    """Record a digest as it now stands, with `digest.changes` applied. Its quotes may have changed since."""
    changes = connection.scalar(select(posted.c.changes).filter_by(key=digest.key)) or 0
    left = max(0, changes - digest.changes) + has_changed(connection, quoted)
    upsert(connection, posted, [digest._replace(changes=left, retry_at=EPOCH, failures=0)._asdict()])
    connection.execute(delete(quotes).filter_by(posted=digest.key))
    rows = {
        (channel, message.id): {
            "workspace": channel.workspace,
            "channel": channel.channel,
            "id": message.id,
            "posted": digest.key,
            "thread": message.thread,
            "author_id": message.author_id,
            "forwarded_from": message.forwarded_from,
        }
        for channel, message, _ in quoted
    }
    upsert(connection, quotes, list(rows.values()))


def has_changed(connection: Connection, quoted: Sequence[Quoted]) -> bool:
    by_channel = defaultdict(list)
    for each in quoted:
        by_channel[each.channel].append(each)
    for channel, group in by_channel.items():
        ids = {each.message.id for each in group}
        now = {message.id: message.text for message in messages.by_id(connection, channel, ids)}
        if any(stored and now.get(message.id) != message.text for _, message, stored in group):
            return True
        in_force = rules.in_force(connection, channel)
        authors = {each.message.author_id for each in group}
        forwarded = {each.message.forwarded_from for each in group if each.message.forwarded}
        if in_force.channel_excluded or in_force.kept_out & (authors | forwarded):
            return True
        if messages.erased(connection, channel, ids - set(now)):
            return True
    return False


def find(connection: Connection, key: str) -> Posted | None:
    row = connection.execute(_ALL.filter_by(key=key)).first()
    return Posted(*row) if row else None


def stale(connection: Connection) -> list[Posted]:
    return [Posted(*row) for row in connection.execute(_STALE)]


def postpone(connection: Connection, digest: Posted, until: datetime) -> None:
    connection.execute(
        update(posted).filter_by(key=digest.key).values(retry_at=until, failures=digest.failures + 1)
    )


def forget(connection: Connection, key: str) -> None:
    connection.execute(delete(quotes).filter_by(posted=key))
    connection.execute(delete(posted).filter_by(key=key))


def revise_later(connection: Connection, digest: Posted, at: datetime) -> None:
    """Have a digest made again, unless that is due already."""
    later = update(posted).filter_by(key=digest.key, changes=0)
    connection.execute(later.values(changes=1, retry_at=at, failures=digest.failures + 1))


def set_parts(
    connection: Connection, key: str, parts: Sequence[str], pending: str | None = None, now: datetime = EPOCH
) -> None:
    sent = update(posted).filter_by(key=key)
    connection.execute(sent.values(parts=parts, pending=pending, pending_since=now))
