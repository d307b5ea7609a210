"""The native commands and the message menu. Each turns its options into a request, and no more."""

from collections.abc import Callable, Coroutine
from typing import Any, Literal, get_args

import discord
from discord import Interaction, User, app_commands
from msgspec.structs import replace

from bot.discord import options
from bot.discord.options import AnyChannel, Length, LongText, Only, Text, WholeChannel
from bot.requests import (
    CatchupRequest,
    Command,
    CommandName,
    DigestRequest,
    Ref,
    Request,
    RuleRequest,
    ScheduleRequest,
    TimezoneRequest,
    UnscheduleRequest,
)
from bot.requests.words import Words, reference
from bot.wording import discord as wording

Callback = Callable[..., Coroutine[Any, Any, None]]
Ask = Callable[[Interaction, Request | str], Coroutine[Any, Any, None]]


def command_tree(client: discord.Client, ask: Ask) -> app_commands.CommandTree:
    tree = app_commands.CommandTree(
        client,
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )
    for name, callback in {**_digests(ask), **_schedules(ask), **_settings(ask)}.items():
        options.describe(tree.command(name=name, description=wording.COMMANDS[name].en)(callback))

    @tree.context_menu(name=wording.MENU.en)
    async def menu(interaction: Interaction, message: discord.Message) -> None:
        if isinstance(interaction.channel, discord.Thread):
            await ask(interaction, DigestRequest())
        elif message.flags.has_thread or message.thread:
            channel = Ref(str(message.channel.id))
            await ask(interaction, DigestRequest(channel=channel, thread=str(message.id)))
        else:  # most messages on Discord have no thread; what follows one is the rest of its channel
            since = message.created_at.replace(microsecond=0).isoformat()
            await ask(interaction, DigestRequest(period=f"since {since}"))

    return tree


def _digests(ask: Ask) -> dict[str, Callback]:
    @app_commands.rename(author="from")
    async def digest(
        interaction: Interaction,
        period: Text | None = None,
        channel: AnyChannel | None = None,
        about: Text | None = None,
        author: User | None = None,
        length: Length | None = None,
        only: Only | None = None,
        method: Text | None = None,
    ) -> None:
        request = _digest(channel, about, author, length, only)
        await ask(interaction, replace(request, period=period or "", method=method))

    async def catchup(
        interaction: Interaction,
        period: Text | None = None,
        channels: LongText | None = None,
        length: Length | None = None,
    ) -> None:
        await ask(interaction, replace(_catchup(channels, length), period=period or ""))

    return {"digest": digest, "digest-catchup": catchup}


def _schedules(ask: Ask) -> dict[str, Callback]:
    @app_commands.rename(author="from")
    async def schedule(
        interaction: Interaction,
        when: Text,
        zone: Text | None = None,
        to: Text | None = None,
        channel: AnyChannel | None = None,
        about: Text | None = None,
        author: User | None = None,
        length: Length | None = None,
        only: Only | None = None,
    ) -> None:
        what = _digest(channel, about, author, length, only)
        await ask(interaction, ScheduleRequest(when=when, zone=zone or "", what=what, to=_destination(to)))

    async def schedule_catchup(
        interaction: Interaction,
        when: Text,
        zone: Text | None = None,
        channels: LongText | None = None,
        length: Length | None = None,
    ) -> None:
        what = _catchup(channels, length)
        await ask(interaction, ScheduleRequest(when=when, zone=zone or "", what=what, to="me"))

    async def unschedule(interaction: Interaction, number: Text | None = None) -> None:
        await ask(interaction, UnscheduleRequest((number or "").lstrip("#")))

    return {
        "digest-schedule": schedule,
        "digest-schedule-catchup": schedule_catchup,
        "digest-unschedule": unschedule,
    }


def _settings(ask: Ask) -> dict[str, Callback]:
    async def timezone(interaction: Interaction, zone: Text | None = None) -> None:
        await ask(interaction, TimezoneRequest(zone or ""))

    def rule(verb: str) -> Callback:
        async def callback(
            interaction: Interaction,
            person: User | None = None,
            channel: WholeChannel | None = None,
            webhook: Text | None = None,
        ) -> None:
            who = options.person_ref(person) or (Ref(name=webhook) if webhook else None)
            where, _ = options.channel_and_thread(channel)
            request = RuleRequest(include=verb == "include", person=who, channel=where)
            # Unless exactly one is named, the bare word brings the example of how to ask.
            await ask(interaction, request if sum(map(bool, (person, channel, webhook))) == 1 else verb)

        return callback

    def one_word(name: CommandName) -> Callback:
        async def callback(interaction: Interaction) -> None:
            await ask(interaction, Command(name))

        return callback

    return {
        "digest-timezone": timezone,
        **{f"digest-{verb}": rule(verb) for verb in ("exclude", "include")},
        **{f"digest-{name}": one_word(name) for name in get_args(CommandName)},
    }


def _digest(
    channel: AnyChannel | None,
    about: str | None,
    author: User | None,
    length: Length | None,
    only: Only | None,
) -> DigestRequest:
    source, thread = options.channel_and_thread(channel)
    return DigestRequest(
        channel=source,
        thread=thread,
        about=about,
        author=options.person_ref(author),
        length=length.value if length else "normal",
        only=only.value if only else None,
    )


def _catchup(channels: str | None, length: Length | None) -> CatchupRequest:
    return CatchupRequest(
        channels=options.channel_refs(channels), length=length.value if length else "normal"
    )


def _destination(typed: str | None) -> Ref | Literal["me"] | None:
    if not (typed and typed.strip()):
        return None
    return "me" if Words(typed).keyword == "me" else reference(typed.strip())
