"""Who may see what. Each check asks the platform afresh, and a failure of the platform is a refusal."""

from contextlib import suppress

from bot.events import Place
from bot.platform import Channel, GoneError, NotJoinedError, Platform, PlatformError
from bot.requests import Ref
from bot.requests.periods import fold
from bot.service.runtime import RefusedError
from bot.wording import service as words


async def find_channel(platform: Platform, workspace: str, ref: Ref) -> Place:
    """The channel meant, within the asker's workspace. Whether they may read it is yet to be checked."""
    if ref.id:
        return Place(workspace, ref.id)
    for channel in await platform.channels(workspace):
        if fold(channel.name) == fold(ref.name):
            return channel.place
    raise RefusedError(words.CANNOT_READ)


async def joined(platform: Platform, place: Place, *, named: bool = True) -> Channel:
    """The facts of a place that Matome can read: one that was `named`, or the one where it was asked."""
    invite = RefusedError(words.INVITE[platform.name])
    try:
        channel = await platform.channel(place)
    except NotJoinedError:
        raise invite from None
    except GoneError:
        # The same answer as for a channel that the asker may not read, so that neither gives the other away.
        raise RefusedError(words.CANNOT_READ) if named else invite from None
    if channel.direct:
        raise RefusedError(words.NAME_A_CHANNEL)
    if not channel.joined:
        raise invite
    return channel


async def readable(platform: Platform, person: str, place: Place, *, named: bool = True) -> Channel:
    """The facts of a place that both Matome and the person can read."""
    channel = await joined(platform, place, named=named)
    if not await platform.can_read(person, channel.place):
        raise RefusedError(words.CANNOT_READ)
    return channel


def is_home(source: Channel, destination: Place) -> bool:
    """Whether all who can read the destination are, by that alone, readers of the source."""
    return source.place == destination if source.private_thread else source.place.parent == destination.parent


def is_open(source: Channel) -> bool:
    """Whether every full member of the workspace may read it."""
    return not (source.private or source.private_thread or source.age_restricted)


def check_age(source: Channel, destination: Place) -> None:
    """Permissions say nothing of age, so such text stays in its channel even if only the asker sees it."""
    if source.age_restricted and source.place.parent != destination.parent:
        raise RefusedError(words.AGE_RESTRICTED)


async def check_audience(platform: Platform, source: Channel, destination: Place) -> None:
    """Refuse unless everyone who can read the destination may read the source."""
    if is_home(source, destination):
        return
    check_age(source, destination)
    if not is_open(source) or source.place.workspace != destination.workspace:
        raise RefusedError(words.STAYS_PRIVATE)
    if await platform.has_outsiders(destination):
        raise RefusedError(words.HAS_OUTSIDERS)


async def could_share(platform: Platform, source: Channel, destination: Place) -> bool:
    """Whether a button to share is worth offering. Pressing it makes the real checks."""
    if is_home(source, destination):
        return True
    with suppress(RefusedError, PlatformError):
        return is_open(source) and bool(await joined(platform, destination))
    return False
