"""One Discord server as it is now: from the gateway's live copy, or else fetched for the occasion."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import discord

from bot.discord.access import HIDDEN_NAME, Room, is_room, reads
from bot.discord.errors import NETWORK_ERRORS, translated_errors
from bot.events import Place
from bot.platform import GoneError, NotJoinedError

MEMBERS_PER_QUERY = 100


def snowflake(text: str) -> int:
    """Read an id, which may have been typed by hand."""
    if not (text.isascii() and text.isdigit() and 0 < len(text) <= 20 and int(text) < 2**63):
        raise GoneError("not a Discord id")
    return int(text)


@dataclass(frozen=True, slots=True)
class Server:
    """A server, its channels, and Matome as one of its members."""

    guild: discord.Guild
    me: discord.Member
    fetched_rooms: dict[int, Room] | None = None

    @classmethod
    async def fetch(cls, client: discord.Client, guild_id: int) -> Self:
        assert client.user is not None
        try:
            with translated_errors():
                guild = await client.fetch_guild(guild_id, with_counts=False)
        except NotJoinedError:
            raise GoneError("Matome is not in this server") from None
        me = await guild.fetch_member(client.user.id)
        return cls(guild, me, {room.id: room for room in await guild.fetch_channels() if is_room(room)})

    @property
    def is_live(self) -> bool:
        return self.fetched_rooms is None

    def rooms(self) -> list[Room]:
        channels = self.guild.channels if self.fetched_rooms is None else self.fetched_rooms.values()
        return sorted(filter(is_room, channels), key=lambda room: (room.position, room.id))

    def find_room(self, room_id: int) -> Room | None:
        if self.fetched_rooms is not None:
            return self.fetched_rooms.get(room_id)
        room = self.guild.get_channel(room_id)
        return room if is_room(room) else None

    def room(self, place: Place) -> Room:
        if room := self.find_room(snowflake(place.channel)):
            return room
        raise GoneError("no such channel in this server")

    def readable_room(self, place: Place) -> Room:
        """Without Read Message History, Discord lists no messages and reports no error."""
        room = self.room(place)
        if not reads(self.me, room):
            raise NotJoinedError("Matome may not read this channel")
        return room

    async def thread(self, place: Place) -> discord.Thread:
        thread = await self.fetch_thread(snowflake(place.thread))
        if str(thread.parent_id) != place.channel:
            raise GoneError("no such thread in this channel")
        return thread

    async def fetch_thread(self, thread_id: int) -> discord.Thread:
        """Archived threads are not in the live copy."""
        with suppress(discord.InvalidData):  # it belongs to another server
            thread = self.guild.get_thread(thread_id) or await self.guild.fetch_channel(thread_id)
            if isinstance(thread, discord.Thread):
                return thread
        raise GoneError("no such thread in this server")

    async def member(self, person: str) -> discord.Member | None:
        """Always asks Discord: without the members intent, no event tells of a lost role or a departure."""
        try:
            return await self.guild.fetch_member(snowflake(person))
        except (discord.NotFound, GoneError):
            return None

    async def permissions(self, member: discord.Member, place: Place) -> discord.Permissions | None:
        """What a member may do in a channel or thread; None if they may not read it."""
        room = self.room(place)
        if room.name == HIDDEN_NAME:
            raise NotJoinedError("Matome may not see who reads this channel")
        if not reads(member, room):
            return None
        allowed = room.permissions_for(member)
        if place.thread:
            thread = await self.thread(place)
            # The SDK's permissions for a thread ignore that a private one admits its members alone.
            if thread.is_private() and not (allowed.manage_threads or await _has_joined(member, thread)):
                return None
            allowed.send_messages = allowed.send_messages_in_threads and (
                allowed.manage_threads or not thread.locked
            )
        return allowed

    async def learn_nicknames(self, users: set[int]) -> None:
        """Pages of history and forwards come without them. If this fails, people go by their global names."""
        unknown = [user for user in users if not self.guild.get_member(user)] if self.is_live else []
        with suppress(*NETWORK_ERRORS):
            for batch in discord.utils.as_chunks(unknown, MEMBERS_PER_QUERY):
                await self.guild.query_members(user_ids=batch, limit=MEMBERS_PER_QUERY)


async def _has_joined(member: discord.Member, thread: discord.Thread) -> bool:
    try:
        await thread.fetch_member(member.id)
    except discord.NotFound:
        return False
    return True
