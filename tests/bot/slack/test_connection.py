import asyncio
import logging
from itertools import pairwise, product

import pytest

from bot.events import Connected, Message
from bot.slack import connection
from bot.slack.adapter import SlackPlatform
from tests.bot.slack.workspace import TEAM
from tests.bot.waiting import until


async def test_an_event_is_acknowledged_only_once_it_is_stored(platform, slack, team, inbox):
    aiko = team.add_user("aiko")
    channel = team.add_channel("ops", [aiko])
    await slack.settled()
    writing, written = asyncio.Event(), asyncio.Event()

    async def record(*_):
        writing.set()
        await written.wait()

    inbox.record = record
    team.post(channel, aiko, "hello")
    await writing.wait()
    command = slack.command(channel, aiko)
    await until(lambda: command.acknowledged_at)
    assert [each.type for each in slack.unacknowledged.values()] == ["events_api"]
    written.set()
    await slack.settled()


async def test_an_event_that_cannot_be_stored_is_left_for_slack_to_resend(
    platform, slack, team, inbox, caplog
):
    aiko = team.add_user("aiko")
    channel = team.add_channel("ops", [aiko])
    await slack.settled()

    async def full_disk(*events):
        raise OSError(f"cannot write {events}")

    inbox.record = full_disk
    team.post(channel, aiko, "merger with Globex")
    await until(lambda: "not stored (OSError)" in caplog.text)
    assert "Globex" not in caplog.text
    del inbox.record
    slack.resend()
    await slack.settled()
    assert [each.text for each in inbox.of(Message)] == ["merger with Globex"]


async def test_a_lost_socket_is_replaced_and_the_gap_reported(platform, slack, inbox):
    listening_meanwhile = []

    async def record(event):
        listening_meanwhile.append((type(event), event.workspace, await platform.is_listening()))

    inbox.record = record
    assert await platform.is_listening(TEAM)
    assert not await platform.is_listening("T0OTHER")
    slack.cut_sockets()
    await until(lambda: listening_meanwhile)
    assert listening_meanwhile == [(Connected, TEAM, False)]
    assert await platform.is_listening()
    assert len(slack.sockets) == 1


async def test_a_routine_refresh_leaves_no_gap(platform, slack, team, inbox):
    aiko = team.add_user("aiko")
    channel = team.add_channel("ops", [aiko])

    async def post_meanwhile():
        team.post(channel, aiko, "said during the refresh")

    slack.fail("apps.connections.open", post_meanwhile)
    old = slack.sockets[0]
    await slack.refresh_sockets()
    await until(lambda: len(slack.sockets) == 2)
    await slack.settled()
    assert [each.text for each in inbox.of(Message)] == ["said during the refresh"]
    assert len(inbox.of(Connected)) == 1

    await slack.refresh_sockets()
    await until(lambda: old not in slack.sockets)


@pytest.mark.parametrize(
    ("reason", "allowed", "gaps"),
    [("refresh_requested", 30, 0), ("warning", 30, 0), ("refresh_requested", 0, 1), ("link_disabled", 30, 1)],
)
async def test_a_refresh_that_closes_the_old_socket_first_is_a_gap_only_if_it_takes_long(
    platform, slack, inbox, monkeypatch, reason, allowed, gaps
):
    monkeypatch.setattr(connection, "REFRESH_SECONDS", allowed)
    slack.fail("apps.connections.open", 503)
    await slack.refresh_sockets(reason=reason, close=True)
    await until(lambda: slack.calls["apps.connections.open"] == 3)
    await until(platform.is_listening)
    assert len(inbox.of(Connected)) == 1 + gaps

    slack.cut_sockets()  # which Slack did not announce
    await until(lambda: len(inbox.of(Connected)) == 2 + gaps)


async def test_reconnecting_backs_off_and_obeys_retry_after(platform, slack, inbox, caplog):
    caplog.set_level(logging.WARNING, connection.log.name)
    slack.fail("apps.connections.open", 503, times=2)
    slack.fail("apps.connections.open", "drop")
    slack.fail("apps.connections.open", 429, retry_after=0.3)
    slack.cut_sockets()
    await until(lambda: len(inbox.of(Connected)) == 2)
    pauses = [record.args[1] for record in caplog.records if record.name == connection.log.name]
    assert len(pauses) == 5
    assert all(later > 1.4 * earlier for earlier, later in pairwise(pauses))
    refused, accepted = slack.call_times["apps.connections.open"][-2:]
    assert accepted - refused >= 0.3


async def test_a_socket_that_will_not_open_is_given_up_for_a_new_url(platform, slack, inbox, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    slack.fail("socket", 503)
    slack.cut_sockets()
    await until(lambda: len(inbox.of(Connected)) == 2)
    assert slack.calls["apps.connections.open"] >= 3


async def test_a_stop_is_obeyed_at_any_moment_of_connecting_or_refreshing(slack, inbox):
    for refreshing, turns in product([False, True], range(60)):
        running = asyncio.create_task(SlackPlatform(slack.settings(), inbox).run())
        if refreshing:
            await slack.connected()
            await slack.refresh_sockets()
        for _ in range(turns):
            await asyncio.sleep(0)
        running.cancel()
        done, _ = await asyncio.wait([running], timeout=2)
        running.cancel()
        assert done, (refreshing, turns)
        await until(lambda: not slack.sockets)
