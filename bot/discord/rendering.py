"""Replies, as embeds and buttons within Discord's limits."""

import re
from functools import lru_cache

import discord

from bot.discord.escaping import escape, size
from bot.discord.spelling import native_command, native_names
from bot.reply import Block, Example, Heading, Item, Line, Note, Reply

EMBED_CHARS = 4096
MESSAGE_CHARS = 6000
TEXT_CHARS = 1500  # so that any one line fits an embed, even if every character needs a backslash
NAME_CHARS = 100
BUTTON_CHARS = 80
COLOUR = discord.Colour(0x2A6F97)

_BUTTON_ID = re.compile(r"matome:(\d+):(.*)")


def fits(reply: Reply) -> bool:
    sizes = [size(description) for description in _descriptions(reply)]
    return max(sizes, default=0) <= EMBED_CHARS and sum(sizes) <= MESSAGE_CHARS


def embeds(reply: Reply, marker: str | None = None) -> list[discord.Embed]:
    """`marker` is a URL that history gives back with the message. With no title to link, it is not shown."""
    return [
        discord.Embed(description=description, colour=COLOUR, url=None if index else marker)
        for index, description in enumerate(_descriptions(reply))
    ]


def buttons(reply: Reply, workspace: str) -> discord.ui.View:
    """A button's id says all there is to know, so it works after a restart, and in direct messages."""
    view = discord.ui.View(timeout=None)
    for button in reply.buttons:
        label = _clip(button.label, BUTTON_CHARS)
        view.add_item(discord.ui.Button(label=label, custom_id=f"matome:{workspace}:{button.value}"))
    view.stop()  # or else the SDK would keep it in memory for ever
    return view


def read_button(custom_id: str) -> tuple[str, str] | None:
    """The workspace and value of one of Matome's buttons."""
    found = _BUTTON_ID.fullmatch(custom_id)
    return (found[1], found[2]) if found else None


def _descriptions(reply: Reply) -> list[str]:
    """Fill embeds in turn, between blocks, and keep each heading with what follows it."""
    paragraphs = [f"### {_text(reply.title)}"] if reply.title else []
    previous: Block | None = None
    for block in reply.blocks:
        text = _block(block)
        if isinstance(previous, Heading) and size(paragraphs[-1] + text) < EMBED_CHARS:
            paragraphs[-1] += f"\n{text}"
        else:
            paragraphs.append(f"\n{text}" if isinstance(block, Heading) and previous else text)
        previous = block

    descriptions: list[str] = []
    room = 0
    for paragraph in paragraphs:
        if size(paragraph) < room:
            descriptions[-1] += f"\n{paragraph}"
            room -= size(paragraph) + 1
        else:
            descriptions.append(paragraph.lstrip())
            room = EMBED_CHARS - size(descriptions[-1])
    return descriptions


@lru_cache(maxsize=256)  # splitting a reply asks again and again whether the same blocks fit
def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return _bold(_text(text))
        case Note(text, aside):
            lines = (_text(native_names(line), links=True) for line in text.splitlines() if line.strip())
            return "\n".join(f"-# {line}" if aside else line for line in lines)
        case Example(command, text):
            code = " ".join(native_command(command).replace("`", "'").split())
            return f"`{_clip(code, 2 * NAME_CHARS)}` {_text(native_names(text))}".rstrip()
        case Item(lines):
            return "\n".join(map(_line, lines))


def _line(line: Line) -> str:
    author, quote = escape(_clip(line.author, NAME_CHARS)), _text(line.text, links=True)
    parts = (
        "-#" if line.context else "",
        escape(_clip(line.label, NAME_CHARS)),
        author if line.context else _bold(author),
        f"[{escape(line.time)}]({line.link})",
        f"“{quote}”" if line.quotation else quote,
    )
    return " ".join(filter(None, parts))


def _bold(text: str) -> str:
    return f"**{text}**" if text else ""


def _text(text: str, *, links: bool = False) -> str:
    return escape(_clip(text, TEXT_CHARS), links=links)


def _clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
