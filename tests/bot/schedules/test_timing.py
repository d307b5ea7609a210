"""A simulated year, against a calendar worked out without cronsim."""

import random
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select

from bot.schedules import book, runs, timing
from bot.schedules.book import Plan
from bot.store.database import Database
from bot.store.erasure import Moment
from bot.store.schedule_tables import runs as runs_table

START, END = datetime(2027, 1, 1, tzinfo=UTC), datetime(2028, 1, 1, tzinfo=UTC)
# Clocks change at 02:00 by an hour, at 02:00 by half of one, and at midnight.
ZONES = ("America/New_York", "Australia/Lord_Howe", "America/Santiago")
RULES = {
    "30 2 * * *": (time(2, 30), range(7)),
    "45 1 * * 0": (time(1, 45), [6]),
    "0 0 * * 0": (time(0), [6]),
    "30 23 * * 6": (time(23, 30), [5]),
    "59 23 * * 1-5": (time(23, 59), range(5)),
}


def calendar(cron, zone):
    """On each day, the first minute at which the clock shows the time or a later one."""
    at, weekdays = RULES[cron]
    for day in (date(2026, 12, 30) + timedelta(days=n) for n in range(370)):
        wall = datetime.combine(day, at)
        moment = min(wall.replace(tzinfo=ZoneInfo(zone), fold=fold).astimezone(UTC) for fold in (0, 1))
        while moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None) < wall:
            moment += timedelta(minutes=1)
        if day.weekday() in weekdays and START < moment <= END:
            yield moment


def live_through(connection, zone, rules, moments):
    """Look at the schedules at each moment, as Matome does. Return the periods told, for each rule."""
    told = {cron: [] for cron in rules}
    for cron in rules:
        book.add(
            connection,
            book.draft("T1", "U1", Plan(cron=cron, zone=zone, destination=None), "en", "", START),
            9,
        )
    for now in moments(connection):
        for id_, _ in runs.open_due(connection, ["T1"], now):
            schedule, run = runs.claim(connection, id_, now)
            told[schedule.plan.cron].append((schedule.covered, run.due))
            runs.finish(connection, schedule, run, now, Moment(now, START))
    return told


@pytest.fixture
def database(database_url):
    opened = Database(database_url)
    yield opened
    opened.close()


@pytest.mark.parametrize("zone", ZONES)
async def test_a_year_has_no_missed_or_doubled_run(database, zone):
    def when_woken(connection):
        while (now := runs.next_work(connection)["T1"]) <= END + runs.GRACE:
            yield now

    told = await database.write(live_through, zone, ["30 2 * * *"], when_woken)
    for cron, periods in told.items():
        assert [until for _, until in periods] == list(calendar(cron, zone))
        assert all(earlier[1] == later[0] for earlier, later in pairwise(periods))
    recorded = await database.read(lambda connection: connection.execute(select(runs_table)).all())
    assert len(recorded) == 365


@pytest.mark.parametrize("zone", ZONES)
async def test_a_year_of_outages_leaves_no_gap_or_overlap(database, zone):
    chance = random.Random(zone)
    moments = sorted(START + (END - START) * chance.random() for _ in range(15))
    for cron, periods in (await database.write(live_through, zone, RULES, lambda _: moments)).items():
        dues = list(calendar(cron, zone))
        latest = {max((due for due in dues if due + runs.GRACE <= now), default=None) for now in moments}
        assert [until for _, until in periods] == sorted(latest - {None})
        assert all(earlier[1] == later[0] for earlier, later in pairwise(periods))


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("cron", RULES)
def test_the_due_times_are_the_calendars_from_any_moment_near_a_change_of_the_clocks(cron, zone):
    dues, days = list(calendar(cron, zone)), [START + timedelta(days=n) for n in range(365)]
    changes = [
        a
        for a, b in pairwise(days)
        if a.astimezone(ZoneInfo(zone)).dst() != b.astimezone(ZoneInfo(zone)).dst()
    ]
    assert len(changes) == 2
    assert [timing.next_due(cron, zone, due) for due in (START, *dues[:-1])] == dues
    for now in (day + timedelta(minutes=minutes) for day in changes for minutes in range(0, 1800, 10)):
        assert timing.next_due(cron, zone, now) == min(due for due in dues if due > now)
        assert timing.last_due(cron, zone, now) == max(due for due in dues if due <= now)


def test_an_hourly_schedule_runs_every_real_hour_of_a_night_that_repeats_one():
    due = datetime(2027, 11, 7, tzinfo=UTC)
    for _ in range(12):
        previous, due = due, timing.next_due("0 * * * *", "America/New_York", due)
        assert due - previous == timedelta(hours=1)
