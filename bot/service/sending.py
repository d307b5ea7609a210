"""Getting a reply out: in parts that fit, and each part once."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta

from bot.events import Place
from bot.platform import RateLimitedError, TooLongError, UnavailableError
from bot.reply import Reply, split
from bot.service.runtime import Runtime

KEY_CHARS = 25
CLOCK_SKEW = timedelta(minutes=5)
LONGEST_PAUSE_SECONDS = 30


async def send(
    reply: Reply, fits: Callable[[Reply], bool], send_part: Callable[[str, Reply], Awaitable[None]]
) -> None:
    """Send each part under a name that is the same next time. Halve any that is too long after all."""

    async def attempt(name: str, part: Reply) -> None:
        try:
            await send_part(name, part)
        except TooLongError:
            if not (half := len(part.blocks) // 2):
                raise
            await attempt(f"{name}a", replace(part, blocks=part.blocks[:half], buttons=()))
            await attempt(f"{name}b", replace(part, blocks=part.blocks[half:], title=""))

    for number, part in enumerate(split(reply, fits)):
        await attempt(str(number), part)


async def post(
    runtime: Runtime, place: Place, reply: Reply, key: str, sent: list[str], tried_at: datetime | None = None
) -> None:
    """Post a reply, adding the ids of its parts to `sent` as they go. Give `tried_at` if this is a retry."""

    async def post_named(name: str, part: Reply) -> None:
        sent.append(await post_part(runtime, place, part, f"{key}/{name}", tried_at))

    await send(reply, runtime.platform(place.workspace).fits, post_named)


async def post_part(
    runtime: Runtime, place: Place, part: Reply, name: str, tried_at: datetime | None = None
) -> str:
    """Post one message, with one more try after a short pause or a failure that turns out to have lost it."""
    platform, began = runtime.platform(place.workspace), runtime.now()
    key = hashlib.sha256(name.encode()).hexdigest()[:KEY_CHARS]
    if tried_at and (earlier := await platform.find_post(place, key, tried_at - CLOCK_SKEW)):
        return earlier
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
