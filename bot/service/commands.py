"""The requests that make no digest: help, status, opting out, time zones and exclusions."""

from contextlib import suppress

from bot.events import Place
from bot.platform import PlatformError
from bot.reply import Example, Note, Reply
from bot.requests import Command, Ref, RuleRequest, TimezoneRequest
from bot.requests.periods import fold
from bot.requests.zones import find_zone
from bot.service import access
from bot.service.digests import UTC_ZONE
from bot.service.exchange import Exchange
from bot.service.presenting import NAME_CHARS, Presenter, clip
from bot.service.runtime import RefusedError
from bot.store import backlog, messages, people, rules
from bot.wording import commands as words
from bot.wording import service as service_words

LIST_CHARS = 1000


async def show_help(exchange: Exchange, _: Command) -> None:
    language = exchange.language
    examples = tuple(Example(command(language), text(language)) for command, text in words.HELP)
    await exchange.remark(Reply(words.HELP_TITLE(language), examples))


async def opt_out(exchange: Exchange, _: Command) -> None:
    count = await exchange.runtime.store.opt_out(exchange.workspace, exchange.call.asker)
    await exchange.say(words.OPTED_OUT, count=count)


async def opt_in(exchange: Exchange, _: Command) -> None:
    """Their channels are read again, or a period in which only they wrote would pass for quiet."""
    store, who = exchange.runtime.store, (exchange.workspace, exchange.call.asker)
    theirs = await exchange.platform.channels_of(*who)
    if await store.write(rules.opt_in, *who):
        for channel in theirs:
            if channel.joined and not channel.direct:
                await store.write(backlog.start, channel.place, store.clock())
    await exchange.say(words.OPTED_IN)


async def set_timezone(exchange: Exchange, request: TimezoneRequest) -> None:
    zone = find_zone(request.zone.strip()) if request.zone.strip() else None
    if exchange.person.zone:
        await exchange.say(
            words.ZONE_FROM_PROFILE, zone=exchange.person.zone, platform=exchange.platform.name
        )
        return
    if zone:
        await exchange.runtime.store.write(
            people.prefer, exchange.workspace, exchange.call.asker, zone=zone.key
        )
    zone = zone or exchange.zone
    await exchange.say(words.ZONE_IS if zone else words.ZONE_UNKNOWN, zone=zone)


async def show_status(exchange: Exchange, _: Command) -> None:
    language, asker = exchange.language, exchange.call.asker
    in_force = await exchange.runtime.store.read(rules.in_force, exchange.call.place)
    try:
        title, lines = await _channel_status(exchange, in_force)
    except RefusedError as refusal:
        title, lines = "Matome", [refusal.reason(language, **refusal.values)]
    lines.append(words.KEPT_FOR(language, days=exchange.runtime.settings.retention_days))
    if asker in in_force.people("optout"):
        lines.append(words.YOU_ARE_OUT(language))
    else:
        lines.append((words.YOU_ARE_EXCLUDED if asker in in_force.kept_out else words.YOU_ARE_IN)(language))
    lines.append((words.ZONE_IS if exchange.zone else words.ZONE_UNKNOWN)(language, zone=exchange.zone))
    await exchange.tell(Reply(title, tuple(map(Note, lines))))


async def _channel_status(exchange: Exchange, in_force: rules.Rules) -> tuple[str, list[str]]:
    store, language, place = exchange.runtime.store, exchange.language, exchange.call.place
    channel = await access.readable(exchange.platform, exchange.call.asker, place, named=False)
    if in_force.channel_excluded:
        raise RefusedError(service_words.CHANNEL_EXCLUDED)
    now, oldest = store.moment()
    count, since = await store.read(messages.extent, place)
    presenter = Presenter(exchange.platform, language, exchange.zone or UTC_ZONE, now)
    stored = words.STORED if since else words.NONE_STORED
    history = words.HISTORY_READ if await store.read(backlog.is_read, place, oldest) else words.HISTORY_UNREAD
    lines = [stored(language, count=count, since=since and presenter.moment(since)), history(language)]
    if await _moderates(exchange, place):  # who has opted out is nobody's business, so it is not listed
        for kind, phrase in (("exclude", words.LIST_EXCLUDED), ("include", words.LIST_INCLUDED)):
            if names := [rule.name for rule in in_force.listed if rule.kind == kind]:
                lines.append(phrase(language, names=clip(", ".join(names), LIST_CHARS)))
    return f"#{clip(channel.name, NAME_CHARS)}", lines


async def set_rule(exchange: Exchange, request: RuleRequest) -> None:
    if request.person:
        await _rule_on_person(exchange, request.person, include=request.include)
    else:
        await _rule_on_channel(exchange, request.channel, include=request.include)


async def _rule_on_channel(exchange: Exchange, ref: Ref | None, *, include: bool) -> None:
    store, platform, now = exchange.runtime.store, exchange.platform, exchange.runtime.now()
    place = (
        await access.find_channel(platform, exchange.workspace, ref) if ref else exchange.call.place.parent
    )
    channel = await access.readable(platform, exchange.call.asker, place, named=bool(ref))
    place = channel.place.parent
    if not await _moderates(exchange, place):
        raise RefusedError(words.MODERATORS_ONLY)
    if not include:
        await store.exclude(place)
    elif await store.write(rules.include, place, "", ""):
        await store.write(backlog.start, place, now)
    phrase = words.CHANNEL_NOW_INCLUDED if include else words.CHANNEL_NOW_EXCLUDED
    await exchange.say(phrase, name=clip(channel.name, NAME_CHARS))


async def _rule_on_person(exchange: Exchange, ref: Ref, *, include: bool) -> None:
    """An admin's word holds in the whole workspace, and a moderator's in their channel."""
    store, here, now = exchange.runtime.store, exchange.call.place.parent, exchange.runtime.now()
    if not await _moderates(exchange, here):
        raise RefusedError(words.MODERATORS_ONLY)
    everywhere = Place(exchange.workspace, "")
    scope = everywhere if exchange.person.admin else here
    person, name = await _identify(exchange, ref)
    if not include:
        await store.exclude(scope, person, name)
    elif scope.channel and person in (await store.read(rules.in_force, everywhere)).people("exclude"):
        raise RefusedError(words.EXCLUDED_BY_ADMIN, name=name)
    elif await store.write(rules.include, scope, person, name):
        await store.write(backlog.start_again, scope, now)
    where = (words.HERE if scope.channel else words.EVERYWHERE)(exchange.language)
    await exchange.say(words.PERSON_INCLUDED if include else words.PERSON_EXCLUDED, name=name, where=where)


async def _identify(exchange: Exchange, ref: Ref) -> tuple[str, str]:
    """An id and a name. Webhooks cannot be mentioned, so a name is sought among this channel's authors."""
    store, here = exchange.runtime.store, exchange.call.place
    ruled = [
        (rule.person, rule.name) for rule in (await store.read(rules.in_force, here)).listed if rule.name
    ]
    known = [*ruled, *await store.read(messages.authors, here)]
    if ref.id:
        name = dict(known).get(ref.id) or ref.name or ref.id
        with suppress(PlatformError):
            name = (await exchange.platform.person(exchange.workspace, ref.id)).name
        return ref.id, clip(name, NAME_CHARS)
    matches = {id_: name for id_, name in known if fold(name) == fold(ref.name)}
    if len(matches) != 1:
        raise RefusedError(words.NOBODY_NAMED, name=clip(ref.name, NAME_CHARS))
    [(person, name)] = matches.items()
    return person, clip(name, NAME_CHARS)


async def _moderates(exchange: Exchange, place: Place) -> bool:
    return exchange.person.admin or await exchange.platform.can_manage(exchange.call.asker, place)
