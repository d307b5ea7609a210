"""Slack's export: a folder for each channel, a JSON file for each day, and lists of names beside them."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Struct, ValidationError, convert, structs

from bot.files.channel import Channel, tidy
from bot.files.limits import MAX_MESSAGE_CHARS, TOO_LONG
from bot.files.readers.documents import Document
from bot.files.sources import Source, on_disk
from bot.slack.payloads import SlackMessage, permalink, read_message, user_name
from core.thread import Post

_USER_LISTS = ("users.json", "org_users.json")
_CHANNEL_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_LISTS = (*_USER_LISTS, *_CHANNEL_LISTS)

_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\b.*\.json", re.IGNORECASE)
_TS = re.compile(r"\d{1,10}(?:\.\d+)?")
# An export does not give its workspace's address, but a link to one of its own channels does.
_OWN_LINK = re.compile(r"\.slack\.com\\?/archives\\?/(\w+)")
_HOST = re.compile(r"https:\\?/\\?/([a-z0-9.-]+)$")
_ANY_WORKSPACE = "https://slack.com"


_Root = tuple[str, ...]  # the path of an export, in parts


class _Listed(Struct):
    id: str
    name: str | None = None


@dataclass(slots=True)
class _Workspace:
    names: dict[str, str] = field(default_factory=dict)
    bots: Container[str] | None = None
    channel_ids: dict[str, str] = field(default_factory=dict)  # by folder name
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Folder:
    """One channel of an export, not yet read."""

    name: str
    days: Sequence[Source]
    workspace: _Workspace

    @property
    def id(self) -> str:
        return self.workspace.channel_ids.get(self.name, "")


def lists_above(path: Path) -> list[Source]:
    """The export's lists of names, if `path` is the folder of one of its channels."""
    if not path.is_dir() or not any(_DAY_FILE.fullmatch(each.name) for each in path.iterdir()):
        return []
    return [on_disk(file) for name in _LISTS if (file := path.resolve().parent / name).is_file()]


def split(sources: Sequence[Source]) -> tuple[list[Folder], list[Source]]:
    """The channels of the Slack exports among `sources`, and the files that belong to no such export."""
    days: dict[_Root, dict[str, list[Source]]] = defaultdict(lambda: defaultdict(list))
    others = []
    for source in sources:
        if _DAY_FILE.fullmatch(source.path.name):
            days[source.path.parts[:-2]][("channel", *source.path.parts)[-2]].append(source)
        else:
            others.append(source)
    roots = {*days, *(each.path.parts[:-1] for each in others if each.path.name == "channels.json")}
    folders = []
    for root in sorted(roots):
        workspace = _workspace(x for x in others if x.path.name in _LISTS and x.path.parts[:-1] == root)
        names = sorted({*days[root], *workspace.channel_ids})
        folders += [Folder(name, days[root][name], workspace) for name in names]
    return folders, [each for each in others if all(each.path.parts[: len(root)] != root for root in roots)]


def read_folder(folder: Folder, advance: Callable[[Source], None]) -> Channel:
    workspace = folder.workspace
    messages: list[SlackMessage] = []
    for day in folder.days:
        document = _document(day)
        messages += _messages(document, workspace)
        workspace.url = workspace.url or _own_url(document.text, workspace)
        advance(day)
    return _channel(folder, messages)


def read_day(document: Document) -> Channel:
    """A day's file on its own, with only the names that its messages carry."""
    folder = Folder(document.source.path.stem, (), _Workspace())
    return _channel(folder, _messages(document, folder.workspace))


def _channel(folder: Folder, messages: Sequence[SlackMessage]) -> Channel:
    url, channel_id = folder.workspace.url or _ANY_WORKSPACE, folder.id
    posts = (
        Post(
            id=each.ts,
            text=each.text,
            author=each.author,
            time=each.time,
            reply_to=each.thread_ts,
            score=each.reactions,
            link=permalink(url, channel_id, each.ts, each.thread_ts) if channel_id else "",
            author_id=each.author_id,
            forwarded=each.forwarded,
            context_only=each.kind == "bot",
        )
        for each in messages
        if each.kind != "notice"
    )
    notices = [each.time for each in messages if each.kind == "notice"]
    return Channel(folder.name, tidy(posts, f"#{folder.name}"), channel_id, f"#{folder.name}", None, notices)


def _messages(document: Document, workspace: _Workspace) -> list[SlackMessage]:
    messages: list[SlackMessage] = []
    with _entries(document, "message", messages) as payloads:
        for payload in payloads:
            if len(payload.get("text") or "") > MAX_MESSAGE_CHARS:
                raise ValueError(f"it is {TOO_LONG}")
            message = read_message(payload, workspace.names, workspace.bots)
            if not _TS.fullmatch(message.ts):
                raise ValueError(f"its ts is {message.ts[:40]!r}")
            messages.append(convert(structs.asdict(message), SlackMessage))  # checks the types
    return messages


def _workspace(lists: Iterable[Source]) -> _Workspace:
    workspace = _Workspace()
    users: list[tuple[str, str, bool]] = []
    for source in lists:
        if source.path.name in _USER_LISTS:
            with _entries(_document(source), "user", users) as entries:
                users.extend((each["id"], user_name(each), bool(each.get("is_bot"))) for each in entries)
        else:
            for channel in _document(source).decode(list[_Listed] | None) or ():  # type: ignore[arg-type]
                workspace.channel_ids[channel.name or channel.id] = channel.id
                workspace.names[channel.id] = channel.name or ""
    workspace.names |= {id_: name for id_, name, _ in users}
    workspace.bots = {id_ for id_, _, is_bot in users if is_bot} if users else None
    return workspace


@contextmanager
def _entries(document: Document, kind: str, done: Sequence[object]) -> Iterator[list[dict[str, Any]]]:
    """The file's objects. Slack's shapes are too many to declare, so a misshapen one is named as it fails."""
    try:
        yield document.decode(list[dict[str, Any]] | None) or []  # type: ignore[arg-type]
    except (AttributeError, LookupError, TypeError, ValueError, ValidationError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise document.source.error(f"entry {len(done) + 1} is not a Slack {kind}: {cause}.") from None


def _document(source: Source) -> Document:
    return Document(source, source.decode(source.read()))


def _own_url(text: str, workspace: _Workspace) -> str | None:
    for link in _OWN_LINK.finditer(text):
        host = _HOST.search(text[max(0, link.start() - 100) : link.start()])
        if host and link[1] in workspace.names:
            return f"https://{host[1]}.slack.com"
    return None
