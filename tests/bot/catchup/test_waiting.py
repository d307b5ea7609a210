"""What counts as an answer. Each case is a channel's messages; those that wait on U1 are marked."""

import pytest

from bot.catchup import waiting
from bot.catchup.names import Names
from bot.catchup.waiting import Addressee
from bot.service import sources
from tests.bot.service.conftest import clock, restart  # noqa: F401
from tests.bot.store.builders import NOW, OPS, minute

ME, BEN, CHEN = ({"author_id": id_} for id_ in ("U1", "U2", "U3"))
CALL = {"mentions": ("U1",)}
THREAD = {"thread": "00000"}
WAITS = {"text": "waits"}

CASES = {
    "the next to write is me": [BEN | CALL, BEN, ME],
    "hours later": [BEN | CALL | WAITS, ME | {"time": minute(200)}],
    "somebody spoke in between": [BEN | CALL | WAITS, CHEN, ME],
    "I mention its author": [BEN | CALL, CHEN | CALL | WAITS, BEN, ME | {"mentions": ("U2",)}],
    "I reply to one of two": [BEN | CALL, BEN | CALL | WAITS, ME | {"reply_to": "00000"}],
    "a reply to my message": [ME, BEN | {"reply_to": "00000"} | WAITS, CHEN | {"reply_to": "00001"}],
    "only what follows my last word": [BEN, BEN | THREAD, ME | THREAD, CHEN | THREAD | WAITS],
    "the channel answers no thread": [CHEN, BEN | CALL | THREAD | WAITS, ME | {"mentions": ("U2",)}],
    "a thread without me": [BEN, CHEN | THREAD],
    "I mention myself": [ME | CALL],
    "a private thread": [BEN | CALL | {"thread": "P1", "private": True}],
}


@pytest.mark.parametrize("case", CASES)
async def test_what_waits(restart, case):  # noqa: F811
    chat = await restart()
    written = [chat.write(number, **fields) for number, fields in enumerate(CASES[case])]
    await chat.connect()
    source = await sources.load(chat.service.runtime, OPS, minute(0), NOW)
    own = await chat.service.store.read(waiting.own_messages, "T1", "U1")
    found = waiting.find(source, Addressee("U1", (), Names([])), own[OPS])
    assert [each.message for each in found] == [each.id for each in written if each.text == "waits"]
