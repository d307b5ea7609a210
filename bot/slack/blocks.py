"""Replies as Block Kit. People's words go only in rich text's `text` elements, which Slack never parses."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from bot.reply import Button, Example, Heading, Item, Line, Note, Reply

MAX_BLOCKS = 50
MAX_ELEMENT_CHARACTERS = 3000
MAX_CHARACTERS = 9000  # the real limit is undocumented; refusals have been reported from about 11,000
MAX_LABEL_CHARACTERS = 75
MAX_PREVIEW_CHARACTERS = 300
BUTTON_ACTION = "press"

Node = dict[str, Any]

_EMOJI_NAME = r"(?:[0-9]*[^\W\d_A-Z][^\WA-Z]*(?:[+-][^\WA-Z]+)*|[+-]1|100)"  # custom ones may be Japanese
_CODE_OR_EMOJI = re.compile(
    rf"""(?P<ticks>`+)(?P<code>[^`]+)(?P=ticks)
      | (?<![A-Za-z0-9:/])(?P<emoji>(?::{_EMOJI_NAME}:)+)(?![A-Za-z0-9:])  # not 1:30:45""",
    re.VERBOSE,
)


def render(reply: Reply) -> Node:
    """The arguments of a message, for any of the methods that send one."""
    return {"text": _preview(reply), "blocks": _blocks(reply), "parse": "none"}


def fits(reply: Reply) -> bool:
    """Judged from above, without rendering: splitting a reply asks once for each of its items."""
    blocks, characters = 3, len(reply.title) + MAX_LABEL_CHARACTERS * len(reply.buttons)
    for part in reply.blocks:
        if isinstance(part, Item):
            characters += sum(
                len(f"{n.label}  {n.author} {n.link}{n.time}  “{n.text}”\n") for n in part.lines
            )
        elif isinstance(part, Example):
            characters += len(f"{part.command}  {part.text}")
        else:
            blocks += 2 if isinstance(part, Note) and part.aside else 1
            characters += len(part.text)
    return blocks <= MAX_BLOCKS and characters <= MAX_CHARACTERS


def _blocks(reply: Reply) -> list[Node]:
    blocks = [_rich_text(_section(*_text(reply.title, "bold")))] if reply.title else []
    for part in reply.blocks:
        if isinstance(part, Note) and part.aside:
            small_print = {"type": "plain_text", "text": part.text[:MAX_ELEMENT_CHARACTERS], "emoji": False}
            blocks.append({"type": "context", "elements": [small_print]})
        elif isinstance(part, Item | Example) and blocks and blocks[-1]["type"] == "rich_text":
            blocks[-1]["elements"].append(_element(part))  # Slack leaves a gap only between blocks
        else:
            blocks.append(_rich_text(_element(part)))
    if reply.buttons:
        blocks.append({"type": "actions", "elements": [_button(*each) for each in enumerate(reply.buttons)]})
    return blocks


def _element(part: Heading | Note | Example | Item) -> Node:
    match part:
        case Heading(text):
            return _section(*_text(text, "bold"))
        case Note(text):
            return _section(*_words(text))
        case Example(command, text):
            return _section(*_text(command, "code"), *_text(text and f"  {text}"))
        case Item(lines):
            spans = [span for line in lines for span in (*_text("\n"), *_line(line))]
            return {"type": "rich_text_quote", "elements": spans[1:]}


def _line(line: Line) -> Iterator[Node]:
    weight = () if line.context else ("bold",)
    yield from _text(line.label and f"{line.label}  ", *weight)
    yield from _text(line.author and f"{line.author} ", *weight)
    yield {"type": "link", "url": line.link, "text": line.time}
    yield from _words(f"  “{line.text}”" if line.quotation else f"  {line.text}")


def _words(text: str) -> Iterator[Node]:
    """Text with its code and emoji shown as such."""
    end = 0
    for match in _CODE_OR_EMOJI.finditer(text):
        yield from _text(text[end : match.start()])
        yield from _text(match["code"] or "", "code")
        for name in re.findall(r"[^:]+", match["emoji"] or ""):
            if not name.startswith("skin-tone-"):
                yield {"type": "emoji", "name": name}
        end = match.end()
    yield from _text(text[end:])


def _text(text: str, *styles: str) -> Iterator[Node]:
    """No element at all for an empty text, which Slack refuses."""
    style = {"style": dict.fromkeys(styles, True)} if styles else {}
    for start in range(0, len(text), MAX_ELEMENT_CHARACTERS):
        yield {"type": "text", "text": text[start : start + MAX_ELEMENT_CHARACTERS], **style}


def _section(*spans: Node) -> Node:
    return {"type": "rich_text_section", "elements": list(spans or _text(" "))}


def _rich_text(element: Node) -> Node:
    return {"type": "rich_text", "elements": [element]}


def _button(index: int, button: Button) -> Node:
    label = {"type": "plain_text", "text": button.label[:MAX_LABEL_CHARACTERS]}
    return {"type": "button", "text": label, "action_id": f"{BUTTON_ACTION}_{index}", "value": button.value}


def _preview(reply: Reply) -> str:
    """What a notification shows. It holds no quote, because Slack does parse it."""
    texts = (part.text for part in reply.blocks if not isinstance(part, Item))
    return escape((reply.title or next(texts, "") or "Matome")[:MAX_PREVIEW_CHARACTERS], quote=False)
