"""Times the command line and the readers: `python -m benchmarks.files DATA`.

DATA holds `exports/`, with Slack exports as folders and DiscordChatExporter's JSON and CSV as files.
"""

import io
import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from benchmarks.timing import row, seconds, table
from bot.files.channel import Reading
from bot.files.output import Format, write
from bot.files.readers import read
from bot.files.report import Report
from bot.files.selection import Scope, select
from core.engine import summarize
from core.methods import load_method
from core.options import Options

EXAMPLES = Path(__file__).parents[1] / "examples"
RUNS = 5
CHANNEL_COPIES = 20  # makes an export of a realistic size out of a sample


def main(data: Path) -> None:
    print(f"Median of {RUNS} runs.")
    table("Whole process", "Seconds")
    _time_command("--help")
    for example in sorted(EXAMPLES.glob("*.jsonl")):
        _time_command("digest", example.name)

    table("Reading", "Messages", "Messages a second")
    exports = sorted((data / "exports").iterdir())
    with TemporaryDirectory() as scratch:
        for export in exports:
            if export.is_dir():
                folder = _enlarged(export, Path(scratch) / export.name)
                _time_reading(f"{export.name}, each channel {CHANNEL_COPIES} times", folder)
                _time_reading("the same, zipped", Path(shutil.make_archive(str(folder), "zip", folder)))
            else:
                _time_reading(export.name, export)

    table("Writing every channel of the exports", "Milliseconds")
    scope, method = Scope(datetime.now(UTC)), load_method()
    selections = [select(channel, scope) for export in exports for channel in read(export, Reading())]
    digests = [(each, Options(), summarize(each.thread, Options(), method)) for each in selections]

    def write_all(format_: Format) -> None:
        write([Report(*each) for each in digests], format_, io.StringIO())

    for format_ in get_args(Format):
        row(format_, f"{1000 * seconds(partial(write_all, format_), RUNS):.0f}")


def _time_command(*arguments: str) -> None:
    command = [sys.executable, "-m", "bot.cli", *arguments]
    taken = seconds(lambda: subprocess.check_output(command, cwd=EXAMPLES), RUNS)
    row(f"`matome {' '.join(arguments)}`", f"{taken:.2f}")


def _time_reading(label: str, path: Path) -> None:
    def count() -> int:
        return sum(len(channel.posts) + len(channel.notices) for channel in read(path, Reading()))

    messages = count()
    row(label, f"{messages:,}", f"{messages / seconds(count, RUNS):,.0f}")


def _enlarged(export: Path, folder: Path) -> Path:
    channels: list[dict[str, str]] = []
    for channel in (each for each in export.iterdir() if each.is_dir()):
        for copy in range(CHANNEL_COPIES):
            channels.append({"id": f"C{len(channels)}", "name": f"{channel.name}-{copy}"})
            shutil.copytree(channel, folder / channels[-1]["name"])
    (folder / "channels.json").write_text(json.dumps(channels))
    shutil.copy(export / "users.json", folder)
    return folder


if __name__ == "__main__":
    main(Path(sys.argv[1]))
