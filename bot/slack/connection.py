"""Keeps a Socket Mode connection open, and says when events may have been missed."""

import asyncio
import json
import logging
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.platform import PlatformError, RateLimitedError, UnavailableError
from bot.slack.api import Api, ForbiddenError, TokenError, sdk_log
from bot.slack.gaps import Gaps

FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 120.0
STEADY_SECONDS = 30.0  # a connection that lasts this long ends the back-off
REFRESH_SECONDS = 30.0  # Slack resends an event after a minute, so a refresh this quick loses none
REFRESH_REASONS = ("warning", "refresh_requested")
LIMITED_SECONDS = 60.0  # for each minute in which Slack drops events, it says so once
CONNECT_SECONDS = 10.0
PING_SECONDS = 10.0
CHECK_SECONDS = 1.0

log = logging.getLogger(__name__)


class Backoff:
    """Pauses that double, with jitter so that several machines do not return at once."""

    def __init__(self) -> None:
        self._seconds = FIRST_PAUSE_SECONDS

    async def wait(self, cause: PlatformError) -> None:
        asked = cause.retry_after if isinstance(cause, RateLimitedError) else 0
        pause = max(asked, self._seconds * random.uniform(0.75, 1))
        self._seconds = min(self._seconds * 2, LONGEST_PAUSE_SECONDS)
        log.warning("No connection to Slack (%s); trying again in %.0f s", cause, pause)
        await asyncio.sleep(pause)


class _Socket(SocketModeClient):
    """One connection, which reports its end instead of reconnecting.

    The SDK would retry a spent URL at a fixed pace, and close the old socket before it opens the new.
    """

    def __init__(self, app: AsyncApp, token: str, url: str, gaps: Gaps) -> None:
        super().__init__(token, logger=sdk_log, web_client=app.client, ping_interval=PING_SECONDS)
        self.wss_uri = url
        self.socket_mode_request_listeners.append(self._dispatch)
        self._app = app
        self._gaps = gaps
        self._ended = asyncio.Event()
        self.refresh_by = 0.0  # set once Slack has announced a refresh

    async def enqueue_message(self, message: str) -> None:
        """The queue is too late for this: Slack may close the socket straight after."""
        if '"disconnect"' in message and json.loads(message).get("reason") in REFRESH_REASONS:
            self.refresh_by = time.monotonic() + REFRESH_SECONDS
        await super().enqueue_message(message)

    async def connect_to_new_endpoint(self, force: bool = False) -> None:
        self._ended.set()

    async def serve(self, on_gap: Callable[[], Awaitable[None]]) -> None:
        """Return when the connection is lost, or Slack asks for a new one."""
        while not self._ended.is_set() and await self.is_connected():
            await self._gaps.report(on_gap)
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await self._ended.wait()

    async def _dispatch(self, _: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        if request.payload.get("type") == "app_rate_limited":
            self._gaps.note(LIMITED_SECONDS)
        response = await self._app.async_dispatch(AsyncBoltRequest(mode="socket_mode", body=request.payload))
        if response.status >= 500:
            self._gaps.note()  # Slack will send it again, but only for five minutes
            return
        with suppress(ConnectionError):  # Slack will send it again
            await self.send_socket_mode_response({"envelope_id": request.envelope_id})


class Connection:
    """A succession of sockets. After a refresh, the old one stays open for its last acknowledgements."""

    def __init__(self, api: Api, token: str) -> None:
        self._api = api
        self._token = token
        self._sockets: list[_Socket] = []
        self._gaps = Gaps()
        self._refresh_by = 0.0

    async def is_listening(self) -> bool:
        return self._gaps.are_recorded and bool(await self._open_sockets())

    async def run(self, app: AsyncApp, on_gap: Callable[[], Awaitable[None]]) -> None:
        """Feed the app until cancelled. `on_gap` is awaited once connected, if events may have been lost."""
        backoff = Backoff()
        try:
            while True:
                try:
                    socket = await self._open(app)
                    opened = time.monotonic()
                    await socket.serve(on_gap)
                    self._refresh_by = socket.refresh_by
                    if time.monotonic() - opened < STEADY_SECONDS:
                        raise UnavailableError("the socket did not last")
                    backoff = Backoff()
                except (TokenError, ForbiddenError):
                    raise
                except PlatformError as error:
                    await backoff.wait(error)
                await self._close(keep=(await self._open_sockets())[-1:])
        finally:
            await self._close(keep=[])

    async def _open(self, app: AsyncApp) -> _Socket:
        url = (await self._api.call("apps.connections.open", token=self._token))["url"]
        earlier = await self._open_sockets()
        await self._check_unbroken(earlier)
        self._sockets.append(socket := _Socket(app, self._token, url, self._gaps))
        try:
            # Not `wait_for`, which on Python 3.11 can swallow a cancellation.
            async with asyncio.timeout(CONNECT_SECONDS):
                await socket.connect()  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise UnavailableError("the socket did not open") from None
        await self._check_unbroken(earlier)
        if not self._gaps.are_recorded:
            log.info("Connected to Slack")
        return socket

    async def _check_unbroken(self, earlier: list[_Socket]) -> None:
        """Note a gap, unless an earlier socket has lasted until now or Slack is only refreshing it."""
        if set(earlier).isdisjoint(await self._open_sockets()) and time.monotonic() >= self._refresh_by:
            self._gaps.note()

    async def _open_sockets(self) -> list[_Socket]:
        return [each for each in self._sockets if await each.is_connected()]

    async def _close(self, keep: list[_Socket]) -> None:
        for socket in [each for each in self._sockets if each not in keep]:
            await socket.close()  # type: ignore[no-untyped-call]
            self._sockets.remove(socket)  # only now, so that a stop meanwhile still closes it
