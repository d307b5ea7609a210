"""Applying events. Each rule here gives the same result in any order, and however often it is applied."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Table, select

from bot.events import Connected, Deleted, Event, Joined, Message, Place, Reacted, Removed, Renamed
from bot.store import backlog, rules, texts
from bot.store.database import upsert
from bot.store.erasure import CHUNK, Moment, erase_ids, erase_place, mark_changed
from bot.store.tables import EPOCH, bodies, messages, quotes, reactions, threads, tombstones, within
from core.text.secrets import redact

E = TypeVar("E", Message, Deleted, Reacted, Renamed)
Row = dict[str, Any]


def apply(connection: Connection, events: Sequence[Event], moment: Moment) -> None:
    """Apply a batch, with a few statements for each channel however many events it has."""
    for event in events:
        if isinstance(event, Removed):
            _remove(connection, event, moment.now)
        elif isinstance(event, Joined):
            backlog.start(connection, event.place, moment.now)
        elif isinstance(event, Connected):
            backlog.start_again(connection, Place(event.workspace, ""), moment.now)
    for channel, deletions in _by_channel(events, Deleted).items():
        erase_ids(
            connection, channel, [id_ for event in deletions for id_ in event.ids], moment.now, final=True
        )
    for channel, posts in _by_channel(events, Message).items():
        save(connection, channel, posts, moment)
    for channel, renamings in _by_channel(events, Renamed).items():
        gate = Gate(connection, channel, [], [event.place.thread for event in renamings])
        _retitle(connection, channel, [e for e in renamings if gate.admits("", e.place.thread, "", e.at)])
    for channel, changes in _by_channel(events, Reacted).items():
        _react(connection, channel, changes)


class Gate:
    """Keeps out of a channel what was erased, or is excluded."""

    def __init__(self, connection: Connection, channel: Place, ids: list[str], in_threads: list[str]) -> None:
        in_force = rules.in_force(connection, channel)
        self._closed, self._kept_out = in_force.channel_excluded, in_force.kept_out
        query = select(tombstones).where(
            tombstones.c.workspace == channel.workspace,
            tombstones.c.channel.in_({channel.channel, ""}),
            tombstones.c.id.in_({*ids, ""}),
            tombstones.c.thread.in_({*in_threads, ""}),
        )
        self._stones = defaultdict(list)
        for stone in connection.execute(query):
            self._stones[stone.id, stone.thread].append(stone)

    def admits(self, message: str, thread: str, person: str, learned: datetime) -> bool:
        if self._closed or person in self._kept_out:
            return False
        stones = (
            stone for key in ((message, ""), ("", thread), ("", "")) for stone in self._stones.get(key, ())
        )
        return not any(stone.final or stone.at >= learned for stone in stones)


def save(
    connection: Connection,
    channel: Place,
    posts: Sequence[Message],
    moment: Moment,
    read_at: datetime | None = None,
) -> None:
    """Store messages of one channel: from events, or from a page of history requested at `read_at`."""
    if len(posts) > CHUNK:
        for start in range(0, len(posts), CHUNK):
            save(connection, channel, posts[start : start + CHUNK], moment, read_at)
        return
    ids = [post.id for post in posts]
    gate = Gate(connection, channel, ids, [post.place.thread for post in posts])
    stored = _with_text(connection, messages, "id", within(messages, channel), messages.c.id.in_(ids))
    rows: dict[str, Row] = {}
    titles, changed = [], set()
    for post in posts:
        learned = read_at or post.edited or post.time
        if post.time < moment.oldest:
            if post.edited and not read_at:  # no longer stored, but perhaps still quoted
                changed.add(post.id)
            continue
        if post.title and post.place.thread and gate.admits("", post.place.thread, post.author_id, learned):
            titles.append(Renamed(post.place, post.title, learned))
        if gate.admits(post.id, post.place.thread, post.author_id, learned):
            rows[post.id] = _merge(rows.get(post.id) or stored.get(post.id), _row(post, moment.now, read_at))
    rewritten = {id_ for id_, row in rows.items() if id_ not in stored or row["text"] != stored[id_]["text"]}
    changed |= rewritten & stored.keys()
    _put(connection, messages, rows, stored, rewritten)
    _retitle(connection, channel, titles)
    if rows:
        backlog.start_if_new(connection, channel, moment.now)
    if changed:
        mark_changed(connection, within(quotes, channel), quotes.c.id.in_(changed))


def storable(text: str) -> str:
    """Text without its secrets, or the characters that a database refuses."""
    return redact(_encodable(text))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")


def _row(post: Message, now: datetime, read_at: datetime | None) -> Row:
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
        "private": post.private,
        "time": post.time,
        "version": post.edited or post.time,
        "seen_at": now,
        "counted_at": read_at or EPOCH,
        "reactions": post.reactions if read_at else {},
        "mentions": post.mentions,
        "text": "" if post.kind == "notice" else storable(post.text),
    }


def _merge(old: Row | None, new: Row) -> Row:
    if old is None:
        return new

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
        "seen_at": new["seen_at"],
        "counted_at": counted["counted_at"],
        "reactions": counted["reactions"],
    }


def _retitle(connection: Connection, channel: Place, renamings: list[Renamed]) -> None:
    if not renamings:
        return
    named = threads.c.thread.in_({event.place.thread for event in renamings})
    stored = _with_text(connection, threads, "thread", within(threads, channel), named)
    key = {"workspace": channel.workspace, "channel": channel.channel}
    rows: dict[str, Row] = {}
    for event in renamings:
        thread, title = event.place.thread, storable(event.title)
        old = rows.get(thread) or stored.get(thread)
        if not old or (event.at, title) > (old["titled_at"], old["text"]):
            rows[thread] = {**key, "thread": thread, "titled_at": event.at, "text": title}
    # Written anew even if it is the same: a text that outlived retention would keep later space from reuse.
    _put(connection, threads, rows, stored, set(rows))
    if renamed := [
        id_ for id_ in rows.keys() & stored.keys() if stored[id_]["text"] not in ("", rows[id_]["text"])
    ]:
        mark_changed(connection, within(quotes, channel), quotes.c.thread.in_(renamed))


def _with_text(
    connection: Connection, table: Table, key: str, *conditions: ColumnElement[bool]
) -> dict[str, Row]:
    query = select(table, bodies.c.body).outerjoin(bodies, bodies.c.id == table.c.text_id).where(*conditions)
    return {
        row[key]: {**row, "text": texts.decode(row["body"])} for row in connection.execute(query).mappings()
    }


def _put(
    connection: Connection, table: Table, rows: dict[str, Row], stored: dict[str, Row], rewritten: set[str]
) -> None:
    """Write rows that carry a `text`. Those that are `rewritten` get a new one, and the old one is erased."""
    if replaced := [stored[key]["text_id"] for key in rewritten & stored.keys()]:
        texts.erase(connection, replaced)
    keys = [key for key in rows if key in rewritten]
    text_ids = dict(zip(keys, texts.add(connection, [rows[key]["text"] for key in keys]), strict=True))
    for key, row in rows.items():
        row["text_id"] = text_ids[key] if key in text_ids else stored[key]["text_id"]
    upsert(
        connection,
        table,
        [{name: row[name] for name in row if name not in ("text", "body")} for row in rows.values()],
    )


def _react(connection: Connection, channel: Place, changes: list[Reacted]) -> None:
    gate = Gate(connection, channel, [change.message for change in changes], [])
    key = {"workspace": channel.workspace, "channel": channel.channel}
    rows = [
        {
            **key,
            "id": each.message,
            "person": each.person,
            "emoji": each.emoji,
            "at": each.at,
            "added": each.added,
        }
        for each in changes
        if gate.admits(each.message, "", each.person, each.at)
    ]
    upsert(connection, reactions, rows)


def _remove(connection: Connection, event: Removed, now: datetime) -> None:
    """Erase what a place held when it was removed. Anything later means that Matome may be back."""
    place = event.place
    stone = select(tombstones.c.at).filter_by(
        workspace=place.workspace, channel=place.channel, thread=place.thread, id=""
    )
    if event.at <= (connection.scalar(stone) or EPOCH):
        return
    erase_place(connection, place, event.at, keep_later=True)
    for channel in connection.scalars(
        select(messages.c.channel).where(within(messages, place)).distinct()
    ).all():
        backlog.start(connection, Place(place.workspace, channel, place.thread), now)


def _by_channel(events: Sequence[Event], kind: type[E]) -> dict[Place, list[E]]:
    groups = defaultdict(list)
    for event in events:
        if isinstance(event, kind):
            groups[event.place.parent].append(event)
    return groups
