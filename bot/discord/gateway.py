"""The connection to Discord, and its events as the store's.

Only raw events are used for messages: the others cover just those that the SDK has in memory.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord
from discord.backoff import ExponentialBackoff
from discord.utils import utcnow

from bot.discord import interactions
from bot.discord.access import Room, is_room, place_of, reads
from bot.discord.errors import translated_errors
from bot.discord.messages import emoji_key, request_in, translate
from bot.discord.server import Server
from bot.events import Connected, Deleted, Event, Joined, Place, Reacted, Removed, Renamed, Uninstalled
from bot.platform import Call, GoneError, Inbox, NotJoinedError, UnavailableError
from bot.settings import Settings

log = logging.getLogger(__name__)

INTENTS = discord.Intents(guilds=True, guild_messages=True, message_content=True, guild_reactions=True)
LONGEST_PAUSE_SECONDS = 30  # a longer rate limit is raised, not waited out; the SDK allows no less

_Reaction = (
    discord.RawReactionActionEvent | discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent
)


class Gateway(discord.AutoShardedClient):
    """Feeds the inbox, and keeps a live copy of each server while it is connected."""

    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        logging.getLogger("discord").setLevel(logging.WARNING)  # below that it logs whole payloads
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_PAUSE_SECONDS,
            shard_count=settings.discord_shard_count,
        )
        self.shard_ids = list(settings.discord_shard_ids) if settings.discord_shard_ids else None
        self._inbox = inbox
        self._readable: defaultdict[int, dict[int, set[int]]] = defaultdict(dict)  # shard -> server -> rooms
        self._connected: set[int] = set()  # shards
        self._announced: set[int] = set()  # servers whose latest gap has been recorded
        self._repairs: dict[int, asyncio.Task[None]] = {}

    async def server(self, guild_id: int) -> Server:
        guild = self.get_guild(guild_id)
        if guild and self._is_live(guild):
            return Server(guild, guild.me)
        try:
            return await Server.fetch(self, guild_id)
        except GoneError:
            if guild and guild.unavailable:  # an outage must not pass for a removal, which erases
                raise UnavailableError("the server is unavailable") from None
            raise

    def hears(self, guild_id: int) -> bool:
        """Whether a server's events arrive here, and the store knows of any gap in them."""
        guild = self.get_guild(guild_id)
        return (
            bool(guild and self._is_live(guild) and guild_id in self._announced)
            and guild_id not in self._repairs
        )

    def is_connected(self) -> bool:
        shards = set(self.shard_ids or range(self.shard_count or 1))
        return shards <= self._connected and not self.is_closed()

    @property
    def _installation(self) -> str:
        assert self.user is not None
        return str(self.user.id)

    def _is_live(self, guild: discord.Guild) -> bool:
        shard = guild.shard_id
        return not guild.unavailable and shard in self._connected and guild.id in self._readable[shard]

    async def close(self) -> None:
        for repair in self._repairs.values():
            repair.cancel()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await interactions.answer_press(self._inbox, interaction)

    # Sessions and servers

    async def on_shard_connect(self, shard_id: int) -> None:
        """A session begins with a list of all the shard's servers, those in an outage too."""
        self._readable[shard_id].clear()
        self._connected.add(shard_id)

        def is_left_out(workspace: str) -> bool:
            guild_id = int(workspace)
            return (guild_id >> 22) % (self.shard_count or 1) == shard_id and not self.get_guild(guild_id)

        await self._inbox.record(Uninstalled(self._installation, is_left_out))

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connected.discard(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._connected.add(shard_id)

    async def on_shard_ready(self, shard_id: int) -> None:
        """A server that a new session does not bring back removed Matome during the gap."""
        for guild in list(self.guilds):
            if guild.shard_id == shard_id and not (guild.unavailable or guild.id in self._readable[shard_id]):
                await self.on_guild_remove(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._readable[guild.shard_id][guild.id] = _readable_rooms(guild)
        log.info("Connected to the Discord server %d", guild.id)
        self._announced.discard(guild.id)
        await self._record(guild.id, Connected(str(guild.id), self._installation))
        self._announced.add(guild.id)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._readable[guild.shard_id].pop(guild.id, None)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.on_guild_available(guild)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._readable[guild.shard_id].pop(guild.id, None)
        await self._record(guild.id, Removed(Place(str(guild.id), ""), utcnow()))

    # Matome joins and leaves a channel by gaining and losing the permission to read it.

    async def on_guild_channel_create(self, channel: discord.abc.GuildChannel) -> None:
        await self._review_access(channel.guild)

    async def on_guild_channel_update(self, _: object, channel: discord.abc.GuildChannel) -> None:
        await self._review_access(channel.guild)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._review_access(channel.guild)

    async def on_guild_role_update(self, _: object, role: discord.Role) -> None:
        await self._review_access(role.guild)

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._review_access(role.guild)

    async def on_member_update(self, _: object, member: discord.Member) -> None:
        await self._review_access(member.guild)

    async def _review_access(self, guild: discord.Guild) -> None:
        servers = self._readable[guild.shard_id]
        if guild.id in servers:
            before, servers[guild.id] = servers[guild.id], _readable_rooms(guild)
            now, workspace = servers[guild.id], str(guild.id)
            joined = [Joined(Place(workspace, str(room))) for room in now - before]
            left = [Removed(Place(workspace, str(room)), utcnow()) for room in before - now]
            await self._record(guild.id, *joined, *left)

    # Threads

    async def on_thread_join(self, thread: discord.Thread) -> None:
        if thread.is_private():
            await self._record(thread.guild.id, Joined(place_of(thread)))

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        if thread.is_private() and not thread.permissions_for(thread.guild.me).manage_threads:
            await self._record(thread.guild.id, Removed(place_of(thread), utcnow()))

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        title, author = event.data["name"], str(event.data.get("owner_id", ""))
        await self._record(event.guild_id, Renamed(_thread_place(event), title, utcnow(), author))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._record(event.guild_id, Removed(_thread_place(event), utcnow()))

    # Messages

    async def on_message(self, message: discord.Message) -> None:
        place = await self._store(message)
        if place and message.guild and (text := request_in(message, message.guild.me)) is not None:
            asker = str(message.author.id)
            call = Call(id=str(message.id), asker=asker, place=place, request=text, answer_in=place)
            await self._inbox.handle(call)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        await self._store(event.message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._delete(event.guild_id, event.channel_id, {event.message_id})

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._delete(event.guild_id, event.channel_id, event.message_ids)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await self._react(event, emoji_key(event.emoji), str(event.user_id), added=True)

    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self._react(event, emoji_key(event.emoji), str(event.user_id))

    async def on_raw_reaction_clear_emoji(self, event: discord.RawReactionClearEmojiEvent) -> None:
        await self._react(event, emoji_key(event.emoji))

    async def on_raw_reaction_clear(self, event: discord.RawReactionClearEvent) -> None:
        await self._react(event)

    async def _store(self, message: discord.Message) -> Place | None:
        if message.guild is None or message.flags.ephemeral:
            return None
        async with self._mirroring(message.guild.id):
            server, channel = await self._locate(message.guild.id, message.channel.id)
            place = place_of(channel)
            if reads(server.me, server.room(place)):
                await self._inbox.record(*await translate(server, channel, [message]))
            return place
        return None

    async def _delete(self, guild_id: int | None, channel_id: int, ids: set[int]) -> None:
        if guild_id:
            async with self._mirroring(guild_id):
                _, channel = await self._locate(guild_id, channel_id)
                await self._inbox.record(Deleted(place_of(channel), tuple(map(str, sorted(ids)))))

    async def _react(
        self, event: _Reaction, emoji: str = "", person: str = "", *, added: bool = False
    ) -> None:
        at, message = utcnow(), str(event.message_id)
        if event.guild_id:
            async with self._mirroring(event.guild_id):
                _, channel = await self._locate(event.guild_id, event.channel_id)
                place = place_of(channel)
                reacted = Reacted(
                    place=place, message=message, at=at, person=person, emoji=emoji, added=added
                )
                await self._inbox.record(reacted)

    async def _locate(self, guild_id: int, channel_id: int) -> tuple[Server, Room | discord.Thread]:
        guild = self.get_guild(guild_id)
        if guild is None or guild.unavailable:
            raise GoneError("the server will be read again when it is back")
        server = Server(guild, guild.me)
        return server, server.find_room(channel_id) or await server.fetch_thread(channel_id)

    # Discord never sends an event again, so one that could not be stored is made up for from the history.

    async def _record(self, guild_id: int, *events: Event) -> None:
        if events:
            async with self._mirroring(guild_id):
                await self._inbox.record(*events)

    @asynccontextmanager
    async def _mirroring(self, guild_id: int) -> AsyncIterator[None]:
        try:
            with translated_errors():
                yield
        except (GoneError, NotJoinedError):
            pass  # the channel's own removal is on its way
        except Exception as error:
            log.warning("An event of the Discord server %d was lost: %s", guild_id, type(error).__name__)
            if guild_id not in self._repairs:
                self._repairs[guild_id] = asyncio.create_task(self._read_again(guild_id))

    async def _read_again(self, guild_id: int) -> None:
        backoff = ExponentialBackoff()
        while True:
            await asyncio.sleep(backoff.delay())
            try:
                await self._inbox.record(Connected(str(guild_id), self._installation))
            except Exception as error:
                log.warning("The store is still not writable: %s", type(error).__name__)
            else:
                del self._repairs[guild_id]
                return


def _readable_rooms(guild: discord.Guild) -> set[int]:
    return {room.id for room in guild.channels if is_room(room) and reads(guild.me, room)}


def _thread_place(event: discord.RawThreadUpdateEvent | discord.RawThreadDeleteEvent) -> Place:
    return Place(str(event.guild_id), str(event.parent_id), str(event.thread_id))
