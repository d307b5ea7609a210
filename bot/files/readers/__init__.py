"""One reader for each format, and the choice between them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.files.channel import Channel, Reading, is_named
from bot.files.readers import slack
from bot.files.readers.dat import read_dat
from bot.files.readers.discord import read_discord
from bot.files.readers.documents import documents
from bot.files.readers.sheet import read_sheet
from bot.files.readers.threads import read_threads
from bot.files.sources import Source, check_sizes, opened
from core.errors import MatomeError

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_SHEET_SUFFIXES = {".csv", ".tsv"}
_SUFFIXES = {*_JSON_SUFFIXES, *_SHEET_SUFFIXES, ".dat"}
_DAT_LINE = re.compile(rb"\s*+(?![{\[])(?:[^\n]*?<>){4}+")
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?(?:\{\s*+["}]|\]\s*+$)')
_NAMES_LISTED = 20


def read(path: Path, reading: Reading) -> Iterator[Channel]:
    """The wanted channels of a file, folder or zip; `-` is standard input."""
    with opened(path, reading.encoding) as found:
        if isinstance(found, Source):
            yield from _read_wanted(found.name, [], [found], reading)
            return
        folders, others = slack.split([*found, *slack.lists_above(path)])
        files = [each for each in others if each.path.suffix.lower() in _SUFFIXES]
        if not files and not any(folder.days for folder in folders):
            raise MatomeError(f"{path}: holds no Slack messages and no JSON, CSV or .dat file.")
        yield from _read_wanted(str(path), folders, files, reading)


def _read_wanted(
    where: str, folders: Sequence[slack.Folder], files: Sequence[Source], reading: Reading
) -> Iterator[Channel]:
    present: list[str] = []
    missing = dict.fromkeys(reading.channels)

    def is_wanted(name: str, *aliases: str) -> bool:
        present.append(name)
        matches = [wanted for wanted in reading.channels if is_named(wanted, name, *aliases)]
        for match in matches:
            missing.pop(match, None)
        return bool(matches) or not reading.channels

    folders = [each for each in folders if is_wanted(each.name, each.id) and (each.days or reading.channels)]
    sources = [*(day for folder in folders for day in folder.days), *files]
    check_sizes(sources, where)
    done, total = 0, sum(source.size for source in sources)

    def advance(source: Source) -> None:
        nonlocal done
        done += source.size
        reading.progress(done, total)

    for folder in folders:
        yield slack.read_folder(folder, advance)
    for file in files:
        yield from (each for each in _read_file(file, reading) if is_wanted(each.name, each.id, each.title))
        advance(file)
    if missing:
        listed = ", ".join(present[:_NAMES_LISTED]) + ", …" * (len(present) > _NAMES_LISTED)
        raise MatomeError(f"{where}: has no channel {next(iter(missing))!r}. It has: {listed}")


def _read_file(source: Source, reading: Reading) -> Iterator[Channel]:
    data, suffix = source.read(), source.path.suffix.lower()
    is_dat = suffix == ".dat" or (suffix not in _SUFFIXES and _DAT_LINE.match(data[:10_000]))
    text = source.decode(data, reading.encoding or ("cp932" if is_dat else "utf-8"))
    del data  # as large as the text
    if not text or text.isspace():
        raise source.error("the file is empty.")
    if is_dat:
        yield read_dat(source, text)
    elif suffix in _JSON_SUFFIXES or (suffix not in _SHEET_SUFFIXES and _JSON_START.match(text)):
        yield from _read_json(source, text, reading)
    else:
        yield from read_sheet(source, text, reading)


def _read_json(source: Source, text: str, reading: Reading) -> Iterator[Channel]:
    for document in documents(source, text):
        keys = document.keys()
        if "guild" in keys:
            yield read_discord(document, reading)
        elif document.is_list and ("ts" in keys or not keys):
            yield slack.read_day(document)
        elif "posts" in keys:
            yield from read_threads(document, reading)
        else:
            raise document.error("not a Slack or DiscordChatExporter export, nor a thread with `posts`.")
