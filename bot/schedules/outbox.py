"""Posting each message of a delivery once, whatever fails and whenever.

A message is noted before it is sent, so a later attempt knows to look for it. No text is noted: each attempt
makes the digest afresh, and corrects the messages that an earlier one sent, if they now differ.
"""

import hashlib
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, delete, select

from bot.events import Place
from bot.platform import GoneError, NotJoinedError
from bot.reply import Reply
from bot.schedules import runs
from bot.schedules.book import Schedule
from bot.service import sending
from bot.service.runtime import Runtime
from bot.store.database import upsert
from bot.store.schedule_tables import outbox


class NotYetError(Exception):
    """Nothing is wrong, but the attempt must be made again later."""

    def __init__(self, wait: timedelta) -> None:
        self.wait = wait


class Part(NamedTuple):
    """A row of `outbox`."""

    schedule: str
    number: int
    workspace: str
    channel: str
    thread: str
    key: str
    fingerprint: str
    tried_at: datetime
    message: str | None = None

    @property
    def place(self) -> Place:
        return Place(self.workspace, self.channel, self.thread)


class Outbox:
    """One attempt at a schedule's delivery, which begins with `settle`."""

    def __init__(self, runtime: Runtime, schedule: Schedule) -> None:
        self._runtime = runtime
        self._schedule = schedule
        self._platform = runtime.platform(schedule.workspace)

    async def settle(self) -> bool:
        """Find out what became of the messages that are in doubt, and say whether there were any."""
        store = self._runtime.store
        doubtful = [part for part in await store.read(_parts, self._schedule.id) if not part.message]
        for part in doubtful:
            message, wait = None, part.tried_at + sending.IN_FLIGHT - self._runtime.now()
            with suppress(GoneError, NotJoinedError):  # then nothing can be sent there either
                message = await self._platform.find_post(
                    part.place, part.key, part.tried_at - sending.CLOCK_SKEW
                )
            if message:
                await self._note(part._replace(message=message))
            elif wait > timedelta():
                raise NotYetError(wait)
            else:
                await store.write(_drop, self._schedule, part)
        return bool(doubtful)

    async def deliver(self, place: Place, reply: Reply, name: str) -> list[str]:
        """Return the ids of the messages. `name` is the same at each attempt, and unique otherwise."""
        earlier = await self._arrived()
        sent: list[str] = []

        async def send_part(content: Reply) -> None:
            number, fingerprint = len(sent), _hash(msgspec.json.encode(content))
            if part := earlier.get(number):
                sent.append(await self._correct(part, content, fingerprint))
                del earlier[number]
            else:
                where, key = (
                    (place.workspace, place.channel, place.thread),
                    _hash(f"{name}/{number}".encode()),
                )
                part = Part(self._schedule.id, number, *where, key, fingerprint, self._runtime.now())
                sent.append(await self._post(part, content))

        await sending.send(reply, self._platform.fits, send_part)
        await self._delete(earlier)
        return sent

    async def withdraw(self) -> None:
        """Delete what earlier attempts sent."""
        await self._delete(await self._arrived())

    async def _arrived(self) -> dict[int, Part]:
        parts = await self._runtime.store.read(_parts, self._schedule.id)
        return {part.number: part for part in parts if part.message}

    async def _post(self, part: Part, content: Reply) -> str:
        await self._note(part)
        try:
            message = await self._platform.post(part.place, content, part.key)
        except sending.NOT_TAKEN:
            await self._runtime.store.write(_drop, self._schedule, part)
            raise
        await self._note(part._replace(message=message))
        return message

    async def _correct(self, part: Part, content: Reply, fingerprint: str) -> str:
        message = str(part.message)
        if part.fingerprint != fingerprint:
            with suppress(GoneError):  # somebody deleted it, and would not want it back
                await self._platform.update(part.place, message, content)
            await self._note(part._replace(fingerprint=fingerprint))
        return message

    async def _delete(self, parts: dict[int, Part]) -> None:
        for part in parts.values():
            with suppress(GoneError):
                await self._platform.delete(part.place, str(part.message))
            await self._runtime.store.write(_drop, self._schedule, part)

    async def _note(self, part: Part) -> None:
        await self._runtime.store.write(_put, self._schedule, part)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[: sending.KEY_CHARS]


def _parts(connection: Connection, schedule: str) -> list[Part]:
    query = select(*(outbox.c[name] for name in Part._fields)).filter_by(schedule=schedule)
    return [Part(*row) for row in connection.execute(query.order_by(outbox.c.number))]


def _put(connection: Connection, schedule: Schedule, part: Part) -> None:
    runs.check(connection, schedule)
    upsert(connection, outbox, [part._asdict()])


def _drop(connection: Connection, schedule: Schedule, part: Part) -> None:
    runs.check(connection, schedule)
    connection.execute(delete(outbox).filter_by(schedule=schedule.id, number=part.number))
