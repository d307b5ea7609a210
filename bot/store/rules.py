"""Who has opted out, and what admins have left out or let in."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, or_, select

from bot.events import Place
from bot.store.database import upsert
from bot.store.erasure import erase_some, forget_person, forget_place
from bot.store.tables import messages, rules, within

RuleKind = Literal["optout", "exclude", "include"]


class Rule(NamedTuple):
    """One person in a channel or workspace; or, with no person, a whole channel."""

    person: str
    kind: RuleKind
    name: str


class Rules(NamedTuple):
    """The rules in force in one channel."""

    listed: list[Rule]

    @property
    def channel_excluded(self) -> bool:
        return any(not rule.person for rule in self.listed)

    def people(self, *kinds: RuleKind) -> set[str]:
        return {rule.person for rule in self.listed if rule.person and rule.kind in kinds}

    @property
    def kept_out(self) -> set[str]:
        return self.people("optout", "exclude")


def in_force(connection: Connection, place: Place) -> Rules:
    query = select(rules.c.person, rules.c.kind, rules.c.name).where(
        rules.c.workspace == place.workspace, or_(rules.c.channel == "", rules.c.channel == place.channel)
    )
    return Rules([Rule(*row) for row in connection.execute(query.order_by(rules.c.name))])


def opt_out(connection: Connection, workspace: str, person: str) -> None:
    """Keep a person's messages out. Those that are stored are left for `enforce`."""
    _add(connection, Place(workspace, ""), Rule(person, "optout", ""))
    forget_person(connection, Place(workspace, ""), person)


def opt_in(connection: Connection, workspace: str, person: str) -> bool:
    """Say whether they had opted out."""
    return _drop(connection, Place(workspace, ""), person, "optout")


def exclude(connection: Connection, scope: Place, person: str, name: str, now: datetime) -> None:
    """Keep out a person or bot in a channel or workspace, or else the whole channel. See `enforce`."""
    _drop(connection, scope, person, "include")
    _add(connection, scope, Rule(person, "exclude", name))
    if person:
        forget_person(connection, scope, person)
    else:
        forget_place(connection, scope, now)


def include(connection: Connection, scope: Place, person: str, name: str) -> bool:
    """Lift an exclusion, and let a bot's posts in. Say whether there is history to read again."""
    if person:
        _add(connection, scope, Rule(person, "include", name))
    return _drop(connection, scope, person, "exclude")


def enforce(connection: Connection, /, **only: str) -> int:
    """Erase some messages that a rule keeps out: any rule, or those with these values. Zero means done."""
    for rule in connection.execute(select(rules).filter_by(**only).where(rules.c.kind != "include")).all():
        theirs = [messages.c.author_id == rule.person] if rule.person else []
        if erased := erase_some(connection, Place(rule.workspace, rule.channel), *theirs):
            return erased
    return 0


def _add(connection: Connection, scope: Place, rule: Rule) -> None:
    upsert(connection, rules, [{"workspace": scope.workspace, "channel": scope.channel, **rule._asdict()}])


def _drop(connection: Connection, scope: Place, person: str, kind: RuleKind) -> bool:
    dropped = delete(rules).where(within(rules, scope), rules.c.person == person, rules.c.kind == kind)
    return connection.execute(dropped).rowcount > 0
