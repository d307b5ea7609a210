"""DiscordChatExporter's JSON: one channel or thread a file."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from bot.discord.markup import MentionKind, message_text
from bot.files.channel import Channel, Reading, tidy
from bot.files.limits import MAX_MESSAGE_CHARS
from bot.files.readers.documents import Document
from bot.files.times import TimeError, read_times
from core.thread import Post

_REPLY = {"reply", "19"}  # a type that the exporter has no name for is a bare number
_SPOKEN = {*_REPLY, "default", "0", "chatinputcommand", "20", "contextmenucommand", "23"}


_Text = Annotated[str, Meta(max_length=MAX_MESSAGE_CHARS)]  # refused before its markup is read


class _Named(Struct, gc=False):
    id: str | int
    name: str | None = None
    type: str | int = ""


class _User(_Named, rename="camel", gc=False):
    nickname: str | None = None
    is_bot: bool = False

    @property
    def shown_as(self) -> str:
        return self.nickname or self.name or str(self.id)


class _Field(Struct):
    name: _Text = ""
    value: _Text = ""


class _Embed(Struct):
    title: _Text | None = None
    description: _Text | None = None
    url: str | None = None
    fields: list[_Field] | None = None


class _Words(Struct, kw_only=True):
    content: _Text | None = None
    embeds: list[_Embed] | None = None


class _Reaction(Struct, gc=False):
    count: int = 0


class _Reference(Struct, rename="camel", gc=False):
    message_id: str | int | None = None


class _Message(_Words, rename="camel", kw_only=True):
    id: str | int
    timestamp: str
    author: _User
    content: _Text | None
    type: str | int = "Default"
    reactions: list[_Reaction] | None = None
    mentions: list[_User] | None = None
    reference: _Reference | None = None
    forwarded_message: _Words | None = None

    @property
    def kind(self) -> str:
        return str(self.type).lower()


class _Export(Struct):
    guild: _Named
    channel: _Named
    messages: list[_Message]


def read_discord(document: Document, reading: Reading) -> Channel:
    export = document.decode(_Export)
    try:
        times = read_times([each.timestamp for each in export.messages], reading.zone, reading.date_order)
    except TimeError as error:
        raise document.source.error(f"message {export.messages[error.index].id}: {error}") from None
    timed = list(zip(export.messages, times, strict=True))
    posts = (_post(export, message, time) for message, time in timed if message.kind in _SPOKEN)
    name = export.channel.name or str(export.channel.id)
    return Channel(
        name,
        tidy(posts, document.source.name),
        id=str(export.channel.id),
        title=name if "Thread" in str(export.channel.type) else f"#{name}",
        notices=[time for message, time in timed if message.kind not in _SPOKEN],
    )


def _post(export: _Export, message: _Message, time: datetime | None) -> Post:
    guild = "@me" if str(export.guild.id) == "0" else export.guild.id  # direct messages
    parent = message.reference.message_id if message.reference and message.kind in _REPLY else None
    return Post(
        id=str(message.id),
        text=_text(message, message.mentions or ()),
        author=message.author.shown_as,
        time=time,
        reply_to=str(parent) if parent else None,
        score=sum(each.count for each in message.reactions or ()),
        link=f"https://discord.com/channels/{guild}/{export.channel.id}/{message.id}",
        author_id=str(message.author.id),
        title=(export.channel.name or "") if message.id == export.channel.id else "",  # a forum post
        forwarded=message.forwarded_message is not None,
        context_only=message.author.is_bot,
    )


def _text(message: _Message, mentioned: Sequence[_User]) -> str:
    def name(_kind: MentionKind, id_: str) -> str | None:
        return next((user.shown_as for user in mentioned if str(user.id) == id_), None)

    words: dict[str, Any] = {"content": message.content, "embeds": msgspec.to_builtins(message.embeds)}
    if message.forwarded_message:
        words["message_snapshots"] = [{"message": msgspec.to_builtins(message.forwarded_message)}]
    return message_text(words, name)
