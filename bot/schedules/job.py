"""The job: one attempt at what a schedule has to deliver. It is safe to repeat, in any process."""

import logging
import math
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import msgspec

from bot.catchup import making as catchups
from bot.catchup.markers import Marker
from bot.events import Place
from bot.platform import GoneError, NotJoinedError, Platform, PlatformError, RateLimitedError
from bot.reply import Note, Reply
from bot.schedules import runs
from bot.schedules.authority import authorize
from bot.schedules.book import Schedule
from bot.schedules.describing import recurrence, summary
from bot.schedules.outbox import NotYetError, Outbox
from bot.schedules.runs import Claim, Run, SupersededError
from bot.service import making, sources
from bot.service.chores import FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS
from bot.service.logs import describe
from bot.service.presenting import Presenter
from bot.service.publishing import Document
from bot.service.runtime import RefusedError, Runtime
from bot.store.posted import Posted
from bot.wording import catchup as catchup_words
from bot.wording import schedules as words
from bot.wording import service as service_words

log = logging.getLogger(__name__)

RESUME = "resume"
LATE = timedelta(minutes=10)
PATIENCE_SECONDS = 24 * 3600  # of failed attempts, before a schedule is paused
HISTORY_POLL_SECONDS = 30


class UnreadError(NotYetError):
    """The period's history is still being read."""

    def __init__(self, schedule: Schedule) -> None:
        super().__init__(_doubling(schedule, HISTORY_POLL_SECONDS))


async def attempt(runtime: Runtime, schedule_id: str) -> None:
    """Only a failure of the database is raised. Any other leaves a time for the next attempt."""
    if not (claim := await runtime.store.write(runs.claim, schedule_id, runtime.now())):
        return
    with suppress(SupersededError):
        try:
            if await Outbox(runtime, claim.schedule).settle():
                # If nothing had arrived after all, a later run may now take this one in.
                await attempt(runtime, schedule_id)
            elif claim.run:
                await _run(runtime, claim.schedule, claim.run)
            else:
                await _notify(runtime, claim.schedule)
        except SupersededError:
            raise
        except Exception as error:
            await _put_off(runtime, claim, error)


async def _run(runtime: Runtime, schedule: Schedule, run: Run) -> None:
    store, outbox = runtime.store, Outbox(runtime, schedule)
    try:
        document, read_at = await (_digest if schedule.plan.source else _catchup)(runtime, schedule, run)
        if not document.quoted:
            await outbox.withdraw()
            await store.write(runs.finish, schedule, run, read_at, store.moment())
            return
        key = f"{schedule.id}/{run.due.isoformat()}"
        place, parts = await _deliver(runtime, schedule, schedule.plan.destination, document.reply, key)
    except RefusedError as refusal:
        if refusal.reason is service_words.METHOD_UNAVAILABLE:
            raise  # that is the operator's to fix, and another worker may have it
        with suppress(GoneError, NotJoinedError):
            await outbox.withdraw()
        await _pause(runtime, schedule, refusal)
        return
    recipe = msgspec.json.encode(document.recipe).decode()
    digest = Posted(key, place.workspace, place.channel, place.thread, document.kind, recipe, parts)
    await store.write(runs.finish, schedule, run, read_at, store.moment(), digest, document.quoted)


async def _digest(runtime: Runtime, schedule: Schedule, run: Run) -> tuple[Document, datetime]:
    """The digest, and when its messages were read."""
    plan, platform = schedule.plan, runtime.platform(schedule.workspace)
    assert plan.source
    channel = await authorize(platform, schedule.owner, plan.source, plan.destination)
    source = await sources.load(runtime, plan.source, schedule.covered, run.due, read_before=schedule.read_at)
    if not source.is_read:
        raise UnreadError(schedule)
    recipe = making.Recipe(
        source=plan.source,
        since=schedule.covered,
        until=run.due,
        read_before=schedule.read_at,
        request=plan.digest,
        language=schedule.language,
        zone=plan.zone,
        footer=_footer(runtime, platform, schedule, run),
        recipient="" if plan.destination else schedule.owner,
    )
    return await making.compose(runtime, channel, recipe, source), source.read_at


async def _catchup(runtime: Runtime, schedule: Schedule, run: Run) -> tuple[Document, datetime]:
    platform = runtime.platform(schedule.workspace)
    recipe = catchups.Recipe(
        workspace=schedule.workspace,
        person=schedule.owner,
        start=Marker(schedule.covered, schedule.read_at),
        until=run.due,
        request=schedule.plan.catchup,
        language=schedule.language,
        zone=schedule.plan.zone,
        footer=_footer(runtime, platform, schedule, run),
    )
    reading = await catchups.load(runtime, recipe)
    if not all(source.is_read for source in reading.sources.values()):
        raise UnreadError(schedule)
    read_at = min(source.read_at for source in reading.sources.values())
    return await catchups.compose(runtime, recipe, reading), read_at


def _footer(runtime: Runtime, platform: Platform, schedule: Schedule, run: Run) -> str:
    language = schedule.language
    parts = [words.FOOTER(language, number=schedule.number), recurrence(schedule.plan.cron, language)]
    if runtime.now() - run.first_due > LATE:
        presenter = Presenter(platform, language, ZoneInfo(schedule.plan.zone), run.due)
        parts.append(words.LATE(language, due=presenter.moment(run.first_due)))
    return " · ".join(parts)


async def _deliver(
    runtime: Runtime, schedule: Schedule, destination: Place | None, reply: Reply, key: str
) -> tuple[Place, list[str]]:
    platform = runtime.platform(schedule.workspace)
    try:
        place = destination or await platform.direct(schedule.workspace, schedule.owner)
        return place, await Outbox(runtime, schedule).deliver(place, reply, key)
    except (GoneError, NotJoinedError):
        raise RefusedError(
            service_words.MATOME_CANNOT_POST if destination else catchup_words.NO_DIRECT_MESSAGES
        ) from None


async def _pause(runtime: Runtime, schedule: Schedule, refusal: RefusedError) -> None:
    reason = refusal.reason(schedule.language, **refusal.values)
    await runtime.store.write(runs.pause, schedule, reason, runtime.now())
    cause = refusal.reason("en", **refusal.values)
    log.warning("Paused schedule %d of %s: %s", schedule.number, schedule.workspace, cause)
    await attempt(runtime, schedule.id)


async def _notify(runtime: Runtime, schedule: Schedule) -> None:
    """Tell the owner of a pause. If they cannot be reached, the list of schedules still says why."""
    language = schedule.language
    lines = (summary(schedule, language), schedule.reason, words.HOW_TO_RESUME(language))
    button = await runtime.offer(
        words.RESUME(language), schedule.workspace, RESUME, schedule.id, schedule.owner
    )
    notice = Reply(words.PAUSED_TITLE(language, number=schedule.number), tuple(map(Note, lines)), (button,))
    with suppress(RefusedError):
        await _deliver(
            runtime, schedule, None, notice, f"{schedule.id}/paused/{schedule.next_due.isoformat()}"
        )
    await runtime.store.write(runs.finish_notice, schedule)


async def _put_off(runtime: Runtime, claim: Claim, error: Exception) -> None:
    schedule = claim.schedule
    if not isinstance(error, NotYetError):
        log.warning(
            "Schedule %d of %s will be tried again: %s", schedule.number, schedule.workspace, describe(error)
        )
    if schedule.waited < PATIENCE_SECONDS:
        await runtime.store.write(runs.postpone, schedule, _seconds_to_wait(schedule, error), runtime.now())
    elif claim.run:
        with suppress(PlatformError):
            await Outbox(runtime, schedule).withdraw()
        reason = words.HISTORY_UNREAD if isinstance(error, UnreadError) else words.KEPT_FAILING
        await _pause(runtime, schedule, RefusedError(reason))
    else:
        await runtime.store.write(runs.finish_notice, schedule)


def _seconds_to_wait(schedule: Schedule, error: Exception) -> int:
    if isinstance(error, RateLimitedError):
        return max(math.ceil(error.retry_after), 1)
    wait = error.wait if isinstance(error, NotYetError) else _doubling(schedule, LONGEST_RETRY_SECONDS)
    return math.ceil(wait.total_seconds())


def _doubling(schedule: Schedule, longest: int) -> timedelta:
    return timedelta(seconds=min(max(schedule.waited, FIRST_RETRY_SECONDS), longest))
