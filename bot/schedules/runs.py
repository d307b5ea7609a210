"""The life of a run in the database: opened when due, claimed for an attempt, then finished or put off."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, case, delete, exists, func, select, update

from bot.schedules import book, timing
from bot.schedules.book import Schedule
from bot.store import posted
from bot.store.database import upsert
from bot.store.erasure import Moment
from bot.store.posted import Posted, Quoted
from bot.store.schedule_tables import outbox, runs, schedules

GRACE = timedelta(seconds=5)  # for the last messages of a period to arrive

Outcome = Literal["sent", "quiet", "merged", "refused"]


class SupersededError(Exception):
    """The schedule was removed, or a later attempt has taken over from one that seemed dead."""


class Run(NamedTuple):
    """One due time of a schedule. Its period ends there."""

    due: datetime
    first_due: datetime


class Claim(NamedTuple):
    """The right to make one attempt."""

    schedule: Schedule
    run: Run | None  # None: the schedule is paused, and its owner is yet to be told


def next_work(connection: Connection) -> dict[str, datetime]:
    """For each workspace, when a run is next to be opened or attempted."""
    next_due = func.min(case((schedules.c.state == "active", schedules.c.next_due)))
    query = select(schedules.c.workspace, next_due, func.min(schedules.c.retry_at))
    times = {
        workspace: [time for time in (due and due + GRACE, retry_at) if time]
        for workspace, due, retry_at in connection.execute(query.group_by(schedules.c.workspace))
    }
    return {workspace: min(each) for workspace, each in times.items() if each}


def open_due(connection: Connection, workspaces: Collection[str], now: datetime) -> list[tuple[str, str]]:
    """Open one run for each schedule that is due, however many times. List what is ready to attempt."""
    here = schedules.c.workspace.in_(workspaces)
    for schedule in book.find(connection, here, _is_due(now)):
        cron, zone = schedule.plan.cron, schedule.plan.zone
        due = max(schedule.next_due, timing.last_due(cron, zone, now - GRACE))
        row = {"schedule": schedule.id, "workspace": schedule.workspace, "first_due": schedule.next_due}
        upsert(connection, runs, [{**row, "due": due, "outcome": None}])
        retry_at = schedule.retry_at or now
        book.change(connection, schedule.id, next_due=timing.next_due(cron, zone, due), retry_at=retry_at)
    ready = select(schedules.c.id, schedules.c.workspace).where(here, schedules.c.retry_at <= now)
    return [(id_, workspace) for id_, workspace in connection.execute(ready.order_by(schedules.c.retry_at))]


def claim(connection: Connection, id_: str, now: datetime) -> Claim | None:
    """Take the run that is half sent, or else the latest, which then stands for those before it."""
    sending = exists().where(outbox.c.schedule == id_)
    # A job left over from before an outage waits for the missed runs to be opened, to make one digest of all.
    ready = (schedules.c.id == id_) & (schedules.c.retry_at <= now) & (sending | ~_is_due(now))
    if not connection.execute(
        update(schedules).where(ready).values(attempt=schedules.c.attempt + 1)
    ).rowcount:
        return None
    [schedule] = book.find(connection, schedules.c.id == id_)
    query = select(runs.c.due, runs.c.first_due).where(_open(id_)).order_by(runs.c.due)
    waiting = [Run(*row) for row in connection.execute(query)]
    if len(waiting) < 2 or connection.scalar(select(sending)):
        return Claim(schedule, waiting[0] if waiting else None)
    run = Run(waiting[-1].due, waiting[0].first_due)
    connection.execute(update(runs).where(_open(id_), runs.c.due < run.due).values(outcome="merged"))
    connection.execute(update(runs).where(_open(id_)).values(first_due=run.first_due))
    return Claim(schedule, run)


def check(connection: Connection, schedule: Schedule) -> str:
    """Raise SupersededError unless the attempt is still the latest. Return the schedule's state."""
    state = connection.scalar(select(schedules.c.state).filter_by(id=schedule.id, attempt=schedule.attempt))
    if state is None:
        raise SupersededError
    return str(state)


def finish(
    connection: Connection,
    schedule: Schedule,
    run: Run,
    read_at: datetime,
    moment: Moment,
    digest: Posted | None = None,
    quoted: Sequence[Quoted] = (),
) -> None:
    """Record a run as told, together with the digest that it posted, if any."""
    if digest:
        posted.remember(connection, digest, quoted)
    _close(connection, schedule, "sent" if digest else "quiet", runs.c.due == run.due)
    old = runs.c.outcome.is_not(None) & (runs.c.due < moment.oldest)
    connection.execute(delete(runs).where(runs.c.schedule == schedule.id, old))
    more = connection.scalar(select(exists().where(_open(schedule.id))))
    book.change(
        connection,
        schedule.id,
        covered=run.due,
        read_at=read_at,
        retry_at=moment.now if more else None,
        waited=0,
    )


def pause(connection: Connection, schedule: Schedule, reason: str, now: datetime) -> None:
    """Stop a schedule short of its open runs. Its next attempt tells the owner."""
    _close(connection, schedule, "refused")
    book.change(connection, schedule.id, state="paused", reason=reason, retry_at=now, waited=0)


def finish_notice(connection: Connection, schedule: Schedule) -> None:
    _close(connection, schedule, "refused")
    book.change(connection, schedule.id, retry_at=None, waited=0)


def postpone(connection: Connection, schedule: Schedule, seconds: int, now: datetime) -> None:
    check(connection, schedule)
    retry_at = now + timedelta(seconds=seconds)
    book.change(connection, schedule.id, retry_at=retry_at, waited=schedule.waited + seconds)


def _close(connection: Connection, schedule: Schedule, outcome: Outcome, *which: ColumnElement[bool]) -> None:
    state = check(connection, schedule)
    connection.execute(delete(outbox).filter_by(schedule=schedule.id))
    connection.execute(update(runs).where(_open(schedule.id), *which).values(outcome=outcome))
    if state == "removed":
        book.remove(connection, schedule.id)


def _is_due(now: datetime) -> ColumnElement[bool]:
    return (schedules.c.state == "active") & (schedules.c.next_due <= now - GRACE)


def _open(schedule: str) -> ColumnElement[bool]:
    return (runs.c.schedule == schedule) & runs.c.outcome.is_(None)
