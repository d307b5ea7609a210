"""`schedule`, `schedules`, `unschedule`, and the button that resumes a paused one."""

from contextlib import suppress

import msgspec
from msgspec import structs

from bot.catchup import making as catchups
from bot.events import Place
from bot.platform import GoneError, NotJoinedError
from bot.reply import Block, Example, Heading, Note, Reply
from bot.requests import CatchupRequest, Command, DigestRequest, Ref, ScheduleRequest, UnscheduleRequest
from bot.requests.periods import fold
from bot.requests.recurrence import EXAMPLE, cron_expression
from bot.requests.zones import find_zone
from bot.schedules import book
from bot.schedules.authority import check_destination
from bot.schedules.book import Plan, Schedule
from bot.schedules.describing import outlook, summary
from bot.schedules.job import RESUME
from bot.service import Service, access, digests
from bot.service.exchange import Exchange
from bot.service.presenting import NAME_CHARS, clip
from bot.service.runtime import RefusedError
from bot.store import people, rules
from bot.wording import Phrase
from bot.wording import digest as digest_words
from bot.wording import schedules as words
from bot.wording import service as service_words

MOST_PER_PERSON = 25
LABEL_CHARS = 200


def install(service: Service) -> None:
    service.handlers[ScheduleRequest] = add
    service.handlers[UnscheduleRequest] = remove
    service.handlers["schedules"] = show
    service.buttons[RESUME] = resume


async def add(exchange: Exchange, request: ScheduleRequest) -> None:
    runtime, owner = exchange.runtime, exchange.call.asker
    zone = find_zone(request.zone.strip(), EXAMPLE) if request.zone else exchange.zone
    plan = Plan(cron=cron_expression(request.when), zone=zone.key if zone else "", destination=None)
    if not zone:
        raise RefusedError(words.ZONE_NEEDED)
    to = "me" if isinstance(request.to, Ref) and request.to.id == owner else request.to
    if isinstance(request.what, DigestRequest):
        plan, label = await _plan_digest(exchange, plan, request.what, to)
    elif isinstance(to, Ref):
        raise RefusedError(words.CATCHUP_IS_DIRECT)
    else:
        plan, label = await _plan_catchup(exchange, plan, request.what)
    draft = book.draft(exchange.workspace, owner, plan, exchange.language, label, runtime.now())
    draft = structs.replace(draft, covered=max(draft.covered, runtime.store.moment().oldest))
    if not (added := await runtime.store.write(book.add, draft, MOST_PER_PERSON)):
        raise RefusedError(words.TOO_MANY, limit=MOST_PER_PERSON)
    schedule, is_new = added
    if schedule.state == "paused":
        await _resume(exchange, schedule.id)
    else:
        await _confirm(exchange, words.ADDED if is_new else words.EXISTS, schedule)


async def show(exchange: Exchange, _: Command | None = None) -> None:
    language = exchange.language
    blocks: list[Block] = []
    for schedule in await _listed(exchange):
        heading = Heading(f"{schedule.number}. {summary(schedule, language)}")
        blocks += [heading, Note(outlook(schedule, language))]
    if blocks:
        blocks.append(Example("/digest unschedule 1", words.HOW_TO_REMOVE(language)))
    else:
        blocks += [Note(words.NONE(language)), Example(f"/digest {EXAMPLE}")]
    await exchange.tell(Reply(words.LIST_TITLE(language), tuple(blocks)))


async def remove(exchange: Exchange, request: UnscheduleRequest) -> None:
    """Without a number, the only one listed is meant."""
    if number := fold(request.id):
        everyones = await exchange.runtime.store.read(book.in_workspace, exchange.workspace)
        chosen = [schedule for schedule in everyones if str(schedule.number) == number]
    elif len(chosen := await _listed(exchange)) != 1:
        return await show(exchange)
    if not chosen or not await _may_remove(exchange, chosen[0]):
        raise RefusedError(words.CANNOT_REMOVE, number=clip(number or str(chosen[0].number), NAME_CHARS))
    await exchange.runtime.store.write(book.remove, chosen[0].id)
    title = words.REMOVED(exchange.language, number=chosen[0].number)
    is_visible = _is_listed(exchange, chosen[0])
    return await exchange.tell(Reply(title, (Note(summary(chosen[0], exchange.language)),) * is_visible))


async def resume(exchange: Exchange, offer: people.Offer) -> None:
    await _resume(exchange, msgspec.json.decode(offer.payload, type=str))


async def _resume(exchange: Exchange, id_: str) -> None:
    runtime = exchange.runtime
    if not (schedule := await runtime.store.write(book.resume, id_, exchange.call.asker, runtime.now())):
        raise RefusedError(service_words.BUTTON_EXPIRED)
    await _confirm(exchange, words.RESUMED, schedule)


async def _confirm(exchange: Exchange, title: Phrase, schedule: Schedule) -> None:
    language = exchange.language
    blocks = (
        Note(summary(schedule, language)),
        Note(outlook(schedule, language)),
        Example(f"/digest unschedule {schedule.number}", words.HOW_TO_REMOVE(language)),
    )
    await exchange.tell(Reply(title(language, number=schedule.number), blocks))


async def _plan_digest(
    exchange: Exchange, plan: Plan, request: DigestRequest, to: Ref | str | None
) -> tuple[Plan, str]:
    platform, language = exchange.platform, exchange.language
    request = digests.checked(exchange, request)
    source = await digests.source_of(exchange, request)
    if (await exchange.runtime.store.read(rules.in_force, source.place)).channel_excluded:
        raise RefusedError(service_words.CHANNEL_EXCLUDED)
    target = words.TO_OWNER(language)
    if destination := await _destination(exchange, to):
        channel = await check_destination(platform, exchange.call.asker, source, destination)
        target = _named(exchange, channel.name, destination)
    author = request.author
    filters = [
        request.only and digest_words.ONLY[request.only](language),
        request.about and digest_words.ABOUT(language, text=request.about),
        digest_words.FROM(language, name=author.name or author.id) if author else None,
        request.method and digest_words.USING(language, method=request.method),
    ]
    label = _label([_named(exchange, source.name, source.place), *filters], request.length, target)
    # Names come and go, and would let the same plan be scheduled twice.
    request = structs.replace(
        request, channel=None, thread="", author=Ref(author.id) if author and author.id else author
    )
    return structs.replace(plan, destination=destination, source=source.place, digest=request), label


async def _plan_catchup(exchange: Exchange, plan: Plan, request: CatchupRequest) -> tuple[Plan, str]:
    theirs = await exchange.platform.channels_of(exchange.workspace, exchange.call.asker)
    named = catchups.narrow(theirs, request.channels)
    if not any(channel.joined for channel in named or theirs):
        raise catchups.nothing_readable(exchange.platform, len(named or theirs))
    names = [_named(exchange, channel.name, channel.place) for channel in named]
    label = _label(
        [words.CATCHUP(exchange.language), *names], request.length, words.TO_OWNER(exchange.language)
    )
    request = structs.replace(request, channels=tuple(Ref(channel.place.channel) for channel in named))
    return structs.replace(plan, catchup=request), label


async def _destination(exchange: Exchange, to: Ref | str | None) -> Place | None:
    """None for the asker's direct messages: if they say so, or that is where they are."""
    if isinstance(to, Ref):
        return await access.find_channel(exchange.platform, exchange.workspace, to)
    with suppress(GoneError, NotJoinedError):  # the check of the destination will say what to do
        if to or (await exchange.platform.channel(exchange.call.place)).direct:
            return None
    return exchange.call.place


def _named(exchange: Exchange, channel: str, place: Place) -> str:
    thread = f" › {service_words.THREAD(exchange.language)}" if place.thread else ""
    return f"#{clip(channel, NAME_CHARS)}{thread}"


def _label(what: list[str | None], length: str, target: str) -> str:
    return f"{clip(' '.join(filter(None, [*what, length.replace('normal', '')])), LABEL_CHARS)} → {target}"


async def _listed(exchange: Exchange) -> list[Schedule]:
    everyones = await exchange.runtime.store.read(book.in_workspace, exchange.workspace)
    return [schedule for schedule in everyones if _is_listed(exchange, schedule)]


def _is_listed(exchange: Exchange, schedule: Schedule) -> bool:
    """A person sees their own schedules, and those that post where they are."""
    return schedule.owner == exchange.call.asker or schedule.plan.destination == exchange.call.place


async def _may_remove(exchange: Exchange, schedule: Schedule) -> bool:
    """Its owner may, and so may whoever moderates the place where it posts."""
    if schedule.owner == exchange.call.asker:
        return True
    if destination := schedule.plan.destination:
        with suppress(GoneError, NotJoinedError):
            return exchange.person.admin or await exchange.platform.can_manage(
                exchange.call.asker, destination
            )
    return False
