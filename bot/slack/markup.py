"""Slack's two markups, mrkdwn and blocks, as the plain text of `core.thread.Post`."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

Json = Mapping[str, Any]

_TOKEN = re.compile(r"<([^<>|\s]+) ?(?:\| ?([^<>]*))?>")  # <target> or <target|label>
_LITERAL = re.compile(r"(```.*?```|`[^`\n]+`|<[^<>\n]+>|:[\w+-]+:)", re.DOTALL)  # marks mean nothing in these
_STYLED = re.compile(
    r"""(?<![\w*~])([*_~])      # a mark that opens a word,
        (?![\s*/]|\1)           # and is no glob or home folder,
        ((?:(?!\1).)+?)         # then text on one line,
        (?<!\s)\1(?![^\W_]|\1)  # and the same mark closing a word""",
    re.VERBOSE,
)
_HELD = "\0"  # stands in for a literal while the marks around it are read
_UNKNOWN_NAMES = {"user": "@someone", "usergroup": "@group", "channel": "#channel"}


class Markup:
    """Converts the parts of one message, and notes the ids that they name."""

    __slots__ = ("_names", "_raw_text", "channels", "mentions")

    def __init__(self, names: Mapping[str, str], raw_text: str) -> None:
        self._names = names
        self._raw_text = raw_text  # unlike blocks, it may carry a name beside an id
        self.mentions: list[str] = []  # people and user groups, in order
        self.channels: list[str] = []

    def mrkdwn(self, text: str) -> str:
        if "*" in text or "_" in text or "~" in text:
            text = _without_styles(text)
        return unescape(_TOKEN.sub(self._token, text))

    def blocks(self, blocks: Iterable[Json]) -> str:
        return join_lines(map(self._block, blocks))

    def _token(self, match: re.Match[str]) -> str:
        target, label = match[1], match[2] or ""
        if target[0] == "@":
            return self._name("user", target[1:], label)
        if target[0] == "#":
            return self._name("channel", target[1:], label)
        if target.startswith("!subteam^"):
            return self._name("usergroup", target.removeprefix("!subteam^"), label)
        if target[0] == "!":
            return label if target.startswith("!date^") else f"@{target[1:]}"
        return _link(target, label) if ":" in target else match[0]

    def _name(self, kind: str, id_: str, label: str = "") -> str:
        (self.channels if kind == "channel" else self.mentions).append(id_)
        name = self._names.get(id_) or (label or self._label(id_)).lstrip("@")
        unknown = _UNKNOWN_NAMES[kind]
        return unknown[0] + name if name else unknown

    def _label(self, id_: str) -> str:
        return unescape(self._raw_text.partition(f"{id_}|")[2].partition(">")[0])

    def _block(self, block: Json) -> str:
        if block.get("border"):  # a list or code block inside a quotation stands beside it, marked so
            return quoted(self._block({**block, "border": 0}))
        match block.get("type"):
            case "rich_text_section":
                return self._spans(block)
            case "rich_text_quote":
                return quoted(self._spans(block))
            case "rich_text_preformatted":
                return f"```{self._spans(block)}```"
            case "rich_text_list":
                items = enumerate(map(self._spans, block.get("elements") or ()), block.get("offset", 0) + 1)
                ordered = block.get("style") == "ordered"
                return join_lines(f"{number}. {item}" if ordered else f"• {item}" for number, item in items)
            case "rich_text" | "context":
                return self.blocks(block.get("elements") or ())
            case "section" | "header":
                return self.blocks([block.get("text") or {}, *(block.get("fields") or ())])
            case "mrkdwn":
                return self.mrkdwn(block.get("text") or "")
            case "plain_text" | "markdown":
                return unescape(block.get("text") or "")
        return ""

    def _spans(self, section: Json) -> str:
        runs = []
        for (code, strike), spans in groupby(section.get("elements") or (), _marks):
            run = "".join(map(self._span, spans))
            run = f"`{run}`" if code else run
            runs.append("\n".join(map(_struck, run.split("\n"))) if strike else run)
        return "".join(runs)

    def _span(self, span: Json) -> str:
        match kind := span.get("type"):
            case "user" | "usergroup" | "channel":
                return self._name(kind, span.get(f"{kind}_id") or "")
            case "link":
                return _link(span.get("url") or "", span.get("text") or "")
            case "emoji":
                return f":{span.get('name')}:"
            case "broadcast":
                return f"@{span.get('range')}"
        return span.get("text") or span.get("fallback") or span.get("url") or span.get("value") or ""


def unescape(text: str) -> str:
    """Undo the only three escapes that Slack makes."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())


def join_lines(parts: Iterable[str]) -> str:
    return "\n".join([part.rstrip("\n") for part in parts if part])


def _link(url: str, label: str) -> str:
    if not label or label == url:
        return url
    # Slack links what looks like an address, and keeps what was typed as the label.
    return label if url.endswith(label) or url.startswith(("mailto:", "tel:")) else f"{label} ({url})"


def _marks(span: Json) -> tuple[bool, bool]:
    style = span.get("style") or {}
    return bool(style.get("code")), bool(style.get("strike"))


def _struck(line: str) -> str:
    words = line.strip()
    return line.replace(words, f"~~{words}~~", 1) if words else line


def _without_styles(text: str) -> str:
    parts = _LITERAL.split(text.replace(_HELD, ""))
    plain = _STYLED.sub(_unstyled, _HELD.join(parts[::2]))
    parts[::2] = plain.split(_HELD)
    return "".join(parts)


def _unstyled(match: re.Match[str]) -> str:
    inner = _STYLED.sub(_unstyled, match[2])
    return f"~~{inner}~~" if match[1] == "~" else inner
