"""Making a catch-up: the channels that a person may read, what waits on them, and a digest of the rest."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct, structs

from bot.catchup import waiting
from bot.catchup.markers import Marker
from bot.catchup.names import Names
from bot.catchup.presenting import Layout
from bot.catchup.waiting import Addressee, Waiting
from bot.events import Place
from bot.platform import Channel, GoneError, Platform
from bot.reply import Block, Button, Note, Reply, say
from bot.requests import CatchupRequest, Ref
from bot.requests.periods import fold
from bot.service import sources
from bot.service.making import summarize
from bot.service.presenting import Entry, Presenter
from bot.service.publishing import Document
from bot.service.runtime import RefusedError, Runtime
from bot.service.sources import Source
from bot.wording import Language, Phrase
from bot.wording import catchup as words
from bot.wording import digest as digest_words
from bot.wording import service as service_words
from core.digest import Digest, Quote
from core.limits import MAX_POSTS
from core.options import Options
from core.text.cleaning import parts
from core.thread import Post, Thread

KIND = "catchup"
MORE = "catchup-more"
LONGER = "catchup-longer"
FIRST_PAGE, LATER_PAGES = 10, 20  # items that wait on the person
MOST_FETCHED_STARTERS = 20  # in all channels together


class Recipe(Struct, frozen=True, kw_only=True):
    """All that decides a catch-up, but for the messages."""

    workspace: str
    person: str
    start: Marker
    starts: dict[str, Marker] = {}  # for the channels that have their own
    until: datetime
    request: CatchupRequest  # its length, and its channels by id
    language: Language
    zone: str
    footer: str = ""
    is_first: bool = False


@dataclass(slots=True)
class Reading:
    """What was found in a person's channels. The keys are the channels' ids."""

    channels: list[Channel]
    sources: dict[str, Source] = field(default_factory=dict)
    waiting: list[Waiting] = field(default_factory=list)


def narrow(theirs: Sequence[Channel], refs: Sequence[Ref]) -> list[Channel]:
    """The channels that are named, each of which must be one of theirs."""

    def is_meant(channel: Channel, ref: Ref) -> bool:
        return channel.place.channel == ref.id if ref.id else fold(channel.name) == fold(ref.name)

    if not all(any(is_meant(channel, ref) for channel in theirs) for ref in refs):
        raise RefusedError(service_words.CANNOT_READ)
    named = [channel for channel in theirs if any(is_meant(channel, ref) for ref in refs)]
    return sorted(named, key=lambda channel: channel.place.channel)


def nothing_readable(platform: Platform, total: int) -> RefusedError:
    sentences = zip(words.NOTHING_READABLE, words.HOW_TO_ADD[platform.name], strict=True)
    return RefusedError(Phrase(*map(" ".join, sentences)), total=total)


async def load(runtime: Runtime, recipe: Recipe, patience: float = 0) -> Reading:
    """Ask the platform what the person may read now, in the same few calls however many channels that is."""
    platform, who = runtime.platform(recipe.workspace), (recipe.workspace, recipe.person)
    try:
        theirs, person, groups = await asyncio.gather(
            platform.channels_of(*who), platform.person(*who), platform.groups_of(*who)
        )
    except GoneError:
        raise nothing_readable(platform, 0) from None
    named = {ref.id for ref in recipe.request.channels}
    chosen = (each for each in theirs if not each.direct and (not named or each.place.channel in named))
    reading = Reading(sorted(chosen, key=lambda channel: (channel.name, channel.place.channel)))
    await _load_sources(runtime, recipe, reading, patience)
    if not reading.sources:
        raise nothing_readable(platform, len(reading.channels))

    addressee = Addressee(recipe.person, set(groups), Names([person.name, *person.other_names]))
    own = await runtime.store.read(waiting.own_messages, *who)
    found = (
        each
        for source in reading.sources.values()
        for each in waiting.find(source, addressee, own[source.place])
    )
    reading.waiting = await asyncio.to_thread(sorted, found)
    return reading


async def _load_sources(runtime: Runtime, recipe: Recipe, reading: Reading, patience: float) -> None:
    """History that is yet to be read is given `patience` seconds, for all channels together."""
    starters, posts, deadline = MOST_FETCHED_STARTERS, 0, time.monotonic() + patience
    for place in (channel.place for channel in reading.channels if channel.joined):
        since, read_before = recipe.starts.get(place.channel, recipe.start)
        most = min(starters, sources.MOST_FETCHED_STARTERS)
        try:
            source = await sources.load(
                runtime,
                place,
                since,
                recipe.until,
                read_before=read_before,
                most_starters=most,
                patience=max(deadline - time.monotonic(), 0),
            )
        except RefusedError as refusal:
            if refusal.reason is service_words.CHANNEL_EXCLUDED:
                continue
            raise
        reading.sources[place.channel] = source
        starters -= min(most, len(source.unstored))
        if (posts := posts + len(source.quotable) + len(source.context)) > MAX_POSTS:
            raise RefusedError(service_words.TOO_MANY_MESSAGES, limit=MAX_POSTS)


async def compose(runtime: Runtime, recipe: Recipe, reading: Reading) -> Document:
    language, layout = recipe.language, _layout(runtime, recipe, reading)
    urgent, buttons = await _waiting_page(runtime, recipe, reading, layout, reading.waiting, FIRST_PAGE)
    digest = await _summarize(runtime, recipe, reading)
    rest = layout.entries(digest)
    considered = sum(len(source.quotable) for source in reading.sources.values())
    since = min(source.since for source in reading.sources.values())
    title = [words.TITLE(language), layout.presenter.period(since)]
    if considered:
        title.append(
            digest_words.COUNT(language, picked=len(urgent) + len(digest.picks), considered=considered)
        )
    blocks: list[Block] = [
        *layout.gaps(runtime.settings.retention_days),
        *layout.waiting(urgent, 0, len(reading.waiting)),
        *layout.digest(digest, rest),
        *layout.unquoted(rest),
        *layout.coverage(),
    ]
    if recipe.is_first:
        blocks.append(Note(words.FIRST(language)))
        for period, label in words.LONGER.items():
            longer = structs.replace(recipe.request, period=period)
            buttons.append(
                await runtime.offer(label(language), recipe.workspace, LONGER, longer, recipe.person)
            )
    if recipe.footer:
        blocks.append(Note(recipe.footer, aside=True))
    quoted = [each for entry in (*urgent, *rest) for each in entry.quoted]
    if digest.summary:  # generated words may come from any message
        quoted += [source.quoted(id_) for source in reading.sources.values() for id_ in source.quotable]
    return Document(Reply(" · ".join(title), tuple(blocks), tuple(buttons)), quoted, KIND, recipe)


async def next_page(runtime: Runtime, recipe: Recipe, after: Waiting) -> Reply:
    """Pages go on from an item, not from a count, because the list shrinks as the person answers."""
    reading = await load(runtime, recipe)
    layout = _layout(runtime, recipe, reading)
    left = [each for each in reading.waiting if each[:-1] > after[:-1]]
    entries, buttons = await _waiting_page(runtime, recipe, reading, layout, left, LATER_PAGES)
    total = len(reading.waiting)
    return Reply(blocks=tuple(layout.waiting(entries, total - len(left), total)), buttons=tuple(buttons))


async def remake(runtime: Runtime, stored_recipe: str, _destination: Place) -> Document:
    recipe = msgspec.json.decode(stored_recipe, type=Recipe)
    try:
        return await compose(runtime, recipe, await load(runtime, recipe))
    except RefusedError:
        return Document(say(service_words.WITHDRAWN(recipe.language)), (), KIND, recipe)


def _layout(runtime: Runtime, recipe: Recipe, reading: Reading) -> Layout:
    platform = runtime.platform(recipe.workspace)
    presenter = Presenter(platform, recipe.language, ZoneInfo(recipe.zone), recipe.until)
    return Layout(presenter, reading.channels, reading.sources)


async def _waiting_page(
    runtime: Runtime, recipe: Recipe, reading: Reading, layout: Layout, left: list[Waiting], size: int
) -> tuple[list[Entry], list[Button]]:
    """The first of these items, and a button for the others."""
    shown = left[:size]
    texts = [reading.sources[each.channel].quotable[each.message].text for each in shown]
    excerpts = await runtime.engine.excerpts(texts) if texts else []
    entries = [
        layout.waiting_entry(
            each, Quote(Post(each.message, text), excerpt, 0, quotation=parts(text).is_quotation)
        )
        for each, text, excerpt in zip(shown, texts, excerpts, strict=True)
    ]
    if len(left) <= size:
        return entries, []
    label = words.MORE_WAITING(recipe.language)
    return entries, [await runtime.offer(label, recipe.workspace, MORE, (recipe, shown[-1]), recipe.person)]


async def _summarize(runtime: Runtime, recipe: Recipe, reading: Reading) -> Digest:
    """All channels share one budget. What waits on the person is listed apart, and takes none of it."""
    listed = {(each.channel, each.message) for each in reading.waiting}

    def gather() -> Thread:
        posts = [
            structs.replace(post, context_only=True) if (channel, post.id) in listed else post
            for channel, source in reading.sources.items()
            for post in source.posts(channel)
        ]
        return Thread(recipe.person, posts)

    options = Options(length=recipe.request.length)
    return await summarize(runtime, await asyncio.to_thread(gather), options, runtime.settings.method)
