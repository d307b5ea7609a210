"""The `matome` command. Each command imports what it needs when it runs, so that start-up is short."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from bot.cli.digest import digest, dotenv_defaults, methods
from bot.cli.learn import evaluate, train
from bot.cli.serve import doctor, import_database, run, worker
from core.errors import MatomeError

app = typer.Typer(
    help="Tells you what you missed in Slack or Discord, in verbatim, linked quotes.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they print local variables, such as tokens and messages
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"matome {version('matome-bot')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


app.command()(digest)
app.command()(run)
app.command()(worker)
app.command()(doctor)
app.command()(import_database)
app.command()(methods)
app.command("eval")(evaluate)
app.command()(train)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. A problem that the user can fix is one line on standard error, and exit status 1."""
    # The engine's matrices are small: more threads only spin, and take the bot's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # whatever the locale
    try:
        app(arguments, prog_name="matome", default_map={"digest": dotenv_defaults()})
    except MatomeError as error:
        _fail(str(error))
    except MemoryError:
        _fail("Out of memory. Choose fewer messages with --channel, or split the file.")


def _fail(cause: str) -> None:
    # The cause may quote a file's name or contents.
    shown = "".join(each if each.isprintable() or each == "\u3000" else ascii(each)[1:-1] for each in cause)
    sys.stderr.write(f"matome: {shown}\n")
    sys.exit(1)
