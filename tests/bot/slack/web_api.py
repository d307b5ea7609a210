"""The methods of Slack's Web API that Matome calls, with their rules of paging, scope and membership."""

from tests.bot.slack.rules import MAX_TOTAL, RefusalError, check_message
from tests.bot.slack.workspace import BOT_ID, BOT_USER, TEAM, URL

_PREFIXES = {"channel": "channels", "group": "groups", "im": "im"}
_TYPES = {"public_channel": "channel", "private_channel": "group", "im": "im"}


def _is_set(flag):
    return flag in (True, "1", "true")


class WebApi:
    """One method here for each of Slack's, with `_` for `.`."""

    def __init__(self, workspace, scopes):
        self.workspace = workspace
        self.scopes = set(scopes)
        self.page_size = 999  # Slack may give fewer items than were asked for; some apps get 15
        self.max_total = MAX_TOTAL
        self.ephemerals = []  # each has the `user` who saw it and the `channel`

    def auth_test(self):
        return {"url": URL, "team": "Example", "team_id": TEAM, "user_id": BOT_USER, "bot_id": BOT_ID}

    def users_info(self, user, include_locale=False):
        self._need("users:read")
        if user not in self.workspace.users:
            raise RefusalError("user_not_found")
        fields = self.workspace.users[user]
        return {"user": {k: v for k, v in fields.items() if k != "locale" or _is_set(include_locale)}}

    def users_list(self, include_locale=False, **paging):
        self._need("users:read")
        own = [id_ for id_, user in self.workspace.users.items() if user["team_id"] == TEAM]
        return self._page("members", own, lambda id_: self.users_info(id_, include_locale)["user"], **paging)

    def usergroups_list(self, include_users=False):
        self._need("usergroups:read")
        groups = self.workspace.groups.values()
        return {"usergroups": [g if _is_set(include_users) else g | {"users": []} for g in groups]}

    def users_conversations(self, user=BOT_USER, **arguments):
        return self.conversations_list(_member=user, **arguments)

    def conversations_list(self, types="public_channel", exclude_archived=False, _member=None, **paging):
        wanted = [_TYPES[each] for each in types.split(",")]
        for kind in wanted:
            self._need(f"{_PREFIXES[kind]}:read")
        channels = [
            channel
            for channel in self.workspace.channels.values()
            if channel.type in wanted
            and (channel.type == "channel" or BOT_USER in channel.members)
            and (_member is None or _member in channel.members)
            and not (_is_set(exclude_archived) and channel.flags.get("is_archived"))
        ]
        return self._page("channels", channels, lambda channel: channel.describe(), **paging)

    def conversations_info(self, channel):
        return {"channel": self._channel(channel, "read").describe()}

    def conversations_members(self, channel, **paging):
        return self._page("members", sorted(self._channel(channel, "read").members), str, **paging)

    def conversations_join(self, channel):
        self._need("channels:join")
        if self._channel(channel).type != "channel":
            raise RefusalError("method_not_supported_for_channel_type")
        self.workspace.join(channel, BOT_USER)
        return self.conversations_info(channel)

    def conversations_open(self, users):
        self._need("im:write")
        if self.users_info(users)["user"].get("deleted"):
            raise RefusalError("user_disabled")
        return {"channel": {"id": self.workspace.direct_channel(users)}}

    def conversations_history(self, channel, **arguments):
        place = self._joined(channel, "history")
        listed = (
            ts
            for ts, message in place.messages.items()
            if "thread_ts" not in message or message.get("subtype") == "thread_broadcast"
        )
        return self._messages(place, sorted(listed, reverse=True), **arguments)

    def conversations_replies(self, channel, ts, **arguments):
        place = self._joined(channel, "history")
        if ts not in place.messages:
            raise RefusalError("thread_not_found")
        return self._messages(place, [ts, *sorted(place.threads.get(ts, ()))], parent=ts, **arguments)

    def chat_postMessage(self, channel, text="", **fields):  # noqa: N802
        self._writable(channel)
        check_message({"text": text, **fields}, max_total=self.max_total)
        ts = self.workspace.post(channel, BOT_USER, text, bot_id=BOT_ID, **fields)
        return {"channel": channel, "ts": ts}

    def chat_postEphemeral(self, channel, user, **message):  # noqa: N802
        if user not in self._writable(channel).members:
            raise RefusalError("user_not_in_channel")
        self.whisper(channel, user, message)
        return {"message_ts": "0.0"}

    def chat_update(self, channel, ts, text="", blocks=(), parse="client", **fields):
        self._own_message(channel, ts, "cant_update_message")
        check_message({"text": text, "blocks": blocks}, max_text=4000, max_total=self.max_total)
        self.workspace.change(channel, ts, text=text, blocks=list(blocks), parse=parse, **fields)
        return {"channel": channel, "ts": ts}

    def chat_delete(self, channel, ts):
        self._own_message(channel, ts, "cant_delete_message")
        self.workspace.delete(channel, ts)
        return {"channel": channel, "ts": ts}

    def whisper(self, channel, user, message):
        check_message(message, max_total=self.max_total)
        self.ephemerals.append({**message, "channel": channel, "user": user})

    def _need(self, scope):
        if scope not in self.scopes:
            raise RefusalError("missing_scope", scope)

    def _channel(self, id_, ability=None):
        channel = self.workspace.channels.get(id_)
        if not channel or (channel.type != "channel" and BOT_USER not in channel.members):
            raise RefusalError("channel_not_found")
        if ability:
            self._need(f"{_PREFIXES[channel.type]}:{ability}")
        return channel

    def _joined(self, id_, ability=None):
        channel = self._channel(id_, ability)
        if BOT_USER not in channel.members:
            raise RefusalError("not_in_channel")
        return channel

    def _writable(self, id_):
        self._need("chat:write")
        channel = self._joined(id_)
        if channel.flags.get("is_archived"):
            raise RefusalError("is_archived")
        return channel

    def _own_message(self, channel, ts, refusal):
        message = self._writable(channel).messages.get(ts)
        if not message or message.get("bot_id") != BOT_ID:
            raise RefusalError(refusal if message else "message_not_found")

    def _messages(self, place, stamps, *, parent=None, oldest="0", latest="inf", inclusive=False, **rest):
        with_payloads = _is_set(rest.pop("include_all_metadata", False))
        low, high = float(oldest), float(latest)
        edges = (low, high) if _is_set(inclusive) else ()

        def show(ts):
            message = place.show(ts)
            if not with_payloads:
                message.get("metadata", {}).pop("event_payload", None)
            return message

        within = [ts for ts in stamps if ts == parent or low < float(ts) < high or float(ts) in edges]
        return self._page("messages", within, show, **rest)

    def _page(self, key, items, show, cursor="", limit=100):
        if not 0 < int(limit) <= 999:
            raise RefusalError("invalid_limit")
        start = int(cursor or 0)
        end = start + min(int(limit), self.page_size)
        more = end < len(items)
        metadata = {"next_cursor": str(end) if more else ""}
        return {
            key: [show(each) for each in items[start:end]],
            "has_more": more,
            "response_metadata": metadata,
        }
