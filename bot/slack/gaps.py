"""Times when Slack's events may have been lost, each of which the store must hear of once it is over."""

import logging
import time
from collections.abc import Awaitable, Callable

log = logging.getLogger(__name__)


class Gaps:
    """There is one at the start: the time when Matome was not running."""

    def __init__(self) -> None:
        self._ends: float | None = 0.0  # of the one that is not yet recorded
        self._is_failing = False

    @property
    def are_recorded(self) -> bool:
        return self._ends is None

    def note(self, seconds: float = 0) -> None:
        """Events were lost, and may go on being lost for this long."""
        self._ends = max(self._ends or 0, time.monotonic() + seconds)

    async def report(self, record: Callable[[], Awaitable[None]]) -> None:
        """Record a gap that is over. If that fails, it is left for the next call."""
        if (ends := self._ends) is None or time.monotonic() < ends:
            return
        try:
            await record()
        except Exception as error:
            if not self._is_failing:
                log.warning("A gap in Slack's events cannot be recorded yet (%s)", type(error).__name__)
            self._is_failing = True
        else:
            self._is_failing = False
            if self._ends == ends:
                self._ends = None
