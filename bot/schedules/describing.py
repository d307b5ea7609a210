"""A schedule in words."""

import re
from zoneinfo import ZoneInfo

from bot.schedules.book import Schedule
from bot.wording import Language
from bot.wording import schedules as words

_PLAIN = re.compile(r"(\d+) (\d+) \* \* (\*|1-5|[0-7])")


def recurrence(cron: str, language: Language) -> str:
    if not (match := _PLAIN.fullmatch(cron)):
        return f'cron "{cron}"'
    time = f"{int(match[2]):02}:{int(match[1]):02}"
    if match[3].isdigit():
        return words.WEEKLY(language, day=_weekday(int(match[3]), language), time=time)
    return (words.DAILY if match[3] == "*" else words.WEEKDAYS)(language, time=time)


def summary(schedule: Schedule, language: Language) -> str:
    return f"{schedule.label} · {recurrence(schedule.plan.cron, language)} {schedule.plan.zone}"


def outlook(schedule: Schedule, language: Language) -> str:
    """Its next run, or why there is none."""
    if schedule.state == "paused":
        return words.PAUSED(language, reason=schedule.reason)
    due = schedule.next_due.astimezone(ZoneInfo(schedule.plan.zone))
    day = _weekday(due.isoweekday(), language)
    return words.NEXT_RUN(language, day=day, date=f"{due:%Y-%m-%d}", time=f"{due:%H:%M}", zone=due.tzinfo)


def _weekday(number: int, language: Language) -> str:
    return words.DAY_NAMES(language).split()[number % 7]
