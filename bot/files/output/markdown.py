"""A digest as CommonMark, in which nothing that a user wrote is markup."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from bot.files.report import WHOLE_URL, Line, Report
from bot.wording.digest import GENERATED

_SPECIAL = re.compile(
    rf"""(?P<url> {WHOLE_URL} )
    | [\\`*_\[\]<>&~|\#$]
    | (?<=\d) [.)] (?=\ |$) | ^[-+]  # could begin a list""",
    re.VERBOSE,
)


def write(reports: Iterable[Report], out: TextIO) -> None:
    for index, report in enumerate(reports):
        out.write("\n" * bool(index) + "\n\n".join(_blocks(report)) + "\n")


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"<{match[0]}>" if match["url"] else f"\\{match[0]}", text)


def _blocks(report: Report) -> Iterator[str]:
    yield f"# {escape(report.title)}"
    if report.facts:
        yield escape(" · ".join(report.facts))
    if report.why_empty:
        yield report.why_empty
    if report.summary:
        yield f"**{GENERATED(report.language)}** {escape(report.summary)}"
    for section in report.sections:
        yield f"## {escape(section.heading) or '…'}"
        yield "\n".join("- " + "  \n  ".join(map(_quote, group)) for group in section.groups)


def _quote(line: Line) -> str:
    when = f"[{line.when or '↗'}]({line.link})" if line.link else line.when
    lead = filter(None, (line.label and f"**{line.label}**", escape(line.author), when))
    return " ".join((*lead, f"“{escape(line.text)}”"))
