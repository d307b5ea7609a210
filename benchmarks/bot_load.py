"""The running bot under load, on either platform: a real `matome run` against a stand-in on loopback.

The stand-in runs in this process and competes for the same cores. It adds no network delay or rate limit.
"""

import asyncio
import os
import sqlite3
import statistics
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple, Protocol

from benchmarks import timing
from bot.store import Store, erasure

TEXTS = {language: timing.TEXTS[language] for language in timing.LANGUAGES}
WINDOW = 1000
CHANNELS_PER_LANGUAGE = 7
DAYS = 48  # of 21,000 messages each
PEOPLE = 25
COMMANDS_PER_LANGUAGE = 20
FLOOD = 10_000
EVENTS_PER_SECOND = 200
DIGESTS_AT_ONCE = 20
LOAD_SECONDS = 8
EXPIRED_DAYS = 2
REPOSITORY = Path(__file__).parents[1]


class Timing(NamedTuple):
    """Seconds from a command being sent."""

    acknowledged: float
    answered: float


class Stage(Protocol):
    """A platform's stand-in. People and channels are ids."""

    name: str
    command: Sequence[str]  # starts the bot

    @property
    def environment(self) -> dict[str, str]: ...

    def person(self, name: str) -> str: ...

    def channel(self, name: str, members: list[str]) -> str: ...

    def say(self, channel: str, person: str, text: str, *, at: datetime | None = None) -> object: ...

    async def connected(self) -> None: ...

    async def time_digest(self, channel: str, person: str) -> Timing:
        """Send `/digest`, and fail unless the answer quotes something."""

    def watch(self) -> None:
        """Start a stretch for `watched` to report on."""

    def watched(self) -> dict[str, str]:
        """Rows on the connection's health since `watch`: late acknowledgements and missed heartbeats."""


class Bench:
    """One run. Each measurement leaves the store as the next needs it."""

    def __init__(self, stage: Stage, data: Path, folder: Path) -> None:
        self.stage = stage
        self.folder = folder
        self.database = folder / "matome.db"
        self.people = [stage.person(f"person{n}") for n in range(PEOPLE)]
        self.texts = {language: cycle(read_texts(data / path)) for language, path in TEXTS.items()}
        self.channels = {
            language: [stage.channel(f"{language}{n}", self.people) for n in range(CHANNELS_PER_LANGUAGE)]
            for language in TEXTS
        }
        self.busy_channel = stage.channel("busy", self.people)
        self.events_sent = 0

    async def run(self) -> None:
        self.write_history()
        async with self.bot() as process:
            await self.backfill()
            self.report("Messages in the store", f"{await asyncio.to_thread(self.fill_store):,}")
            await self.commands()
            self.report("Idle memory, with the engine's process", f"{memory(process.pid) / 1e6:.0f} MB")
            await self.commands_under_load()
            await self.flood()
        await self.retention()

    def report(self, what: str, result: str) -> None:
        timing.row(self.stage.name, what, result)

    def write_history(self) -> None:
        start = datetime.now(UTC) - timedelta(hours=20)
        for language, channels in self.channels.items():
            for channel in channels:
                for n, (author, text) in enumerate(islice(self.texts[language], WINDOW)):
                    self.stage.say(channel, self.people[author], text, at=start + timedelta(minutes=n))

    @asynccontextmanager
    async def bot(self) -> AsyncIterator[asyncio.subprocess.Process]:
        settings = {"MATOME_REQUESTS_PER_MINUTE": "100000", "MATOME_LOG_LEVEL": "warning"}
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("MATOME_", "SLACK_", "DISCORD_"))
        }
        environment = inherited | settings | {"PYTHONPATH": str(REPOSITORY)} | self.stage.environment
        process = await asyncio.create_subprocess_exec(*self.stage.command, cwd=self.folder, env=environment)
        try:
            await self.stage.connected()
            yield process
        finally:
            process.terminate()
            await process.wait()

    async def backfill(self) -> None:
        total, began = len(TEXTS) * CHANNELS_PER_LANGUAGE * WINDOW, time.perf_counter()
        await self.wait_for(
            f"SELECT count(*) = {total} AND NOT EXISTS (SELECT 1 FROM listings) FROM messages"
        )
        self.report(f"Reading {total:,} messages of history", rate(total, began))

    def fill_store(self) -> int:
        """Copy each channel's day onto the days before it."""
        with closing(sqlite3.connect(self.database, timeout=60)) as database:
            database.execute("PRAGMA cache_size = -500000")
            database.execute("CREATE TEMP TABLE day AS SELECT * FROM messages")
            [(count, texts)] = database.execute("SELECT count(*), (SELECT max(id) FROM bodies) FROM day")
            for day in range(1, DAYS):
                database.execute(
                    f"UPDATE day SET id = '0{day:02}' || rowid, time = time - 86400000000,"
                    f" text_id = text_id + {texts}"
                )
                database.execute("INSERT INTO messages SELECT * FROM day")
                database.execute(
                    f"INSERT INTO bodies SELECT id + {day * texts}, body FROM bodies WHERE id <= {texts}"
                )
            database.commit()
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return count * DAYS

    async def commands(self) -> None:
        for language, channels in self.channels.items():
            asked = islice(cycle(channels), COMMANDS_PER_LANGUAGE)
            times = [(await self.stage.time_digest(channel, self.people[0])).answered for channel in asked]
            p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
            self.report(
                f"Command to reply, {WINDOW:,} posts, {language}",
                f"median {statistics.median(times) * 1000:.0f} ms, 95% under {p95 * 1000:.0f} ms",
            )

    async def commands_under_load(self) -> None:
        began = time.perf_counter()
        channels = cycle(channel for row in zip(*self.channels.values(), strict=True) for channel in row)

        async def keep_asking(person: str) -> list[Timing]:
            timings = []
            while time.perf_counter() - began < LOAD_SECONDS:
                timings.append(await self.stage.time_digest(next(channels), person))
            return timings

        self.stage.watch()
        asking = asyncio.gather(*map(keep_asking, self.people[:DIGESTS_AT_ONCE]))
        while not asking.done():
            self.send_events(int((time.perf_counter() - began) * EVENTS_PER_SECOND) - self.events_sent)
            await asyncio.sleep(0.01)
        timings = [one for each in await asking for one in each]
        load = f"With {EVENTS_PER_SECOND} events a second and {DIGESTS_AT_ONCE} digests at once"
        slowest = Timing(*map(max, zip(*timings, strict=True)))
        rows = {
            "slowest acknowledgement of a command": f"{slowest.acknowledged * 1000:.0f} ms",
            "slowest reply": f"{slowest.answered:.1f} s, of {len(timings)}",
        }
        await self.wait_for_events()
        for what, result in (rows | self.stage.watched()).items():
            self.report(f"{load}: {what}", result)

    async def flood(self) -> None:
        began = time.perf_counter()
        for _ in range(FLOOD // 100):
            self.send_events(100)
            await asyncio.sleep(0)
        await self.wait_for_events()
        self.report(f"Storing {FLOOD:,} events", rate(FLOOD, began))

    async def retention(self) -> None:
        store = Store(f"sqlite:///{self.database}", timedelta(days=DAYS - EXPIRED_DAYS))
        erased, began = 0, time.perf_counter()
        while count := await store.write(erasure.expire_messages, store.moment().oldest):
            erased += count
        await store.write(erasure.expire_the_rest, store.moment())
        await store.aclose()
        self.report(f"Retention, erasing {erased:,} messages", rate(erased, began))

    def send_events(self, count: int) -> None:
        for author, text in islice(self.texts["English"], count):
            self.stage.say(self.busy_channel, self.people[author], text)
        self.events_sent += count

    async def wait_for_events(self) -> None:
        await self.wait_for(
            f"SELECT count(*) >= {self.events_sent} FROM messages"
            f" WHERE workspace = (SELECT min(workspace) FROM channels) AND channel = '{self.busy_channel}'"
        )

    async def wait_for(self, query: str) -> None:
        with closing(sqlite3.connect(self.database)) as database:
            async with asyncio.timeout(120):
                while not database.execute(query).fetchall()[0][0]:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)


async def measure(stage: Stage, data: Path) -> None:
    timing.table("Platform", "Measurement", "Result")
    with tempfile.TemporaryDirectory() as folder:
        await Bench(stage, data, Path(folder)).run()


def read_texts(path: Path) -> list[tuple[int, str]]:
    """Each post's text, with a number for its author."""
    numbers: dict[str, int] = {}
    return [
        (numbers.setdefault(post.author, len(numbers)) % PEOPLE, post.text[:2000])
        for post in timing.Corpus(path).posts
        if post.text.strip()
    ]


def rate(count: int, began: float) -> str:
    return f"{count / (time.perf_counter() - began):,.0f} a second"


def memory(pid: int) -> int:
    """The bytes that a process and its descendants hold, with shared pages counted once. Linux only."""
    process = Path(f"/proc/{pid}")
    own = int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024
    children = [int(child) for path in process.glob("task/*/children") for child in path.read_text().split()]
    return own + sum(map(memory, children))
