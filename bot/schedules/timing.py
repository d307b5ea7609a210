"""When a schedule is due. Hours and weekdays are those of its zone; the results are in UTC."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim


def next_due(cron: str, zone: str, after: datetime) -> datetime:
    times = (time.astimezone(UTC) for time in CronSim(cron, after.astimezone(ZoneInfo(zone))))
    # In the hour that a change of the clocks repeats, the first answer can lie in the past.
    return next(time for time in times if time > after)


def last_due(cron: str, zone: str, until: datetime) -> datetime:
    """The latest time that is not after `until`."""
    times = (time.astimezone(UTC) for time in CronSim(cron, until.astimezone(ZoneInfo(zone)), reverse=True))
    due = next(time for time in times if time <= until)
    while (later := next_due(cron, zone, due)) <= until:  # going back skips the first of a repeated hour
        due = later
    return due
