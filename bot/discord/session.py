"""Signing in, and staying connected without using up Discord's daily allowance of sessions."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import discord
from discord import app_commands
from discord.backoff import ExponentialBackoff

from bot.discord import doctor
from bot.discord.errors import translated_errors
from bot.discord.gateway import Gateway
from bot.discord.options import Translator
from bot.platform import Finding, PlatformError, UnavailableError
from core.errors import MatomeError

log = logging.getLogger(__name__)

_CLOSE_CODES = {
    4004: doctor.BAD_TOKEN,
    4010: Finding(
        "Discord refuses the shard", "Check MATOME_DISCORD_SHARD_IDS and MATOME_DISCORD_SHARD_COUNT"
    ),
    4011: Finding("Discord needs more shards", "Raise or unset MATOME_DISCORD_SHARD_COUNT"),
}


class Session:
    """The bot's token, used once however many calls need it."""

    def __init__(self, client: Gateway, token: str) -> None:
        self._client = client
        self._token = token
        self._lock = asyncio.Lock()
        self.token_refused = False

    async def sign_in(self) -> None:
        async with self._lock:
            if self._client.application:
                return
            try:
                await self._client.login(self._token)
            except BaseException as error:
                self.token_refused = isinstance(error, discord.LoginFailure)
                await self._client.http.close()  # each attempt opens an HTTP session of its own
                self._client.http.connector = discord.utils.MISSING
                raise

    async def keep_trying(self, step: Callable[[], Awaitable[None]]) -> None:
        """Repeat a step, with growing pauses, until it ends or the operator must act."""
        backoff = ExponentialBackoff()
        while True:
            try:
                with translated_errors():
                    return await step()
            except PlatformError as error:
                if self.token_refused:
                    raise _fatal(doctor.BAD_TOKEN) from None
                if self._client.is_closed():
                    raise MatomeError(f"Discord ended the connection: {error}") from None
                delay = backoff.delay()
                log.warning("Discord cannot be reached (%s); trying again in %.0f s", error, delay)
                await asyncio.sleep(delay)

    async def stay_connected(self, tree: app_commands.CommandTree) -> None:
        """The SDK resumes and reconnects by itself, once it has connected."""
        await self.sign_in()
        if 0 in (self._client.shard_ids or [0]):
            await tree.set_translator(Translator())
            await tree.sync()
        await self._spare_sessions()
        await self._connect()

    async def _spare_sessions(self) -> None:
        """Discord resets the token of a bot that uses them all, as a crash loop would."""
        limits = await self._client.fetch_session_start_limits()
        if limits.remaining < limits.total / 2:
            shards = len(self._client.shard_ids or ()) or self._client.shard_count or 1
            delay = limits.reset_after / 1000 / max(limits.remaining // shards, 1)
            log.warning("Only %d Discord sessions are left today; waiting %.0f s", limits.remaining, delay)
            await asyncio.sleep(delay)

    async def _connect(self) -> None:
        try:
            await self._client.connect()
        except discord.PrivilegedIntentsRequired:
            raise _fatal(doctor.NO_INTENT) from None
        except discord.ConnectionClosed as error:
            if error.code in _CLOSE_CODES:
                raise _fatal(_CLOSE_CODES[error.code]) from None
            raise UnavailableError(f"close code {error.code}") from None


def _fatal(finding: Finding) -> MatomeError:
    return MatomeError(f"{finding.text}. {finding.fix}.")
