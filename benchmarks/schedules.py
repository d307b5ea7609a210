"""Schedules on several workers, and a large catch-up: `python -m benchmarks.schedules DATA [--postgres URL]`.

Real processes talk to a stand-in for Slack, which runs here and adds no network delay or rate limit.
"""

import argparse
import asyncio
import os
import re
import statistics
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.bot_load import PEOPLE, TEXTS, read_texts
from bot.events import Place
from bot.store.schedule_tables import runs
from bot.store.tables import channels, listings
from tests.bot.postgres import empty_schema
from tests.bot.schedules.processes import Cluster, open_cluster
from tests.bot.slack.loopback import LoopbackSlack
from tests.bot.slack.rules import displayed, nodes
from tests.bot.slack.workspace import TEAM

CHANNELS, POSTS_EACH = 40, 100
SCHEDULES = CHANNELS * PEOPLE  # each person has each channel sent to them
WORKERS, KILL_AFTER = 3, 300
CATCHUP_CHANNELS, CATCHUP_POSTS, CATCHUPS = 50, 20_000, 5
MENTION_EVERY = 400


def fill(
    slack: LoopbackSlack, data: Path, languages: list[str], count: int, size: int
) -> tuple[list[str], list[str]]:
    """Channels of consecutive real messages from the last 20 hours. Return the people and the channels."""
    team = slack.workspace
    people = [team.add_user(f"person{n}") for n in range(PEOPLE)]
    texts = [cycle(read_texts(data / TEXTS[language])) for language in languages]
    made = [team.add_channel(f"channel{n}", people) for n in range(count)]
    start, posted = time.time() - 20 * 3600, 0
    for channel, source in zip(made, cycle(texts)):
        for n, (author, text) in enumerate(islice(source, size)):
            posted += 1
            mention = "" if posted % MENTION_EVERY else f"<@{people[-1]}> "
            team.post(channel, people[author], mention + text, at=start + 60 * n)
    return people, made


async def history_read(cluster: Cluster, count: int) -> None:
    def unread() -> int:
        return count - len(cluster.rows(select(channels))) + len(cluster.rows(select(listings)))

    while left := unread():
        await cluster.until(lambda: unread() != left)


async def thousand_schedules(data: Path, url: str, folder: Path) -> None:
    async with LoopbackSlack() as slack, open_cluster(folder, url, slack.environment) as cluster:
        people, made = fill(slack, data, list(TEXTS), CHANNELS, POSTS_EACH)
        _, victim, *_ = await asyncio.gather(*map(cluster.start, ["run", *["worker"] * WORKERS]))
        await history_read(cluster, CHANNELS)

        def finished() -> int:
            return int(cluster.rows(select(func.count(runs.c.outcome)))[0][0])

        async def kill() -> None:
            victim.kill()

        slack.fail("chat.postMessage", None, times=KILL_AFTER)
        slack.fail("chat.postMessage", kill, after=True)
        await cluster.add_due([Place(TEAM, channel) for channel in made], people, to_channel=False)
        await cluster.until(lambda: cluster.rows(select(runs).limit(1)))
        began, times = time.perf_counter(), {}
        for share in (0.25, 0.5, 0.75, 0.99, 1):
            await cluster.until(lambda share=share: finished() >= share * SCHEDULES)
            times[share] = time.perf_counter() - began
        sent = (
            each for one in people for each in slack.workspace.posted(slack.workspace.direct_channel(one))
        )
        footers = (re.findall(r"Schedule (\d+) · daily", displayed(message)) for message in sent)
        copies = Counter(Counter(number for found in footers for number in found).values())
        print(f"| Outcomes | {dict(Counter(cluster.outcomes()))} |")
        print(f"| Schedules by copies received | {dict(copies)} |")
        print(f"| Jobs recovered from the killed worker | {cluster.logs.count('Recovered job')} |")
        print(*(f"| {share:.0%} finished | {seconds:.1f} s |" for share, seconds in times.items()), sep="\n")
        if copies != {1: SCHEDULES}:
            raise SystemExit("Not every schedule was delivered exactly once.")


async def catchup(data: Path, language: str, folder: Path) -> None:
    url = f"sqlite:///{folder / 'matome.db'}"
    async with LoopbackSlack() as slack, open_cluster(folder, url, slack.environment) as cluster:
        people, made = fill(slack, data, [language], CATCHUP_CHANNELS, CATCHUP_POSTS // CATCHUP_CHANNELS)
        await cluster.start()
        await history_read(cluster, CATCHUP_CHANNELS)
        direct, seconds = slack.workspace.direct_channel(people[-1]), []
        for _ in range(CATCHUPS):
            slack.calls.clear()
            before = len(slack.workspace.posted(direct))
            command = slack.command(made[0], people[-1], "catchup 24h")
            await command.replied()
            seconds.append(command.replied_at - command.sent_at)
        sent = slack.workspace.posted(direct)[before:]
        quotes = sum(node["type"] == "link" for message in sent for node in nodes(message["blocks"]))
        if not quotes:
            raise SystemExit("The catch-up quoted nothing.")
        print(
            f"| Catch-up, {language} | median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s "
            f"| {slack.calls.total()} calls: {dict(slack.calls)} | {quotes} lines in {len(sent)} messages |"
        )


def main(data: Path, postgres: str | None = None) -> None:
    print(f"Load average at the start: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    for language in TEXTS:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(catchup(data, language, Path(folder)))
    if not postgres:
        print("The workers were not timed: that takes --postgres.")
    else:
        with tempfile.TemporaryDirectory() as folder, empty_schema(postgres) as url:
            asyncio.run(thousand_schedules(data, url, Path(folder)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with speed/ and picks/")
    parser.add_argument("--postgres", metavar="URL", help="a server for the workers; .ci/postgres starts one")
    main(**vars(parser.parse_args()))
