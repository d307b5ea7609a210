"""Slack's messages as the store wants them, from events and from history."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from bot.events import Message, Place
from bot.platform import GoneError, Page, ThreadInfo
from bot.slack.api import PAGE_SIZE, Api, next_cursor
from bot.slack.identity import Identity
from bot.slack.markup import Json
from bot.slack.names import Names
from bot.slack.payloads import SlackMessage, read_message, time_of

POST_EVENT = "matome_post"


class Messages:
    """Translates payloads, and reads those that Slack keeps."""

    def __init__(self, api: Api, me: Identity) -> None:
        self._api = api
        self._me = me
        self.names = Names(api)

    async def translate(self, channel: str, payloads: Sequence[Json]) -> list[Message]:
        read = [self._read(payload) for payload in payloads]
        if missing := self.names.missing(id_ for each in read if each.kind != "notice" for id_ in each.named):
            await self.names.learn(missing)
            read = [self._read(payload) for payload in payloads]
        return [self._message(channel, *pair) for pair in zip(payloads, read, strict=True)]

    def translate_now(self, channel: str, payload: Json) -> Message:
        """Translate with the names that are already known."""
        return self._message(channel, payload, self._read(payload))

    async def history(self, place: Place, cursor: str | None, oldest: datetime) -> Page:
        """Slack's own cursors expire, so ours is the `ts` that the last page reached."""
        if place.thread:
            start = cursor or _ts(oldest - timedelta(microseconds=1))
            payloads, more = await self._page(place, ts=place.thread, oldest=start)
        else:
            # A thread is found only by its parent, which can be of any age.
            payloads, more = await self._page(place, latest=cursor)
        threads = {
            each["ts"]: ThreadInfo(each["ts"], latest)
            for each in payloads
            if each.get("latest_reply") and (latest := time_of(each["latest_reply"])) >= oldest
        }
        wanted = [
            each
            for each in payloads
            if not is_tombstone(each) and (each["ts"] in threads or time_of(each["ts"]) >= oldest)
        ]
        return Page(
            messages=await self.translate(place.channel, wanted),
            threads=() if place.thread else list(threads.values()),
            cursor=payloads[-1]["ts"] if more else None,
            reached=time_of(payloads[-1]["ts"]) if payloads and not place.thread else None,
        )

    async def starter(self, thread: Place) -> Message:
        page = await self._api.read(
            "conversations.replies", channel=thread.channel, ts=thread.thread, limit=1
        )
        for payload in page["messages"]:
            if payload["ts"] == thread.thread and not is_tombstone(payload):
                return (await self.translate(thread.channel, [payload]))[0]
        raise GoneError("the thread's first message was deleted")

    async def find_post(self, place: Place, key: str, after: datetime) -> str | None:
        async for payload in self._api.items(
            _listing(place),
            "messages",
            channel=place.channel,
            ts=place.thread or None,
            oldest=_ts(after),
            include_all_metadata=True,
        ):
            if self._me.wrote(payload) and payload.get("metadata") == metadata(key):
                return str(payload["ts"])
        return None

    async def _page(self, place: Place, **bounds: Any) -> tuple[list[Json], bool]:
        """The next messages, and whether more follow. Slack may send pages that hold nothing new."""
        cursor = None
        while True:
            page = await self._api.call(
                _listing(place), channel=place.channel, limit=PAGE_SIZE, cursor=cursor, **bounds
            )
            cursor = next_cursor(page)
            if not cursor or any(each["ts"] != place.thread for each in page["messages"]):
                return page["messages"], bool(page["messages"] and (cursor or page.get("has_more")))

    def _read(self, payload: Json) -> SlackMessage:
        # Until Slack has said whether the author is a bot, only the payload can tell.
        bots = self.names.bots if self.names.known.get(payload.get("user", "")) else None
        return read_message(payload, self.names.known, bots)

    def _message(self, channel: str, payload: Json, read: SlackMessage) -> Message:
        ours = self._me.wrote(payload) or self._me.request_in(payload) is not None
        edit = payload.get("edited")
        message = Message(
            place=self._me.place(channel, read.thread_ts),
            id=read.ts,
            time=read.time,
            edited=max(time_of(edit["ts"]), read.time) if edit else None,
            text=read.text,
            author_id=read.author_id,
            author=read.author,
            kind="notice" if ours else read.kind,
            forwarded=read.forwarded,
            forwarded_from=read.forwarded_from,
            comment=read.comment,
            mentions=read.mentions,
            reactions={each["name"]: each["count"] for each in payload.get("reactions") or ()},
        )
        return message.without_forward() if read.forwarded_from in (self._me.user, self._me.bot) else message


def is_tombstone(payload: Json) -> bool:
    """Whether it stands in for a deleted message that has replies."""
    return payload.get("subtype") == "tombstone"


def metadata(key: str) -> Json:
    """Marks a post so that it can be found again. The whole workspace can read it."""
    return {"event_type": POST_EVENT, "event_payload": {"key": key}}


def _listing(place: Place) -> str:
    return "conversations.replies" if place.thread else "conversations.history"


def _ts(moment: datetime) -> str:
    return f"{max(moment.timestamp(), 0):.6f}"
