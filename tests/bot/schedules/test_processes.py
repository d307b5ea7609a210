"""Real processes, killed and stopped. The stand-in for the platform chooses the moment."""

import asyncio
import signal
import socket
import time
from collections import Counter

import aiohttp
import pytest
from sqlalchemy import select, text

from bot.events import Place
from bot.store.schedule_tables import outbox
from bot.store.tables import listings, messages
from tests.bot.discord.driver import DiscordDriver
from tests.bot.discord.server import TOKEN
from tests.bot.scenarios.driver import ago
from tests.bot.scenarios.lines import CORRECTION, DECISION
from tests.bot.schedules.processes import open_cluster
from tests.bot.slack.loopback import LoopbackSlack
from tests.bot.slack.rules import RefusalError, displayed
from tests.bot.slack.workspace import TEAM


@pytest.fixture
async def slack():
    async with LoopbackSlack() as running:
        yield running


def busy_channel(slack, members=1):
    people = [slack.workspace.add_user(f"person{n}") for n in range(members)]
    channel = slack.workspace.add_channel("ops", people)
    ts = slack.workspace.post(channel, people[0], DECISION, at=time.time() - 7200)
    return Place(TEAM, channel), people, ts


async def test_a_kill_at_each_step_of_a_run_gives_one_copy(slack, database_url, tmp_path):
    """Each process takes up where the last one died, and gets one step further."""
    place, people, _ = busy_channel(slack)
    history = slack.api.conversations_history

    async def kill():
        cluster.processes[-1].kill()
        await cluster.processes[-1].wait()

    async def kill_and_lose_the_call():
        await kill()
        raise RefusalError("request_timeout")

    def kill_at_a_search(channel, **arguments):
        if "include_all_metadata" in arguments:
            slack.api.conversations_history = history
            cluster.processes[-1].kill()
        return history(channel, **arguments)

    steps = (
        (0, lambda: slack.fail("conversations.members", kill)),  # claimed, and checking access
        (0, lambda: slack.fail("chat.postMessage", kill_and_lose_the_call)),  # noted, and not sent
        (1, lambda: slack.fail("chat.postMessage", kill, after=True)),  # sent, and not confirmed
        (1, lambda: setattr(slack.api, "conversations_history", kill_at_a_search)),  # looking for it
    )
    async with open_cluster(tmp_path, database_url, slack.environment) as cluster:
        await cluster.add_due([place], people)
        for copies, arm in steps:
            arm()
            await cluster.start(ready=False)
            await cluster.until(lambda: cluster.processes[-1].returncode is not None)
            assert cluster.processes[-1].returncode == -signal.SIGKILL
            assert (cluster.outcomes(), len(slack.workspace.posted(place.channel))) == ([None], copies)
            await cluster.let_a_minute_pass()
        await cluster.start()
        await cluster.until(lambda: cluster.outcomes() == ["sent"])
        assert len(slack.workspace.posted(place.channel)) == 1
        assert not cluster.rows(select(outbox))
        assert "Thursday" not in cluster.logs


async def test_a_kill_once_discord_has_the_post_gives_one_copy(sqlite_url, tmp_path):
    async with DiscordDriver(tmp_path) as chat:
        admin, ops = chat.person("dana", admin=True), chat.channel("ops")
        chat.say(ops, admin, DECISION, at=ago(hours=2))
        async with open_cluster(
            tmp_path, sqlite_url, {"DISCORD_TOKEN": TOKEN}, chat.server.matome()
        ) as cluster:
            await cluster.add_due([Place(chat.workspace, ops)], [admin])

            def kill_at_the_post(event, _):
                if event == "MESSAGE_CREATE":
                    first.kill()

            first = await cluster.start(ready=False)
            chat.backend.subscribers.append(kill_at_the_post)
            await cluster.until(lambda: first.returncode is not None)
            assert cluster.outcomes() == [None]
            chat.backend.subscribers.remove(kill_at_the_post)
            chat.server.nonces.clear()
            await cluster.let_a_minute_pass()
            await cluster.start()
            await cluster.until(lambda: cluster.outcomes() == ["sent"])
        assert len(chat.posted(ops).messages) == 1


async def test_sigterm_lets_a_delivery_end_and_the_endpoint_reports_until_then(slack, database_url, tmp_path):
    place, people, _ = busy_channel(slack)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    seen = {}
    async with open_cluster(tmp_path, database_url, slack.environment) as cluster:

        async def look_then_stop():
            async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as client:
                for path in ("/healthz", "/metrics"):
                    seen[path] = await (await client.get(path, raise_for_status=True)).text()
            process.terminate()
            await cluster.until(lambda: "Stopping" in cluster.logs)

        slack.fail("chat.postMessage", look_then_stop)
        await cluster.add_due([place], people)
        process = await cluster.start(ready=False, MATOME_METRICS_PORT=str(port))
        await cluster.until(lambda: process.returncode is not None)
        assert (process.returncode, cluster.outcomes()) == (0, ["sent"])
        assert not any(word in cluster.logs for word in ("ERROR", "WARNING", "Traceback"))
    assert seen["/healthz"] == '{"database": true, "slack": true}'
    assert 'matome_runs{outcome="open"} 1.0' in seen["/metrics"]


async def test_several_processes_share_one_postgresql_and_outlive_a_worker(slack, postgres_url, tmp_path):
    place, people, ts = busy_channel(slack, members=40)
    team = slack.workspace
    async with open_cluster(tmp_path, postgres_url, slack.environment) as cluster:
        *servers, worker = await asyncio.gather(*map(cluster.start, ("run", "run", "worker")))
        sent = {ts, *(team.post(place.channel, people[1], f"line {n}") for n in range(200))}
        await slack.settled()
        slack.resend(list(slack.envelopes.values())[1:])  # each now goes to the other socket
        await slack.settled()
        await cluster.until(lambda: not cluster.rows(select(listings)))
        assert sorted(row.id for row in cluster.rows(select(messages))) == sorted(sent)

        # Every process is stalled with its hands full of posts that Slack has taken.
        go_on = asyncio.Event()
        slack.fail("chat.postMessage", go_on.wait, after=True, times=24)
        await cluster.add_due([place], people, to_channel=False)
        await cluster.until(lambda: slack.calls["chat.postMessage"] == 24)
        jobs = cluster.rows(text("SELECT args FROM procrastinate_jobs"))
        assert {tuple(args) for (args,) in jobs} == {("schedule",)}
        worker.kill()
        go_on.set()
        await cluster.until(lambda: cluster.outcomes().count("sent") == 32)
        await cluster.let_a_minute_pass()
        await cluster.until(lambda: cluster.outcomes() == ["sent"] * 40)

        def digests():
            return Counter(
                displayed(each).count(CORRECTION)
                for one in people
                for each in team.posted(team.direct_channel(one))
            )

        assert digests() == {0: 40}
        team.edit(place.channel, ts, CORRECTION)
        await cluster.until(lambda: digests() == {1: 40})
        for server in servers:
            server.terminate()
        assert [await server.wait() for server in servers] == [0, 0]
        assert slack.calls["chat.update"] == slack.calls["chat.postMessage"] == 40
