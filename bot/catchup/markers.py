"""How far each person has caught up, in each channel."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from bot.store.database import upsert
from bot.store.schedule_tables import markers

OTHERS = ""  # stands for each channel with no marker of its own


class Marker(NamedTuple):
    """Where the next catch-up starts."""

    at: datetime
    read_at: datetime | None = None  # a message from before `at` that arrived after this is yet to be told


def of(connection: Connection, workspace: str, person: str) -> dict[str, Marker]:
    query = select(markers).filter_by(workspace=workspace, person=person)
    return {row.channel: Marker(row.at, row.read_at) for row in connection.execute(query)}


def move(connection: Connection, workspace: str, person: str, moved: Mapping[str, Marker]) -> None:
    """Never backwards, as a catch-up on an earlier period would."""
    current = of(connection, workspace, person)
    rows = [
        {"workspace": workspace, "person": person, "channel": channel, **marker._asdict()}
        for channel, marker in moved.items()
        if marker.at >= current.get(channel, marker).at
    ]
    upsert(connection, markers, rows)
