"""Real `matome` processes on one database, with a stand-in for the platform."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from itertools import count, product
from pathlib import Path

from sqlalchemy import select, text, update

from bot.schedules import book
from bot.schedules.book import Plan
from bot.store.database import Database
from bot.store.schedule_tables import outbox, runs, schedules
from tests.bot.waiting import until

MATOME = (sys.executable, "-c", "from bot.cli import main; main()")
READY = {"run": "Connected to", "worker": "Taking jobs"}
PATIENCE = 120


class Cluster:
    """Time is made to pass by changing the times in the database."""

    def __init__(self, folder, url, environment, command=MATOME):
        self.database = Database(url)
        self.processes = []
        self._folder, self._command, self._numbers = folder, command, count(1)
        self._environment = {
            **{
                name: value
                for name, value in os.environ.items()
                if not name.startswith(("MATOME_", "SLACK_", "DISCORD_"))
            },
            **environment,
            "MATOME_DATABASE_URL": url,
            "PYTHONPATH": str(Path(__file__).parents[3]),
        }

    async def start(self, role="run", *, ready=True, **environment):
        log = self._folder / f"{role}{next(self._numbers)}.log"
        with log.open("wb") as file:
            process = await asyncio.create_subprocess_exec(
                *self._command,
                role,
                cwd=self._folder,
                env=self._environment | environment,
                stdout=file,
                stderr=file,
            )
        self.processes.append(process)
        if ready:
            await self.until(lambda: READY[role] in log.read_text() or process.returncode is not None)
            assert process.returncode is None, log.read_text()
        return process

    async def until(self, condition):
        """Polls gently, as the processes need the cores."""

        async def look():
            return condition() or await asyncio.sleep(0.05)

        return await until(look, PATIENCE)

    @property
    def logs(self):
        return "".join(log.read_text() for log in self._folder.glob("*.log"))

    def rows(self, query):
        with self.database.engine.connect() as connection:
            return connection.execute(query).all()

    def outcomes(self):
        return [row.outcome for row in self.rows(select(runs.c.outcome))]

    async def add_due(self, places, owners, *, to_channel=True):
        """A daily schedule of each place for each owner, all of which fell due a moment ago."""
        due = (datetime.now(UTC) - timedelta(minutes=1)).replace(second=0, microsecond=0)
        cron, made = f"{due.minute} {due.hour} * * *", due - timedelta(hours=1)

        def add(connection):
            for place, owner in product(places, owners):
                plan = Plan(cron=cron, zone="UTC", source=place, destination=place if to_channel else None)
                book.add(connection, book.draft(place.workspace, owner, plan, "en", "", made), len(places))

        await self.database.write(add)

    async def let_a_minute_pass(self):
        """For what a process left behind. Only the workers that are dead stay silent."""

        def age(connection):
            earlier = datetime.now(UTC) - timedelta(minutes=1)
            connection.execute(update(outbox).values(tried_at=earlier))
            connection.execute(
                update(schedules).where(schedules.c.retry_at.is_not(None)).values(retry_at=earlier)
            )
            if connection.dialect.name == "postgresql":
                connection.execute(
                    text("UPDATE procrastinate_workers SET last_heartbeat = :at"), {"at": earlier}
                )

        await self.database.write(age)


@asynccontextmanager
async def open_cluster(*args):
    cluster = Cluster(*args)
    try:
        yield cluster
    finally:
        for process in cluster.processes:
            if process.returncode is None:
                process.kill()
            await process.wait()
        cluster.database.close()
