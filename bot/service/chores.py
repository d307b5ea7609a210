"""Work that goes on in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta

from bot.platform import RateLimitedError
from bot.service.logs import describe

log = logging.getLogger(__name__)

BUSY_SECONDS = 1.0  # the rest when another process is doing the work
FIRST_RETRY_SECONDS = 2
LONGEST_RETRY_SECONDS = 900


def retry_delay(error: Exception, failures: int) -> timedelta:
    """As long as the platform asks, or else twice as long as the time before."""
    if isinstance(error, RateLimitedError):
        return timedelta(seconds=error.retry_after)
    return timedelta(seconds=min(FIRST_RETRY_SECONDS * 2 ** min(failures, 20), LONGEST_RETRY_SECONDS))


class Chore:
    """Repeats a step, which does some work and says how many seconds to rest, unless woken."""

    def __init__(self, name: str, step: Callable[[], Awaitable[float]]) -> None:
        self.name = name
        self._step = step
        self._woken = asyncio.Event()
        self.resting = asyncio.Event()

    def wake(self) -> None:
        self.resting.clear()
        self._woken.set()

    async def run(self) -> None:
        failures = 0
        while True:
            self.resting.clear()
            self._woken.clear()
            try:
                rest, failures = await self._step(), 0
            except Exception as error:
                log.error("%s failed: %s", self.name, describe(error))
                rest, failures = retry_delay(error, failures).total_seconds(), failures + 1
            if rest > 0 and not self._woken.is_set():
                self.resting.set()
                with suppress(TimeoutError):
                    async with asyncio.timeout(rest):
                        await self._woken.wait()
