"""The one path to a channel's or thread's digest: load, summarize, word. Access has been checked before."""

import logging
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct, structs

from bot.engine import TooManyPostsError
from bot.events import Place
from bot.platform import Channel, GoneError, NotJoinedError
from bot.reply import Block, Heading, Note, Reply, say, split
from bot.requests import DigestRequest
from bot.service import access, sources
from bot.service.presenting import NAME_CHARS, Entry, Presenter, blocks_of, clip
from bot.service.publishing import Document
from bot.service.runtime import RefusedError, Runtime
from bot.service.sources import Source
from bot.wording import Language
from bot.wording import digest as digest_words
from bot.wording import service as words
from core.digest import Digest
from core.errors import MatomeError
from core.options import Options
from core.thread import Thread

log = logging.getLogger(__name__)

KIND = "digest"
MORE = "more"
PATIENCE_SECONDS = 1.5  # for history, as when Matome has only just been invited
SUMMARY_CHARS = 1500
LIST_PAGE = 20  # items, for `decisions`, `actions` and `open`
MOST_PARTS = 3  # messages in one answer; the rest is behind a button


class Recipe(Struct, frozen=True, kw_only=True):
    """All that decides a digest, but for the messages."""

    source: Place
    since: datetime | None  # None: the `last` so many messages, or else the whole of a thread
    until: datetime
    last: int | None = None
    read_before: datetime | None = None  # when the period before this one was read, if there is one
    request: DigestRequest = DigestRequest()  # its filters, length and method
    language: Language
    zone: str
    offset: int = 0  # items on earlier pages
    footer: str = ""
    recipient: str = ""  # if it is posted to one person's direct messages


async def make(runtime: Runtime, channel: Channel, recipe: Recipe) -> Document:
    source = await sources.load(
        runtime,
        recipe.source,
        recipe.since,
        recipe.until,
        last=recipe.last,
        read_before=recipe.read_before,
        patience=PATIENCE_SECONDS,
    )
    return await compose(runtime, channel, recipe, source)


async def compose(runtime: Runtime, channel: Channel, recipe: Recipe, source: Source) -> Document:
    """Make the digest of a source that is already loaded."""
    platform, language = runtime.platform(recipe.source.workspace), recipe.language
    presenter = Presenter(platform, language, ZoneInfo(recipe.zone), recipe.until, runtime.now())
    digest = await _summarize(runtime, recipe, source)
    entries = presenter.entries(source, digest.topics, digest.unanswered)
    gaps = presenter.gaps(source, runtime.settings.retention_days)
    title = [_name(channel, source, language), presenter.period(source.since)]
    if source.quotable:
        title.append(digest_words.COUNT(language, picked=len(digest.picks), considered=len(source.quotable)))
    opening: list[Block] = [*gaps, *_filters(recipe, source)]
    if digest.summary and not recipe.offset:
        opening += [Heading(digest_words.GENERATED(language)), Note(clip(digest.summary, SUMMARY_CHARS))]
    elif not entries:
        opening += _why_empty(recipe, source, has_gaps=bool(gaps))
    closing = [Note(recipe.footer, aside=True)] if recipe.footer else []
    if source.is_read and not source.place.thread and 0 < len(source.quotable) < (recipe.last or 0):
        closing.insert(0, Note(words.NO_MORE(language, days=runtime.settings.retention_days), aside=True))
    if source.bots_left_out and source.quotable:
        closing.insert(0, Note(words.BOTS_LEFT_OUT(language, count=source.bots_left_out), aside=True))

    def page_of(shown: list[Entry]) -> Reply:
        numbers = {"first": offset + 1, "last": offset + len(shown), "total": len(entries)}
        counter = [Note(words.PAGE(language, **numbers), aside=True)] if len(shown) < len(entries) else []
        return Reply(" · ".join(title), (*opening, *blocks_of(shown), *counter, *closing))

    offset = min(recipe.offset, max(len(entries) - 1, 0))  # items may have been deleted since the last page
    shown = entries[offset : offset + LIST_PAGE] if recipe.request.only else entries[offset:]
    while len(shown) > 1 and len(split(page_of(shown), platform.fits)) > MOST_PARTS:
        shown = shown[: len(shown) * 3 // 4]
    reply = page_of(shown)
    if offset + len(shown) < len(entries):
        rest = structs.replace(recipe, offset=offset + len(shown), footer="")
        reply = replace(
            reply, buttons=(await runtime.offer(words.MORE(language), recipe.source.workspace, MORE, rest),)
        )
    quoted = [each for entry in shown for each in entry.quoted]
    if digest.summary:  # generated words may come from any message
        quoted += map(source.quoted, source.quotable)
    return Document(reply, quoted, KIND, recipe, is_provisional=not source.is_read)


async def remake(runtime: Runtime, stored_recipe: str, destination: Place) -> Document:
    """Make a posted digest again, or withdraw it if its readers may no longer read its source."""
    recipe = msgspec.json.decode(stored_recipe, type=Recipe)
    platform = runtime.platform(destination.workspace)
    try:
        if recipe.recipient:
            channel = await access.readable(platform, recipe.recipient, recipe.source)
        else:
            channel = await access.joined(platform, recipe.source)
            await access.check_audience(platform, channel, destination)
        return await make(runtime, channel, recipe)
    except (RefusedError, GoneError, NotJoinedError):
        return Document(say(words.WITHDRAWN(recipe.language)), (), KIND, recipe)


async def _summarize(runtime: Runtime, recipe: Recipe, source: Source) -> Digest:
    request = recipe.request
    method = request.method or runtime.settings.method
    if not source.quotable:
        return Digest(recipe.source.channel, method, considered=0)
    author = request.author and (request.author.id or request.author.name)
    options = Options(length=request.length, about=request.about, author=author or None, only=request.only)
    return await summarize(runtime, Thread(recipe.source.channel, source.posts()), options, method)


async def summarize(runtime: Runtime, thread: Thread, options: Options, method: str) -> Digest:
    try:
        return await runtime.engine.summarize(thread, options, method)
    except TooManyPostsError as error:
        raise RefusedError(words.TOO_MANY_MESSAGES, limit=error.args[0]) from None
    except MatomeError as error:
        log.warning("The method %s cannot be used: %s", method, error)
        raise RefusedError(words.METHOD_UNAVAILABLE, method=method) from None


def _name(channel: Channel, source: Source, language: Language) -> str:
    name = f"#{clip(channel.name, NAME_CHARS)}"
    if not source.place.thread:
        return name
    return (
        f"{name} › {clip(source.titles.get(source.place.thread, ''), NAME_CHARS) or words.THREAD(language)}"
    )


def _filters(recipe: Recipe, source: Source) -> list[Note]:
    request, language, parts = recipe.request, recipe.language, []
    if request.only:
        parts.append(digest_words.ONLY[request.only](language))
    if request.about:
        parts.append(digest_words.ABOUT(language, text=clip(request.about, NAME_CHARS)))
    if author := request.author:
        names = (message.author for message in source.quotable.values() if message.author_id == author.id)
        if name := (next(names, author.name) if author.id else author.name):
            parts.append(digest_words.FROM(language, name=clip(name, NAME_CHARS)))
    if request.method:
        parts.append(digest_words.USING(language, method=request.method))
    return [Note(" · ".join(parts), aside=True)] if parts else []


def _why_empty(recipe: Recipe, source: Source, *, has_gaps: bool) -> list[Note]:
    """A window is quiet only if all of it was read, and nobody posted: not even a bot."""
    request, language = recipe.request, recipe.language
    if source.quotable:
        filtered = request.only or request.about or request.author
        return [Note((digest_words.NO_MATCH if filtered else digest_words.NOTHING_TO_QUOTE)(language))]
    if source.bots_left_out:
        return [
            Note((words.BOTS_LEFT_OUT if has_gaps else words.ONLY_BOTS)(language, count=source.bots_left_out))
        ]
    if has_gaps:
        return [] if source.is_read else [Note(words.NONE_YET(language))]
    uncounted = [Note(words.NOT_COUNTED(language), aside=True)] if source.in_force.kept_out else []
    return [Note(digest_words.QUIET(language)), *uncounted]
