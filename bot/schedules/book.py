"""The schedules that people have made: adding, listing, resuming and removing them."""

import secrets
from datetime import datetime, timedelta
from typing import Any, Literal

import msgspec
from msgspec import Struct, structs
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from bot.events import Place
from bot.requests import CatchupRequest, DigestRequest
from bot.schedules import timing
from bot.store.schedule_tables import outbox, runs, schedules
from bot.wording import Language

SHORTEST_FIRST_PERIOD = timedelta(hours=24)


class Plan(Struct, frozen=True, kw_only=True):
    """What is sent, when and where. Two schedules with one plan would send the same thing twice."""

    cron: str
    zone: str
    destination: Place | None  # None: the owner's direct messages
    source: Place | None = None  # None: a catch-up
    digest: DigestRequest = DigestRequest()
    catchup: CatchupRequest = CatchupRequest()


class Schedule(Struct, frozen=True, kw_only=True):
    """A row of `schedules`."""

    id: str = ""
    workspace: str
    number: int = 0
    owner: str
    plan: Plan
    language: Language
    label: str
    covered: datetime
    read_at: datetime | None = None
    next_due: datetime
    state: Literal["active", "paused", "removed"] = "active"  # a removed one is finishing a delivery
    reason: str = ""
    retry_at: datetime | None = None
    waited: int = 0
    attempt: int = 0


def draft(workspace: str, owner: str, plan: Plan, language: Language, label: str, now: datetime) -> Schedule:
    """The first run covers a whole period, as if there had been one before it, and a day at least."""
    due = timing.next_due(plan.cron, plan.zone, now)
    since = min(timing.last_due(plan.cron, plan.zone, now), due - SHORTEST_FIRST_PERIOD)
    return Schedule(
        workspace=workspace,
        owner=owner,
        plan=plan,
        language=language,
        label=label,
        covered=since,
        next_due=due,
    )


def find(connection: Connection, *conditions: ColumnElement[bool]) -> list[Schedule]:
    rows = connection.execute(select(schedules).where(*conditions).order_by(schedules.c.number)).mappings()
    return [Schedule(**{**row, "plan": msgspec.json.decode(row["plan"], type=Plan)}) for row in rows]


def in_workspace(connection: Connection, workspace: str) -> list[Schedule]:
    return find(connection, schedules.c.workspace == workspace, schedules.c.state != "removed")


def add(connection: Connection, new: Schedule, limit: int) -> tuple[Schedule, bool] | None:
    """The schedule with this plan, and whether it is new. None if its owner has `limit` others."""
    here = schedules.c.workspace == new.workspace
    listed = here & (schedules.c.state != "removed")
    theirs = schedules.c.owner == new.owner
    plan = msgspec.json.encode(new.plan).decode()
    if same := find(
        connection, listed, schedules.c.plan == plan, *([] if new.plan.destination else [theirs])
    ):
        return same[0], False
    if connection.execute(select(func.count()).where(listed, theirs)).scalar_one() >= limit:
        return None
    number = (connection.scalar(select(func.max(schedules.c.number)).where(here)) or 0) + 1
    new = structs.replace(new, id=secrets.token_hex(12), number=number)
    connection.execute(insert(schedules).values({**structs.asdict(new), "plan": plan}))
    return new, True


def resume(connection: Connection, id_: str, owner: str, now: datetime) -> Schedule | None:
    """Go on from the next due time, with the access of `owner`. That run covers the pause too."""
    this = schedules.c.id == id_
    for paused in find(connection, this, schedules.c.state == "paused"):
        connection.execute(delete(outbox).filter_by(schedule=id_))  # the notice is no longer true
        due = timing.next_due(paused.plan.cron, paused.plan.zone, now)
        idle = {"retry_at": None, "waited": 0, "attempt": paused.attempt + 1}
        change(connection, id_, state="active", reason="", owner=owner, next_due=due, **idle)
    return next(iter(find(connection, this, schedules.c.state == "active")), None)


def remove(connection: Connection, id_: str) -> None:
    """A digest that is half sent is finished first, so that it is remembered like any other."""
    sending = exists().where(outbox.c.schedule == id_)
    if find(connection, schedules.c.id == id_, schedules.c.state != "paused", sending):
        change(connection, id_, state="removed")
        return
    for table in (outbox, runs):
        connection.execute(delete(table).filter_by(schedule=id_))
    connection.execute(delete(schedules).filter_by(id=id_))


def change(connection: Connection, id_: str, **values: Any) -> None:
    connection.execute(update(schedules).filter_by(id=id_).values(**values))
