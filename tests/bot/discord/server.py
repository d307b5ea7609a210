"""simcord's Discord behind loopback sockets, so that the SDK's own HTTP client and gateway code run too.

It adds what simcord lacks: sessions, Retry-After, nonces, age restriction, archived threads and some paging.
"""

import asyncio
import fnmatch
import json
import re
import sys
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

import discord
from aiohttp import WSMsgType, web
from simcord import intents
from simcord.backend import Backend, serializers
from simcord.backend.access import channel_accessible
from simcord.backend.errors import BackendError
from simcord.http import router, routes  # noqa: F401 - importing the routes registers them

from tests.bot.discord.redirect import point_sdk_at

TOKEN = "made-up-discord-token"
ARCHIVED_PAGE = 50


class WallClock:
    """Real time, unless a test is writing history."""

    fixed = None

    def now(self):
        return self.fixed or datetime.now(UTC)


@dataclass
class Fault:
    """What happens to the next matching calls: an HTTP status, or "drop" after the call took effect."""

    method: str
    path: str
    outcome: int | str
    times: float = 1


@dataclass
class Session:
    """One Identify. Its events are kept, so that a Resume can replay them."""

    shard: list[int]
    intents: discord.Intents
    events: list[str] = field(default_factory=list)
    sent: int = 0
    wake: asyncio.Event = field(default_factory=asyncio.Event)

    def dispatch(self, event, payload):
        self.events.append(json.dumps({"op": 0, "t": event, "s": len(self.events) + 1, "d": payload}))
        self.wake.set()

    def owns(self, guild_id):
        return (int(guild_id or 0) >> 22) % self.shard[1] == self.shard[0]


class DiscordServer:
    def __init__(self):
        self.backend = Backend()
        self.backend.clock = self.clock = WallClock()
        self.backend.bot_user.name = "Matome"
        self.backend.subscribers.append(self.emit)
        self.url = ""
        self.content_intent = True
        self.closed_direct_messages = False
        self.shards = 1
        self.heartbeat_ms = 41_250
        self.heartbeats = []
        self.identifies = 0
        self.reset_ms = 86_400_000
        self.age_restricted = set()
        self.down = set()  # servers in an outage
        self.faults = []
        self.retry_after = 0.05
        self.nonces = {}
        self.sessions = {}
        self.sockets = set()
        self.calls = []  # (method, path, body) of every request
        self.on_call = None  # awaited with the same before a request is served

    @asynccontextmanager
    async def running(self):
        app = web.Application()
        app.add_routes([web.get("/gateway", self._gateway), web.route("*", "/api/v10/{path:.*}", self._rest)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        try:
            with point_sdk_at(self.url):
                yield self
        finally:
            await runner.cleanup()

    def matome(self, *arguments):
        """The command line of a real `matome` process that takes this for Discord."""
        start = f"from tests.bot.discord.redirect import main_at; main_at({self.url!r})"
        return sys.executable, "-c", start, *arguments

    @contextmanager
    def at(self, time):
        self.clock.fixed = time
        try:
            yield
        finally:
            self.clock.fixed = None

    def fail(self, method, path, outcome, times=1):
        self.faults.append(Fault(method, path, outcome, times))

    def count(self, method, path):
        return sum(m == method and fnmatch.fnmatch(p, path) for m, p, _ in self.calls)

    async def disconnect(self, *, resumable):
        """Cut every gateway socket. A session that cannot be resumed loses what happens meanwhile."""
        if not resumable:
            self.sessions.clear()
        for socket in list(self.sockets):
            await socket.close(code=4000)

    def emit(self, event, payload):
        channel = int(payload.get("channel_id") or 0)
        if event.startswith("MESSAGE_") and not self._bot_sees(channel):
            return
        if event.startswith("MESSAGE_") and payload.get("flags", 0) & discord.MessageFlags.ephemeral.flag:
            return
        if event in ("THREAD_CREATE", "THREAD_UPDATE") and not self._bot_sees(int(payload["id"])):
            return
        guild_id = payload["id"] if event in ("GUILD_CREATE", "GUILD_DELETE") else payload.get("guild_id")
        own_update = event == "GUILD_MEMBER_UPDATE" and int(payload["user"]["id"]) == self.backend.bot_user.id
        intent = None if own_update else intents.required_intent(event, payload)
        for session in self.sessions.values():
            if session.owns(guild_id) and (intent is None or getattr(session.intents, intent)):
                joined = event == "GUILD_CREATE"
                session.dispatch(event, self._guild(guild_id, joined) if joined else self._marked(payload))

    def restore(self, guild_id):
        """End a server's outage."""
        for session in self.sessions.values():
            session.dispatch("GUILD_CREATE", self._guild(guild_id))

    def _bot_sees(self, channel_id):
        return channel_accessible(self.backend, channel_id, self.backend.bot_user.id)

    def _marked(self, payload):
        if isinstance(payload, list):
            return [self._marked(item) for item in payload]
        if isinstance(payload, dict) and "permission_overwrites" in payload:
            return {**payload, "nsfw": int(payload["id"]) in self.age_restricted}
        return payload

    def _guild(self, guild_id, joined=False):
        guild = dict(serializers.guild_create_payload(self.backend, self.backend.guilds[int(guild_id)]))
        guild["channels"] = self._marked(guild["channels"])
        guild["members"] = [m for m in guild["members"] if int(m["user"]["id"]) == self.backend.bot_user.id]
        guild["threads"] = [
            thread
            for thread in guild["threads"]
            if not thread["thread_metadata"]["archived"] and self._bot_sees(int(thread["id"]))
        ]
        for role in guild["roles"]:
            role["tags"] = {"bot_id": str(self.backend.bot_user.id)} if role["managed"] else {}
        if joined:
            del guild["unavailable"]
        return guild

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets.add(socket)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": self.heartbeat_ms}})
        sender = session = None
        async for frame in socket:
            if frame.type is not WSMsgType.TEXT:
                break
            match frame.json():
                case {"op": 1}:
                    self.heartbeats.append(asyncio.get_running_loop().time())
                    await socket.send_json({"op": 11})
                case {"op": 2} if not self.content_intent:
                    await socket.close(code=4014)
                case {"op": 2, "d": identify}:
                    session = self._identify(identify)
                    sender = asyncio.create_task(self._send(socket, session))
                case {"op": 8, "d": query}:
                    session.dispatch("GUILD_MEMBERS_CHUNK", self._members(query))
                case {"op": 6, "d": resume} if session := self.sessions.get(resume["session_id"]):
                    session.sent = resume["seq"]
                    session.dispatch("RESUMED", {})
                    sender = asyncio.create_task(self._send(socket, session))
                case {"op": 6}:
                    await socket.send_json({"op": 9, "d": False})
        self.sockets.discard(socket)
        if sender:
            sender.cancel()
        return socket

    def _identify(self, identify):
        self.identifies += 1
        session = Session(identify.get("shard", [0, 1]), discord.Intents._from_value(identify["intents"]))
        self.sessions[str(self.identifies)] = session
        guilds = [guild for guild in self.backend.guilds if session.owns(guild)]
        ready = {
            "user": serializers.user_payload(self.backend.bot_user),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
            "session_id": str(self.identifies),
            "resume_gateway_url": f"{self.url}/gateway",
            "shard": session.shard,
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            if guild not in self.down:
                session.dispatch("GUILD_CREATE", self._guild(guild))
        return session

    def _members(self, query):
        guild = self.backend.guilds[int(query["guild_id"])]
        found = [guild.members[user] for user in map(int, query["user_ids"]) if user in guild.members]
        members = [serializers.member_payload(self.backend, guild, member) for member in found]
        return {**query, "members": members, "chunk_index": 0, "chunk_count": 1}

    @staticmethod
    async def _send(socket, session):
        while await session.wake.wait():
            session.wake.clear()
            while session.sent < len(session.events) and not socket.closed:
                session.sent += 1
                await socket.send_str(session.events[session.sent - 1])

    async def _rest(self, request):
        method, path = request.method, "/" + request.match_info["path"]
        body = await request.json() if request.can_read_body else None
        self.calls.append((method, path, body))
        if self.on_call:
            await self.on_call(method, path, body)
        by_token = path.startswith(("/interactions", "/webhooks"))
        if not by_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _response({"message": "401: Unauthorized", "code": 0}, 401)
        outcome = self._next_fault(method, path)
        if isinstance(outcome, int):
            return _response(
                {"message": "Injected fault", "code": 0, "retry_after": self.retry_after}, outcome
            )
        try:
            result = self._serve(method, path, body, dict(request.query))
        except BackendError as error:
            return _response(error.to_json(), error.status)
        if outcome == "drop":
            request.transport.close()
        return web.Response(status=204) if result is None else _response(result)

    def _next_fault(self, method, path):
        for fault in self.faults:
            if fault.times > 0 and fault.method == method and fnmatch.fnmatch(path, fault.path):
                fault.times -= 1
                return fault.outcome
        return None

    def _serve(self, method, path, body, query):
        if path == "/gateway/bot":
            limit = {
                "total": 1000,
                "remaining": 1000 - self.identifies,
                "reset_after": self.reset_ms,
                "max_concurrency": 1,
            }
            return {"url": f"{self.url}/gateway", "shards": self.shards, "session_start_limit": limit}
        if any(path.startswith(f"/guilds/{guild}") for guild in self.down):
            raise BackendError(404, 10004, "Unknown Guild")
        nonce = body.get("nonce") if isinstance(body, dict) and body.get("enforce_nonce") else None
        if nonce in self.nonces:
            return self.nonces[nonce]
        if found := re.fullmatch(r"/channels/(\d+)/messages(/\d+)?", path):
            self._check_writing(method, int(found[1]), body)
        if "after" in query and path.endswith("/messages"):  # simcord gives the newest, and not the next
            listed = router.dispatch(self.backend, method, path, params={**query, "limit": 10**9})
            return listed[-int(query["limit"]) :]
        if method == "PATCH" and body == {"archived": False}:
            return self.unarchive(int(path.split("/")[2]))
        result = router.dispatch(self.backend, method, path, json=body, params=query)
        if nonce:
            self.nonces[nonce] = result
        if path == "/oauth2/applications/@me" and self.content_intent:
            result["flags"] = discord.ApplicationFlags.gateway_message_content_limited.flag
        if "/threads/archived/" in path:
            return _archived_page(result["threads"], query.get("before"))
        if method == "GET" and path.endswith("/messages"):
            return [{key: value for key, value in item.items() if key != "guild_id"} for item in result]
        return self._marked(result)

    def _check_writing(self, method, channel_id, body):
        channel = self.backend.get_channel(channel_id)
        if method == "POST" and channel.guild_id is None and self.closed_direct_messages:
            raise BackendError(403, 50007, "Cannot send messages to this user")
        if method == "POST" and body.get("embeds"):
            self.backend.require_permissions(
                channel.guild_id, self.backend.bot_user.id, channel_id, "embed_links"
            )
        if channel.is_thread and channel.thread_metadata.archived and method == "PATCH":
            raise BackendError(400, 50083, "Thread is archived")
        if channel.is_thread and method == "POST":
            self.unarchive(channel_id)

    def unarchive(self, thread_id):
        thread = self.backend.get_channel(thread_id)
        if thread.thread_metadata.locked:
            raise BackendError(403, 160005, "Thread is locked")
        if thread.thread_metadata.archived:
            self.archive(thread_id, archived=False)
        return serializers.channel_payload(self.backend, thread)

    def archive(self, thread_id, **metadata):
        metadata = {"archived": True, "archive_timestamp": self.backend.now_iso(), **metadata}
        self.backend.edit_channel(int(thread_id), {}, thread_metadata=metadata)


def _archived_page(threads, before):
    def archived(thread):
        return datetime.fromisoformat(thread["thread_metadata"]["archive_timestamp"])

    if before and before.isdigit():
        threads = [thread for thread in threads if int(thread["id"]) < int(before)]
    elif before:
        threads = [thread for thread in threads if archived(thread) < datetime.fromisoformat(before)]
    threads = sorted(threads, key=archived, reverse=True)
    return {"threads": threads[:ARCHIVED_PAGE], "members": [], "has_more": len(threads) > ARCHIVED_PAGE}


def _response(payload, status=200):
    # The SDK wants this exact content type, takes a 429 without Via for a ban, and without a limit
    # sends one request at a time on each route.
    headers = {
        "Content-Type": "application/json",
        "Via": "1.1 loopback",
        "X-Ratelimit-Limit": "1000",
        "X-Ratelimit-Remaining": "999",
        "X-Ratelimit-Reset-After": "1",
    }
    return web.Response(body=json.dumps(payload).encode(), status=status, headers=headers)
