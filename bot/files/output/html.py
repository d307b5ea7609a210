"""Digests as one page that needs no script, font or other file."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.files.output.timeline import timeline
from bot.files.report import WHOLE_URL, Report, link, name
from bot.wording import digest as words
from bot.wording import files as file_words
from core.text.cleaning import visible

_STYLED = re.compile(rf"(?P<code>```.+?```|`[^`\n]+`)|(?P<url>{WHOLE_URL})", re.DOTALL)
_NEIGHBOURS = 2  # on each side, in the channel and again in the thread
_MAX_SHOWN_CHARS = 3000


@dataclass(frozen=True, slots=True)
class Message:
    """A whole message, shown around a quote."""

    author: str
    when: str
    link: str
    text: str
    is_quoted: bool
    follows_gap: bool


class Surroundings:
    """The messages around a quote: those next to it in time, its parent, and the nearest of its thread."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._posts = report.selection.thread.posts
        self._positions = {post.id: position for position, post in enumerate(self._posts)}
        self._replies: dict[str | None, list[int]] = defaultdict(list)
        for position, post in enumerate(self._posts):
            self._replies[post.reply_to].append(position)

    def of(self, id_: str) -> list[Message]:
        centre = self._positions[id_]
        parent = self._posts[centre].reply_to
        shown = {*range(len(self._posts))[_around(centre)], *self._replies[id_][:_NEIGHBOURS]}
        if parent:
            siblings = self._replies[parent]
            shown |= {self._positions.get(parent, centre), *siblings[_around(bisect_left(siblings, centre))]}
        first = min(shown)
        return [self._message(at, at == centre, at > first and at - 1 not in shown) for at in sorted(shown)]

    def _message(self, position: int, is_quoted: bool, follows_gap: bool) -> Message:
        post = self._posts[position]
        text = visible(post.text).strip() or "…"
        text = text[:_MAX_SHOWN_CHARS] + "…" * (len(text) > _MAX_SHOWN_CHARS)
        return Message(name(post), self._report.when(post), link(post), text, is_quoted, follows_gap)


def write(reports: Iterable[Report], out: TextIO) -> None:
    environment = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0], "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    page = environment.get_template("page.html").generate(
        reports=list(reports),
        timeline=timeline,
        pieces=_pieces,
        Surroundings=Surroundings,
        words=words,
        file_words=file_words,
    )
    out.writelines(page)


def _pieces(text: str) -> Iterator[tuple[str | None, str]]:
    """The text in runs of code, web addresses and the rest. Every character stays."""
    end = 0
    for match in _STYLED.finditer(text):
        yield None, text[end : match.start()]
        yield match.lastgroup, match[0]
        end = match.end()
    yield None, text[end:]


def _around(index: int) -> slice:
    return slice(max(0, index - _NEIGHBOURS), index + _NEIGHBOURS + 1)
