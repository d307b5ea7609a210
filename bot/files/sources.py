"""The files behind a path, be it a file, a folder, a zip or standard input."""

import codecs
import io
import os
import re
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import webencodings

from bot.files.limits import (
    MAX_EXPORT_BYTES,
    MAX_FILE_BYTES,
    MAX_LINE_CHARS,
    MAX_UNPACK_RATIO,
    MEGABYTE,
    TOO_LONG,
)
from core.errors import MatomeError

STANDARD_INPUT = Path("-")

_LINE = re.compile(r".+\n?|\n")
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")  # with files, and without
_ENCRYPTED = 0x1


@dataclass(frozen=True, slots=True)
class Source:
    """One file, not yet read."""

    name: str  # as errors give it
    path: PurePosixPath  # its place among the other files
    size: int
    load: Callable[[], bytes]

    def error(self, cause: object, line: int | None = None) -> MatomeError:
        return MatomeError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    def read(self) -> bytes:
        _check_size(self.name, self.size)
        with _reading(self.name):
            return self.load()

    def decode(self, data: bytes, encoding: str = "utf-8") -> str:
        """The text, with `\\n` for every line end. A byte-order mark overrules `encoding`."""
        try:
            text: str
            text, _ = webencodings.decode(
                data, webencodings.Encoding(encoding, codecs.lookup(encoding)), errors="strict"
            )
        except UnicodeDecodeError as error:
            raise self.error(
                f"not {error.encoding} text ({error.reason}). If the file is whole, name its encoding with "
                "--encoding, such as utf-8, cp932, gb18030 or cp1252.",
                line=error.object.count(b"\n", 0, error.start) + 1,
            ) from None
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def lines(self, text: str) -> Iterator[str]:
        """Each line with its end, one at a time."""
        for number, line in enumerate(_LINE.finditer(text), start=1):
            if line.end() - line.start() > MAX_LINE_CHARS:
                raise self.error(f"the message is {TOO_LONG}.", number)
            yield line[0]


@contextmanager
def opened(path: Path, encoding: str | None) -> Iterator[Source | list[Source]]:
    """The file at `path`, or the files in it. `encoding` is that of a zip's file names."""
    name = "standard input" if path == STANDARD_INPUT else str(path)
    with _reading(name):
        is_folder = path != STANDARD_INPUT and path.is_dir()
        found = _folder(path, _place(str(path.resolve()))) if is_folder else _file(path, name, encoding)
    if isinstance(found, zipfile.ZipFile):
        with found:
            yield _members(found, name)
    else:
        yield found


def on_disk(path: Path) -> Source:
    with _reading(str(path)):
        place = _place(f"{path.parent.resolve()}/{path.name}")
        return Source(str(path), place, path.stat().st_size, path.read_bytes)


def check_sizes(sources: Sequence[Source], name: str) -> None:
    """Refuse an export that is too large before any of it is read."""
    for source in sources:
        _check_size(source.name, source.size)
    if sum(source.size for source in sources) > MAX_EXPORT_BYTES:
        raise MatomeError(
            f"{name}: holds more than the limit of {MAX_EXPORT_BYTES // MEGABYTE:,} MB of messages. "
            "Choose channels with --channel."
        )


def _file(path: Path, name: str, encoding: str | None) -> Source | zipfile.ZipFile:
    names_in = encoding or "utf-8"  # Slack writes UTF-8 names without saying so
    if path != STANDARD_INPUT and path.is_file():
        with path.open("rb") as file:
            is_zip = file.read(4) in _ZIP_MARKS
        return zipfile.ZipFile(path, metadata_encoding=names_in) if is_zip else on_disk(path)
    piped = _drain(path, name)
    if piped.startswith(_ZIP_MARKS):
        return zipfile.ZipFile(io.BytesIO(piped), metadata_encoding=names_in)
    return Source(name, PurePosixPath("stdin"), len(piped), lambda: piped)


def _drain(pipe: Path, name: str) -> bytes:
    """Read what has no size to ask for: standard input, a named pipe or a device."""
    data = io.BytesIO()
    with sys.stdin.buffer if pipe == STANDARD_INPUT else pipe.open("rb") as stream:
        while chunk := stream.read(MEGABYTE):
            data.write(chunk)
            _check_size(name, data.tell())
    return data.getvalue()


def _folder(folder: str | Path, place: PurePosixPath) -> list[Source]:
    with os.scandir(folder) as entries:
        shown = sorted((each for each in entries if not _is_hidden(each.name)), key=lambda each: each.name)
    found = []
    for entry in shown:
        inside = place / _composed(entry.name)
        if entry.is_dir():
            found += _folder(entry.path, inside)
        elif entry.is_file():
            found.append(Source(entry.path, inside, entry.stat().st_size, partial(_load, entry.path)))
    return found


def _load(name: str) -> bytes:
    with io.FileIO(name) as file:
        return file.readall()


def _members(archive: zipfile.ZipFile, name: str) -> list[Source]:
    members = [
        Source(
            f"{name}/{each.filename}", _place(each.filename), each.file_size, partial(_unpack, archive, each)
        )
        for each in archive.infolist()
    ]
    shown = (each for each in members if not any(map(_is_hidden, each.path.parts)))
    return sorted((each for each in shown if not each.name.endswith(("/", "\\"))), key=lambda each: each.path)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise OSError("it has a password. Unpack it first.")
    # The other methods unpack without a bound, whatever size the zip declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError("it is packed by another method than deflate. Unpack it first.")
    if member.file_size > max(MEGABYTE, member.compress_size * MAX_UNPACK_RATIO):
        raise OSError(f"it unpacks to more than the limit of {MAX_UNPACK_RATIO} times its packed size.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)  # one more, so that the checksum is reached


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MatomeError(f"{error.filename or name}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise MatomeError(f"{name}: the zip is damaged or cut short ({error}).") from None
    except UnicodeDecodeError as error:
        raise MatomeError(
            f"{name}: the zip's file names are not {error.encoding}. Name their encoding with --encoding."
        ) from None


def _check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise MatomeError(f"{name}: larger than the limit of {MAX_FILE_BYTES // MEGABYTE:,} MB for one file.")


def _place(name: str) -> PurePosixPath:
    return PurePosixPath(_composed(name.replace("\\", "/")))  # Windows tools write backslashes into zips too


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS splits accented letters and kana in two


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
