from datetime import UTC, datetime, timedelta

from bot.events import Message, Place

NOW = datetime(2026, 12, 9, 12, tzinfo=UTC)
RETENTION = timedelta(days=90)
OPS = Place("T1", "C1")


class Clock:
    """Stands still but for a microsecond at each look, so that what happens later is later."""

    def __init__(self):
        self.now = NOW

    def __call__(self):
        self.now += timedelta(microseconds=1)
        return self.now

    def advance(self, **duration):
        self.now += timedelta(**duration)


def minute(number):
    """A time in the hours before NOW."""
    return NOW - timedelta(hours=10) + timedelta(minutes=number)


def message(number, text="", *, thread="", place=OPS, **fields):
    defaults = {"time": minute(number), "author_id": "U1", "author": "aiko"}
    return Message(
        place=Place(place.workspace, place.channel, thread),
        id=f"{number:05}",
        text=text or f"message {number}",
        **defaults | fields,
    )
