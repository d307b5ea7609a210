"""The sections of a catch-up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from bot.catchup.waiting import Waiting
from bot.platform import Channel
from bot.reply import Block, Heading, Item, Note
from bot.service.presenting import HEADING_CHARS, NAME_CHARS, Entry, Presenter, blocks_of, clip
from bot.service.sources import Source
from bot.wording import catchup as words
from bot.wording import digest as digest_words
from bot.wording import service as service_words
from core.digest import Digest, Quote

COUNTS_PER_NOTE = 20  # so that a note is within both platforms' limits
MOST_NAMED = 10  # channels, in a sentence about them


class Layout:
    """Words what was read of one person's channels."""

    def __init__(
        self, presenter: Presenter, channels: Sequence[Channel], sources: Mapping[str, Source]
    ) -> None:
        self.presenter = presenter
        self._language = presenter.language
        self._channels = channels
        self._sources = sources
        self._names = {channel.place.channel: f"#{clip(channel.name, NAME_CHARS)}" for channel in channels}

    def gaps(self, retention_days: int) -> list[Note]:
        notes = []
        if unread := [id_ for id_, source in self._sources.items() if not source.is_read]:
            notes.append(Note(words.UNREAD(self._language, channels=self._list(unread))))
        if any(source.past_retention for source in self._sources.values()):
            notes.append(Note(service_words.PAST_RETENTION(self._language, days=retention_days)))
        return notes

    def waiting_entry(self, item: Waiting, quote: Quote) -> Entry:
        entry = self.presenter.entry(self._sources[item.channel], "", [quote], quote)
        [line] = entry.item.lines
        label = f"{words.REASONS[item.reason](self._language)} · {self._names[item.channel]}"
        return entry._replace(item=Item((replace(line, label=label),)))

    def waiting(self, entries: Sequence[Entry], offset: int, total: int) -> list[Block]:
        if not entries:
            is_certain = all(source.is_read for source in self._sources.values())
            return [Note(words.NOTHING_WAITING(self._language))] if is_certain or offset else []
        blocks: list[Block] = [
            Heading(words.WAITING(self._language, total=total)),
            *(each.item for each in entries),
        ]
        if len(entries) < total:
            page = service_words.PAGE(
                self._language, first=offset + 1, last=offset + len(entries), total=total
            )
            blocks.append(Note(page, aside=True))
        return blocks

    def entries(self, digest: Digest) -> list[Entry]:
        """The picks and open questions, channel by channel."""
        entries = []
        for id_, source in self._sources.items():
            topics = [topic for topic in digest.topics if topic.channel == id_]
            questions = [quote for quote in digest.unanswered if quote.post.channel == id_]
            for entry in self.presenter.entries(source, topics, questions):
                heading = " › ".join(filter(None, (self._names[id_], entry.heading)))
                entries.append(entry._replace(heading=clip(heading, HEADING_CHARS)))
        return entries

    def digest(self, digest: Digest, entries: Sequence[Entry]) -> list[Block]:
        if not digest.summary:
            return blocks_of(entries)
        return [Heading(digest_words.GENERATED(self._language)), Note(digest.summary), *blocks_of(entries)]

    def unquoted(self, entries: Sequence[Entry]) -> list[Block]:
        """The other channels with their counts, the busiest first."""
        quoted = {each.channel.channel for entry in entries for each in entry.quoted}
        others = [source for id_, source in self._sources.items() if id_ not in quoted]
        active = [source for source in others if source.quotable or source.bots_left_out]
        counts = [self._count(source) for source in sorted(active, key=lambda source: -len(source.quotable))]
        rows = groupby(enumerate(counts), lambda pair: pair[0] // COUNTS_PER_NOTE)
        notes = [Note(" · ".join(count for _, count in row)) for _, row in rows]
        return [Heading(words.NOT_QUOTED(self._language)), *notes] if notes else []

    def coverage(self) -> list[Note]:
        """How many of the channels could be read, and how to add the rest."""
        language, sources, platform = self._language, self._sources.values(), self.presenter.platform.name
        sentences = [words.COULD_READ(language, read=len(sources), total=len(self._channels))]
        if quiet := sum(_is_quiet(source) for source in sources):
            sentences.append(words.QUIET_CHANNELS(language, count=quiet))
        if bots := sum(source.bots_left_out for source in sources):
            sentences.append(service_words.BOTS_LEFT_OUT(language, count=bots))
        unread = [channel for channel in self._channels if channel.place.channel not in self._sources]
        for phrase, joined in ((words.EXCLUDED, True), (words.NOT_JOINED, False)):
            if ids := [channel.place.channel for channel in unread if channel.joined == joined]:
                sentences.append(phrase(language, channels=self._list(ids)))
        sentences += [words.HIDDEN(language), words.HOW_TO_ADD[platform](language)]
        return [Note(" ".join(sentences), aside=True)]

    def _count(self, source: Source) -> str:
        count = len(source.quotable) or words.ONLY_BOTS(self._language, count=source.bots_left_out)
        return f"{self._names[source.place.channel]} ({count})"

    def _list(self, ids: Iterable[str]) -> str:
        names = [self._names[id_] for id_ in ids]
        return " ".join(names[:MOST_NAMED]) + (f" +{len(names) - MOST_NAMED}" if names[MOST_NAMED:] else "")


def _is_quiet(source: Source) -> bool:
    return source.is_read and not (source.quotable or source.bots_left_out or source.past_retention)
