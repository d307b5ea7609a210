"""One writer for each format. A writer is imported only when asked for, to keep start-up short."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Literal, TextIO

if TYPE_CHECKING:
    from bot.files.report import Report

Format = Literal["text", "markdown", "html", "json"]


def write(reports: Iterable["Report"], format_: Format, out: TextIO) -> None:
    import_module(f"{__name__}.{format_}").write(reports, out)
