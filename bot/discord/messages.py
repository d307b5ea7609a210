"""Discord's messages, as the store's."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import discord
from msgspec import structs

from bot.discord.access import Room, is_private, place_of
from bot.discord.errors import translated_errors
from bot.discord.markup import MentionKind, message_text
from bot.discord.server import Server
from bot.events import Kind, Message
from bot.platform import GoneError, NotJoinedError
from bot.requests.mentions import around_mention

_WRITTEN = {
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
    discord.MessageType.context_menu_command,
}
_BRIDGED_NAME = re.compile(r"[(\[](?:irc|slack|matrix|telegram|line|teams|xmpp|zulip)[)\]]", re.IGNORECASE)
_RELAYED = re.compile(r"(?:\[\w+\] )?<([^\s<>@#:/]{1,32})> (.+)", re.DOTALL)  # <nick> words, as from IRC


async def translate(
    server: Server, channel: Room | discord.Thread, messages: Sequence[discord.Message]
) -> list[Message]:
    if nameless := {user for message in messages for user in _without_nickname(message)}:
        await server.learn_nicknames(nameless)
    return [await _traced(server, message, _translate(server, channel, message)) for message in messages]


def request_in(message: discord.Message, me: discord.Member) -> str | None:
    """What a person asks of Matome by mentioning it, or the role that Discord gives it under the same name.

    A reply to one of Matome's posts pings it too, but has no mention in its text.
    """
    if message.author.bot or message.type not in _WRITTEN or "<@" not in message.content:
        return None
    tokens = [f"<@!?{me.id}>", *(role.mention for role in me.roles if role.is_bot_managed())]
    before, *after = re.split("|".join(tokens), message.content, maxsplit=1)
    in_code = before.count("`") % 2
    return around_mention(before, after[0]) if after and not in_code else None


def emoji_key(emoji: discord.PartialEmoji | discord.Emoji | str) -> str:
    return emoji if isinstance(emoji, str) else str(emoji.id or emoji.name)


def _without_nickname(message: discord.Message) -> Iterator[int]:
    people = message.mentions if message.webhook_id else [message.author, *message.mentions]
    yield from (person.id for person in people if not isinstance(person, discord.Member))
    for snapshot in message.message_snapshots:
        yield from snapshot.raw_mentions


async def _traced(server: Server, message: discord.Message, translated: Message) -> Message:
    """A forward names no author, so ask the original, if it is still there for Matome to read."""
    source = message.reference
    if not (translated.forwarded and source and source.message_id and source.guild_id == server.guild.id):
        return translated
    with suppress(GoneError, NotJoinedError), translated_errors():
        channel = server.find_room(source.channel_id) or await server.fetch_thread(source.channel_id)
        server.readable_room(place_of(channel))
        if not isinstance(channel, discord.ForumChannel):
            fetched = await channel.fetch_message(source.message_id)
            original = await _traced(server, fetched, _translate(server, channel, fetched))
            translated = structs.replace(
                translated, forwarded_from=original.forwarded_from or original.author_id
            )
    return translated.without_forward() if translated.forwarded_from == str(server.me.id) else translated


def _translate(server: Server, channel: Room | discord.Thread, message: discord.Message) -> Message:
    place = place_of(channel)

    def name_of(person: discord.User | discord.Member) -> str:
        member = person if isinstance(person, discord.Member) else server.guild.get_member(person.id)
        return (member or person).display_name

    def names(kind: MentionKind, text: str) -> str | None:
        if kind == "channel":
            return _channel_name(server, int(text), channel)
        if kind == "role":
            role = server.guild.get_role(int(text))
            return role.name.removeprefix("@") if role else None
        person = discord.utils.get(message.mentions, id=int(text)) or server.guild.get_member(int(text))
        return name_of(person) if person else None

    kind, author, author_id = _kind(message, server.me), name_of(message.author), str(message.author.id)
    text = "" if kind == "notice" else message_text(_payload(message), names)
    if kind == "bot" and (relayed := _RELAYED.fullmatch(text)):
        kind, author, text = "person", relayed[1], relayed[2]
    if kind == "person" and message.author.bot:
        author_id = f"{author_id}/{author}"
    replied = message.reference.message_id if message.reference else None
    thread = channel if isinstance(channel, discord.Thread) else None
    return Message(
        place=place,
        id=str(message.id),
        time=message.created_at,
        edited=message.edited_at,
        text=text,
        author_id=author_id,
        author=author,
        kind=kind,
        reply_to=str(replied) if replied and message.type is discord.MessageType.reply else "",
        forwarded=bool(message.message_snapshots),
        title=thread.name if thread else "",
        title_author=str(thread.owner_id) if thread else "",
        private=thread is not None and thread.is_private(),
        mentions=tuple(map(str, [*(person.id for person in message.mentions), *message.raw_role_mentions])),
        reactions={emoji_key(reaction.emoji): reaction.count for reaction in message.reactions},
    )


def _kind(message: discord.Message, me: discord.Member) -> Kind:
    if message.type not in _WRITTEN or message.author.id == me.id or request_in(message, me) is not None:
        return "notice"
    return "bot" if message.author.bot and not _is_bridged(message) else "person"


def _is_bridged(message: discord.Message) -> bool:
    """Whether a webhook speaks under a person's name.

    Bridges make their own webhooks, or tag each name with its network. Feeds mostly use one made by hand,
    or post embeds, or open with a link.
    """
    if not message.webhook_id or message.interaction_metadata or message.flags.is_crossposted:
        return False
    if _BRIDGED_NAME.search(message.author.name):
        return True
    laid_out = message.components or any(embed.type == "rich" for embed in message.embeds)
    headline = message.content.lstrip("*<").startswith(("http", "["))
    return message.application_id is not None and not laid_out and not headline


def _channel_name(server: Server, channel_id: int, written_in: Room | discord.Thread) -> str | None:
    """Discord hides a private channel's name from those outside it, so a quote must not spell it out."""
    if channel_id == written_in.id:
        return written_in.name
    thread = server.guild.get_thread(channel_id)
    room = server.find_room(thread.parent_id if thread else channel_id)
    if room is None:
        return None
    elsewhere = str(room.id) != place_of(written_in).channel
    hidden = (elsewhere and is_private(room)) or (thread is not None and thread.is_private())
    return "private-channel" if hidden else (thread or room).name


def _payload(message: discord.Message | discord.MessageSnapshot) -> dict[str, Any]:
    """The parts that hold words, back in the API's shape."""
    payload: dict[str, Any] = {
        "content": message.content,
        "embeds": [embed.to_dict() for embed in message.embeds],
        "components": [component.to_dict() for component in message.components],
        "attachments": [
            {"filename": file.filename, "description": file.description, "flags": file.flags.value}
            for file in message.attachments
        ],
    }
    if isinstance(message, discord.Message):
        payload["message_snapshots"] = [{"message": _payload(each)} for each in message.message_snapshots]
        if message.poll:
            answers = [{"poll_media": {"text": answer.text}} for answer in message.poll.answers]
            payload["poll"] = {"question": {"text": message.poll.question}, "answers": answers}
    return payload
