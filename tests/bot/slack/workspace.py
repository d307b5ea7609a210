"""A Slack workspace in memory: its people, channels and messages, and the events that changes give."""

import copy
import time
from dataclasses import dataclass, field
from itertools import count

TEAM = "T0EXAMPLE"
URL = "https://example.slack.com/"
BOT_USER = "U0MATOME"
BOT_ID = "B0MATOME"


@dataclass
class Channel:
    id: str
    name: str
    members: set[str]
    flags: dict  # is_private, is_im, is_ext_shared, is_archived
    messages: dict[str, dict] = field(default_factory=dict)  # by ts, replies included
    threads: dict[str, set[str]] = field(default_factory=dict)  # parent's ts -> replies' ts

    @property
    def type(self):
        return "im" if self.flags.get("is_im") else "group" if self.flags.get("is_private") else "channel"

    def describe(self):
        flags = {"is_private": False, "is_archived": False, "is_ext_shared": False, **self.flags}
        return {"id": self.id, "name": self.name, "is_member": BOT_USER in self.members, **flags}

    def show(self, ts):
        """A message as the Web API gives it."""
        message = copy.deepcopy(self.messages[ts])
        if replies := self.threads.get(ts):
            message |= {"thread_ts": ts, "reply_count": len(replies), "latest_reply": max(replies)}
        return message


class Workspace:
    """What people do in Slack. Ids go in and come out; `emit` gets each event that the bot may see."""

    def __init__(self, emit):
        self.emit = emit
        self.clock = time.time
        self.users = {}
        self.groups = {}
        self.channels = {}
        self._ids = count(1)
        self._stamps = set()
        self.add_user("Matome", id=BOT_USER, is_bot=True)

    def add_user(self, name, *, tz="UTC", locale="en-US", **fields):
        """`fields` are those of a user object: is_admin, is_restricted, is_stranger, is_bot, team_id."""
        user = {"id": f"U{next(self._ids):08}", "team_id": TEAM, "name": name, "tz": tz, "locale": locale}
        user |= {"profile": {"display_name": name, "real_name": name}, "is_bot": False, **fields}
        self.users[user["id"]] = user
        return user["id"]

    def rename(self, user, name):
        self.users[user]["profile"]["display_name"] = name
        self.emit({"type": "user_change", "user": copy.deepcopy(self.users[user])})

    def add_group(self, handle, members):
        group = {"id": f"S{next(self._ids):08}", "handle": handle, "users": list(members)}
        self.groups[group["id"]] = group
        return group["id"]

    def add_channel(self, name, members=(), *, joined=True, **flags):
        channel = Channel(
            f"{'D' if flags.get('is_im') else 'C'}{next(self._ids):08}", name, {*members}, flags
        )
        self.channels[channel.id] = channel
        if channel.type == "channel":
            self.emit({"type": "channel_created", "channel": {"id": channel.id, "name": name}})
        if joined:
            self.join(channel.id, BOT_USER)
        return channel.id

    def direct_channel(self, user):
        for channel in self.channels.values():
            if channel.type == "im" and user in channel.members:
                return channel.id
        return self.add_channel("", [user], is_im=True)

    def join(self, channel, user):
        self.channels[channel].members.add(user)
        if self.channels[channel].type != "im":
            self._tell(channel, {"type": "member_joined_channel", "user": user})

    def leave(self, channel, user):
        if user == BOT_USER:
            self._tell(channel, {"type": f"{self.channels[channel].type}_left"})
        self.channels[channel].members.discard(user)

    def delete_channel(self, channel):
        self._tell(channel, {"type": f"{self.channels[channel].type}_deleted"})
        del self.channels[channel]

    def post(self, channel, user, text, *, at=None, thread_ts=None, **fields):
        """Post mrkdwn at `at` (seconds since the epoch; now by default), and return its ts."""
        ts = self._stamp(at)
        message = {"type": "message", "ts": ts, "text": text, **({"user": user} if user else {}), **fields}
        if thread_ts:
            message["thread_ts"] = thread_ts
            self.channels[channel].threads.setdefault(thread_ts, set()).add(ts)
        self.channels[channel].messages[ts] = message
        self._tell(channel, {**message, "event_ts": ts})
        self._tell_if_mentioned(channel, message)
        return ts

    def edit(self, channel, ts, text):
        editor = self.channels[channel].messages[ts].get("user")
        second = f"{int(self.clock())}.000000"  # Slack keeps no more of an edit's time
        self.change(channel, ts, text=text, edited={"user": editor, "ts": second})
        self._tell_if_mentioned(channel, self.channels[channel].messages[ts])

    def change(self, channel, ts, **fields):
        """Change a message without marking it as edited, as a link's preview does."""
        place = self.channels[channel]
        previous = place.show(ts)
        place.messages[ts].update(fields)
        self._tell_hidden(channel, "message_changed", message=place.show(ts), previous_message=previous)

    def delete(self, channel, ts):
        place = self.channels[channel]
        previous = place.show(ts)
        if place.threads.get(ts):
            tombstone = {"subtype": "tombstone", "user": "USLACKBOT", "text": "This message was deleted."}
            place.messages[ts] = {"type": "message", "ts": ts, "hidden": True, **tombstone}
            self._tell_hidden(channel, "message_changed", message=place.show(ts), previous_message=[])
        else:
            del place.messages[ts]
            place.threads.get(previous.get("thread_ts"), set()).discard(ts)
            self._tell_hidden(channel, "message_deleted", deleted_ts=ts, previous_message=previous)

    def react(self, channel, ts, user, name="+1", *, remove=False):
        message = self.channels[channel].messages[ts]
        users = {each["name"]: set(each["users"]) for each in message.get("reactions", ())}
        users[name] = users.get(name, set()) - {user} if remove else users.get(name, set()) | {user}
        message["reactions"] = [
            {"name": n, "users": sorted(u), "count": len(u)} for n, u in users.items() if u
        ]
        kind = "reaction_removed" if remove else "reaction_added"
        item = {"type": "message", "channel": channel, "ts": ts}
        self.emit({"type": kind, "user": user, "reaction": name, "item": item, "event_ts": self._stamp()})

    def posted(self, channel):
        """The bot's own messages in a channel, oldest first."""
        messages = self.channels[channel].messages
        return [messages[ts] for ts in sorted(messages) if messages[ts].get("bot_id") == BOT_ID]

    def _stamp(self, at=None):
        microseconds = round((self.clock() if at is None else at) * 1e6)
        while microseconds in self._stamps:
            microseconds += 1
        self._stamps.add(microseconds)
        return "{}.{:06}".format(*divmod(microseconds, 10**6))

    def _tell(self, channel, event):
        place = self.channels[channel]
        if BOT_USER in place.members:
            event = {"event_ts": event.get("event_ts") or self._stamp(), **event}
            self.emit({**event, "channel": channel, "channel_type": place.type})

    def _tell_hidden(self, channel, subtype, **fields):
        ts = self._stamp()
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": ts, "event_ts": ts}
        self._tell(channel, event | fields)

    def _tell_if_mentioned(self, channel, message):
        if f"<@{BOT_USER}>" in message["text"] and self.channels[channel].type != "im":
            self._tell(channel, {**message, "type": "app_mention"})
