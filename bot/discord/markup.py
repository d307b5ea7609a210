"""Discord's markup, turned into the plain text of `core.thread.Post`. Needs no SDK."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal

MentionKind = Literal["user", "role", "channel"]
Names = Callable[[MentionKind, str], str | None]  # the name behind an id, if it is known

_KINDS: dict[str, MentionKind] = {"@": "user", "@!": "user", "@&": "role", "#": "channel"}

# A literal `|`, `~` or backtick could pair with a real mark and turn a spoiler inside out.
_LOOKALIKES = str.maketrans("|~`", "∣∼ˋ")

# Emphasis that touches a Latin letter or digit stays as typed: 2*3*4 and snake_case_name mean what they say.
_TOKEN = re.compile(
    r"""
      (?P<code> ```.+?``` | ``.+?`` | `[^`]+` | ¯\\_\(ツ\)_/¯ | \b__[a-z_]{1,40}__\b )
    | \\ (?P<escaped> [!-/:-@\[-`{-~] )
    | \[ (?P<label> [^\[\]]+ ) \]
      \( <? (?P<target> https?:// (?: [^\s()<>] | \([^\s()]*\) )+ ) >? (?: [ ]"[^"\n]*" )? \)
    | < (?P<quiet_url> https?://[^\s<>]+ ) >
    | (?P<url> https?://[^\s<>|`]+ )
    | < (?P<sigil> @[!&]? | \# ) (?P<id> \d+ ) >
    | <a? (?P<emoji> :\w+: ) \d+ >
    | < (?P<command> /[-\w ]+ ) : \d+ >
    | <t: (?P<epoch> \d{1,11} ) (?: :[tTdDfFsSR] )? >
    | ^ [ ]* >>> [ ] (?P<rest> .* )
    | ^ (?P<quote> >[ ] )? (?: \#{1,3} | -\# ) [ ]+ (?=\S)
    | (?<![A-Za-z0-9*_]) (?P<mark> \*{1,3} | _{1,3} ) (?![\s*]) (?P<inner> .{1,500}? )
      (?<![\s\\]) (?P=mark) (?![A-Za-z0-9*])
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def _no_names(_kind: MentionKind, _id: str) -> None:
    return None


def plain_text(content: str, names: Names = _no_names) -> str:
    """Resolve mentions, emoji, times and links, and drop emphasis. Code, `~~`, `||` and `> ` stay."""

    def replace(token: re.Match[str]) -> str:
        match token.lastgroup:
            case "escaped":
                return token["escaped"].translate(_LOOKALIKES)
            case "target":
                label = plain_text(token["label"], names)
                return label if label == token["target"] else f"{label} ({token['target']})"
            case "quiet_url":
                touches_word = token.string[token.end() : token.end() + 1].isalnum()
                return token["quiet_url"] + " " * touches_word
            case "id":
                kind = _KINDS[token["sigil"]]
                name = names(kind, token["id"]) or f"unknown-{kind}"
                return token["sigil"][0] + name.translate(_LOOKALIKES)
            case "epoch":
                return f"{datetime.fromtimestamp(int(token['epoch']), UTC):%Y-%m-%d %H:%M} UTC"
            case "rest":
                return _quoted(plain_text(token["rest"].replace(">>> ", ""), names))
            case "inner":
                return plain_text(token["inner"], names)
            case None:  # the marks of a heading
                return ""
            case verbatim:
                return token[verbatim]

    return _TOKEN.sub(replace, content)


def message_text(message: Mapping[str, Any], names: Names = _no_names) -> str:
    """All the words of a message in the API's shape: content, embeds, poll, file captions and forwards."""
    content = message.get("content") or ""
    parts = [content, *_component_texts(message.get("components") or ())]
    for embed in message.get("embeds") or ():
        if not _is_link_preview(embed, content):
            parts += [embed.get("title"), embed.get("description")]
            parts += [f"{field['name']}: {field['value']}" for field in embed.get("fields") or ()]
    if poll := message.get("poll"):
        answers = (answer["poll_media"].get("text") for answer in poll["answers"])
        parts += [poll["question"].get("text"), " / ".join(filter(None, answers))]
    parts += [_caption(file) for file in message.get("attachments") or ()]
    texts = [plain_text(part, names) for part in parts if part]
    for snapshot in message.get("message_snapshots") or ():
        texts.append(_quoted(message_text(snapshot["message"], names)))
    return "\n".join(filter(None, texts)).strip()


def _is_link_preview(embed: Mapping[str, Any], content: str) -> bool:
    """A preview holds a web page's words, which the author did not write."""
    return embed.get("type", "rich") != "rich" or bool(embed.get("url") and embed["url"] in content)


def _component_texts(components: Iterable[Mapping[str, Any]]) -> Iterable[str]:
    for component in components:
        if not component.get("spoiler"):
            yield component.get("content") or ""
            yield from _component_texts(component.get("components") or ())


def _caption(file: Mapping[str, Any]) -> str:
    is_spoiler = file.get("filename", "").startswith("SPOILER_") or file.get("flags", 0) & 1 << 3
    return "" if is_spoiler else file.get("description") or ""


def _quoted(text: str) -> str:
    return "\n".join(f"> {line.removeprefix('> ')}" for line in text.splitlines())
