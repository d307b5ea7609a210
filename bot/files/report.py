"""A digest in the words that every display shares."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from urllib.parse import quote as percent_encode

from bot.files.selection import Selection
from bot.wording import Language, language_of
from bot.wording import digest as words
from bot.wording import files as file_words
from core.digest import Digest, Quote
from core.options import Options
from core.text.cleaning import visible
from core.thread import Post

# What a terminal would act on, or would turn the text after it round.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_URL_PART = r"[!\#-;=?-_a-~]"
WHOLE_URL = rf"https?://(?!{_URL_PART}*+…){_URL_PART}*[A-Za-z0-9_/=]"  # one that was cut leads nowhere
_WEB_ADDRESS = re.compile(r"https?://[!-~]", re.IGNORECASE)
_KANA = re.compile("[ぁ-ヿ]")
_HAN = re.compile("[一-鿿]")
_SAMPLED_POSTS = 200
_MAX_NAME_CHARS = 80
_MAX_TITLE_CHARS = 200
_MAX_LINK_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Line:
    """One quote, ready to show. Every string is one line without controls, still to be escaped."""

    quote: Quote
    label: str
    author: str
    when: str
    link: str
    text: str
    is_context: bool


@dataclass(frozen=True, slots=True)
class Section:
    """A topic, or the unanswered questions. Each group is a pick with its context."""

    heading: str
    groups: Sequence[Sequence[Line]]
    is_topic: bool = True


@dataclass(frozen=True)
class Report:
    """A digest, with what is needed to say what it covers."""

    selection: Selection
    options: Options
    digest: Digest
    asked_language: Language | None = None

    @cached_property
    def written_in(self) -> Language:
        """The language of the messages, as far as it is one of Matome's."""
        thread = self.selection.thread
        sample = [post.text for post in thread.posts[-_SAMPLED_POSTS:]]
        if known := language_of(thread.language):
            return known
        if 4 * sum(bool(_KANA.search(text)) for text in sample) > len(sample):
            return "ja"
        return "zh" if 4 * sum(bool(_HAN.search(text)) for text in sample) > len(sample) else "en"

    @property
    def language(self) -> Language:
        return self.asked_language or self.written_in

    @property
    def title(self) -> str:
        return one_line(visible(self.selection.title), _MAX_TITLE_CHARS)

    @cached_property
    def times(self) -> list[datetime]:
        """When each post that was considered was written, in the zone shown."""
        posts, zone = self.selection.thread.posts, self.selection.zone
        return [post.time.astimezone(zone) for post in posts if post.time and not post.context_only]

    @cached_property
    def _days(self) -> set[str]:
        return {f"{time:%Y-%m-%d}" for time in (min(self.times), max(self.times))} if self.times else set()

    @property
    def facts(self) -> list[str]:
        """The period and its zone, any filter, the count, and what was not read."""
        count = words.COUNT(self.language, picked=len(self.digest.picks), considered=self.digest.considered)
        facts = [self._period(), *self._filters(), count if self.digest.considered else "", self._left_out()]
        return list(filter(None, facts))

    @property
    def summary(self) -> str:
        return one_line(self.digest.summary or "")

    @cached_property
    def sections(self) -> list[Section]:
        sections = [
            Section(
                one_line(visible(topic.heading), _MAX_TITLE_CHARS),
                [[self._line(each, each is not pick.quote) for each in pick.lines] for pick in topic.picks],
            )
            for topic in self.digest.topics
        ]
        if self.digest.unanswered:
            groups = [[self._line(each, labelled=False)] for each in self.digest.unanswered]
            sections.append(Section(words.UNANSWERED(self.language), groups, is_topic=False))
        return sections

    @property
    def why_empty(self) -> str:
        """Said in place of a digest that has nothing to show."""
        if self.sections or self.summary:
            return ""
        if not self.times and all(post.context_only for post in self.selection.thread.posts):
            return (file_words.ONLY_BOTS if self.selection.bot_posts else words.QUIET)(self.language)
        return (words.NO_MATCH if any(self._filters()) else words.NOTHING_TO_QUOTE)(self.language)

    def when(self, post: Post) -> str:
        """A post's time, with as much of its date as the first line leaves open."""
        if not post.time:
            return ""
        text = f"{post.time.astimezone(self.selection.zone):%Y-%m-%d %H:%M}"
        if self._days == {text[:10]}:
            return text[11:]
        return text[5:] if {day[:4] for day in self._days} == {text[:4]} else text

    def _line(self, quote: Quote, is_context: bool = False, *, labelled: bool = True) -> Line:
        post = quote.post
        label = words.label(quote, self.language) if labelled or quote.quotation else ""
        return Line(quote, label, name(post), self.when(post), link(post), one_line(quote.text), is_context)

    def _period(self) -> str:
        period, zone = self.selection.period, self.selection.zone
        ends = (period.since or min(self.times, default=None), period.until or max(self.times, default=None))
        start, end = (f"{each.astimezone(zone):%Y-%m-%d %H:%M}" if each else "…" for each in ends)
        if not any(ends):
            return ""
        return f"{start} – {end.removeprefix(start[:11]) if all(ends) else end} {zone}"

    def _filters(self) -> Iterator[str]:
        if self.options.about:
            yield words.ABOUT(self.language, text=one_line(self.options.about))
        if self.options.author:
            yield words.FROM(self.language, name=one_line(self.options.author))
        if self.options.only:
            yield words.ONLY[self.options.only](self.language)

    def _left_out(self) -> str:
        counts = {file_words.BOT_POSTS: self.selection.bot_posts, file_words.NOTICES: self.selection.notices}
        parts = [phrase(self.language, count=count) for phrase, count in counts.items() if count]
        return file_words.LEFT_OUT(self.language, what=", ".join(parts)) if parts else ""


def one_line(text: str, limit: int | None = None) -> str:
    text = " ".join(CONTROLS.sub("", " ".join(text.split())).split())
    return f"{text[:limit]}…" if limit and len(text) > limit else text


def name(post: Post) -> str:
    return one_line(post.author, _MAX_NAME_CHARS)


def link(post: Post) -> str:
    """The post's address if it is on the web, with nothing in it that could end a link in any output."""
    if not _WEB_ADDRESS.match(post.link) or len(post.link) > _MAX_LINK_CHARS:
        return ""
    return percent_encode(visible(post.link), safe="%/:?#=&@+,;~!$")
