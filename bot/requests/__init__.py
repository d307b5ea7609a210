"""What a person can ask for. Periods, zones and recurrences stay as typed, for the service to check."""

from typing import Literal

from msgspec import Struct

from core.options import Act, Length

CommandName = Literal["help", "status", "optout", "optin", "schedules"]
ACT_OF_LIST: dict[str, Act] = {"decisions": "decision", "actions": "action", "open": "open"}


class NotUnderstoodError(Exception):
    """A request with a word at fault, or with something missing after that word."""

    def __init__(self, word: str, example: str, *, incomplete: bool = False) -> None:
        super().__init__("request not understood")  # the word may be private, so it stays out of logs
        self.word = word
        self.example = example
        self.incomplete = incomplete


class Ref(Struct, frozen=True):
    """A person or a channel: by id where the platform resolved it, or else by the name typed."""

    id: str = ""
    name: str = ""


class DigestRequest(Struct, frozen=True, kw_only=True):
    """A digest of a channel, or of the thread in which it is asked."""

    period: str = ""  # empty: 24 hours, or the whole of a thread
    channel: Ref | None = None
    thread: str = ""  # with `channel`, when a Discord thread was named
    about: str | None = None
    author: Ref | None = None
    length: Length = "normal"
    only: Act | None = None
    method: str | None = None


class CatchupRequest(Struct, frozen=True, kw_only=True):
    """One direct message on the asker's channels."""

    period: str = ""  # empty: since their last catch-up
    channels: tuple[Ref, ...] = ()  # empty: all of theirs
    length: Length = "normal"


class ScheduleRequest(Struct, frozen=True, kw_only=True):
    """A digest or a catch-up, again and again."""

    when: str  # "daily 09:00", "weekdays 9:30", "weekly mon 09:00" or "cron 0 9 * * 1-5"
    zone: str = ""  # empty: the asker's
    what: DigestRequest | CatchupRequest = DigestRequest()
    to: Ref | Literal["me"] | None = None  # None: where it was asked


class UnscheduleRequest(Struct, frozen=True):
    """Remove a schedule, by the number that `schedules` shows."""

    id: str = ""


class TimezoneRequest(Struct, frozen=True):
    """Set the asker's time zone, or show it if none is given."""

    zone: str = ""


class RuleRequest(Struct, frozen=True, kw_only=True):
    """`exclude` or `include` one person, bot or channel."""

    include: bool
    person: Ref | None = None
    channel: Ref | None = None


class Command(Struct, frozen=True):
    """A request of one word."""

    name: CommandName


class Press(Struct, frozen=True):
    """A button of an earlier reply."""

    value: str


Request = (
    DigestRequest
    | CatchupRequest
    | ScheduleRequest
    | UnscheduleRequest
    | TimezoneRequest
    | RuleRequest
    | Command
    | Press
)
