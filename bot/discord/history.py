"""Pages of a channel's messages and threads. A cursor holds ids and times, so it outlives a restart."""

from collections.abc import AsyncIterator, Iterable
from datetime import datetime

import discord

from bot.discord.access import Room
from bot.discord.messages import translate
from bot.discord.server import Server, snowflake
from bot.events import Message, Place
from bot.platform import GoneError, Page, ThreadInfo

PAGE_SIZE = 100


async def messages(server: Server, place: Place, cursor: str | None, oldest: datetime) -> Page:
    room = server.readable_room(place)
    channel = await server.thread(place) if place.thread else room
    if isinstance(channel, discord.ForumChannel):
        return Page()
    before = discord.Object(int(cursor)) if cursor else None
    page = [message async for message in channel.history(limit=PAGE_SIZE, before=before)]
    server.readable_room(place)  # or else a permission lost meanwhile would pass for the end of the history
    more = len(page) == PAGE_SIZE and page[-1].created_at >= oldest
    cursor, horizon = (str(page[-1].id), page[-1].created_at) if more else (None, None)
    return Page(messages=await translate(server, channel, page), cursor=cursor, horizon=horizon)


async def threads(server: Server, place: Place, cursor: str | None, oldest: datetime) -> Page:
    """List the active threads, then the archived public ones, then the archived private ones."""
    room = server.readable_room(place)
    if not isinstance(room, discord.TextChannel | discord.ForumChannel):
        return Page()
    if cursor is None:
        began = discord.utils.utcnow().isoformat()
        # Not from the live copy: a channel's threads reach it some time after the permission to read them.
        active = _belonging_to(room, await server.guild.active_threads())
        return Page(threads=_active_since(active, oldest), cursor=f"{began} public ")

    began, listing, position = cursor.split(" ")
    page = [thread async for thread in _archived(room, listing, position)]
    if len(page) == PAGE_SIZE and listing == "joined":  # in the order of their ids, whatever their age
        cursor = f"{began} joined {page[-1].id}"
    elif len(page) == PAGE_SIZE and page[-1].archive_timestamp >= oldest:
        cursor = f"{began} {listing} {page[-1].archive_timestamp.isoformat()}"
    elif listing == "public" and room.type is discord.ChannelType.text:
        cursor = f"{began} private " if room.permissions_for(server.me).manage_threads else f"{began} joined "
    else:
        # One that was unarchived meanwhile is in neither list, and would be taken for deleted.
        cursor, since = None, datetime.fromisoformat(began)
        listed = server.guild.threads if server.is_live else await server.guild.active_threads()
        page += [thread for thread in _belonging_to(room, listed) if thread.archive_timestamp >= since]
    return Page(threads=_active_since(page, oldest), cursor=cursor)


async def starter(server: Server, place: Place) -> Message:
    """A thread's first message is in its parent channel, except in a forum."""
    room = server.readable_room(place)
    channel = await server.thread(place) if isinstance(room, discord.ForumChannel) else room
    message = await channel.fetch_message(snowflake(place.thread))
    if message.type is discord.MessageType.thread_created:
        raise GoneError("the thread was started without a message")
    [first] = await translate(server, channel, [message])
    return first


def _belonging_to(room: Room, listed: Iterable[discord.Thread]) -> list[discord.Thread]:
    return [thread for thread in listed if thread.parent_id == room.id]


def _archived(
    room: discord.TextChannel | discord.ForumChannel, listing: str, position: str
) -> AsyncIterator[discord.Thread]:
    before: discord.Object | datetime | None = None
    if position:
        before = discord.Object(int(position)) if listing == "joined" else datetime.fromisoformat(position)
    if listing == "public" or isinstance(room, discord.ForumChannel):
        return room.archived_threads(limit=PAGE_SIZE, before=before)
    return room.archived_threads(private=True, joined=listing == "joined", limit=PAGE_SIZE, before=before)


def _active_since(listed: Iterable[discord.Thread], oldest: datetime) -> list[ThreadInfo]:
    found = (
        ThreadInfo(str(thread.id), discord.utils.snowflake_time(thread.last_message_id or thread.id))
        for thread in listed
    )
    return sorted((info for info in found if info.latest >= oldest), key=lambda info: info.latest)[::-1]
