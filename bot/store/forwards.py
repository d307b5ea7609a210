"""A forward holds two people's words. Those of whoever is kept out go, and the forwarder's comment stays."""

from typing import Any

from sqlalchemy import Connection, select, update

from bot.events import Place
from bot.store import texts
from bot.store.tables import bodies, messages, within


def shared_chars(comment: str, text: str) -> int:
    """How much of a text is its comment. A secret may have been cut across the end of that."""
    differences = (
        index for index, (one, other) in enumerate(zip(comment, text, strict=False)) if one != other
    )
    return next(differences, len(comment))


def comment_only(row: dict[str, Any]) -> dict[str, Any]:
    """The row still says whose words it carried, because Discord may not be able to say so again."""
    text = row["text"][: row["comment_chars"]]
    return {**row, "text": text, "forwarded": False, "kind": row["kind"] if text else "notice"}


def erase(connection: Connection, scope: Place, person: str) -> None:
    """Erase a person's words from the forwards in a channel or workspace."""
    query = select(messages, bodies.c.body).outerjoin(bodies, bodies.c.id == messages.c.text_id)
    query = query.where(within(messages, scope), messages.c.forwarded_from == person, messages.c.forwarded)
    for found in connection.execute(query).mappings().all():
        row = comment_only({**found, "text": texts.decode(found["body"])})
        texts.erase(connection, [row["text_id"]])
        [text_id] = texts.add(connection, [row["text"]])
        this = update(messages).filter_by(workspace=row["workspace"], id=row["id"], channel=row["channel"])
        connection.execute(this.values(text_id=text_id, forwarded=False, kind=row["kind"]))
