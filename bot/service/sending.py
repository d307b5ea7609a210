"""Getting a reply out: in parts that fit, and each part once."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta

from bot.events import Place
from bot.platform import GoneError, NotJoinedError, RateLimitedError, TooLongError, UnavailableError
from bot.reply import Reply, split
from bot.service.runtime import Runtime

KEY_CHARS = 25
CLOCK_SKEW = timedelta(minutes=5)
IN_FLIGHT = timedelta(seconds=20)  # for this long, a post that cannot be found may yet appear
LONGEST_PAUSE_SECONDS = 30
NOT_TAKEN = (RateLimitedError, TooLongError, GoneError, NotJoinedError)  # any other failure leaves a doubt


async def send(
    reply: Reply, fits: Callable[[Reply], bool], send_part: Callable[[Reply], Awaitable[object]]
) -> None:
    """Send each part in turn. Halve any that is too long after all."""

    async def attempt(part: Reply) -> None:
        try:
            await send_part(part)
        except TooLongError:
            if not (half := len(part.blocks) // 2):
                raise
            await attempt(replace(part, blocks=part.blocks[:half], buttons=()))
            await attempt(replace(part, blocks=part.blocks[half:], title=""))

    for part in split(reply, fits):
        await attempt(part)


async def post(runtime: Runtime, place: Place, reply: Reply) -> None:
    """Post a reply that quotes nothing."""
    fits = runtime.platform(place.workspace).fits
    await send(reply, fits, lambda part: post_part(runtime, place, part, new_key()))


def new_key() -> str:
    return secrets.token_hex(KEY_CHARS // 2)


async def post_part(runtime: Runtime, place: Place, part: Reply, key: str) -> str:
    """Post one message, with one more try after a short pause or a failure that turns out to have lost it."""
    platform, began = runtime.platform(place.workspace), runtime.now()
    try:
        return await platform.post(place, part, key)
    except RateLimitedError as error:
        if error.retry_after > LONGEST_PAUSE_SECONDS:
            raise
        await asyncio.sleep(error.retry_after)
    except UnavailableError:
        if taken := await platform.find_post(place, key, began - CLOCK_SKEW):
            return taken
    return await platform.post(place, part, key)
