"""Answering a request for a digest, and the buttons under one."""

from dataclasses import replace
from zoneinfo import ZoneInfo

import msgspec
from msgspec import structs

from bot.events import Place
from bot.platform import Channel, NotJoinedError
from bot.reply import Note
from bot.requests import DigestRequest, NotUnderstoodError, Ref, periods
from bot.service import access, making
from bot.service.exchange import Exchange
from bot.service.making import Recipe
from bot.service.presenting import NAME_CHARS, clip
from bot.service.publishing import publish
from bot.service.runtime import RefusedError
from bot.store import people
from bot.wording import commands as command_words
from bot.wording import service as words
from core.methods import METHODS

SHARE = "share"
DEFAULT_PERIOD = "24h"
UTC_ZONE = ZoneInfo("UTC")


async def answer(exchange: Exchange, request: DigestRequest) -> None:
    """Show a digest to the asker, or for a mention to everyone there."""
    call, zone = exchange.call, exchange.zone or UTC_ZONE
    request = checked(exchange, request)
    window = periods.resolve(request.period or DEFAULT_PERIOD, exchange.runtime.now().astimezone(zone))
    if window.since and window.since > window.until:
        raise RefusedError(words.FUTURE)
    channel = await source_of(exchange, request)
    whole_thread = channel.place.thread and not request.period
    recipe = Recipe(
        source=channel.place,
        since=None if whole_thread else window.since,
        until=window.until,
        last=window.last,
        request=request,
        language=exchange.language,
        zone=zone.key,
    )
    if call.answer_in:
        await _post(
            exchange, channel, recipe, call.answer_in, f"{exchange.workspace}/{call.place.channel}/{call.id}"
        )
    else:
        await _show(exchange, channel, recipe)


def checked(exchange: Exchange, request: DigestRequest) -> DigestRequest:
    """Refuse an unknown method, and say who "me" is."""
    if request.method and request.method not in METHODS:
        raise NotUnderstoodError(request.method, f"using {exchange.runtime.settings.method}")
    if request.author == Ref(name="me"):
        return structs.replace(request, author=Ref(exchange.call.asker, exchange.person.name))
    return request


async def source_of(exchange: Exchange, request: DigestRequest) -> Channel:
    """The channel or thread that is asked about, if the asker can read it."""
    place = exchange.call.place
    if request.channel:
        named = await access.find_channel(exchange.platform, exchange.workspace, request.channel)
        place = structs.replace(named, thread=request.thread)
    return await access.readable(
        exchange.platform, exchange.call.asker, place, named=place != exchange.call.place
    )


async def show_more(exchange: Exchange, offer: people.Offer) -> None:
    """Show the next page to whoever pressed the button, if they can read the source."""
    recipe = msgspec.json.decode(offer.payload, type=Recipe)
    channel = await access.readable(exchange.platform, exchange.call.asker, recipe.source)
    await _show(exchange, channel, recipe)


async def share(exchange: Exchange, offer: people.Offer) -> None:
    """Check everything again, make the digest afresh for the same period, and post it once."""
    recipe, destination = msgspec.json.decode(offer.payload, type=tuple[Recipe, Place])
    platform, asker = exchange.platform, exchange.call.asker
    channel = await access.readable(platform, asker, recipe.source)
    if not await platform.can_post(asker, destination):
        raise RefusedError(words.YOU_CANNOT_POST)
    name = clip(exchange.person.name, NAME_CHARS)
    footer = words.SHARED_BY(recipe.language, name=name) if name else ""
    await _post(exchange, channel, structs.replace(recipe, footer=footer), destination, offer.id)
    await exchange.say(words.SHARED)


async def _show(exchange: Exchange, channel: Channel, recipe: Recipe) -> None:
    runtime, here = exchange.runtime, exchange.call.place
    if not recipe.recipient or recipe.recipient != exchange.call.asker:
        access.check_age(channel, here)
    recipe = structs.replace(recipe, recipient="")
    document = await making.make(runtime, channel, recipe)
    reply = document.reply
    if document.quoted and not exchange.zone:
        reply = replace(
            reply, blocks=(*reply.blocks, Note(command_words.ZONE_UNKNOWN(recipe.language), aside=True))
        )
    if document.quoted and await access.could_share(exchange.platform, channel, here):
        label = words.SHARE(recipe.language)
        button = await runtime.offer(label, exchange.workspace, SHARE, (recipe, here), exchange.call.asker)
        reply = replace(reply, buttons=(*reply.buttons, button))
    await exchange.tell(reply)


async def _post(exchange: Exchange, channel: Channel, recipe: Recipe, destination: Place, key: str) -> None:
    await access.check_audience(exchange.platform, channel, destination)
    document = await making.make(exchange.runtime, channel, recipe)
    try:
        await publish(exchange.runtime, destination, document, key)
    except NotJoinedError:
        raise RefusedError(words.MATOME_CANNOT_POST) from None
