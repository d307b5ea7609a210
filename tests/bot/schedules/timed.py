"""The scenarios' drivers, with the schedules running and a clock that can be put forward."""

import asyncio
from datetime import UTC, datetime, time, timedelta
from functools import partial
from unittest import mock

from sqlalchemy import select

from bot.schedules.runs import GRACE
from bot.schedules.scheduler import dispatch, open_carrier
from bot.service import open_service
from bot.store.schedule_tables import runs, schedules
from tests.bot.discord import driver as discord_driver
from tests.bot.slack import driver as slack_driver

_TODAY = datetime.combine(datetime.now(UTC), time.min, UTC)
MONDAY = _TODAY + timedelta(days=7 - _TODAY.weekday())  # in the future: discord.py knows the real time


def on(day, hour, minute=0):
    """A time in UTC, so many days after MONDAY."""
    return MONDAY + timedelta(days=day, hours=hour, minutes=minute)


async def work_off(service, carrier):
    """Do all that is due now."""
    async with asyncio.timeout(30):
        while True:
            await dispatch(service.runtime, carrier)
            if not rows(service, select(schedules).where(schedules.c.retry_at <= service.runtime.now())):
                return
            await asyncio.sleep(0.01)


def rows(service, query):
    with service.store.engine.connect() as connection:
        return connection.execute(query).all()


class Timed:
    def __init__(self, folder, database_url):
        super().__init__(folder)
        self.database_url = database_url
        self.set_clock(on(0, 6))

    def now(self):
        return datetime.now(UTC) + self._ahead

    def set_clock(self, to):
        self._ahead = to - datetime.now(UTC)

    async def start(self, **settings):
        with mock.patch("tests.bot.scenarios.driver.open_service", partial(open_service, clock=self.now)):
            await super().start(database_url=self.database_url, **settings)
        self.carrier = await self._running.enter_async_context(open_carrier(self.service))

    async def reach(self, due):
        """Jump to the moment when a run that is due at this time begins, and let Matome work."""
        await self.wait((due + GRACE - self.now()).total_seconds())

    async def wait(self, seconds=0):
        await self.settle()
        self._ahead += timedelta(seconds=seconds)
        await self.settle()
        await work_off(self.service, self.carrier)
        await self.settle()

    def outcomes(self):
        return [row.outcome for row in rows(self.service, select(runs).order_by(runs.c.due))]

    async def catchup(self, place, asker, **options):
        """The direct messages that the request brings."""
        before = len(self.direct(asker).messages)
        await self.ask(place, asker, "catchup", **options)
        return self.direct_since(asker, before)

    def direct_since(self, person, count):
        return self.shown(self.direct(person).messages[count:])


class TimedSlack(Timed, slack_driver.SlackDriver):
    shown = staticmethod(slack_driver.shown)

    async def __aenter__(self):
        await super().__aenter__()
        self.team.clock = lambda: self.now().timestamp()
        return self

    async def schedule(self, place, asker, when="daily 09:00", *, zone="UTC", catchup=False, **options):
        spellings = {"to": "to {}", "channel": "<#{}>", "about": "about {}", "author": "from <@{}>"}
        words = [spellings.get(name, "{}").format(value) for name, value in options.items()]
        return await self.type(place, asker, " ".join(["schedule", when, zone, "catchup" * catchup, *words]))

    async def press_in_direct(self, person, message, label):
        [actions] = [block for block in message["blocks"] if block["type"] == "actions"]
        index = [button["text"]["text"] for button in actions["elements"]].index(label)
        channel = self.team.direct_channel(person)
        return await self._whispers_after(lambda: self.slack.press(channel, person, message, index))

    def group(self, name, members):
        """What mentions it."""
        return f"<!subteam^{self.team.add_group(name, members)}>"

    def make_private(self, channel):
        self.team.channels[channel].flags["is_private"] = True

    def refuse_posts(self):
        self.slack.fail("chat.postMessage", "messages_tab_disabled")


class TimedDiscord(Timed, discord_driver.DiscordDriver):
    shown = staticmethod(discord_driver.shown)

    async def __aenter__(self):
        await super().__aenter__()
        self.server.clock.now = lambda: self.server.clock.fixed or self.now()
        return self

    async def schedule(self, place, asker, when="daily 09:00", *, zone="UTC", catchup=False, **options):
        command = "schedule-catchup" if catchup else "schedule"
        return await self.ask(place, asker, command, when=when, **options, **({"zone": zone} if zone else {}))

    async def press_in_direct(self, person, message, label):
        return await self.press(None, person, self.shown([message]), label)

    def group(self, name, members):
        role = self.role(name)
        for member in members:
            self.guild.members[int(member)].role_ids.append(int(role))
        return f"<@&{role}>"

    def make_private(self, channel):
        self.invite_matome(channel)
        self.overwrite(channel, self.workspace, deny=["view_channel"])

    def refuse_posts(self):
        self.server.fail("POST", "/channels/*/messages", 403, times=2)
