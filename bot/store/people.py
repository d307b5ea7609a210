"""What is remembered of askers: their preferences, their calls and the buttons they were offered."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from bot.events import Place
from bot.store.database import upsert
from bot.store.tables import buttons, calls, people
from bot.wording import Language


class Preferences(NamedTuple):
    """For where the platform does not say."""

    zone: str | None = None
    language: Language | None = None


class Offer(NamedTuple):
    """What a button does, and who may press it."""

    id: str
    workspace: str
    asker: str  # empty if anybody may
    kind: str
    payload: str


def preferences(connection: Connection, workspace: str, person: str) -> Preferences:
    query = select(people.c.zone, people.c.language).filter_by(workspace=workspace, id=person)
    return Preferences(*(connection.execute(query).first() or ()))


def prefer(connection: Connection, /, workspace: str, person: str, **values: str) -> None:
    upsert(connection, people, [{"workspace": workspace, "id": person, **values}])


def claim_call(connection: Connection, place: Place, call: str, now: datetime) -> bool:
    """Whether this is the first delivery of a call, to any process."""
    key = {"workspace": place.workspace, "channel": place.channel, "id": call}
    if connection.execute(select(calls.c.at).filter_by(**key)).first():
        return False
    connection.execute(insert(calls).values(**key, at=now))
    return True


def add_offer(connection: Connection, offer: Offer, now: datetime) -> None:
    connection.execute(insert(buttons).values(**offer._asdict(), at=now))


def find_offer(connection: Connection, workspace: str, id_: str) -> Offer | None:
    query = select(*(buttons.c[name] for name in Offer._fields)).filter_by(id=id_, workspace=workspace)
    row = connection.execute(query).first()
    return Offer(*row) if row else None
