"""Slack on a free port of this machine: the Web API, Socket Mode and response URLs, with faults to order.

    async with LoopbackSlack() as slack:
        aiko = slack.workspace.add_user("aiko")
        channel = slack.workspace.add_channel("release", [aiko])
        ...                                    # start Matome with `slack.environment`
        await slack.connected()
        slack.workspace.post(channel, aiko, "we ship on Thursday")
        await slack.settled()                  # every event has been acknowledged
        replies = await slack.command(channel, aiko, "3h").replied()

The app has the scopes and events of Matome's manifest, and no others.
"""

import asyncio
import json
import os
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count
from unittest import mock

from aiohttp import WSMsgType, web

from bot.settings import Settings
from tests.bot.slack.rules import RefusalError, check_arguments, nodes
from tests.bot.slack.web_api import WebApi
from tests.bot.slack.workspace import TEAM, Workspace
from tests.bot.waiting import until

MANIFEST = json.loads(files("bot.slack").joinpath("manifest.json").read_text())
BOT_TOKEN = "xoxb-loopback-token"
APP_TOKEN = "xapp-loopback-token"
_MESSAGE_EVENTS = {"channel": "message.channels", "group": "message.groups", "im": "message.im"}
_REPLIES_PER_URL = 5


@dataclass
class Envelope:
    """One delivery over the socket. A command's or button's collects what is sent to its response URL."""

    id: str
    type: str
    payload: dict
    retries: int = 0
    sent_at: float | None = None
    acknowledged_at: float | None = None
    replied_at: float | None = None
    replies: list[dict] = field(default_factory=list)

    async def replied(self, is_last=bool):
        await until(lambda: self.replies and is_last(self.replies[-1]), patience=60)
        return self.replies


class LoopbackSlack:
    def __init__(self):
        self.workspace = Workspace(self.send_event)
        self.api = WebApi(self.workspace, MANIFEST["oauth_config"]["scopes"]["bot"])
        self.calls = Counter()  # by method; response URLs count as "response_url"
        self.call_times = defaultdict(list)
        self.envelopes = {}  # all that were ever sent, by id
        self.unacknowledged = {}
        self.sockets = []
        self.installed = True
        self.heartbeat = None  # seconds between pings
        self.held = None  # set it to a list to collect events instead of sending them
        self._faults = defaultdict(deque)
        self._outgoing = asyncio.Queue()
        self._ids = count(1)

    async def __aenter__(self):
        direct = dict.fromkeys(("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"), "")
        self._no_proxy = mock.patch.dict(os.environ, direct)  # the SDK would use one even for loopback
        self._no_proxy.start()
        app = web.Application()
        app.router.add_route("*", "/api/{method}", self._serve_method)
        app.router.add_get("/socket", self._serve_socket)
        app.router.add_post("/respond/{envelope}", self._serve_response_url)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._sender = asyncio.create_task(self._send_envelopes())
        return self

    async def __aexit__(self, *_):
        self._sender.cancel()
        await self._runner.cleanup()
        self._no_proxy.stop()

    @property
    def environment(self):
        tokens = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN}
        return tokens | {"MATOME_SLACK_API_URL": f"{self.url}/api/"}

    @property
    def options(self):
        """The environment, as fields of Settings."""
        return {name.removeprefix("MATOME_").lower(): value for name, value in self.environment.items()}

    def settings(self, **others):
        return Settings(_env_file=None, **self.options | others)

    def fail(self, method, fault, *, times=1, after=False, retry_after=0):
        """Spoil the next calls of a method, "response_url" or "socket", before they take effect or `after`.

        `fault` is an HTTP status, one of Slack's error codes, "drop" to cut the connection, None to let a
        call pass, or an async function to await at that moment (to kill a process, or to stall).
        """
        self._faults[method].extend([(fault, after, retry_after)] * times)

    def recover(self):
        self._faults.clear()

    async def connected(self, sockets=1):
        await until(lambda: len(self.sockets) >= sockets, patience=60)

    async def settled(self):
        """Wait until everything sent has been acknowledged, for as long as acknowledgements keep coming."""
        while waiting := len(self.unacknowledged):
            await until(lambda: len(self.unacknowledged) != waiting)

    def uninstall(self):
        self.send_event({"type": "app_uninstalled"})
        self.installed = False

    def cut_sockets(self):
        for _, transport in self.sockets:
            transport.abort()
        self.sockets.clear()

    async def refresh_sockets(self, *, reason="refresh_requested", close=False):
        """Ask for a new connection, as Slack does every few hours. It does not always wait for one."""
        for socket, _ in list(self.sockets):
            await socket.send_json({"type": "disconnect", "reason": reason})
            if close:
                await socket.close()

    def resend(self, envelopes=None):
        """Deliver again, as Slack does with events that were not acknowledged."""
        for envelope in list(self.unacknowledged.values() if envelopes is None else envelopes):
            envelope.retries += 1
            self._queue(envelope)

    def send_event(self, event, **wrapping):
        """Deliver an event. With no socket open it is lost, as on Slack once the retries have run out."""
        name = _MESSAGE_EVENTS[event["channel_type"]] if event["type"] == "message" else event["type"]
        if name not in MANIFEST["settings"]["event_subscriptions"]["bot_events"]:
            return
        if self.held is not None:
            self.held.append(event)
        elif self.sockets:
            body = {
                "type": "event_callback",
                "team_id": TEAM,
                "event_id": f"Ev{next(self._ids)}",
                "event": event,
                "event_time": int(time.time()),
            }
            self._queue(self._envelope("events_api", body | wrapping))

    def limit_events(self):
        """Say that events are being dropped, as Slack does above 30,000 an hour."""
        body = {"type": "app_rate_limited", "team_id": TEAM, "minute_rate_limited": int(time.time())}
        self._queue(self._envelope("events_api", body))

    def command(self, channel, user, text=""):
        place = {"team_id": TEAM, "channel_id": channel, "user_id": user}
        return self._interact("slash_commands", {"command": "/digest", "text": text, **place})

    def shortcut(self, channel, user, ts):
        message = self.workspace.channels[channel].show(ts)
        callback = MANIFEST["features"]["shortcuts"][0]["callback_id"]
        return self._click(channel, user, type="message_action", callback_id=callback, message=message)

    def press(self, channel, user, message, index=0):
        button = [node for node in nodes(message["blocks"]) if node["type"] == "button"][index]
        container = {"type": "message", "channel_id": channel, "is_ephemeral": "ts" not in message}
        return self._click(channel, user, type="block_actions", actions=[button], container=container)

    def _click(self, channel, user, **payload):
        place = {"team": {"id": TEAM}, "channel": {"id": channel}, "user": {"id": user, "team_id": TEAM}}
        return self._interact("interactive", payload | place)

    def _interact(self, kind, payload):
        envelope = self._envelope(kind, payload)
        payload |= {"response_url": f"{self.url}/respond/{envelope.id}", "trigger_id": envelope.id}
        self._queue(envelope)
        return envelope

    def _envelope(self, kind, payload):
        envelope = Envelope(f"envelope-{next(self._ids)}", kind, payload)
        self.envelopes[envelope.id] = envelope
        return envelope

    def _queue(self, envelope):
        self.unacknowledged[envelope.id] = envelope
        self._outgoing.put_nowait(envelope)

    async def _send_envelopes(self):
        for turn in count():
            envelope = await self._outgoing.get()
            if turn % 100 == 0:
                await asyncio.sleep(0)  # lets acknowledgements in during a flood
            if not self.sockets:
                continue
            socket, _ = self.sockets[turn % len(self.sockets)]
            frame = {"envelope_id": envelope.id, "type": envelope.type, "payload": envelope.payload}
            envelope.sent_at = time.perf_counter()
            try:
                await socket.send_json(frame | {"retry_attempt": envelope.retries})
            except ConnectionError:
                continue  # it stays unacknowledged

    async def _serve_socket(self, request):
        if self._faults["socket"]:
            return web.Response(status=self._faults["socket"].popleft()[0])
        socket = web.WebSocketResponse(heartbeat=self.heartbeat)
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.sockets.append((socket, request.transport))
        try:
            while (frame := await socket.receive()).type == WSMsgType.TEXT:
                if envelope := self.unacknowledged.pop(frame.json()["envelope_id"], None):
                    envelope.acknowledged_at = time.perf_counter()
        finally:
            self.sockets[:] = [each for each in self.sockets if each[0] is not socket]
        return socket

    async def _serve_method(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json"
        arguments = {**request.query, **(await request.json() if is_json else await request.post())}
        token = arguments.pop("token", None) or request.headers.get("Authorization", "").removeprefix(
            "Bearer "
        )

        def call():
            if token != (APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN):
                raise RefusalError("invalid_auth")
            if token == BOT_TOKEN and not self.installed:
                raise RefusalError("account_inactive")
            check_arguments(method, arguments)
            if method == "apps.connections.open":
                return {"url": f"{self.url.replace('http', 'ws')}/socket"}
            return getattr(self.api, method.replace(".", "_"))(**arguments)

        return await self._answer(request, method, call)

    async def _serve_response_url(self, request):
        envelope = self.envelopes[request.match_info["envelope"]]
        message, payload = await request.json(), envelope.payload

        def call():
            if len(envelope.replies) >= _REPLIES_PER_URL:
                raise RefusalError("used_url")
            assert message.get("response_type", "ephemeral") == "ephemeral"
            channel = payload.get("channel_id") or payload["channel"]["id"]
            self.api.whisper(channel, payload.get("user_id") or payload["user"]["id"], message)
            envelope.replies.append(message)
            envelope.replied_at = time.perf_counter()
            return {}

        return await self._answer(request, "response_url", call, refusal_status=404)

    async def _answer(self, request, method, call, refusal_status=200):
        self.calls[method] += 1
        self.call_times[method].append(time.perf_counter())
        fault, after, retry_after = (
            self._faults[method].popleft() if self._faults[method] else (None, False, 0)
        )
        headers = {"x-oauth-scopes": ",".join(sorted(self.api.scopes))}
        try:
            result = call() if after else None
            if callable(fault):
                await fault()
            elif fault == "drop":
                request.transport.abort()
                return web.Response()
            elif fault == 429:
                body = {"ok": False, "error": "ratelimited"}
                return web.json_response(body, status=429, headers={"Retry-After": str(retry_after)})
            elif isinstance(fault, int):
                kind = "text/html" if fault == 500 else "text/plain"  # the SDK reads each in its own way
                return web.Response(status=fault, text="Server Error", content_type=kind)
            elif fault:
                raise RefusalError(fault)
            return web.json_response({"ok": True, **(result if after else call())}, headers=headers)
        except RefusalError as refusal:
            body = {"ok": False, **dict(zip(("error", "needed"), refusal.args, strict=False))}
            return web.json_response(body, status=refusal_status, headers=headers)
