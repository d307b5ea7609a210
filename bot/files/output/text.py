"""A digest for the terminal: wrapped, in colour and with linked times. In a pipe, one plain line a quote."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from bot.files.report import Line, Report
from bot.wording.digest import GENERATED

_LABEL_STYLES = {
    "decision": "bold green",
    "answer": "bold green",
    "action": "bold blue",
    "open": "bold yellow",
}
_INDENT = 2
_MAX_WIDTH = 120
_MIN_QUOTE_WIDTH = 40  # with less room beside the name, a quote starts on the next line


def write(reports: Iterable[Report], out: TextIO) -> None:
    console = Console(file=out, soft_wrap=True)
    for index, report in enumerate(reports):
        if index:
            console.print()
        console.print(Text("\n").join(_rows(report, console)))


def _rows(report: Report, console: Console) -> Iterable[Text]:
    yield Text.assemble((report.title, "bold"), *((f" · {fact}", "dim") for fact in report.facts))
    if report.why_empty:
        yield Text(report.why_empty)
    if report.summary:
        yield Text.assemble("\n", (GENERATED(report.language), "bold magenta"), f"\n  {report.summary}")
    lines = [line for section in report.sections for group in section.groups for line in group]
    widths = [
        max(map(cell_len, column))
        for column in zip(*((x.label, x.author, x.when) for x in lines), strict=True)
    ]
    for section in report.sections:
        yield Text()
        if section.heading:
            yield Text(section.heading, "bold cyan" if section.is_topic else "bold yellow")
        for group in section.groups:
            for line in group:
                yield from _quote(line, widths, console)


def _quote(line: Line, widths: Sequence[int], console: Console) -> Iterable[Text]:
    label_style = Style.parse(_LABEL_STYLES.get(line.quote.role, "dim"))
    styles = (label_style, Style(bold=True), Style(dim=True, link=line.link or None))
    lead = Text(" " * _INDENT)
    for cell, width, style in zip((line.label, line.author, line.when), widths, styles, strict=True):
        if width:
            lead.append(cell, style).append(" " * (width - cell_len(cell) + 2))
    body, margin = Text(line.text, "dim" if line.is_context else ""), lead.cell_len
    if not console.is_terminal:
        yield lead + body
        if line.link:
            yield Text(" " * margin + line.link)
        return
    width = min(console.width, _MAX_WIDTH)
    if width - margin < _MIN_QUOTE_WIDTH:
        yield lead
        lead = Text(" " * (margin := 2 * _INDENT))
    for part in body.wrap(console, max(width - margin, 2)):
        yield lead + part
        lead = Text(" " * margin)
