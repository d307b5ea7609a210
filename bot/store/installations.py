"""Which installation each workspace was last reached by, so that only its own removal erases it."""

from sqlalchemy import Connection, select

from bot.events import Connected, Place, Uninstalled
from bot.store.database import upsert
from bot.store.tables import installations


def note(connection: Connection, event: Connected) -> None:
    if event.installation:
        upsert(connection, installations, [{"workspace": event.workspace, "id": event.installation}])


def lost(connection: Connection, event: Uninstalled) -> list[Place]:
    held = connection.scalars(select(installations.c.workspace).filter_by(id=event.installation)).all()
    return [Place(workspace, "") for workspace in held if event.applies_to(workspace)]
