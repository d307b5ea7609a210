"""Slack's Web API, with its failures put in the service's terms."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property
from typing import Any, TypeVar

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.platform import (
    GoneError,
    NotJoinedError,
    PlatformError,
    RateLimitedError,
    TooLongError,
    UnavailableError,
)
from bot.slack.markup import Json

PAGE_SIZE = 999
TIMEOUT_SECONDS = 20
LONGEST_WAIT_SECONDS = 10  # for a rate limit, while somebody waits for an answer
ATTEMPTS = 3

T = TypeVar("T")

# Below this level the SDKs log whole payloads, so it holds whatever the operator's level is.
sdk_log = logging.getLogger("bot.slack.sdk")
sdk_log.setLevel(logging.ERROR)


class TokenError(UnavailableError):
    """Slack does not accept the token."""


class UninstalledError(TokenError):
    """The app was removed from the workspace."""


class ForbiddenError(UnavailableError):
    """The app's scopes or the workspace's plan do not allow the method. It says nothing of any channel."""


_ERRORS: dict[type[PlatformError], str] = {
    GoneError: "channel_not_found thread_not_found message_not_found user_not_found user_not_visible"
    " user_disabled cannot_dm_bot cannot_reply_to_message",
    NotJoinedError: "not_in_channel user_not_in_channel is_archived messages_tab_disabled edit_window_closed"
    " cant_update_message cant_delete_message posting_to_channel_denied restricted_action"
    " restricted_action_read_only_channel restricted_action_thread_only_channel"
    " restricted_action_thread_locked restricted_action_non_threadable_channel",
    ForbiddenError: "missing_scope paid_teams_only plan_upgrade_required",
    TooLongError: "msg_blocks_too_long msg_too_long",
    TokenError: "invalid_auth not_authed token_revoked token_expired not_allowed_token_type",
    UninstalledError: "account_inactive",
}


class Api:
    """One pool of connections. A write is never resent unless Slack has said that it did not take it."""

    def __init__(self, token: str, url: str) -> None:
        self._token = token
        self._url = url
        self._paused_until: dict[str, float] = {}  # Slack limits each method apart

    @cached_property
    def client(self) -> AsyncWebClient:
        session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS))
        # By default the SDK resends after a dropped connection, which can post a message twice.
        return AsyncWebClient(self._token, self._url, session=session, retry_handlers=[], logger=sdk_log)

    async def close(self) -> None:
        if client := self.__dict__.pop("client", None):
            await client.session.close()

    async def call(self, method: str, **arguments: Any) -> AsyncSlackResponse:
        """Make one attempt; none at all while Slack has asked for a pause."""
        limited = f"{method} {arguments['channel']}" if method == "chat.postMessage" else method
        if (pause := self._paused_until.get(limited, 0) - time.monotonic()) > 0:
            raise RateLimitedError(pause)
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            if method.startswith("chat."):
                return await self.client.api_call(method, json=given)
            return await self.client.api_call(method, params=given)
        except SlackApiError as error:
            data = getattr(error.response, "data", None)
            code = data.get("error", "") if isinstance(data, dict) else ""
            failure = _failure(
                method, getattr(error.response, "status_code", 0), code, error.response.headers
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            failure = UnavailableError(f"{method}: {type(error).__name__}")
        if isinstance(failure, RateLimitedError):
            self._paused_until[limited] = time.monotonic() + failure.retry_after
        raise failure  # outside the handlers: the SDK's errors quote payloads

    async def read(self, method: str, **arguments: Any) -> AsyncSlackResponse:
        """Call a method that is safe to repeat, riding out brief trouble."""
        return await _patiently(lambda: self.call(method, **arguments), (RateLimitedError, UnavailableError))

    async def items(self, method: str, key: str, **arguments: Any) -> AsyncIterator[Any]:
        """Page through a listing to its end."""
        cursor = None
        while True:
            page = await self.read(method, cursor=cursor, limit=PAGE_SIZE, **arguments)
            for item in page[key]:
                yield item
            if not (cursor := next_cursor(page)):
                return

    async def send(self, method: str, **arguments: Any) -> None:
        """Send an answer that somebody waits for."""
        await _patiently(lambda: self.call(method, **arguments), (RateLimitedError,))

    async def respond(self, url: str, message: Json) -> None:
        """Answer a command or a click where only its sender sees it, even in a channel without Matome."""
        webhook = AsyncWebhookClient(url, session=self.client.session, retry_handlers=[], logger=sdk_log)

        async def attempt() -> None:
            try:
                sent = await webhook.send_dict(
                    {**message, "response_type": "ephemeral", "replace_original": False}
                )
            except (aiohttp.ClientError, TimeoutError) as error:
                raise UnavailableError(f"response_url: {type(error).__name__}") from None
            if sent.status_code != 200:
                # The body is an error code, bare or in JSON, or else a page of HTML.
                code = next((code for code in _ERRORS[TooLongError].split() if code in sent.body), "")
                raise _failure("response_url", sent.status_code, code, sent.headers)

        await _patiently(attempt, (RateLimitedError,))


def next_cursor(page: AsyncSlackResponse) -> str | None:
    return (page.get("response_metadata") or {}).get("next_cursor") or None


def _failure(method: str, status: int, code: str, headers: Json) -> PlatformError:
    if status == 429 or code in ("ratelimited", "rate_limited"):
        return RateLimitedError(float(headers.get("Retry-After", 1)))
    kind = next((kind for kind, codes in _ERRORS.items() if code in codes.split()), UnavailableError)
    return kind(f"{method}: {code or f'HTTP {status}'}")


async def _patiently(attempt: Callable[[], Awaitable[T]], passing: tuple[type[Exception], ...]) -> T:
    for _ in range(ATTEMPTS - 1):
        try:
            return await attempt()
        except passing as error:
            pause = error.retry_after if isinstance(error, RateLimitedError) else 0.05
            if pause > LONGEST_WAIT_SECONDS or isinstance(error, TokenError | ForbiddenError):
                raise
            await asyncio.sleep(pause)
    return await attempt()
