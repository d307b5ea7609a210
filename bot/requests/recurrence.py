"""How often a schedule runs: `daily 09:00`, `weekly mon 9:30`, `毎日 9時`, `cron "0 9 * * 1-5"`."""

import re
from datetime import UTC, datetime, time

from cronsim import CronSim, CronSimError

from bot.requests import NotUnderstoodError
from bot.requests.periods import WEEKDAYS, clock, fold

EXAMPLE = "schedule daily 09:00 Asia/Tokyo"
CRON_FIELDS = 5
DEFAULT_TIME = time(9)

_RECURRENCE = re.compile(
    rf"""(?:
        (?P<daily> daily | every\ day | 毎日 | 每天 | 每日 )
      | (?P<weekdays> weekdays | every\ weekday | 平日 | 工作日 )
      | (?P<weekly> weekly | 毎週 | 每[周週]\ | every\ (?=\w) | 每(?=[周週星]) ) \ ?
        (?P<day> {"|".join(sorted(WEEKDAYS, key=len, reverse=True))} )?
    ) \ ? (?:at\ )? (?P<clock>.*)""",
    re.VERBOSE,
)


def cron_expression(when: str) -> str:
    """Turn a recurrence into five cron fields. The time defaults to 09:00, and a weekly run to Monday."""
    text = fold(when)
    if text.startswith("cron "):
        return _checked(text.removeprefix("cron ").strip("\"'“”‘’` "))
    match = _RECURRENCE.fullmatch(text)
    if not match:
        raise NotUnderstoodError(when.split()[0] if text else "schedule", EXAMPLE, incomplete=not text)
    at = clock(match["clock"]) if match["clock"] else DEFAULT_TIME
    if at is None:
        raise NotUnderstoodError(match["clock"], EXAMPLE)
    days = "*" if match["daily"] else "1-5" if match["weekdays"] else (WEEKDAYS.get(match["day"], 0) + 1) % 7
    return f"{at.minute} {at.hour} * * {days}"


def _checked(expression: str) -> str:
    try:
        if len(expression.split()) == CRON_FIELDS and next(CronSim(expression, datetime.now(UTC)), None):
            return expression
    except (CronSimError, ValueError):
        pass
    raise NotUnderstoodError(expression, 'schedule cron "0 9 * * 1-5" Asia/Tokyo')
