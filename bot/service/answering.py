"""From a call to its handler, and from any failure to words for the asker."""

import logging
import math
from collections.abc import Awaitable, Callable
from typing import Any

from bot.events import Connected
from bot.platform import Call, PlatformError
from bot.reply import Example, Note, Reply, say
from bot.requests import (
    Command,
    DigestRequest,
    NotUnderstoodError,
    Press,
    Request,
    RuleRequest,
    TimezoneRequest,
    grammar,
)
from bot.service import commands, digests, making
from bot.service.exchange import Exchange
from bot.service.logs import describe
from bot.service.presenting import NAME_CHARS, clip
from bot.service.runtime import RefusedError, Runtime
from bot.service.throttle import Throttle
from bot.store import people
from bot.wording import service as words

log = logging.getLogger(__name__)

Handler = Callable[[Exchange, Any], Awaitable[None]]


class Router:
    """Answers each call once, within its asker's limit."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._throttle = Throttle(runtime.settings.requests_per_minute)
        self.handlers: dict[type | str, Handler] = {
            DigestRequest: digests.answer,
            RuleRequest: commands.set_rule,
            TimezoneRequest: commands.set_timezone,
            Press: self._press,
            "help": commands.show_help,
            "status": commands.show_status,
            "optout": commands.opt_out,
            "optin": commands.opt_in,
        }
        self.buttons: dict[str, Handler] = {digests.SHARE: digests.share, making.MORE: digests.show_more}

    async def answer(self, call: Call) -> None:
        store, exchange = self._runtime.store, Exchange.open(self._runtime, call)
        try:
            if not await store.write(people.claim_call, call.place, call.id, store.clock()):
                return
            await exchange.meet()
            request = self._admit(call)
            # At start a call can overtake the news of the gap before it, and a stale store would seem quiet.
            # A button is no sign of that: pressed in a direct message, it may reach another server's process.
            is_button = isinstance(request, Press)
            if not is_button and not await exchange.platform.is_listening(exchange.workspace):
                await store.record(Connected(exchange.workspace))
            handler = self.handlers[request.name if isinstance(request, Command) else type(request)]
            await handler(exchange, request)
        except Exception as error:
            await exchange.remark(_explain(exchange, error))

    def _admit(self, call: Call) -> Request:
        """Count a call against its asker's limit, and parse it. Opting out is never refused."""
        wait = self._throttle.admit((call.place.workspace, call.asker), self._runtime.now())
        request = grammar.understood(call.request) if isinstance(call.request, str) else call.request
        if wait and request != Command("optout"):
            limit = self._runtime.settings.requests_per_minute
            raise RefusedError(words.TOO_MANY_REQUESTS, limit=limit, seconds=math.ceil(wait.total_seconds()))
        if isinstance(request, NotUnderstoodError):
            raise request
        return request

    async def _press(self, exchange: Exchange, press: Press) -> None:
        store = self._runtime.store
        offer = await store.read(people.find_offer, exchange.workspace, press.value)
        if not offer or offer.asker not in ("", exchange.call.asker):
            raise RefusedError(words.BUTTON_EXPIRED)
        async with store.turn(f"button/{offer.id}"):  # the two presses of a double click
            await self.buttons[offer.kind](exchange, offer)


def _explain(exchange: Exchange, error: Exception) -> Reply:
    language = exchange.language
    if isinstance(error, RefusedError):
        return say(error.reason(language, **error.values))
    if isinstance(error, NotUnderstoodError):
        phrase = words.SOMETHING_MISSING if error.incomplete else words.NOT_UNDERSTOOD
        examples = (Example(f"/digest {error.example}"), Example("/digest help", words.SEE_HELP(language)))
        return Reply(blocks=(Note(phrase(language, word=clip(error.word, NAME_CHARS))), *examples))
    log.error("A call in %s failed: %s", exchange.call.place.channel, describe(error))
    if isinstance(error, PlatformError):
        return say(words.PLATFORM_FAILED(language, platform=exchange.platform.name))
    return say(words.FAILED(language))
