"""From what a person typed to a request."""

import re
from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace

from bot.requests import (
    ACT_OF_LIST,
    CatchupRequest,
    Command,
    CommandName,
    DigestRequest,
    NotUnderstoodError,
    Request,
    RuleRequest,
    ScheduleRequest,
    TimezoneRequest,
    UnscheduleRequest,
    recurrence,
)
from bot.requests.periods import is_period
from bot.requests.words import Words, plain, reference, unquote
from bot.requests.zones import zone_names

EXAMPLE = "3d #ops about billing from @ben short"
MAX_CHARS = 500
PHRASE_WORDS = 6  # "from 2026-12-01 09:00 to 2026-12-02 18:00", or "cron" and its five fields

_COMMANDS = {name: Command(name) for name in get_args(CommandName)}
_LENGTHS = ("short", "long")
_INTRODUCERS = ("about", "from", "using")
_ATTACHED_SUBJECT = re.compile(r"(.+)について|(?:关于|關於)(.+)")
_POSSESSIVE = re.compile(r"(.+)[の的](.+)")
_LINKING = ("in", "for", "of", "the")
_NO_SUBJECT = re.compile(
    r"(?:this|that|the)(?: thread| channel)?|これ|この(?:スレッド|チャンネル)|这个?(?:频道|讨论串)?"
)

Clause = tuple[str, Any]  # a field of a request, and its value


def parse(text: str) -> Request:
    """Read a request, or raise NotUnderstoodError with the word at fault."""
    if len(text) > MAX_CHARS:
        raise NotUnderstoodError(text[MAX_CHARS:].strip()[:20] + "…", EXAMPLE)
    words = Words(text)
    while words and not words.keyword and not _period_words(words):
        words.take()
    keyword = words.keyword if words else ""
    if keyword in _COMMANDS:
        words.take()
        if words and keyword != "help":
            raise NotUnderstoodError(words.take(), keyword)
        return _COMMANDS[keyword]
    if keyword not in _PARSERS:
        return DigestRequest(**_clauses(words, DigestRequest, EXAMPLE))
    words.take()
    return _PARSERS[keyword](words)


def understood(text: str) -> Request | NotUnderstoodError:
    """Like `parse`, for callers that first want to know whether it is a request at all."""
    try:
        return parse(text)
    except NotUnderstoodError as error:
        return error


def _clauses(words: Words, kind: type[DigestRequest | CatchupRequest], example: str) -> dict[str, Any]:
    """Read the fields of a request, in any order and once each."""
    fields: dict[str, Any] = {}
    while words:
        [word] = words.peek(1)
        if clause := _clause(words, example):
            name, value = clause
            if name == "channel" and kind is CatchupRequest:
                fields["channels"] = (*fields.get("channels", ()), value)
            elif name in fields or name not in kind.__struct_fields__:
                raise NotUnderstoodError(word, example)
            else:
                fields[name] = value
    return fields


def _clause(words: Words, example: str) -> Clause | None:
    if count := _period_words(words):
        return "period", plain(words.take_phrase(count))
    if period := _attached_period(words):
        return "period", period
    if words.at_sign("#"):
        return "channel", reference(words.take())
    if words.at_sign("@"):
        return "author", reference(words.take())
    keyword, word = words.keyword, words.take()
    if keyword in _LENGTHS:
        return "length", keyword
    if keyword in ACT_OF_LIST:
        return "only", ACT_OF_LIST[keyword]
    if keyword in _INTRODUCERS:
        return _introduced(keyword, word, words, example)
    if match := _ATTACHED_SUBJECT.fullmatch(keyword):
        return _subject(match[1] or match[2])
    if keyword.isdigit() and words:  # it is the unit that is wrong
        word = f"{word} {words.take()}"
    if keyword:
        raise NotUnderstoodError(word, example)
    return None


def _attached_period(words: Words) -> str | None:
    """Take the period off the front of a word such as 昨日の決定事項 or 昨天的待办."""
    match = _POSSESSIVE.fullmatch(words.keyword)
    if not match or not is_period(match[1]):
        return None
    words.replace_next(match[2])
    return match[1]


def _subject(text: str) -> Clause | None:
    """`about this thread` names no subject."""
    return None if _NO_SUBJECT.fullmatch(plain(text)) else ("about", unquote(text))


def _introduced(keyword: str, word: str, words: Words, example: str) -> Clause | None:
    """Read what follows `about`, `from` or `using`: one word always, then up to the next clause."""
    if not words or not unquote(words.peek(1)[0]).strip():
        raise NotUnderstoodError(word, example, incomplete=True)
    if keyword == "using":
        return "method", plain(words.take())
    if keyword == "from" and words.keyword == "me":
        words.take()
        return "author", reference("me")
    taken = [words.take()]
    while words and taken[0] == unquote(taken[0]) and taken[0][0] != "<" and not _starts_clause(words):
        taken.append(words.take())
    while len(taken) > 1 and plain(taken[-1]) in _LINKING:  # from ben in #ops
        taken.pop()
    value = " ".join(map(unquote, taken))
    if keyword == "from":
        return "author", reference(value)
    return _subject(value) if value == " ".join(taken) else ("about", value)


def _starts_clause(words: Words) -> bool:
    if words.keyword in (*_INTRODUCERS, *_LENGTHS, *ACT_OF_LIST) or words.peek(1) == ["please"]:
        return True
    return words.at_sign("[#@]") or _period_words(words) > 0


def _period_words(words: Words) -> int:
    return words.count_phrase(lambda phrase: is_period(plain(phrase)), PHRASE_WORDS)


def _catchup(words: Words) -> CatchupRequest:
    return CatchupRequest(**_clauses(words, CatchupRequest, "catchup 1w"))


def _schedule(words: Words) -> ScheduleRequest:
    """Take out the recurrence, zone and destination. What is left says what to send."""
    request, catchup = ScheduleRequest(when=""), False
    rest: list[str] = []
    while words:
        if not request.when and (count := words.count_phrase(_is_recurrence, PHRASE_WORDS)):
            request = replace(request, when=words.take_phrase(count))
        elif words.keyword == "cron":
            words.take()
            request = replace(request, when=f"cron {words.take() if words else ''}")
            recurrence.cron_expression(request.when)
        elif _is_zone(words.keyword) and not (rest and rest[-1].lower() in _INTRODUCERS):
            request = replace(request, zone=words.take())
        elif words.keyword == "catchup":
            catchup = bool(words.take())
        elif words.keyword == "to":
            word = words.take()
            if not words:
                raise NotUnderstoodError(word, f"{recurrence.EXAMPLE} to me", incomplete=True)
            is_me, target = words.keyword == "me", reference(words.take())
            request = replace(request, to="me" if is_me else target)
        else:
            rest.append(words.take())
    if not request.when:
        raise NotUnderstoodError(rest[0] if rest else "schedule", recurrence.EXAMPLE, incomplete=not rest)
    kind = CatchupRequest if catchup else DigestRequest
    what = kind(**_clauses(Words(" ".join(rest)), kind, recurrence.EXAMPLE))
    if what.period:  # each run covers from the end of the last one
        raise NotUnderstoodError(what.period, recurrence.EXAMPLE)
    return replace(request, what=what)


def _is_recurrence(phrase: str) -> bool:
    try:
        recurrence.cron_expression(phrase)
    except NotUnderstoodError:
        return False
    return True


def _is_zone(word: str) -> bool:
    return word in zone_names()


def _rule(words: Words, *, include: bool) -> RuleRequest:
    keyword = "include" if include else "exclude"
    if not words:
        raise NotUnderstoodError(keyword, f"{keyword} @github", incomplete=True)
    is_channel = words.at_sign("#")
    target = reference(
        words.take() if words.peek(1)[0][0] == "<" or is_channel else unquote(words.take_rest())
    )
    if words:
        raise NotUnderstoodError(words.take(), f"{keyword} @github")
    return RuleRequest(include=include, **{"channel" if is_channel else "person": target})


_PARSERS: dict[str, Callable[[Words], Request]] = {
    "catchup": _catchup,
    "schedule": _schedule,
    "unschedule": lambda words: UnscheduleRequest(words.take_rest().lstrip("#")),
    "timezone": lambda words: TimezoneRequest(words.take_rest()),
    "exclude": lambda words: _rule(words, include=False),
    "include": lambda words: _rule(words, include=True),
}
