"""The Bolt app: events go to the inbox and are then acknowledged; requests are acknowledged at once."""

import asyncio
import logging
import re
import traceback
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize

from bot.events import ChannelCreated, Deleted, Event, Joined, Message, Place, Reacted, Removed
from bot.platform import Call, GoneError, Inbox, NotJoinedError, PlatformError
from bot.reply import Reply
from bot.requests import DigestRequest, Press
from bot.slack.api import Api, sdk_log
from bot.slack.blocks import BUTTON_ACTION, render
from bot.slack.identity import Identity
from bot.slack.markup import Json, unescape
from bot.slack.messages import Messages, is_tombstone
from bot.slack.payloads import read_message, time_of

ANYTHING = re.compile("")
NAME_LOOKUP_SECONDS = 2.0  # of the three that Slack waits for an acknowledgement

log = logging.getLogger(__name__)


class _Installation(AsyncAuthorize):
    """Bolt's own would call auth.test for each of the first events, and acknowledge them if that failed."""

    def __init__(self, me: Identity) -> None:
        self._result = AuthorizeResult(enterprise_id=None, team_id=me.team)

    async def __call__(self, **_: object) -> AuthorizeResult:
        return self._result


class Listeners:
    """Everything that Slack sends over the socket."""

    def __init__(self, api: Api, me: Identity, messages: Messages, inbox: Inbox) -> None:
        self._api = api
        self._me = me
        self._messages = messages
        self._inbox = inbox
        self._answering: set[asyncio.Task[None]] = set()
        self.app = AsyncApp(
            name="matome",
            client=api.client,
            authorize=_Installation(me),
            logger=sdk_log,
            process_before_response=True,  # or else an event is acknowledged before it is stored
            # Matome's own posts are stored as notices; the rest would only slow each event down.
            ignoring_self_events_enabled=False,
            ssl_check_enabled=False,
            url_verification_enabled=False,
            attaching_function_token_enabled=False,
            attaching_conversation_kwargs_enabled=False,
        )
        self.app.event(ANYTHING)(self._on_event)
        self.app.command(ANYTHING)(self._on_command)  # operators may rename it: Slack has one namespace
        self.app.message_shortcut(ANYTHING)(self._on_shortcut)
        self.app.action(re.compile(f"^{BUTTON_ACTION}_"))(self._on_button)
        self.app.error(self._on_error)

    async def close(self) -> None:
        for task in self._answering:
            task.cancel()
        await asyncio.gather(*self._answering, return_exceptions=True)

    async def _on_error(self, error: Exception) -> None:
        where = "".join(traceback.format_tb(error.__traceback__))  # its own words could quote a message
        log.error("An event was not stored (%s); Slack will send it again\n%s", type(error).__name__, where)

    async def _on_event(self, body: Json) -> None:
        event = body["event"]
        installed_in = [each.get("team_id") for each in body.get("authorizations") or ()]
        if installed_in and self._me.team not in installed_in:
            return
        if event["type"] == "app_mention":
            self._on_mention(event)
        elif event["type"] == "message" and event.get("channel_type") == "im":
            self._on_direct_message(event)
        elif event["type"] == "message":
            await self._inbox.record(await self._message_event(event))
        elif event["type"] == "user_change":
            self._messages.names.remember(event["user"])
        elif changes := self._other_events(body):
            await self._inbox.record(*changes)

    async def _message_event(self, event: Json) -> Message | Deleted:
        channel, payload = event["channel"], event.get("message") or event
        if deleted := event.get("deleted_ts") or (is_tombstone(payload) and payload["ts"]):
            return Deleted(self._me.place(channel), (deleted,))
        previous = event.get("previous_message")
        # Slack's own mark is in whole seconds, and an app's change or a deleted file leaves none.
        if previous and _words(previous) != _words(payload):
            payload = {**payload, "edited": {"ts": event["ts"]}}
        try:
            async with asyncio.timeout(NAME_LOOKUP_SECONDS):
                return (await self._messages.translate(channel, [payload]))[0]
        except (PlatformError, TimeoutError):
            return self._messages.translate_now(channel, payload)  # better to lack a name than a message

    def _other_events(self, body: Json) -> list[Event]:
        event, place = body["event"], self._me.place
        at = time_of(event.get("event_ts") or body["event_time"])
        match event:
            case {"type": "reaction_added" | "reaction_removed", "item": {"channel": channel, "ts": ts}}:
                person, emoji, added = event["user"], event["reaction"], event["type"] == "reaction_added"
                return [
                    Reacted(place=place(channel), message=ts, at=at, person=person, emoji=emoji, added=added)
                ]
            case {"type": "member_joined_channel", "user": self._me.user}:
                return [Joined(place(event["channel"]))]
            case {"type": "channel_created"}:
                return [ChannelCreated(place(event["channel"]["id"]))]
            case {"type": "channel_left" | "group_left" | "channel_deleted" | "group_deleted"}:
                return [Removed(place(event["channel"]), at)]
            case {"type": "channel_id_changed"}:
                return [Removed(place(event["old_channel_id"]), at), Joined(place(event["new_channel_id"]))]
            case {"type": "app_uninstalled"} if body["team_id"] == self._me.team:
                return [Removed(place(""), datetime.now(UTC))]
            case {"type": "tokens_revoked", "tokens": {"bot": bots}} if self._me.user in bots:
                return [Removed(place(""), datetime.now(UTC))]
        return []

    def _on_mention(self, event: Json) -> None:
        """The same message also comes as a `message` event, which stores it."""
        request = self._me.request_in(event)
        if request is None or "edited" in event or not self._is_from_person(event):
            return
        place = self._me.place(event["channel"], event.get("thread_ts"))
        self._answer(
            Call(
                id=event["ts"],
                asker=event["user"],
                place=place,
                request=request,
                respond=partial(self._whisper, place, event["user"]),
                answer_in=self._me.place(place.channel, place.thread or event["ts"]),
            )
        )

    def _on_direct_message(self, event: Json) -> None:
        if "subtype" in event or not self._is_from_person(event):
            return
        place = self._me.place(event["channel"])
        request = self._me.request_in(event)
        text = unescape(event.get("text") or "") if request is None else request
        respond = partial(self._whisper, self._me.place(place.channel, event.get("thread_ts")), event["user"])
        self._answer(Call(id=event["ts"], asker=event["user"], place=place, request=text, respond=respond))

    async def _on_command(self, ack: AsyncAck, body: Json) -> None:
        await ack()
        self._answer(
            Call(
                id=body["trigger_id"],
                asker=body["user_id"],
                place=self._me.place(body["channel_id"]),
                request=unescape(body.get("text") or ""),
                respond=partial(self._respond, body["response_url"]),
            )
        )

    async def _on_shortcut(self, ack: AsyncAck, body: Json) -> None:
        await ack()
        message = body["message"]
        place = self._me.place(body["channel"]["id"], message.get("thread_ts") or message["ts"])
        in_thread = place.thread != message["ts"] and message.get("subtype") != "thread_broadcast"
        self._answer(self._click(body, place, DigestRequest(), in_thread=in_thread))

    async def _on_button(self, ack: AsyncAck, body: Json) -> None:
        await ack()
        place = self._me.place(body["channel"]["id"])
        self._answer(self._click(body, place, Press(body["actions"][0]["value"]), in_thread=False))

    def _click(self, body: Json, place: Place, request: DigestRequest | Press, *, in_thread: bool) -> Call:
        asker = body["user"]["id"]
        respond: Callable[[Reply], Awaitable[None]] = partial(self._respond, body["response_url"])
        if in_thread:
            respond = partial(self._respond_in_thread, body["response_url"], place, asker)
        return Call(id=body["trigger_id"], asker=asker, place=place, request=request, respond=respond)

    def _is_from_person(self, event: Json) -> bool:
        return bool(event.get("user")) and not event.get("bot_id") and not self._me.wrote(event)

    def _answer(self, call: Call) -> None:
        task = asyncio.create_task(self._inbox.handle(call))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _respond(self, url: str, reply: Reply) -> None:
        await self._api.respond(url, render(reply))

    async def _respond_in_thread(self, url: str, thread: Place, person: str, reply: Reply) -> None:
        """A response URL answers in the channel, where somebody who is reading a thread would miss it."""
        try:
            await self._whisper(thread, person, reply)
        except (GoneError, NotJoinedError):
            await self._respond(url, reply)

    async def _whisper(self, place: Place, person: str, reply: Reply) -> None:
        thread = place.thread or None
        await self._api.send(
            "chat.postEphemeral", channel=place.channel, thread_ts=thread, user=person, **render(reply)
        )


def _words(message: Json) -> tuple[str, tuple[str, ...]]:
    """What a message says, and so not its links' previews."""
    read = read_message(message, {})
    return read.text, read.named
