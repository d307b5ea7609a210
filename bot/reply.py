"""What Matome says, before a platform dresses it. Every string is plain text, for the adapter to escape."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Heading:
    """The name of a topic or section."""

    text: str


@dataclass(frozen=True, slots=True)
class Note:
    """A sentence of Matome's own."""

    text: str
    aside: bool = False  # small print


@dataclass(frozen=True, slots=True)
class Example:
    """Something to type, shown as code, and what it does."""

    command: str
    text: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """One quote: `label author time text`, with the time linked to the message."""

    label: str
    author: str
    time: str  # already in the reader's zone
    link: str
    text: str
    context: bool = False  # shown only to make a pick readable
    quotation: bool = False  # somebody else's words


@dataclass(frozen=True, slots=True)
class Item:
    """A pick with its context, which stay in one message."""

    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Button:
    """Pressing it is a `Press(value)` request."""

    label: str
    value: str  # at most 64 ASCII characters


Block = Heading | Note | Example | Item


@dataclass(frozen=True, slots=True)
class Reply:
    """One answer, or one message's worth of it."""

    title: str = ""
    blocks: tuple[Block, ...] = ()
    buttons: tuple[Button, ...] = ()


def say(text: str) -> Reply:
    return Reply(blocks=(Note(text),))


def split(reply: Reply, fits: Callable[[Reply], bool]) -> list[Reply]:
    """Cut a reply between items into messages that fit: the title on the first, the buttons on the last."""
    if fits(reply):
        return [reply]
    parts = [Reply(reply.title)]
    for run in _runs(reply.blocks, lambda blocks: fits(replace(reply, blocks=blocks))):
        longer = replace(parts[-1], blocks=parts[-1].blocks + run)
        if fits(replace(longer, buttons=reply.buttons)) or not parts[-1].blocks:
            parts[-1] = longer
        else:
            parts.append(Reply(blocks=run))
    parts[-1] = replace(parts[-1], buttons=reply.buttons)
    return parts


def _runs(blocks: tuple[Block, ...], fits: Callable[[tuple[Block, ...]], bool]) -> list[tuple[Block, ...]]:
    """Group the blocks that belong together, so that no message ends with a heading."""
    runs: list[tuple[Block, ...]] = []
    for block in blocks:
        headings = runs.pop() if runs and isinstance(runs[-1][-1], Heading) else ()
        if isinstance(block, Item) and not fits((*headings, block)):
            first, *rest = (Item((line,)) for line in block.lines)
            runs += [(*headings, first), *((item,) for item in rest)]
        else:
            runs.append((*headings, block))
    return runs
