"""The part of a channel that a digest is made of."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from msgspec.structs import replace

from bot.files.channel import Channel
from bot.files.times import YEARS
from core.errors import MatomeError
from core.limits import MAX_POSTS
from core.thread import Post, Thread


@dataclass(frozen=True, slots=True)
class Scope:
    """Which messages were asked for. Periods are as typed, since each channel can have its own time zone."""

    now: datetime
    since: str | None = None
    until: str | None = None
    zone: tzinfo | None = None
    bots: bool = False


@dataclass(frozen=True, slots=True)
class Period:
    """From `since` up to but not including `until`; of those messages, the `last` so many."""

    since: datetime | None = None
    until: datetime | None = None
    last: int | None = None

    def holds(self, moment: datetime | None) -> bool:
        return not moment or not (
            (self.since and moment < self.since) or (self.until and moment >= self.until)
        )


@dataclass(frozen=True, slots=True)
class Selection:
    """A thread for the engine, and how it was cut from its channel."""

    thread: Thread
    title: str
    period: Period
    zone: tzinfo
    bot_posts: int  # left out
    notices: int


def select(channel: Channel, scope: Scope) -> Selection:
    """Choose posts by their own time. A parent that is too old, or is a bot's, stays as context."""
    latest = next((post.time for post in reversed(channel.posts) if post.time), None)
    zone = scope.zone or timezone((latest and latest.utcoffset()) or timedelta())
    period = resolve_period(scope, zone)
    if channel.posts and not latest and (period.since or period.until):
        raise MatomeError(f"{channel.name}: its messages have no times, so a period cannot be applied.")

    inside = _inside(channel.posts, period)
    spoken = [post for post in inside if scope.bots or not post.context_only]
    bot_posts = len(inside) - len(spoken)
    if period.last and len(spoken) > period.last:
        spoken = spoken[-period.last :]
        period = Period(spoken[0].time, period.until)
        bot_posts = 0 if scope.bots else sum(post.context_only for post in _inside(inside, period))
    chosen, parents = {post.id for post in spoken}, {post.reply_to for post in spoken}
    posts = [
        replace(post, context_only=post.id not in chosen)
        if post.context_only == (post.id in chosen)
        else post
        for post in channel.posts
        if post.id in chosen or post.id in parents
    ]
    if len(posts) > MAX_POSTS:
        raise MatomeError(
            f"{channel.name}: {len(posts):,} messages are past the limit of {MAX_POSTS:,} for one digest. "
            "Choose a period with --since and --until."
        )
    # "#name" is only a way to show the name; a real title tells the engine what the thread is about.
    subject = "" if channel.title == f"#{channel.name}" else channel.title
    thread = Thread(channel.name, posts, subject, channel.language)
    notices = sum(map(period.holds, channel.notices))
    return Selection(thread, channel.title or channel.name, period, zone, bot_posts, notices)


def resolve_period(scope: Scope, zone: tzinfo) -> Period:
    now = scope.now.astimezone(zone)
    period = _named("--since", scope.since, now) if scope.since else Period()
    if scope.since and _is_day_or_time(scope.since):
        period = Period(period.since)
    if scope.until:
        end = _named("--until", scope.until, now)
        if end.last:
            raise MatomeError(f"--until takes a day, a time or a duration, not a count: {scope.until!r}.")
        period = Period(period.since, end.until or end.since, period.last)
    if any(end and end.year not in YEARS for end in (period.since, period.until)):
        raise MatomeError(f"A period must lie between the years {YEARS[0]} and {YEARS[-1]}.")
    if period.since and period.until and period.since >= period.until:
        raise MatomeError(f"The period is empty: --since {scope.since} is not before --until {scope.until}.")
    return period


def _inside(posts: Sequence[Post], period: Period) -> Sequence[Post]:
    if not period.since and not period.until:
        return posts
    moment = next((post.time for post in posts if post.time), None)
    return [post for post in posts if period.holds(moment := post.time or moment)]  # or the one before's


def _named(option: str, text: str, now: datetime) -> Period:
    """A day or range with both ends; a time, or the time that a duration goes back to, with a start alone."""
    if period := _iso(text, now.tzinfo or UTC):
        return period
    from bot.requests import NotUnderstoodError
    from bot.requests.periods import is_period, resolve

    try:
        window = resolve(text, now)
    except NotUnderstoodError:
        raise MatomeError(
            f"{option}: cannot read {text!r}. Write a day (2026-12-01, yesterday, monday), "
            "a time (2026-12-01T09:00) or a duration (3h, 2d)."
        ) from None
    has_end = window.until < now or is_period(f"{text}..{text}")
    return Period(window.since, window.until if has_end else None, window.last)


def _is_day_or_time(text: str) -> bool:
    """Whether `text` names only where a period starts, unlike a range."""
    from bot.requests.periods import is_period

    return bool(_iso(text, UTC)) or is_period(f"since {text}")


def _iso(text: str, zone: tzinfo) -> Period | None:
    with suppress(ValueError, OverflowError):
        start = datetime.combine(date.fromisoformat(text), time.min, zone)
        return Period(start.astimezone(UTC), (start + timedelta(days=1)).astimezone(UTC))
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return Period(moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC))
    return None
