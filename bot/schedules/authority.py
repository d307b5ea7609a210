"""Whether a person may have a digest sent somewhere: asked when they schedule it, and again at each run."""

from bot.events import Place
from bot.platform import Channel, GoneError, NotJoinedError, Platform
from bot.service import access
from bot.service.runtime import RefusedError
from bot.wording import schedules as words


async def authorize(platform: Platform, owner: str, source: Place, destination: Place | None) -> Channel:
    """Return the facts of the source. With no destination, the digest goes to the owner alone."""
    channel = await access.readable(platform, owner, source)
    if destination:
        await check_destination(platform, owner, channel, destination)
    return channel


async def check_destination(platform: Platform, owner: str, source: Channel, destination: Place) -> Channel:
    try:
        target = source if destination == source.place else await access.joined(platform, destination)
        allowed = await platform.can_schedule(owner, destination)
    except (RefusedError, GoneError, NotJoinedError):
        raise RefusedError(words.NO_DESTINATION[platform.name]) from None
    if not allowed:  # the same answer, so that a hidden channel is not given away
        raise RefusedError(words.NO_DESTINATION[platform.name])
    if target.forum and not destination.thread:
        raise RefusedError(words.FORUM)
    await access.check_audience(platform, source, destination)
    return target
