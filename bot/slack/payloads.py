"""Reads a Slack message, as events, the Web API and exports all give it."""

import re
from collections.abc import Container, Mapping
from datetime import UTC, datetime

from msgspec import Struct

from bot.events import Kind
from bot.slack.markup import Json, Markup, join_lines, quoted

_SLACKBOT = "USLACKBOT"
_SPOKEN_SUBTYPES = {None, "thread_broadcast", "file_share", "file_comment", "me_message", "bot_message"}
_RELAYED_LINE = re.compile(r"(?:\[\w+\] )?<([^<>\s]{1,40})> (?=\S)")  # [irc] <nick> words
_BRIDGED_NAME = re.compile(
    r"[(\[](?:irc|discord|matrix|telegram|gitter|teams|xmpp|zulip)[)\]]", re.IGNORECASE
)


class SlackMessage(Struct, frozen=True, gc=False):
    """What a payload says, with its text as `core.thread.Post` wants it."""

    ts: str
    kind: Kind
    text: str
    author: str
    author_id: str
    thread_ts: str | None  # of the parent; None on the parent itself
    reactions: int
    forwarded: bool
    forwarded_from: str  # the id of whoever wrote the forwarded words
    comment: str  # the start of a forward's `text`, which is the forwarder's own
    mentions: tuple[str, ...]  # ids of people and user groups, outside forwards
    named: tuple[str, ...]  # every id whose name the text or the author needs

    @property
    def time(self) -> datetime:
        return time_of(self.ts)


def read_message(payload: Json, names: Mapping[str, str], bots: Container[str] | None = None) -> SlackMessage:
    """Read one message. `names` has the names of users, user groups and channels by id.

    `bots` has the ids of bot users. Where it is given, what a person posts through an app counts as theirs.
    """
    raw_text = payload.get("text") or ""
    attachments = payload.get("attachments") or ()
    markup = Markup(names, raw_text)
    text = markup.blocks(payload.get("blocks") or ()) or markup.mrkdwn(raw_text)
    cards = [_card(each, markup) for each in attachments if not _is_preview(each)]
    mentions = tuple(dict.fromkeys(markup.mentions))
    originals = [each for each in attachments if _is_forward(each, raw_text)]
    source = originals[0].get("author_id") or "" if originals else ""
    # Slack forwards one message at a time. A second author's words could not be erased apart.
    forwards = [
        quoted(_forward(each, markup)) for each in originals if (each.get("author_id") or "") == source
    ]
    comment = join_lines([text, *cards])
    text = join_lines([comment, *forwards]) or _file_titles(payload)

    user = payload.get("user") or ""
    kind = _kind(payload, bots)
    author_id = user or payload.get("bot_id") or ""
    author = _author(payload, names) or author_id
    if kind == "bot" and not cards:
        if payload.get("workflow_id") and (people := [each for each in mentions if each[:1] != "S"]):
            kind, author_id = "person", people[0]  # a form's answers, which name who sent them
            author = f"{author} ({names.get(author_id) or author_id})"
        elif relayed := _RELAYED_LINE.match(text):
            kind, author, text = "person", relayed[1], text[relayed.end() :]
            author_id = f"{author_id}/{author}"
        elif _is_bridged(payload):
            kind, author_id = "person", f"{author_id}/{author}"

    ts, thread_ts = payload["ts"], payload.get("thread_ts")
    return SlackMessage(
        ts=ts,
        kind=kind,
        text=text,
        author=author,
        author_id=author_id,
        thread_ts=thread_ts if thread_ts != ts else None,
        reactions=sum(each.get("count") or 0 for each in payload.get("reactions") or ()),
        forwarded=any(forwards),
        forwarded_from=source if any(forwards) else "",
        comment=comment if any(forwards) else "",
        mentions=mentions,
        named=(*filter(None, [user]), *markup.mentions, *markup.channels),
    )


def user_name(user: Json) -> str:
    """The name that Slack shows for a user object, or for a message's `user_profile`."""
    profile = user.get("profile") or user
    return profile.get("display_name") or profile.get("real_name") or user.get("name") or ""


def time_of(ts: str) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)


def permalink(workspace_url: str, channel: str, ts: str, thread_ts: str | None = None) -> str:
    link = f"{workspace_url.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}"
    return f"{link}?thread_ts={thread_ts}&cid={channel}" if thread_ts else link


def _kind(payload: Json, bots: Container[str] | None) -> Kind:
    subtype, user = payload.get("subtype"), payload.get("user")
    if subtype not in _SPOKEN_SUBTYPES:
        return "notice"
    if subtype == "bot_message" or user == _SLACKBOT:
        return "bot"
    if user and bots is not None:
        return (
            "bot" if user in bots or user == (payload.get("bot_profile") or {}).get("user_id") else "person"
        )
    return "bot" if payload.get("bot_id") else "person"


def _author(payload: Json, names: Mapping[str, str]) -> str:
    return (
        payload.get("username")
        or names.get(payload.get("user") or "")
        or user_name(payload.get("user_profile") or payload.get("bot_profile") or {})
    )


def _is_bridged(payload: Json) -> bool:
    """Whether an app posts under a person's name and picture, as bridges from other chats do.

    Feeds borrow a name and a picture too, but they open with a linked headline or use layout blocks.
    """
    name, blocks = payload.get("username"), payload.get("blocks") or ()
    if not name or name == (payload.get("bot_profile") or {}).get("name"):
        return False
    if _BRIDGED_NAME.search(name) or any(
        each.get("block_id", "").startswith("matterbridge") for each in blocks
    ):
        return True
    icons = payload.get("icons") or {}
    return (
        bool(icons)
        and "emoji" not in icons
        and all(each.get("type") == "rich_text" for each in blocks)
        and not (payload.get("text") or "").lstrip("*").startswith("<http")
    )


def _is_preview(attachment: Json) -> bool:
    """Whether the attachment was made from a link or another message, not written by the poster."""
    return any(
        map(attachment.get, ("from_url", "original_url", "is_app_unfurl", "is_msg_unfurl", "is_share"))
    )


def _is_forward(attachment: Json, raw_text: str) -> bool:
    if attachment.get("is_share"):
        return True
    # The preview of a pasted link to a message is no forward: not every reader may be shown it.
    return bool(attachment.get("is_msg_unfurl")) and "/archives/" not in raw_text


def _forward(attachment: Json, markup: Markup) -> str:
    originals = attachment.get("message_blocks") or ()
    blocks = [block for each in originals for block in (each.get("message") or {}).get("blocks") or ()]
    return markup.blocks(blocks) or markup.mrkdwn(attachment.get("text") or "")


def _card(attachment: Json, markup: Markup) -> str:
    parts = [attachment.get(key) or "" for key in ("pretext", "title", "text")]
    parts += [
        f"{each.get('title') or ''} {each.get('value') or ''}" for each in attachment.get("fields") or ()
    ]
    text = join_lines([*map(markup.mrkdwn, parts), markup.blocks(attachment.get("blocks") or ())])
    return text or markup.mrkdwn(attachment.get("fallback") or "")


def _file_titles(payload: Json) -> str:
    """Stands in for a missing caption. The files' URLs are never read: they can carry access tokens."""
    files = payload.get("files") or [payload.get("file") or {}]
    return join_lines(each.get("title") or each.get("name") or "" for each in files)
