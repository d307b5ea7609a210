"""Time zones by name, in any letter case."""

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.requests import NotUnderstoodError


@cache
def zone_names() -> dict[str, str]:
    """Each zone's IANA name, under its lower-case form."""
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


def find_zone(name: str, example: str = "timezone Asia/Tokyo") -> ZoneInfo:
    if name.lower() not in zone_names():
        raise NotUnderstoodError(name, example)
    return ZoneInfo(zone_names()[name.lower()])
