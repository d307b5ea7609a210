"""Applying events. Each rule here gives the same result in any order, and however often it is applied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import Any, TypeVar

from msgspec import structs
from sqlalchemy import Connection, Executable, Table, bindparam, select

from bot.events import Connected, Deleted, Event, Joined, Message, Place, Reacted, Removed, Renamed
from bot.store import backlog, forwards, installations, texts
from bot.store.database import upsert
from bot.store.erasure import CHUNK, Moment, erase_ids, erase_place, is_superseded, mark_changed
from bot.store.gate import Gate
from bot.store.tables import EPOCH, bodies, messages, quotes, reactions, threads, within
from core.text.secrets import redact

CLOCK_SKEW = timedelta(minutes=5)  # at most, between this machine and the platform

E = TypeVar("E", Message, Reacted, Renamed)
Row = dict[str, Any]
Rows = dict[tuple[str, str], Row]  # by channel, and message or thread


def apply(connection: Connection, events: Sequence[Event], moment: Moment) -> None:
    """Apply a batch, with a few statements for each workspace however many messages and channels it has."""
    deleted: dict[Place, list[str]] = defaultdict(list)
    for event in events:
        if isinstance(event, Deleted):
            deleted[event.place.parent] += event.ids
        elif isinstance(event, Removed):
            _remove(connection, event, moment.now)
        elif isinstance(event, Joined):
            backlog.start(connection, event.place, moment.now)
        elif isinstance(event, Connected):
            installations.note(connection, event)
            backlog.start_again(connection, Place(event.workspace, ""), moment.now)
    for channel, ids in deleted.items():
        erase_ids(connection, channel, ids, moment.now, final=True)
    save(connection, events, moment)
    for workspace, renamings in _by_workspace(events, Renamed):
        gate = Gate(connection, workspace, (), (event.place.thread for event in renamings))
        _retitle(
            connection,
            workspace,
            [each for each in renamings if gate.admits(each.place, "", each.author, each.at)],
        )
    for workspace, changes in _by_workspace(events, Reacted):
        _react(connection, workspace, changes)


def save(
    connection: Connection, events: Sequence[Event], moment: Moment, read_at: datetime | None = None
) -> None:
    """Store the messages among some events, or those of a page of history that was requested at `read_at`."""
    for workspace, posts in _by_workspace(events, Message):
        _save(connection, workspace, posts, moment, read_at)


def _save(
    connection: Connection, workspace: str, posts: list[Message], moment: Moment, read_at: datetime | None
) -> None:
    ids = [post.id for post in posts]
    gate = Gate(connection, workspace, ids, (post.place.thread for post in posts))
    stored = _fetch(connection, messages, "id", workspace, ids)
    rows: Rows = {}
    titles, changed = [], set()
    for post in posts:
        place, key, learned = post.place, (post.place.channel, post.id), read_at or post.edited or post.time
        if post.time < moment.oldest:
            if post.edited and not read_at:  # no longer stored, but perhaps still quoted
                changed.add(key)
            continue
        opener = post.title_author or post.author_id
        if post.title and place.thread and gate.admits(place, "", opener, learned):
            titles.append(Renamed(place, post.title, learned, opener))
        if gate.admits(place, post.id, post.author_id, learned):
            row = _merge(rows.get(key) or stored.get(key), _row(post, moment.now, read_at))
            is_barred = row["forwarded"] and gate.excludes(place.channel, row["forwarded_from"])
            rows[key] = forwards.comment_only(row) if is_barred else row
    rewritten = {key for key, row in rows.items() if key not in stored or row["text"] != stored[key]["text"]}
    _put(connection, messages, rows, stored, rewritten)
    _retitle(connection, workspace, titles)
    backlog.start_new(connection, workspace, {channel for channel, _ in rows}, moment.now)
    _mark_changed(connection, workspace, "id", changed | (rewritten & stored.keys()))


def storable(text: str) -> str:
    """Text without its secrets, or the characters that a database refuses."""
    return redact(_encodable(text))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")


def _row(post: Message, now: datetime, read_at: datetime | None) -> Row:
    text = "" if post.kind == "notice" else storable(post.text)
    return {
        "workspace": post.place.workspace,
        "channel": post.place.channel,
        "id": post.id,
        "thread": post.place.thread,
        "kind": post.kind,
        "author_id": _encodable(post.author_id),
        "author": _encodable(post.author),
        "reply_to": post.reply_to,
        "forwarded": post.forwarded,
        "forwarded_from": _encodable(post.forwarded_from) or None,
        "comment_chars": forwards.shared_chars(storable(post.comment), text) if post.comment else 0,
        "private": post.private,
        "time": post.time,
        "version": post.edited or post.time,
        "stored_at": now,
        "seen_at": now,
        "counted_at": read_at or EPOCH,
        "reactions": post.reactions if read_at else {},
        "mentions": post.mentions,
        "text": text,
    }


def _merge(old: Row | None, new: Row) -> Row:
    if old is None:
        return new
    if (
        new["counted_at"] > old["version"] + CLOCK_SKEW
    ):  # history is right, even of a change that it leaves undated
        new = {**new, "version": max(new["version"], old["version"])}

    def rank(row: Row) -> tuple[object, ...]:
        # A link preview or an embed arrives without a new version: then history is right, or else the longer.
        return (
            row["version"],
            row["counted_at"],
            row["kind"] == "notice",
            len(row["text"]),
            row["text"],
            row["author"],
        )

    counted = new if new["counted_at"] > old["counted_at"] else old
    return {
        **(new if rank(new) > rank(old) else old),
        "forwarded_from": new["forwarded_from"] or old["forwarded_from"],
        "stored_at": old["stored_at"],
        "seen_at": new["seen_at"],
        "counted_at": counted["counted_at"],
        "reactions": counted["reactions"],
    }


def _retitle(connection: Connection, workspace: str, renamings: list[Renamed]) -> None:
    if not renamings:
        return
    stored = _fetch(connection, threads, "thread", workspace, (event.place.thread for event in renamings))
    rows: Rows = {}
    for event in renamings:
        key, title = (event.place.channel, event.place.thread), storable(event.title)
        old = rows.get(key) or stored.get(key)
        if not old or (event.at, title) > (old["titled_at"], old["text"]):
            rows[key] = {
                **structs.asdict(event.place),
                "titled_at": event.at,
                "titled_by": event.author,
                "text": title,
            }
    # Written anew even if it is the same: a text that outlived retention would keep later space from reuse.
    _put(connection, threads, rows, stored, set(rows))
    renamed = {
        key for key in rows.keys() & stored.keys() if stored[key]["text"] not in ("", rows[key]["text"])
    }
    _mark_changed(connection, workspace, "thread", renamed)


def _mark_changed(connection: Connection, workspace: str, column: str, keys: set[tuple[str, str]]) -> None:
    if keys:
        channels, ids = zip(*keys, strict=True)
        quoted = (
            quotes.c.workspace == workspace,
            quotes.c.channel.in_(set(channels)),
            quotes.c[column].in_(ids),
        )
        mark_changed(connection, *quoted)


def _fetch(connection: Connection, table: Table, column: str, workspace: str, ids: Iterable[str]) -> Rows:
    """Messages or threads, each with its `text`."""
    found = connection.execute(_with_text(table, column), {"workspace": workspace, "ids": list(set(ids))})
    return {
        (row["channel"], row[column]): {**row, "text": texts.decode(row["body"])} for row in found.mappings()
    }


@cache
def _with_text(table: Table, column: str) -> Executable:
    query = select(table, bodies.c.body).outerjoin(bodies, bodies.c.id == table.c.text_id)
    return query.where(table.c.workspace == bindparam("workspace"), table.c[column].in_(bindparam("ids")))


def _put(
    connection: Connection, table: Table, rows: Rows, stored: Rows, rewritten: set[tuple[str, str]]
) -> None:
    """Write rows that carry a `text`. Those that are `rewritten` get a new one, and the old one is erased."""
    if replaced := [stored[key]["text_id"] for key in rewritten & stored.keys()]:
        texts.erase(connection, replaced)
    keys = [key for key in rows if key in rewritten]
    text_ids = dict(zip(keys, texts.add(connection, [rows[key]["text"] for key in keys]), strict=True))
    for key, row in rows.items():
        row["text_id"] = text_ids[key] if key in text_ids else stored[key]["text_id"]
    columns = set(table.c.keys())
    upsert(connection, table, [{name: row[name] for name in row if name in columns} for row in rows.values()])


def _react(connection: Connection, workspace: str, changes: list[Reacted]) -> None:
    gate = Gate(connection, workspace, (change.message for change in changes), ())
    rows = [
        {
            "workspace": workspace,
            "channel": each.place.channel,
            "id": each.message,
            "person": each.person,
            "emoji": each.emoji,
            "at": each.at,
            "added": each.added,
        }
        for each in changes
        if gate.admits(each.place.parent, each.message, each.person, each.at)
    ]
    upsert(connection, reactions, rows)


def _remove(connection: Connection, event: Removed, now: datetime) -> None:
    """Erase what a place held when it was removed. Anything later means that Matome may be back."""
    place = event.place
    if is_superseded(connection, event):
        return
    erase_place(connection, place, event.at, keep_later=True)
    for channel in connection.scalars(
        select(messages.c.channel).where(within(messages, place)).distinct()
    ).all():
        backlog.start(connection, Place(place.workspace, channel, place.thread), now)


def _by_workspace(events: Sequence[Event], kind: type[E]) -> Iterator[tuple[str, list[E]]]:
    groups = defaultdict(list)
    for event in events:
        if isinstance(event, kind):
            groups[event.place.workspace].append(event)
    for workspace, group in groups.items():
        for start in range(0, len(group), CHUNK):
            yield workspace, group[start : start + CHUNK]
