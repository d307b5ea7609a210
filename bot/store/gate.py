"""Keeps out of the store what was erased, or is excluded."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, union_all

from bot.events import Place
from bot.store.tables import rules, tombstones

# These run for every batch of events, and building a statement costs more than running it.
_RULES = select(rules.c.channel, rules.c.person).where(
    rules.c.workspace == bindparam("workspace"), rules.c.kind != "include"
)
_HERE = select(tombstones).where(tombstones.c.workspace == bindparam("workspace"))
_TOMBSTONES = union_all(
    _HERE.where(tombstones.c.id.in_(bindparam("ids"))),
    _HERE.where(tombstones.c.id == "", tombstones.c.thread.in_(bindparam("threads"))),
)


class Gate:
    """Decides for these messages and threads of one workspace."""

    def __init__(
        self, connection: Connection, workspace: str, ids: Iterable[str], threads: Iterable[str]
    ) -> None:
        values = {"workspace": workspace, "ids": list(ids), "threads": list({"", *threads})}
        self._excluded = {tuple(row) for row in connection.execute(_RULES, values)}
        self._stones = {
            (row.channel, row.thread, row.id): row for row in connection.execute(_TOMBSTONES, values)
        }

    def excludes(self, channel: str, person: str) -> bool:
        return not self._excluded.isdisjoint({(channel, ""), (channel, person), ("", person)})

    def admits(self, place: Place, message: str, person: str, learned: datetime) -> bool:
        channel = place.channel
        if self.excludes(channel, person):
            return False
        keys = ((channel, "", message), (channel, place.thread, ""), (channel, "", ""), ("", "", ""))
        stones = (self._stones[key] for key in keys if key in self._stones)
        return not any(stone.final or stone.at >= learned for stone in stones)
