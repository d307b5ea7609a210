"""`matome digest` and `matome methods`."""

import atexit
import gc
import os
import sys
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from bot.cli.progress import progress_bar
from bot.files.output import Format, write
from bot.wording import Language
from core.errors import MatomeError
from core.options import Length, Options

_SETTINGS = ("timezone", "language", "method", "model")  # options that are also MATOME_ settings


def digest(
    path: Annotated[
        Path, Argument(metavar="PATH", readable=False, help="A file, folder or zip, or - for standard input.")
    ],
    channel: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this channel or thread. Can be repeated.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="WHEN", help="2026-12-01, 2026-12-01T09:00, monday, 3d, 昨日, 'last 200'.")
    ] = None,
    until: Annotated[str | None, Option(metavar="WHEN", help="Likewise. A day is included whole.")] = None,
    posts: Annotated[int | None, Option(min=1, metavar="N", help="At most N picks.")] = None,
    length: Annotated[Length, Option(help="Halve or double the digest.")] = "normal",
    about: Annotated[str | None, Option(metavar="TEXT", help="Only what bears on this subject.")] = None,
    author: Annotated[str | None, Option("--from", metavar="NAME", help="Only this person's posts.")] = None,
    only: Annotated[
        Literal["decisions", "actions", "open"] | None, Option(help="All such posts, with no budget.")
    ] = None,
    bots: Annotated[bool, Option("--bots", help="Digest the posts of bots too.")] = False,
    method: Annotated[
        str, Option(metavar="NAME", envvar="MATOME_METHOD", help="See `matome methods`.")
    ] = "coverage",
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Weights from `matome train`, or word vectors.")
    ] = None,
    format_: Annotated[Format, Option("--format", help="How to write the digest.")] = "text",
    timezone: Annotated[
        str | None,
        Option(metavar="ZONE", envvar="MATOME_TIMEZONE", help="Such as Asia/Tokyo. Default: the file's."),
    ] = None,
    language: Annotated[
        Language | None, Option(envvar="MATOME_LANGUAGE", help="Of labels. Default: the messages'.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Such as gb18030. Default: utf-8, or cp932 for .dat.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Option(help="For dates such as 01/02/2026.")
    ] = None,
) -> None:
    """Digest a file or an export, with no token or database.

    Reads Slack exports, DiscordChatExporter's JSON and CSV, other CSV, 2ch/5ch .dat and JSON Lines.
    Each channel or thread gets its own digest.
    """
    _collect_garbage_rarely()
    from bot.files.channel import Reading
    from bot.files.readers import read
    from bot.files.report import Report
    from bot.files.selection import Scope, resolve_period, select
    from bot.requests import ACT_OF_LIST

    scope = Scope(datetime.now(UTC), since, until, _zone(timezone), bots)
    resolve_period(scope, scope.zone or UTC)  # a mistyped period should not wait for a long read
    _check_encoding(encoding)
    with progress_bar("Reading") as progress:
        reading = Reading(channel or (), scope.zone or UTC, encoding, date_order, progress)
        selections = [select(each, scope) for each in read(path, reading)]

    from core.engine import summarize
    from core.methods import load_method

    loaded = load_method(method, model or _model_for(method))
    options = Options(posts, length, about, author and author.removeprefix("@"), only and ACT_OF_LIST[only])
    reports = (
        Report(each, options, summarize(each.thread, options, loaded), language) for each in selections
    )
    write(reports, format_, sys.stdout)


def methods() -> None:
    """List the methods."""
    from core.methods import METHODS

    width = max(map(len, METHODS))
    for name, entry in METHODS.items():
        typer.echo(f"{name:{width}}  {entry.description}")


def dotenv_defaults() -> dict[str, str]:
    """The model is left to `_model_for`."""
    return {name: value for name, value in _dotenv_settings().items() if name != "model"}


def _model_for(method: str) -> Path | None:
    """MATOME_MODEL belongs to MATOME_METHOD alone, as it does in chat."""
    dotenv = _dotenv_settings()
    its_method = os.environ.get("MATOME_METHOD") or dotenv.get("method", "coverage")
    model = os.environ.get("MATOME_MODEL") or dotenv.get("model")
    return Path(model) if model and method == its_method else None


def _dotenv_settings() -> dict[str, str]:
    """What `.env` says for the options above. `bot.settings` is slow to import, and checks the bot's too."""
    if not Path(".env").is_file():
        return {}
    from dotenv import dotenv_values

    try:
        values = {key.upper(): value for key, value in dotenv_values(".env", encoding="utf-8-sig").items()}
    except (OSError, UnicodeDecodeError) as error:
        raise MatomeError(f".env: {error}") from None
    return {name: value for name in _SETTINGS if (value := values.get(f"MATOME_{name.upper()}"))}


def _collect_garbage_rarely() -> None:
    """Modules and posts live until the process ends, and looking through them is much of a short run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _zone(name: str | None) -> tzinfo | None:
    if not name:
        return None
    from bot.requests import NotUnderstoodError
    from bot.requests.zones import find_zone

    try:
        return find_zone(name)
    except NotUnderstoodError:
        raise MatomeError(f"Unknown time zone {name!r}. Give a name such as Asia/Tokyo or UTC.") from None


def _check_encoding(name: str | None) -> None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, UnicodeError):
        raise MatomeError(
            f"Unknown encoding {name!r}. Give a name such as utf-8, cp932 or gb18030."
        ) from None
