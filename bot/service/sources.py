"""From the store to the engine's input: one window of a channel or thread, and what it lacks."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection

from bot.events import Message, Place
from bot.platform import GoneError, Platform, PlatformError
from bot.service.runtime import RefusedError, Runtime
from bot.store import backlog, erasure, messages, rules
from bot.store.messages import Stored
from bot.store.mirror import storable
from bot.store.posted import Quoted
from bot.wording import service as words
from core.limits import MAX_POSTS
from core.thread import Post

MOST_FETCHED_STARTERS = 10
FETCH_SECONDS = 1.5
POLL_SECONDS = 0.05
RETENTION_GRACE = timedelta(minutes=1)  # or `90d` would be incomplete by the time it takes to answer


@dataclass(slots=True)
class Source:
    """The messages of one window, and those outside it that they answer."""

    place: Place
    since: datetime  # for a whole thread, when it began
    quotable: dict[str, Stored]
    context: dict[str, Stored]
    titles: dict[str, str]
    bots_left_out: int
    is_read: bool  # the history of the window has been read to its end
    lacks_only_old_threads: bool  # if not: all that may be missing is replies in older threads
    past_retention: bool
    unstored: set[str]  # threads' starters that are neither stored nor known to be gone
    in_force: rules.Rules
    read_at: datetime

    def posts(self, channel: str = "") -> list[Post]:
        """The engine's input. `channel` labels the posts, where one digest spans several."""
        shown = {**self.context, **self.quotable}
        first_of_thread: dict[str, str] = {}
        threads = {message.thread for message in shown.values()}
        posts = []
        for message in sorted(shown.values(), key=lambda message: (message.time, message.id)):
            thread = message.thread or (message.id if message.id in threads else "")
            first = first_of_thread.setdefault(thread, message.id) if thread else message.id
            parent = message.reply_to if message.reply_to in shown else first
            posts.append(
                Post(
                    id=message.id,
                    text=message.text,
                    author=message.author,
                    author_id=message.author_id,
                    time=message.time,
                    reply_to=None if parent == message.id else parent,
                    score=message.score,
                    title=self.titles.get(thread, "") if first == message.id else "",
                    channel=channel,
                    forwarded=message.forwarded,
                    context_only=message.id not in self.quotable,
                )
            )
        return posts

    def quoted(self, message: str) -> Quoted:
        found = self.quotable.get(message) or self.context[message]
        return Quoted(self.place.parent, found, stored=message not in self.unstored)


async def load(
    runtime: Runtime,
    place: Place,
    since: datetime | None,
    until: datetime,
    *,
    last: int | None = None,
    read_before: datetime | None = None,
    most_starters: int = MOST_FETCHED_STARTERS,
    patience: float = 0,
) -> Source:
    """Load a window. With no `since`, it is the `last` so many messages, or else a whole thread.

    `read_before` is when the window before this one was read: what came too late for that is taken in.
    History that is yet to be read goes to the head of the queue, and is given `patience` seconds to arrive.
    """
    now, oldest = runtime.store.moment()
    source = await runtime.store.read(_read, place, since, until, last, read_before, runtime.store.moment())
    if not source.is_read:
        start = source.since if last and len(source.quotable) >= last else max(since or oldest, oldest)
        # Schedules ask every few seconds, and would keep overtaking a person who waits.
        await runtime.store.write(backlog.hurry, place, start, now, again=patience > 0)
        if patience:
            await _await_history(runtime, place, start, patience)
            source = await runtime.store.read(
                _read, place, since, until, last, read_before, runtime.store.moment()
            )
    starters = await _fetch_starters(runtime, source, most_starters)
    starter = starters.get(place.thread) or source.context.get(place.thread)
    if not since and not last and starter and starter.time < oldest:
        source.past_retention = True
    return source


def _read(
    connection: Connection,
    place: Place,
    since: datetime | None,
    until: datetime,
    last: int | None,
    read_before: datetime | None,
    moment: erasure.Moment,
) -> Source:
    now, oldest = moment
    in_force = rules.in_force(connection, place)
    if in_force.channel_excluded:
        raise RefusedError(words.CHANNEL_EXCLUDED)
    let_in, kept_out = in_force.people("include"), in_force.kept_out
    if last:
        since = messages.start_of_last(connection, place, until, last, let_in)
    start = max(since or oldest, oldest)
    starter = messages.by_id(connection, place, [place.thread]) if place.thread else []
    # Asked first: history that arrives during these queries must not vouch for a window read before it.
    is_read = backlog.is_read(connection, place, max([start, *(message.time for message in starter)]))
    lacks_only_old_threads = not is_read and backlog.lacks_only_old_threads(connection, place, start)
    found = messages.window(connection, place, start, until, MAX_POSTS + 1)
    if read_before:
        found = messages.stragglers(connection, place, start, read_before) + found
    if len(found) > MAX_POSTS:
        raise RefusedError(words.TOO_MANY_MESSAGES, limit=MAX_POSTS)
    found = [message for message in starter if not message.thread and start <= message.time < until] + found
    found = [message for message in found if message.author_id not in kept_out]  # erasing may be under way
    bots = {message.id for message in found if message.kind == "bot" and message.author_id not in let_in}
    quotable = {
        message.id: message for message in found if message.kind != "notice" and message.id not in bots
    }

    threads = {message.thread for message in quotable.values()} - {""}
    wanted = (threads | {message.reply_to for message in quotable.values()}) - {"", *quotable}
    parents = messages.by_id(connection, place, wanted)
    context = {
        parent.id: parent
        for parent in parents
        if parent.kind != "notice"
        and parent.author_id not in kept_out
        and (not parent.private or parent.thread == place.thread)
    }
    missing = (threads & wanted) - {parent.id for parent in parents}
    if place.thread and not starter and not since:  # its age tells an expired thread from an empty one
        missing.add(place.thread)
    return Source(
        place=place,
        since=since or (found[0].time if found else start),
        quotable=quotable,
        context=context,
        titles=messages.titles(connection, place, threads),
        bots_left_out=len(bots),
        is_read=is_read,
        lacks_only_old_threads=lacks_only_old_threads,
        past_retention=since is not None and since < oldest - RETENTION_GRACE,
        unstored=missing - messages.erased(connection, place, missing),
        in_force=in_force,
        read_at=now,
    )


async def _await_history(runtime: Runtime, place: Place, since: datetime, patience: float) -> None:
    """Wait while history is being read, but not while the reader itself has to wait."""
    if reader := runtime.readers.get(runtime.platform(place.workspace).name):
        reader.wake()
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while not await runtime.store.read(backlog.is_read, place, since):
                    if reader.resting.is_set():
                        return
                    await asyncio.sleep(POLL_SECONDS)


async def _fetch_starters(runtime: Runtime, source: Source, most: int) -> dict[str, Message]:
    """Fetch the starters that are too old to keep. They are shown as context, and not stored."""
    place, platform = source.place, runtime.platform(source.place.workspace)
    threads = sorted(source.unstored, reverse=True)[:most]
    answers = await asyncio.gather(
        *(_fetch(platform, Place(place.workspace, place.channel, id_)) for id_ in threads)
    )
    outcomes = dict(zip(threads, answers, strict=True))
    if gone := [thread for thread, each in outcomes.items() if isinstance(each, GoneError)]:
        await runtime.store.write(erasure.erase_ids, place, gone, runtime.now(), final=False)
    starters = {thread: each for thread, each in outcomes.items() if isinstance(each, Message)}
    if source.in_force.kept_out:  # a starter that was not seen may be theirs, and its words the title
        for thread in source.unstored - starters.keys() - set(gone):
            source.titles.pop(thread, None)
    for thread, whole in starters.items():
        starter = whole.without_forward() if whole.forwarded_from in source.in_force.kept_out else whole
        if starter.author_id in source.in_force.kept_out:
            source.titles.pop(thread, None)  # Discord names a thread with its starter's first words
        elif starter.kind != "notice":
            source.context[thread] = _as_stored(starter)
    return starters


async def _fetch(platform: Platform, thread: Place) -> Message | Exception:
    try:
        async with asyncio.timeout(FETCH_SECONDS):
            return await platform.starter(thread)
    except (PlatformError, TimeoutError) as error:
        return error


def _as_stored(message: Message) -> Stored:
    return Stored(
        id=message.id,
        thread=message.place.thread,
        kind=message.kind,
        author_id=message.author_id,
        author=message.author,
        reply_to="",
        forwarded=message.forwarded,
        forwarded_from=message.forwarded_from or None,
        private=message.private,
        time=message.time,
        mentions=message.mentions,
        text=storable(message.text),
    )
