"""`catchup`, and the buttons under one."""

from datetime import datetime, timedelta

import msgspec
from msgspec import structs

from bot.catchup import making, markers
from bot.catchup.making import Reading, Recipe
from bot.catchup.markers import Marker
from bot.catchup.waiting import Waiting
from bot.platform import GoneError, NotJoinedError
from bot.reply import say
from bot.requests import CatchupRequest, NotUnderstoodError, Ref, periods
from bot.service import Service
from bot.service.digests import UTC_ZONE
from bot.service.exchange import Exchange
from bot.service.publishing import publish
from bot.service.runtime import RefusedError
from bot.store import people
from bot.wording import catchup as words
from bot.wording import service as service_words

FIRST_PERIOD = timedelta(hours=24)
PATIENCE_SECONDS = 5.0  # for history, as just after a restart


def install(service: Service) -> None:
    service.handlers[CatchupRequest] = answer
    service.buttons[making.MORE] = show_more
    service.buttons[making.LONGER] = go_further_back
    service.updater.remakers[making.KIND] = making.remake


async def answer(exchange: Exchange, request: CatchupRequest) -> None:
    runtime, call, who = exchange.runtime, exchange.call, (exchange.workspace, exchange.call.asker)
    now = runtime.now()
    marked = await runtime.store.read(markers.of, *who)
    default = marked.get(markers.OTHERS, Marker(now - FIRST_PERIOD))
    if request.channels:
        named = making.narrow(await exchange.platform.channels_of(*who), request.channels)
        request = structs.replace(request, channels=tuple(Ref(channel.place.channel) for channel in named))
    start, until = _period(exchange, request.period, now) if request.period else (default, now)
    recipe = Recipe(
        workspace=exchange.workspace,
        person=call.asker,
        start=start,
        starts={} if request.period else marked,
        until=until,
        request=request,
        language=exchange.language,
        zone=(exchange.zone or UTC_ZONE).key,
        is_first=not (marked or request.period),
    )
    is_current = await exchange.platform.is_listening(exchange.workspace)
    reading = await making.load(runtime, recipe, PATIENCE_SECONDS)
    document = await making.compose(runtime, recipe, reading)
    try:
        place = await exchange.platform.direct(*who)
        await publish(runtime, place, document, f"{exchange.workspace}/{call.place.channel}/{call.id}")
    except (GoneError, NotJoinedError):
        raise RefusedError(words.NO_DIRECT_MESSAGES) from None
    if is_current:  # or else the store may have a gap that it does not yet know of
        await runtime.store.write(markers.move, *who, _moved(recipe, reading, marked, default))
    await exchange.remark(say(words.SENT(exchange.language)))


async def show_more(exchange: Exchange, offer: people.Offer) -> None:
    recipe, after = msgspec.json.decode(offer.payload, type=tuple[Recipe, Waiting])
    await exchange.tell(await making.next_page(exchange.runtime, recipe, after))


async def go_further_back(exchange: Exchange, offer: people.Offer) -> None:
    await answer(exchange, msgspec.json.decode(offer.payload, type=CatchupRequest))


def _period(exchange: Exchange, text: str, now: datetime) -> tuple[Marker, datetime]:
    window = periods.resolve(text, now.astimezone(exchange.zone or UTC_ZONE))
    if not window.since:  # `last 200` has no one meaning across channels
        raise NotUnderstoodError(text, "catchup 1w")
    if window.since > window.until:
        raise RefusedError(service_words.FUTURE)
    return Marker(window.since), window.until


def _moved(recipe: Recipe, reading: Reading, marked: dict[str, Marker], default: Marker) -> dict[str, Marker]:
    """A marker passes over nothing that was not read: not unread history, nor what a period left out."""
    moved = {each.place.channel: marked.get(each.place.channel, default) for each in reading.channels}
    for channel, source in reading.sources.items():
        if source.is_read and source.since <= moved[channel].at < recipe.until:
            moved[channel] = Marker(recipe.until, source.read_at)
    is_whole = not recipe.request.channels and recipe.start.at <= default.at < recipe.until
    return moved | {markers.OTHERS: Marker(recipe.until) if is_whole else default}
