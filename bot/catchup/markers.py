"""How far each person has caught up, in each channel."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from bot.service.sources import Source
from bot.store.database import upsert
from bot.store.schedule_tables import markers

OTHERS = ""  # stands for each channel with no marker of its own
ON_THE_WAY = timedelta(seconds=5)  # a message this recent may not have arrived yet


def of(connection: Connection, workspace: str, person: str) -> dict[str, datetime]:
    query = select(markers.c.channel, markers.c.at).filter_by(workspace=workspace, person=person)
    return {row.channel: row.at for row in connection.execute(query)}


def reached(source: Source, marker: datetime, until: datetime) -> datetime:
    """Where a catch-up on this window leaves a marker. It passes over nothing that was not read."""
    if not source.is_read or source.since > marker:
        return marker
    after_last = (message.time + timedelta.resolution for message in source.quotable.values())
    return max(marker, until - ON_THE_WAY, *after_last)


def move(connection: Connection, workspace: str, person: str, moved: Mapping[str, datetime]) -> None:
    """Never backwards, as a slower catch-up finishing second would."""
    now = of(connection, workspace, person)
    rows = [
        {"workspace": workspace, "person": person, "channel": channel, "at": max(at, now.get(channel, at))}
        for channel, at in moved.items()
    ]
    upsert(connection, markers, rows)
