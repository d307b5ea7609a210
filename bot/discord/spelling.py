"""The requests in Matome's replies, respelt as Discord's native commands.

A command with options cannot have subcommands, so `/digest optout` is `/digest-optout` here.
"""

import re
from typing import get_args

from bot.requests import (
    ACT_OF_LIST,
    CatchupRequest,
    Command,
    CommandName,
    DigestRequest,
    NotUnderstoodError,
    Ref,
    Request,
    RuleRequest,
    ScheduleRequest,
    TimezoneRequest,
    UnscheduleRequest,
)
from bot.requests.grammar import parse

_LIST_OF_ACT = {act: name for name, act in ACT_OF_LIST.items()}
_VERBS = (*get_args(CommandName), "catchup", "schedule", "unschedule", "timezone", "exclude", "include")
_VERB = re.compile(rf"/digest ({'|'.join(_VERBS)})(?![a-z])")


def native_names(sentence: str) -> str:
    return _VERB.sub(r"/digest-\1", sentence)


def native_command(command: str) -> str:
    """`/digest 3d from @ben` becomes `/digest period:3d from:@ben`."""
    if not command.startswith("/digest "):
        return command
    try:
        name, options = _spell(parse(command.removeprefix("/digest ")))
    except NotUnderstoodError:
        return native_names(command)
    return " ".join([name, *(f"{option}:{value}" for option, value in options.items() if value)])


def _spell(request: Request) -> tuple[str, dict[str, str | None]]:
    match request:
        case DigestRequest():
            return "/digest", {
                "period": request.period,
                "channel": _named("#", request.channel),
                "about": request.about,
                "from": _named("@", request.author),
                "length": request.length.replace("normal", ""),
                "only": request.only and _LIST_OF_ACT.get(request.only),
                "method": request.method,
            }
        case CatchupRequest():
            return "/digest-catchup", {
                "period": request.period,
                "channels": " ".join(_named("#", channel) for channel in request.channels),
                "length": request.length.replace("normal", ""),
            }
        case ScheduleRequest():
            name, options = _spell(request.what)
            timing = {"when": request.when, "zone": request.zone}
            if name == "/digest-catchup":
                return "/digest-schedule-catchup", {**timing, **options}
            to = "me" if request.to == "me" else _named("#", request.to)
            return "/digest-schedule", {**timing, "to": to, **options}
        case UnscheduleRequest():
            return "/digest-unschedule", {"number": request.id}
        case TimezoneRequest():
            return "/digest-timezone", {"zone": request.zone}
        case RuleRequest():
            options = {"person": _named("@", request.person), "channel": _named("#", request.channel)}
            return "/digest-include" if request.include else "/digest-exclude", options
        case Command(name=name):
            return f"/digest-{name}", {}
    return "/digest", {}


def _named(sign: str, ref: Ref | None) -> str:
    return sign + (ref.name or ref.id) if ref else ""
