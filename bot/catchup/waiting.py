"""What waits on a person: messages that call on them, and that they have not answered."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from bot.catchup.names import Names
from bot.events import Place
from bot.service.sources import Source
from bot.store.messages import Stored
from bot.store.tables import EPOCH, messages

PROMPT = timedelta(hours=1)  # the very next message in a channel, if it comes this soon, is an answer

Reason = Literal["mention", "group", "name", "reply"]
Position = tuple[datetime, str]  # of a message in its channel

_NEVER: Position = (EPOCH, "")


class Waiting(NamedTuple):
    """One such message. They sort as they are shown: those that name the person first, oldest first."""

    is_reply: bool
    time: datetime
    channel: str
    message: str
    reason: Reason


class Own(NamedTuple):
    """A message that the person wrote, at any time."""

    id: str
    thread: str
    reply_to: str
    time: datetime
    mentions: list[str]


@dataclass(frozen=True, slots=True)
class Addressee:
    """The ways to call on one person."""

    id: str
    groups: Collection[str]
    names: Names


def own_messages(connection: Connection, workspace: str, person: str) -> dict[Place, list[Own]]:
    query = select(messages.c.channel, *(messages.c[name] for name in Own._fields)).where(
        messages.c.workspace == workspace, messages.c.author_id == person, messages.c.kind != "notice"
    )
    found = defaultdict(list)
    for channel, *fields in connection.execute(query):
        found[Place(workspace, channel)].append(Own(*fields))
    return found


def find(source: Source, person: Addressee, own: list[Own]) -> Iterator[Waiting]:
    started = [each.id for each in source.context.values() if each.author_id == person.id]
    last_word = dict.fromkeys(started, _NEVER)  # in each thread of theirs; any message may yet start one
    last_called: dict[str, Position] = {}  # when they last mentioned each person, outside threads
    for mine in sorted(own, key=_position):
        last_word[mine.thread or mine.id] = _position(mine)
        if not mine.thread:
            last_called |= dict.fromkeys(mine.mentions, _position(mine))
    theirs = {*started, *(mine.id for mine in own)}
    answered = {mine.reply_to for mine in own} | _answered_at_once(source, person.id)

    for message in source.quotable.values():
        spoke = last_word.get(message.thread or message.id, _NEVER)
        if not message.thread:
            spoke = max(spoke, last_called.get(message.author_id, _NEVER))
        if message.author_id == person.id or message.id in answered or spoke > _position(message):
            continue
        is_reply = message.thread in last_word or message.reply_to in theirs
        if reason := _calls(message, person) or ("reply" if is_reply else None):
            yield Waiting(reason == "reply", message.time, source.place.channel, message.id, reason)


def _position(message: Own | Stored) -> Position:
    return message.time, message.id


def _calls(message: Stored, person: Addressee) -> Reason | None:
    if person.id in message.mentions:
        return "mention"
    if any(each in person.groups for each in message.mentions):
        return "group"
    return "name" if person.names.are_called(message.text) else None


def _answered_at_once(source: Source, person: str) -> set[str]:
    """Outside threads, the lines of one author that the person's own message directly follows."""
    answered: set[str] = set()
    turn: list[Stored] = []
    for message in source.quotable.values():
        if message.thread:
            continue
        if turn and turn[-1].author_id != message.author_id:
            if message.author_id == person and not message.reply_to:
                answered |= {each.id for each in turn if message.time - each.time <= PROMPT}
            turn = []
        turn.append(message)
    return answered
