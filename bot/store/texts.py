"""Messages' text and threads' titles, kept so that erasing one leaves no copy.

SQLite's `secure_delete` is not enough: when it rebalances a table it moves rows, and can leave their old
bytes in a page's free space. So these rows never move. They are only appended, are erased by writing zeros of
the same length over them, and are deleted from the oldest end, far from any that still holds text.
"""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Select, delete, func, insert, select, update

from bot.store.database import note_erasure
from bot.store.tables import bodies

# A deletion rebalances three neighbouring pages at most, and a page holds fewer than 700 rows.
MARGIN_ROWS = 3000
RECLAIM_ROWS = 20_000

_LAST_ID = select(func.max(bodies.c.id))
_INSERT = insert(bodies)


def add(connection: Connection, texts: Sequence[str]) -> list[int | None]:
    """Store texts, and return the id of each; None for an empty one."""
    if not any(texts):
        return [None] * len(texts)
    first = (connection.scalar(_LAST_ID) or 0) + 1
    ids = [first + index if text else None for index, text in enumerate(texts)]
    rows = [{"id": id_, "body": text.encode()} for id_, text in zip(ids, texts, strict=True) if id_]
    connection.execute(_INSERT, rows)
    return ids


def decode(body: bytes | None) -> str:
    return body.decode() if body else ""


def erase(connection: Connection, ids: Collection[int | None] | Select[Any]) -> None:
    chosen = bodies.c.id.in_(ids)
    if connection.dialect.name != "sqlite":
        connection.execute(delete(bodies).where(chosen))
    elif connection.execute(
        update(bodies).where(chosen).values(body=func.zeroblob(func.length(bodies.c.body)))
    ).rowcount:
        note_erasure(connection)


def reclaim(connection: Connection) -> int:
    """Free the space of some of the oldest erased texts, and say how many."""
    ahead = select(bodies.c.id, (func.substr(bodies.c.body, 1, 1) == b"\0").label("blank")).order_by(
        bodies.c.id
    )
    rows = connection.execute(ahead.limit(RECLAIM_ROWS + MARGIN_ROWS)).all()
    blank = next((index for index, row in enumerate(rows) if not row.blank), len(rows))
    if blank <= MARGIN_ROWS:
        return 0
    return connection.execute(delete(bodies).where(bodies.c.id < rows[blank - MARGIN_ROWS].id)).rowcount
