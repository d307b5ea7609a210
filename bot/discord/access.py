"""Who may read what, by Discord's roles and overwrites."""

from typing import TypeGuard

import discord

from bot.events import Place
from bot.platform import Channel

# The channels that hold messages, or threads of them.
Room = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel

# A channel that a bot may not view comes under this name, with overwrites that are made up.
HIDDEN_NAME = "___hidden___"

_TO_READ = discord.Permissions(view_channel=True, read_message_history=True)
_TO_READ_VOICE = _TO_READ | discord.Permissions(connect=True)


def is_room(channel: object) -> TypeGuard[Room]:
    return isinstance(channel, Room)


def reads(who: discord.Member | discord.Role, room: Room) -> bool:
    return room.name != HIDDEN_NAME and room.permissions_for(who) >= _needed_to_read(room)


def is_private(room: Room) -> bool:
    """Whether any member could be kept out, as by an overwrite on one role or person."""
    needed = _needed_to_read(room).value
    denied = any(overwrite.pair()[1].value & needed for overwrite in room.overwrites.values())
    return denied or not reads(room.guild.default_role, room)


def describe(room: Room, me: discord.Member) -> Channel:
    return Channel(
        place=Place(str(room.guild.id), str(room.id)),
        name=room.name,
        joined=reads(me, room),
        private=is_private(room),
        age_restricted=room.is_nsfw(),
        forum=isinstance(room, discord.ForumChannel),
    )


def place_of(channel: Room | discord.Thread) -> Place:
    if isinstance(channel, discord.Thread):
        return Place(str(channel.guild.id), str(channel.parent_id), str(channel.id))
    return Place(str(channel.guild.id), str(channel.id))


def _needed_to_read(room: Room) -> discord.Permissions:
    return _TO_READ_VOICE if isinstance(room, discord.VoiceChannel | discord.StageChannel) else _TO_READ
