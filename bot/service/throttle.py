"""Limits the requests of each person."""

from collections import OrderedDict
from collections.abc import Hashable
from datetime import datetime, timedelta

WINDOW = timedelta(minutes=1)


class Throttle:
    """Allows so many requests in any minute. Refused ones do not count."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._recent: OrderedDict[Hashable, list[datetime]] = OrderedDict()  # the longest silent first

    def admit(self, asker: Hashable, now: datetime) -> timedelta | None:
        """Count a request, or say how long until there is room for one."""
        while self._recent and next(iter(self._recent.values()))[-1] <= now - WINDOW:
            self._recent.popitem(last=False)
        times = [time for time in self._recent.get(asker, ()) if time > now - WINDOW]
        if len(times) >= self._limit:
            return times[0] + WINDOW - now
        self._recent[asker] = [*times, now]
        self._recent.move_to_end(asker)
        return None
