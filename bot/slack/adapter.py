"""Slack, as the service sees it: one workspace, over Socket Mode."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

from pydantic import SecretStr

from bot.events import Connected, Message, Place, Uninstalled
from bot.platform import Channel, Finding, GoneError, Inbox, NotJoinedError, Page, Person, PlatformError
from bot.reply import Reply
from bot.settings import Settings
from bot.slack import blocks, doctor
from bot.slack.api import Api, ForbiddenError, TokenError, UninstalledError
from bot.slack.connection import Backoff, Connection
from bot.slack.identity import Identity
from bot.slack.listeners import Listeners
from bot.slack.markup import Json
from bot.slack.messages import Messages, metadata
from bot.slack.names import MOST_SINGLE_LOOKUPS
from bot.slack.payloads import permalink, user_name
from core.errors import MatomeError

CHANNEL_TYPES = "public_channel,private_channel"
SHARED_FLAGS = ("is_ext_shared", "is_pending_ext_shared", "is_org_shared")
OUTSIDER_FLAGS = ("is_restricted", "is_ultra_restricted", "is_stranger")

log = logging.getLogger(__name__)


class SlackPlatform:
    """Meets `bot.platform.Platform`."""

    name = "Slack"
    _me: Identity
    _messages: Messages

    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        token = _reveal(settings.slack_bot_token)
        self._api = Api(token, settings.slack_api_url)
        # Once the app is uninstalled, Slack no longer says whose token this was.
        self._installation = hashlib.sha256(token.encode()).hexdigest()
        self._app_token = _reveal(settings.slack_app_token)
        self._connection = Connection(self._api, self._app_token)
        self._joins_channels = settings.join_public_channels
        self._inbox = inbox
        self._team: str | None = None

    async def run(self) -> None:
        try:
            await self.sign_in()
            await self._listen()
        finally:
            await self.close()

    async def sign_in(self) -> None:
        backoff = Backoff()
        while self._team is None:
            try:
                self._me = await Identity.fetch(self._api)
            except UninstalledError as error:
                await self._inbox.record(Uninstalled(self._installation, lambda _: True))
                raise MatomeError(
                    f"The Slack app was uninstalled ({error}). Install it again. {doctor.BOT_TOKEN_FIX}"
                ) from None
            except TokenError as error:
                raise MatomeError(f"Slack refuses the bot token ({error}). {doctor.BOT_TOKEN_FIX}") from None
            except PlatformError as error:
                await backoff.wait(error)
            else:
                if not self._me.bot:  # a person's token would open their private channels to the bot
                    raise MatomeError(f"SLACK_BOT_TOKEN is not a bot's token. {doctor.BOT_TOKEN_FIX}")
                self._messages = Messages(self._api, self._me)
                self._team = self._me.team

    async def close(self) -> None:
        await self._api.close()

    async def is_listening(self, workspace: str | None = None) -> bool:
        return workspace in (None, self._team) and await self._connection.is_listening()

    async def check(self) -> list[Finding]:
        try:
            return await doctor.examine(self._api, self._app_token, joins_channels=self._joins_channels)
        finally:
            await self.close()

    def serves(self, workspace: str) -> bool:
        return workspace == self._team

    async def channels(self, workspace: str) -> list[Channel]:
        with _gone_if_uninstalled():
            return [self._describe(each, joined=True) for each in await self._conversations()]

    async def channel(self, place: Place) -> Channel:
        if not self.serves(place.workspace):
            raise GoneError("another workspace")
        if _is_direct(place):
            return Channel(place=place, name="", private=True, direct=True)
        info = await self._info(place)
        return self._describe(info, joined=bool(info.get("is_member")), thread=place.thread)

    async def join_public_channels(self, workspace: str) -> None:
        with _gone_if_uninstalled():
            async for each in self._api.items("conversations.list", "channels", exclude_archived=True):
                if not each.get("is_member"):
                    try:
                        await self._api.read("conversations.join", channel=each["id"])
                    except (GoneError, NotJoinedError, ForbiddenError) as error:
                        log.warning("Could not join %s (%s)", each["id"], error)

    async def has_outsiders(self, place: Place) -> bool:
        if _is_direct(place) or any(map((await self._info(place)).get, SHARED_FLAGS)):
            return True
        members = {each async for each in self._members(place)}
        if len(members) <= MOST_SINGLE_LOOKUPS:
            try:
                users = await asyncio.gather(*map(self._user, members))
            except GoneError:  # Slack hides some outsiders altogether
                return True
        else:
            users = [each async for each in self._api.items("users.list", "members")]
        return not members <= {user["id"] for user in users if self._is_insider(user)}

    async def person(self, workspace: str, person: str) -> Person:
        user = await self._user(person)
        name, profile = user_name(user), user.get("profile") or {}
        others = dict.fromkeys((profile.get("real_name"), user.get("name")))
        return Person(
            id=person,
            name=name,
            other_names=tuple(each for each in others if each and each != name),
            zone=user.get("tz"),
            locale=user.get("locale"),
            admin=self._is_insider(user) and bool(user.get("is_admin") or user.get("is_owner")),
        )

    async def groups_of(self, workspace: str, person: str) -> list[str]:
        try:
            groups = (await self._api.read("usergroups.list", include_users=True))["usergroups"]
        except ForbiddenError:  # free workspaces have no user groups
            return []
        return [group["id"] for group in groups if person in group.get("users", ())]

    async def channels_of(self, workspace: str, person: str) -> list[Channel]:
        theirs, ours = await asyncio.gather(
            self._conversations(user=person, exclude_archived=True), self._conversations()
        )
        joined = {each["id"] for each in ours}
        return [self._describe(each, joined=each["id"] in joined) for each in theirs]

    async def can_read(self, person: str, place: Place) -> bool:
        """Only members may, even of a public channel: that holds for guests and outsiders as well."""
        if not self.serves(place.workspace):
            return False
        if _is_direct(place):
            return await self.direct(place.workspace, person) == place.parent
        with suppress(GoneError):
            async for member in self._members(place):
                if member == person:
                    return True
        return False

    async def can_post(self, person: str, place: Place) -> bool:
        return await self.can_read(person, place)

    async def can_manage(self, person: str, place: Place) -> bool:
        return (await self.person(place.workspace, person)).admin

    async def can_schedule(self, person: str, place: Place) -> bool:
        return await self.can_post(person, place)

    async def history(self, place: Place, cursor: str | None, oldest: datetime) -> Page:
        return await self._messages.history(place, cursor, oldest)

    async def threads(self, place: Place, cursor: str | None, oldest: datetime) -> Page:
        return Page()  # `history` lists them all

    async def starter(self, thread: Place) -> Message:
        return await self._messages.starter(thread)

    def link(self, place: Place, message: str) -> str:
        return permalink(
            self._me.url, place.channel, message, None if place.thread == message else place.thread
        )

    def fits(self, reply: Reply) -> bool:
        return blocks.fits(reply)

    async def direct(self, workspace: str, person: str) -> Place:
        return self._me.place((await self._api.read("conversations.open", users=person))["channel"]["id"])

    async def post(self, place: Place, reply: Reply, key: str) -> str:
        sent = await self._api.call(
            "chat.postMessage",
            channel=place.channel,
            thread_ts=place.thread or None,
            metadata=metadata(key),
            mrkdwn=False,
            unfurl_links=False,
            unfurl_media=False,
            **blocks.render(reply),
        )
        return str(sent["ts"])

    async def find_post(self, place: Place, key: str, after: datetime) -> str | None:
        return await self._messages.find_post(place, key, after)

    async def update(self, place: Place, message: str, reply: Reply) -> None:
        await self._api.call("chat.update", channel=place.channel, ts=message, **blocks.render(reply))

    async def delete(self, place: Place, message: str) -> None:
        await self._api.call("chat.delete", channel=place.channel, ts=message)

    async def _listen(self) -> None:
        if not self._app_token:
            raise MatomeError(doctor.APP_TOKEN_FIX)
        listeners = Listeners(self._api, self._me, self._messages, self._inbox)
        connected = Connected(self._me.team, self._installation)
        try:
            await self._connection.run(listeners.app, lambda: self._inbox.record(connected))
        except (TokenError, ForbiddenError) as error:
            raise MatomeError(
                f"Slack refuses the app-level token ({error}). {doctor.APP_TOKEN_FIX}"
            ) from None
        finally:
            await listeners.close()

    async def _user(self, person: str) -> Json:
        user: Json = (await self._api.read("users.info", user=person, include_locale=True))["user"]
        return user

    async def _info(self, place: Place) -> Json:
        info: Json = (await self._api.read("conversations.info", channel=place.channel))["channel"]
        return info

    async def _conversations(self, **arguments: Any) -> list[Json]:
        listing = self._api.items("users.conversations", "channels", types=CHANNEL_TYPES, **arguments)
        return [each async for each in listing]

    def _members(self, place: Place) -> AsyncIterator[str]:
        return self._api.items("conversations.members", "members", channel=place.channel)

    def _is_insider(self, user: Json) -> bool:
        teams = [user.get("team_id"), *(user.get("enterprise_user") or {}).get("teams", ())]
        return self._me.team in teams and not any(map(user.get, OUTSIDER_FLAGS))

    def _describe(self, info: Json, *, joined: bool, thread: str = "") -> Channel:
        direct = bool(info.get("is_im") or info.get("is_mpim"))
        return Channel(
            place=self._me.place(info["id"], thread),
            name=info.get("name", ""),
            joined=joined,
            private=direct or bool(info.get("is_private")),
            direct=direct,
        )


@contextmanager
def _gone_if_uninstalled() -> Iterator[None]:
    try:
        yield
    except UninstalledError as error:
        raise GoneError(str(error)) from None


def _is_direct(place: Place) -> bool:
    return place.channel.startswith("D")


def _reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""
