"""Discord, as the service sees it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from urllib.parse import quote

import discord

from bot.discord import access, doctor, history, rendering
from bot.discord.commands import command_tree
from bot.discord.errors import translated_errors
from bot.discord.gateway import Gateway
from bot.discord.interactions import answer
from bot.discord.server import Server, snowflake
from bot.discord.session import Session
from bot.events import Message, Place
from bot.platform import Channel, Finding, GoneError, Inbox, Page, Person, PlatformError, UnavailableError
from bot.reply import Reply
from bot.settings import Settings

THREAD_IS_ARCHIVED = 50083


class DiscordPlatform:
    """Meets `bot.platform.Platform`. Without `run`, as in a worker, it asks Discord for everything."""

    name = "Discord"

    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self.client = Gateway(settings, inbox)
        token = settings.discord_token.get_secret_value() if settings.discord_token else ""
        self._session = Session(self.client, token)
        self._tree = command_tree(self.client, partial(answer, inbox))

    async def run(self) -> None:
        try:
            await self._session.keep_trying(partial(self._session.stay_connected, self._tree))
        finally:
            await self.close()

    async def sign_in(self) -> None:
        await self._session.keep_trying(self._session.sign_in)

    async def is_listening(self, workspace: str | None = None) -> bool:
        return self.client.hears(int(workspace)) if workspace else self.client.is_connected()

    async def close(self) -> None:
        if self.client.application:
            await self.client.close()

    async def check(self) -> list[Finding]:
        try:
            async with self._calling():
                return await doctor.examine(self.client)
        except PlatformError as error:
            if self._session.token_refused:
                return [doctor.BAD_TOKEN]
            return [Finding(str(error), "Check that this machine can reach discord.com, and try again")]
        finally:
            await self.close()

    def serves(self, workspace: str) -> bool:
        return workspace.isascii() and workspace.isdigit()

    # Channels

    async def channels(self, workspace: str) -> list[Channel]:
        async with self._mirrored(workspace) as server:
            return [
                access.describe(room, server.me) for room in server.rooms() if access.reads(server.me, room)
            ]

    async def channel(self, place: Place) -> Channel:
        async with self._server(place.workspace) as server:
            if direct := await self._direct_channel(server, place):
                return Channel(place=place, name=str(direct.recipient or ""), private=True, direct=True)
            channel = replace(access.describe(server.room(place), server.me), place=place)
            if not (place.thread and channel.joined):
                return channel
            try:
                thread = await server.thread(place)
            except discord.Forbidden:  # a private thread that Matome has not been added to
                return replace(channel, joined=False, private_thread=True)
            return replace(channel, private_thread=thread.is_private())

    async def join_public_channels(self, workspace: str) -> None:
        """A bot on Discord is in every channel that its role can read."""

    async def has_outsiders(self, place: Place) -> bool:
        """Only a server's own members can read its channels."""
        return False

    # People

    async def person(self, workspace: str, person: str) -> Person:
        async with self._server(workspace) as server:
            member = await server.member(person)
        if member is None:
            raise GoneError("not a member of this server")
        return Person(
            id=person,
            name=member.display_name,
            other_names=tuple({member.name: None, member.global_name or member.name: None}),
            admin=member.guild_permissions.manage_guild,
        )

    async def groups_of(self, workspace: str, person: str) -> list[str]:
        async with self._server(workspace) as server:
            member = await server.member(person)
            return [str(role.id) for role in member.roles if not role.is_default()] if member else []

    async def channels_of(self, workspace: str, person: str) -> list[Channel]:
        async with self._server(workspace) as server:
            member = await server.member(person)
            rooms = [room for room in server.rooms() if member and access.reads(member, room)]
            return [access.describe(room, server.me) for room in rooms]

    async def can_read(self, person: str, place: Place) -> bool:
        return await self._permissions(person, place) is not None

    async def can_post(self, person: str, place: Place) -> bool:
        allowed = await self._permissions(person, place)
        return allowed is not None and allowed.send_messages

    async def can_manage(self, person: str, place: Place) -> bool:
        allowed = await self._permissions(person, place)
        return allowed is not None and allowed.manage_messages

    async def can_schedule(self, person: str, place: Place) -> bool:
        allowed = await self._permissions(person, place)
        return allowed is not None and allowed.manage_messages and allowed.send_messages

    # Reading

    async def history(self, place: Place, cursor: str | None, oldest: datetime) -> Page:
        async with self._mirrored(place.workspace) as server:
            return await history.messages(server, place, cursor, oldest)

    async def threads(self, place: Place, cursor: str | None, oldest: datetime) -> Page:
        async with self._mirrored(place.workspace) as server:
            return await history.threads(server, place, cursor, oldest)

    async def starter(self, thread: Place) -> Message:
        async with self._server(thread.workspace) as server:
            return await history.starter(server, thread)

    # Writing

    def link(self, place: Place, message: str) -> str:
        return f"https://discord.com/channels/{place.workspace}/{place.thread or place.channel}/{message}"

    def fits(self, reply: Reply) -> bool:
        return rendering.fits(reply)

    async def direct(self, workspace: str, person: str) -> Place:
        async with self._calling():
            channel = await self.client.create_dm(discord.Object(snowflake(person)))
            return Place(workspace, str(channel.id))

    async def post(self, place: Place, reply: Reply, key: str) -> str:
        """The nonce stops the SDK's own resends from doubling it; the marker lets `find_post` find it."""
        async with self._calling():
            embeds, view = rendering.embeds(reply, _marker(key)), rendering.buttons(reply, place.workspace)
            return str((await self._target(place).send(embeds=embeds, view=view, nonce=key)).id)

    async def find_post(self, place: Place, key: str, after: datetime) -> str | None:
        async with self._server(place.workspace) as server:
            if not await self._direct_channel(server, place):
                server.readable_room(place)
            async for message in self._target(place).history(limit=None, after=after):
                if message.author.id == server.me.id and any(e.url == _marker(key) for e in message.embeds):
                    return str(message.id)
        return None

    async def update(self, place: Place, message: str, reply: Reply) -> None:
        async with self._calling():
            posted = self._target(place).get_partial_message(snowflake(message))
            embeds, view = rendering.embeds(reply), rendering.buttons(reply, place.workspace)
            try:
                await posted.edit(embeds=embeds, view=view)
            except discord.HTTPException as error:
                if error.code != THREAD_IS_ARCHIVED:
                    raise
                if await self._unarchive(place):
                    await posted.edit(embeds=embeds, view=view)
                else:
                    await posted.delete()  # the one change that a locked thread allows

    async def delete(self, place: Place, message: str) -> None:
        async with self._calling():
            await self._target(place).get_partial_message(snowflake(message)).delete()

    @asynccontextmanager
    async def _calling(self) -> AsyncIterator[None]:
        with translated_errors():
            await self._session.sign_in()
            yield

    @asynccontextmanager
    async def _server(self, workspace: str) -> AsyncIterator[Server]:
        async with self._calling():
            yield await self.client.server(snowflake(workspace))

    @asynccontextmanager
    async def _mirrored(self, workspace: str) -> AsyncIterator[Server]:
        """For calls whose GoneError erases. Only the gateway can tell a removal from an outage."""
        async with self._calling():
            try:
                server = await self.client.server(snowflake(workspace))
            except GoneError:
                raise UnavailableError("this bot cannot reach the server") from None
            yield server

    def _target(self, place: Place) -> discord.PartialMessageable:
        return self.client.get_partial_messageable(snowflake(place.thread or place.channel))

    async def _direct_channel(self, server: Server, place: Place) -> discord.DMChannel | None:
        """None for one of the server's own channels."""
        if server.find_room(snowflake(place.channel)):
            return None
        try:
            channel = await self.client.fetch_channel(snowflake(place.channel))
        except discord.Forbidden:
            channel = None
        if place.thread or not isinstance(channel, discord.DMChannel):
            raise GoneError("no such channel in this server")
        return channel

    async def _permissions(self, person: str, place: Place) -> discord.Permissions | None:
        """What a person may do in a place; None if they may not read it."""
        async with self._server(place.workspace) as server:
            direct = await self._direct_channel(server, place)
            if not (member := await server.member(person)):
                return None
            if direct:
                return discord.Permissions(send_messages=True) if member in direct.recipients else None
            return await server.permissions(member, place)

    async def _unarchive(self, place: Place) -> bool:
        server = await self.client.server(snowflake(place.workspace))
        try:
            await (await server.thread(place)).edit(archived=False)
        except discord.Forbidden:
            return False
        return True


def _marker(key: str) -> str:
    """Discord forgets a nonce after minutes, and never lists it."""
    return f"https://discord.com/channels/@me#{quote(key)}"
