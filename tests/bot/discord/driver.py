"""The shared scenarios' hands and eyes on Discord."""

import asyncio
import math
import re
from contextlib import AsyncExitStack

import discord
from simcord import interactions
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.enums import ChannelType, InteractionType, OverwriteType

from bot.discord import doctor
from bot.discord.adapter import DiscordPlatform
from bot.wording.discord import MENU
from tests.bot.discord import spec
from tests.bot.discord.server import TOKEN, DiscordServer
from tests.bot.scenarios.driver import Driver, Said, Shown
from tests.bot.waiting import until

_MARKUP = re.compile(
    r"""\\(?P<escaped>.) | <(?P<url>https?://[^\s>]+)> | \[(?P<label>[^\]]*)\]\((?P<link>[^)]+)\)
      | `(?P<code>[^`]+)` | \*\* | ^-\#[ ] | ^\#{3}[ ] | (?P<ping> <@[!&]?\d+> | @everyone | @here )""",
    re.VERBOSE | re.MULTILINE,
)


def shown(messages):
    """Read messages as Discord's client would display them."""
    result = Shown(messages=list(messages))

    def display(token):
        result.links += filter(None, [token["link"]])
        result.pings += filter(None, [token["ping"]])
        return token["escaped"] or token["url"] or token["label"] or token["code"] or token["ping"] or ""

    parts = [text for each in messages for text in (each.content, *(e["description"] for e in each.embeds))]
    result.text = "\n".join(_MARKUP.sub(display, part) for part in parts if part)
    result.pings += [ping for each in messages for ping in (*each.ping_user_ids, *each.ping_role_ids)]
    return result


def bits(*names):
    return discord.Permissions(**dict.fromkeys(names, True)).value


class DiscordDriver(Driver):
    tokens = (TOKEN,)

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        self.server = await self._stack.enter_async_context(DiscordServer().running())
        self.backend = self.server.backend
        self.matome = str(self.backend.bot_user.id)
        self.guild = self.add_server("Invented Inc.")
        self.workspace = str(self.guild.id)
        self.locales = {}
        return self

    async def __aexit__(self, kind, *_):
        await self.stop()
        await self._stack.aclose()
        if kind is None and spec.SPEC.exists():
            assert not (faults := spec.violations(self.server.calls)), faults

    def settings(self):
        return {"discord_token": TOKEN}

    def make_platform(self, settings, inbox):
        return DiscordPlatform(settings, inbox)

    async def stop(self):
        await super().stop()
        await until(lambda: not self.server.sockets)
        self.server.sessions.clear()

    async def connected(self):
        await until(lambda: len(self.server.sessions) == len(self.platform.client.shards) > 0)
        await self.delivered()

    async def delivered(self):
        """An event of no known type overtakes nothing, so its arrival shows that all before it are in."""
        for session in list(self.server.sessions.values()):
            arrival = self.platform.client.wait_for("socket_event_type", check="MARK".__eq__, timeout=20)
            session.dispatch("MARK", {})
            await arrival
        for _ in range(3):  # the SDK announces servers through a queue
            await asyncio.sleep(0)
        await until(lambda: not any(map(_is_handler, asyncio.all_tasks())))

    # People and places

    def add_server(self, name, **fields):
        """One that has invited Matome by its own link, and so with the least permissions."""
        guild = self.backend.create_guild(name, **fields)
        [role] = [role for role in guild.roles.values() if role.managed]
        self.backend.edit_role(guild.id, role.id, {"permissions": bits(*doctor.PERMISSIONS)})
        return guild

    def role(self, name, *permissions):
        return str(self.backend.create_role(self.guild.id, name, permissions=bits(*permissions)).id)

    def person(self, name, *, locale="en-US", admin=False, bot=False, roles=(), nick=None):
        user = self.backend.make_user(name, bot=bot)
        roles = [*roles, *([self.role("admins", "administrator")] if admin else [])]
        self.backend.add_member(self.guild.id, user.id, roles=map(int, roles), nick=nick)
        self.locales[str(user.id)] = "ja" if locale.startswith("ja") else locale
        return str(user.id)

    def channel(self, name, members=(), *, private=False, joined=True, kind="TEXT", nsfw=False):
        view = bits("view_channel")
        overwrites = []
        if private:
            admitted = [*members, *[self.matome] * joined]
            overwrites += [Overwrite(self.guild.id, OverwriteType.ROLE, deny=view)]
            overwrites += [Overwrite(int(each), OverwriteType.MEMBER, allow=view) for each in admitted]
        elif not joined:
            overwrites += [Overwrite(int(self.matome), OverwriteType.MEMBER, deny=view)]
        channel = self.backend.create_channel(
            self.guild.id, name, type=ChannelType[kind], overwrites=overwrites
        )
        if nsfw:
            self.server.age_restricted.add(channel.id)
            self.backend.announce_channel_update(channel.id)
        return str(channel.id)

    def overwrite(self, channel, target, *, allow=(), deny=()):
        kind = OverwriteType.ROLE if int(target) in self.guild.roles else OverwriteType.MEMBER
        self.backend.set_overwrite(int(channel), Overwrite(int(target), kind, bits(*allow), bits(*deny)))

    def invite_matome(self, channel):
        self.overwrite(channel, self.matome, allow=["view_channel"])

    def remove(self, channel, person):
        self.backend.delete_overwrite(int(channel), int(person))

    def delete_channel(self, channel):
        self.backend.delete_channel(int(channel))

    def uninstall(self):
        self.backend.remove_guild(self.guild.id)

    def private_thread(self, channel, name, members):
        """A stand-in for its starter, to pass as `thread`."""
        owner, *others = map(int, members)
        kind = ChannelType.PRIVATE_THREAD
        thread = self.backend.create_thread(int(channel), name, owner, type=kind, broadcast=False)
        for member in others:
            self.add_to_thread(thread.id, member)
        return Said(channel, str(thread.id), "")

    def add_to_thread(self, thread_id, person):
        thread = self.backend.get_thread(int(thread_id))
        thread.thread_members[int(person)] = self.backend.now_iso()
        if str(person) == self.matome:
            self.backend.emit("THREAD_CREATE", serializers.thread_payload(self.backend, thread))

    def forum_post(self, forum, person, title, text, *, at=None):
        """Its first message has the thread's id."""
        with self.server.at(at):
            thread = self.backend.create_thread(int(forum), title, int(person), broadcast=False)
            self.backend.announce_thread_create(thread)
            message = self.backend.prepare_message(thread.id, int(person), text)
        message.id = thread.id
        return self._said(self.backend.commit_message(message))

    # Messages

    def say(self, channel, person, text, *, at=None, thread=None, **fields):
        with self.server.at(at):
            if thread and int(thread.id) not in self.backend.channels:
                starter = self.message(thread)
                starter.flags |= discord.MessageFlags.has_thread.flag
                name = f"thread of {self.backend.users[int(person)].name}"
                opened = self.backend.create_thread(
                    int(channel), name, int(person), message_id=starter.id, broadcast=False
                )
                self.backend.announce_thread_create(opened)
            if thread:
                self.server.unarchive(int(thread.id))
            target = int(thread.id if thread else channel)
            return self._said(self.backend.create_message(target, int(person), text, **fields))

    def forward(self, channel, person, original, *, at=None):
        source = {"type": 1, "channel_id": original.thread or original.channel, "message_id": original.id}
        return self.say(channel, person, "", at=at, reference=source | {"guild_id": self.workspace})

    def say_in_card(self, channel, bot, text):
        return self.say(channel, bot, "", embeds=[{"type": "rich", "description": text}])

    def message(self, said):
        return self.backend.get_message(*self.ids(said))

    @staticmethod
    def ids(said):
        return int(said.thread or said.channel), int(said.id)

    def edit(self, message, text):
        self.backend.edit_message(*self.ids(message), {"content": text})

    def unfurl(self, message):
        preview = {"url": "https://example.com/", "title": "Example Domain", "description": "A preview"}
        self.message(message).embeds = [{"type": "link", **preview}]
        self.backend.emit("MESSAGE_UPDATE", serializers.message_payload(self.backend, self.message(message)))

    def delete(self, message):
        self.backend.delete_message(*self.ids(message))

    def react(self, message, person, *, remove=False):
        self.backend.set_reaction(*self.ids(message), "👍", int(person), not remove)

    def break_history(self, broken=True):
        self.server.faults.clear()
        self.server.fail("GET", "/channels/*/messages", 503, times=math.inf if broken else 0)

    def _said(self, message):
        channel = self.backend.channels[message.channel_id]
        link = f"https://discord.com/channels/{channel.guild_id}/{channel.id}/{message.id}"
        thread = str(channel.id) if channel.is_thread else ""
        return Said(str(channel.permission_channel_id()), str(message.id), link, thread)

    # Asking

    async def ask(self, place, asker, command="digest", **options):
        return await self._answers(lambda: self.send_command(place, asker, command, **options))

    def send_command(self, place, asker, command="digest", **options):
        """Options are checked against the registered command, as Discord's client would."""
        root = self._command(command)
        options = {("from" if name == "author" else name): value for name, value in options.items()}
        declared = {option["name"]: option for option in root["options"]}
        assert all(name in options for name, option in declared.items() if option["required"])
        data, resolved = [], {}
        for name, value in options.items():
            option = declared[name]
            if option["type"] == discord.AppCommandOptionType.user.value:
                resolved.setdefault("users", {})[value] = serializers.user_payload(
                    self.backend.users[int(value)]
                )
            elif option["type"] == discord.AppCommandOptionType.channel.value:
                channel = serializers.channel_payload(self.backend, self.backend.channels[int(value)])
                assert channel["type"] in option["channel_types"]
                resolved.setdefault("channels", {})[value] = {**channel, "permissions": "0"}
            elif option.get("choices"):
                [value] = [choice["value"] for choice in option["choices"] if choice["name"] == value]
            else:
                interactions.validate_option_value(command, option, value)
            data.append({"name": name, "type": option["type"], "value": value})
        data = {"id": root["id"], "name": root["name"], "type": 1, "options": data, "resolved": resolved}
        return self._interact(InteractionType.APPLICATION_COMMAND, place, asker, data)

    async def complete(self, place, asker, command, option, typed):
        root = self._command(command)
        assert any(each["name"] == option and each["autocomplete"] for each in root["options"])
        focus = {"name": option, "type": 3, "value": typed, "focused": True}
        data = {"id": root["id"], "name": root["name"], "type": 1, "options": [focus]}
        record = self._interact(InteractionType.APPLICATION_COMMAND_AUTOCOMPLETE, place, asker, data)
        await self.settle()
        return [choice["value"] for choice in record.autocomplete_choices]

    async def menu(self, message, asker):
        root = self.backend.find_command(MENU.en, None, type=3)
        target = {message.id: serializers.message_payload(self.backend, self.message(message))}
        data = {"id": root["id"], "name": MENU.en, "type": 3, "target_id": message.id}
        data["resolved"] = {"messages": target}
        place = message.thread or message.channel
        return await self._answers(
            lambda: self._interact(InteractionType.APPLICATION_COMMAND, place, asker, data)
        )

    async def press(self, place, asker, shown, label=None):
        message = shown.messages[-1]
        buttons = [button for row in message.components for button in row["components"]]
        button = next(button for button in buttons if label in (None, button["label"]))
        data = {"custom_id": button["custom_id"], "component_type": 2}
        source = {"message": serializers.message_payload(self.backend, message)}
        kind = InteractionType.MESSAGE_COMPONENT
        return await self._answers(lambda: self._interact(kind, message.channel_id, asker, data, **source))

    def posted(self, channel, thread=None):
        messages = self.backend.messages.get(int(thread.id if thread else channel), {}).values()
        return shown(
            [each for each in messages if str(each.author_id) == self.matome and not each.is_ephemeral]
        )

    def direct(self, person):
        return self.posted(self.backend.get_dm_channel(int(person)).id)

    def _command(self, command):
        return self.backend.find_command(command if command == "digest" else f"digest-{command}", None)

    def _interact(self, kind, place, asker, data, **extra):
        channel = self.backend.get_channel(int(place))
        record, payload = interactions.base_payload(
            self.backend,
            type=kind,
            channel_id=channel.id,
            guild_id=channel.guild_id,
            user_id=int(asker),
            data=data,
        )
        self.backend.emit("INTERACTION_CREATE", {**payload, "locale": self.locales[asker], **extra})
        return record

    async def _answers(self, act):
        await self.settle()
        record = act()
        await self.settle()
        assert record.responded
        here = self.backend.messages.get(record.channel_id, {})
        answers = [here[id_] for id_ in (record.message_id, *record.followup_ids) if id_ in here]
        assert all(each.is_ephemeral and each.embeds for each in answers)
        return shown(answers)


def _is_handler(task):
    return task.get_name().startswith(("discord.py: ", "CommandTree-invoker"))
