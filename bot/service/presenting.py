"""From the engine's digest to the blocks of a reply."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.events import Place
from bot.platform import Platform
from bot.reply import Block, Heading, Item, Line, Note
from bot.service.sources import Source
from bot.store.posted import Quoted
from bot.wording import Language
from bot.wording import digest as digest_words
from bot.wording import service as words
from core.digest import Quote, Topic
from core.text.cleaning import visible

NAME_CHARS = 40
HEADING_CHARS = 100
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Entry(NamedTuple):
    """One item of a digest, with the heading that it comes under."""

    heading: str
    item: Item
    quoted: tuple[Quoted, ...]


@dataclass(frozen=True, slots=True)
class Presenter:
    """Words a digest for one reader."""

    platform: Platform
    language: Language
    zone: ZoneInfo
    until: datetime  # the end of the period; times on its last day need no date
    now: datetime | None = None  # dates in its year need no year; `until`, if not given

    def moment(self, at: datetime) -> str:
        local = at.astimezone(self.zone)
        return f"{self._date(local)} {local:%H:%M}"

    def period(self, since: datetime) -> str:
        """The range that was read, and its zone."""
        start, end = since.astimezone(self.zone), self.until.astimezone(self.zone)
        if start.time() == end.time() == time.min:
            days = dict.fromkeys((self._date(start), self._date(end - timedelta(days=1))))
            return f"{' – '.join(days)} {self.zone.key}"
        ending = f"{end:%H:%M}" if start.date() == end.date() else self.moment(end)
        return f"{self.moment(start)} – {ending} {self.zone.key}"

    def entry(self, source: Source, heading: str, quotes: Sequence[Quote], pick: Quote) -> Entry:
        quoted = tuple(source.quoted(quote.post.id) for quote in quotes)
        lines = (
            self._line(quote, each, quote is not pick) for quote, each in zip(quotes, quoted, strict=True)
        )
        return Entry(clip(heading, HEADING_CHARS), Item(tuple(lines)), quoted)

    def entries(self, source: Source, topics: Iterable[Topic], unanswered: Iterable[Quote]) -> list[Entry]:
        picks = [
            self.entry(source, topic.heading, pick.lines, pick.quote)
            for topic in topics
            for pick in topic.picks
        ]
        heading = digest_words.UNANSWERED(self.language)
        unlabelled = (replace(quote, role="plain") for quote in unanswered)  # the heading says it
        return picks + [self.entry(source, heading, [quote], quote) for quote in unlabelled]

    def gaps(self, source: Source, retention_days: int) -> list[Note]:
        """Say what is missing from a window."""
        unread = words.OLD_THREADS_UNREAD if source.lacks_only_old_threads else words.INCOMPLETE
        notes = [] if source.is_read else [Note(unread(self.language))]
        if source.past_retention:
            notes.append(Note(words.PAST_RETENTION(self.language, days=retention_days)))
        return notes

    def _date(self, local: datetime) -> str:
        other_year = local.year != (self.now or self.until).astimezone(self.zone).year
        if self.language == "en":
            return f"{_MONTHS[local.month - 1]} {local.day}" + (f", {local.year}" if other_year else "")
        return (f"{local.year}年" if other_year else "") + f"{local.month}月{local.day}日"

    def _line(self, quote: Quote, quoted: Quoted, is_context: bool) -> Line:
        channel, message = quoted.channel, quoted.message
        local = message.time.astimezone(self.zone)
        on_last_day = local.date() == (self.until - timedelta.resolution).astimezone(self.zone).date()
        return Line(
            label=digest_words.label(quote, self.language),
            author=clip(message.author, NAME_CHARS),
            time=f"{local:%H:%M}" if on_last_day else self.moment(local),
            link=self.platform.link(Place(channel.workspace, channel.channel, message.thread), message.id),
            text=quote.text,
            context=is_context,
            quotation=quote.quotation,
        )


def blocks_of(entries: Iterable[Entry]) -> list[Block]:
    """The items, each run of them under its heading."""
    blocks: list[Block] = []
    heading = ""
    for entry in entries:
        if entry.heading != heading:
            heading = entry.heading
            blocks.append(Heading(heading or "·"))
        blocks.append(entry.item)
    return blocks


def clip(text: str, most: int) -> str:
    """One line of at most so many characters. Spoilers go first, so that a cut cannot open one."""
    line = " ".join(visible(text).split())
    return line if len(line) <= most else line[: most - 1] + "…"
