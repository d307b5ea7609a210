"""JSON text, as one document or several in a row, with errors that name the line."""

import re
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

import msgspec

from bot.files.sources import Source
from core.errors import MatomeError

T = TypeVar("T")

# Never found inside a document, however it is indented: a comma would stand between the two.
_BOUNDARY = re.compile(r"\}[ \t]*+\n\s*+(?=\{)")
# Exports cut previews short in the middle of an emoji, which leaves half of a pair of escapes.
_SURROGATES = re.compile(r"\\u[dD](?:[89abAB]..\\u[dD][c-fC-F]..|(?<!\\\\u.)([89a-fA-F][0-9a-fA-F]{2}))")
_OFFSET = re.compile(r" \(byte (\d+)\)")


class _List(msgspec.Struct, array_like=True):
    first: dict[str, msgspec.Raw] = msgspec.field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Document:
    """One JSON value of a file."""

    source: Source
    text: str
    line: int = 1

    @property
    def is_list(self) -> bool:
        return bool(re.match(r"\s*\[", self.text))

    def keys(self) -> Collection[str]:
        """The keys of the object, or of the first object in the list."""
        if not self.is_list:
            return self.decode(dict[str, msgspec.Raw]).keys()
        return self.decode(_List).first.keys()

    def decode(self, kind: type[T]) -> T:
        text = _SURROGATES.sub(lambda match: r"\ufffd" if match[1] else match[0], self.text)
        try:
            return cast("T", _decoder(cast("Hashable", kind)).decode(text))
        except msgspec.ValidationError as error:
            raise self.error(f"{error}.") from None
        except RecursionError:
            raise self.error("the JSON is nested too deeply.") from None
        except msgspec.DecodeError as error:
            if offset := _OFFSET.search(str(error)):
                line = self.line + text.encode().count(b"\n", 0, int(offset[1]))
                raise self.source.error(f"{_OFFSET.sub('', str(error))}.", line) from None
            line = self.line + text.rstrip().count("\n")
            raise self.source.error("the JSON is cut short.", line) from None

    def error(self, cause: object) -> MatomeError:
        return self.source.error(cause, self.line)

    @property
    def where(self) -> str:
        return f"{self.source.name}, line {self.line}"


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, strict=False)  # "12" will do for 12


def documents(source: Source, text: str) -> Iterator[Document]:
    start = len(text) - len(text.lstrip())
    line = 1 + text.count("\n", 0, start)
    for boundary in _BOUNDARY.finditer(text):
        yield Document(source, text[start : boundary.end()], line)
        line += text.count("\n", start, boundary.end())
        start = boundary.end()
    yield Document(source, text[start:], line)
