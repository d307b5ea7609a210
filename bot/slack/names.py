"""The names behind the ids in messages. They are cached, so nothing about access is decided here."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from functools import partial

from bot.platform import GoneError
from bot.slack.api import Api, ForbiddenError
from bot.slack.markup import Json
from bot.slack.payloads import user_name

LIFETIME_SECONDS = 3600
MOST_SINGLE_LOOKUPS = 20  # for more users than this, listing all of them takes fewer calls
EVERYBODY = "*"


class Names:
    """Users, user groups and public channels by id. An empty name means that Slack will not tell."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self.known: dict[str, str] = {}
        self.bots: set[str] = set()
        self._lookups: dict[str, asyncio.Task[None]] = {}
        self._expires: dict[str, float] = {}  # an expired name still serves if Slack will not answer

    def remember(self, user: Json) -> None:
        self._note(user["id"], user_name(user))
        if user.get("is_bot"):
            self.bots.add(user["id"])

    def missing(self, ids: Iterable[str]) -> set[str]:
        now = time.monotonic()
        return {each for each in ids if self._expires.get(each, now) <= now}

    async def learn(self, ids: set[str]) -> None:
        if len(ids) > MOST_SINGLE_LOOKUPS and self.missing([EVERYBODY]):
            await self._shared(EVERYBODY, self._list_users)
        await asyncio.gather(
            *(self._shared(each, partial(self._look_up, each)) for each in self.missing(ids))
        )

    async def _shared(self, key: str, look_up: Callable[[], Coroutine[None, None, None]]) -> None:
        """Let a burst of messages by one new author wait for the same call."""
        if key not in self._lookups:
            self._lookups[key] = asyncio.create_task(look_up())
            self._lookups[key].add_done_callback(partial(self._finish, key))
        await asyncio.shield(self._lookups[key])

    def _finish(self, key: str, lookup: asyncio.Task[None]) -> None:
        del self._lookups[key]
        if not lookup.cancelled():
            lookup.exception()  # those who still wait get it; if none does, it is of no interest

    async def _list_users(self) -> None:
        with suppress(ForbiddenError):
            async for user in self._api.items("users.list", "members"):
                self.remember(user)
        self._note(EVERYBODY, "")

    async def _look_up(self, id_: str) -> None:
        with suppress(GoneError, ForbiddenError):
            if id_.startswith(("U", "W")):
                self.remember((await self._api.read("users.info", user=id_))["user"])
            elif id_.startswith("S"):
                for group in (await self._api.read("usergroups.list"))["usergroups"]:
                    self._note(group["id"], group["handle"])
            elif id_.startswith("C"):
                channel = (await self._api.read("conversations.info", channel=id_))["channel"]
                # Slack hides a private channel's name from those who are not in it.
                self._note(id_, "" if channel.get("is_private") else channel.get("name", ""))
        self._note(id_, self.known.get(id_, ""))

    def _note(self, id_: str, name: str) -> None:
        self.known[id_] = name
        self._expires[id_] = time.monotonic() + LIFETIME_SECONDS
