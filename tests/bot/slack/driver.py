"""The shared scenarios' hands and eyes on Slack."""

from bot.slack.adapter import SlackPlatform
from tests.bot.scenarios.driver import Driver, Said, Shown
from tests.bot.slack.loopback import APP_TOKEN, BOT_TOKEN, LoopbackSlack
from tests.bot.slack.rules import displayed, nodes, pings
from tests.bot.slack.workspace import BOT_USER, TEAM, URL
from tests.bot.waiting import until

_SPELLINGS = {"channel": "<#{}|>", "author": "from <@{}>", "person": "<@{}>", "about": "about {}"}


def shown(messages):
    links = [node["url"] for each in messages for node in nodes(each.get("blocks")) if node["type"] == "link"]
    notified = [ping for each in messages for ping in pings(each)]
    return Shown("\n".join(map(displayed, messages)), links, notified, list(messages))


class SlackDriver(Driver):
    workspace = TEAM
    matome = BOT_USER
    tokens = (BOT_TOKEN, APP_TOKEN)

    async def __aenter__(self):
        self.slack = await LoopbackSlack().__aenter__()
        self.slack.api.page_size = 100
        self.team = self.slack.workspace
        return self

    async def __aexit__(self, *exception):
        await self.stop()
        await self.slack.__aexit__(*exception)

    def settings(self):
        return self.slack.options

    def make_platform(self, settings, inbox):
        return SlackPlatform(settings, inbox)

    async def stop(self):
        await super().stop()
        await until(lambda: not self.slack.sockets)
        self.slack.unacknowledged.clear()

    async def connected(self):
        await until(self.platform.is_listening)

    async def delivered(self):
        await self.slack.settled()

    def person(self, name, *, locale="en-US", admin=False, bot=False, **fields):
        return self.team.add_user(name, locale=locale, is_admin=admin, is_bot=bot, **fields)

    def channel(self, name, members, *, private=False, joined=True, **flags):
        return self.team.add_channel(name, members, joined=joined, is_private=private, **flags)

    def invite_matome(self, channel):
        self.team.join(channel, BOT_USER)

    def remove(self, channel, person):
        self.team.leave(channel, person)

    def delete_channel(self, channel):
        self.team.delete_channel(channel)

    def uninstall(self):
        self.slack.uninstall()

    def say(self, channel, person, text, *, at=None, thread=None, **fields):
        if person and self.team.users[person]["is_bot"]:
            fields["bot_id"] = f"B{person}"
        parent = thread.id if thread else ""
        ts = self.team.post(channel, person, text, at=at and at.timestamp(), thread_ts=parent, **fields)
        query = f"?thread_ts={parent}&cid={channel}" if parent else ""
        return Said(channel, ts, f"{URL}archives/{channel}/p{ts.replace('.', '')}{query}", parent)

    def forward(self, channel, person, original, *, at=None, comment=""):
        source = self.team.channels[original.channel].messages[original.id]
        copy = {"text": source["text"], "author_id": source["user"], "from_url": original.link}
        attachments = [{"is_share": True, "is_msg_unfurl": True, **copy}]
        return self.say(channel, person, comment, at=at, attachments=attachments)

    def say_in_card(self, channel, bot, text):
        return self.say(channel, bot, "", attachments=[{"text": text, "fallback": "[no preview available]"}])

    def edit(self, message, text):
        self.team.edit(message.channel, message.id, text)

    def unfurl(self, message):
        preview = {"from_url": "https://example.com/", "title": "Example Domain", "text": "A preview"}
        self.team.change(message.channel, message.id, attachments=[preview])

    def delete(self, message):
        self.team.delete(message.channel, message.id)

    def react(self, message, person, *, remove=False):
        self.team.react(message.channel, message.id, person, remove=remove)

    def break_history(self, broken=True):
        self.slack.recover()
        self.slack.fail("conversations.history", 500, times=1000 * broken)

    async def ask(self, place, asker, command="digest", **options):
        words = [_SPELLINGS.get(name, "{}").format(value) for name, value in options.items()]
        return await self.type(place, asker, " ".join(words if command == "digest" else [command, *words]))

    async def move(self, person, zone, channel):
        self.team.users[person]["tz"] = zone

    async def type(self, place, asker, text):
        return await self._whispers_after(lambda: self.slack.command(place, asker, text))

    async def menu(self, message, asker):
        return await self._whispers_after(lambda: self.slack.shortcut(message.channel, asker, message.id))

    async def press(self, place, asker, shown):
        return await self._whispers_after(lambda: self.slack.press(place, asker, shown.messages[-1]))

    def posted(self, channel, thread=None):
        parent = thread.id if thread else None
        return shown([each for each in self.team.posted(channel) if each.get("thread_ts") == parent])

    def direct(self, person):
        return self.posted(self.team.direct_channel(person))

    async def _whispers_after(self, act):
        await self.settle()
        seen = len(self.slack.api.ephemerals)
        act()
        await self.settle()
        return shown(self.slack.api.ephemerals[seen:])
