"""The SDK's errors, as the protocol's."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord

from bot.platform import GoneError, NotJoinedError, RateLimitedError, UnavailableError

NETWORK_ERRORS = (OSError, TimeoutError, aiohttp.ClientError)
_BAN_SECONDS = 60  # for a 429 that names no pause


@contextmanager
def translated_errors() -> Iterator[None]:
    """Keep the status and code alone: the SDK's own wording can hold a URL with a token in it."""
    try:
        yield
    except discord.RateLimited as error:
        raise RateLimitedError(error.retry_after) from None
    except discord.HTTPException as error:
        cause = f"Discord answered {error.status}, code {error.code}"
        match error.status:
            # Without a code of Discord's it came from a proxy, and is no reason to erase anything.
            case HTTPStatus.FORBIDDEN if error.code:
                raise NotJoinedError(cause) from None
            case HTTPStatus.NOT_FOUND if error.code:
                raise GoneError(cause) from None
            case HTTPStatus.TOO_MANY_REQUESTS:
                pause = error.response.headers.get("Retry-After", _BAN_SECONDS)
                raise RateLimitedError(float(pause)) from None
        raise UnavailableError(cause) from None
    except (discord.DiscordException, *NETWORK_ERRORS) as error:
        raise UnavailableError(f"Discord could not be used: {type(error).__name__}") from None
