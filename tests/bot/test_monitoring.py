import socket
from contextlib import asynccontextmanager
from unittest import mock

import aiohttp
import pytest
from sqlalchemy.exc import OperationalError

from bot.monitoring import Monitor
from core.errors import MatomeError
from tests.bot.service.conftest import clock, restart  # noqa: F401
from tests.bot.store.builders import message


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@asynccontextmanager
async def monitored(start, server):
    port = server.getsockname()[1]
    server.close()
    chat = await start(metrics_port=port)
    chat.is_listening, chat.can_schedule = mock.AsyncMock(return_value=True), chat.can_post
    monitor = Monitor(chat.service, expects_events=True)
    async with monitor.serving(), aiohttp.ClientSession(f"http://127.0.0.1:{port}") as client:
        yield chat, monitor, client


async def test_health_names_the_part_that_is_down(restart, taken_port):  # noqa: F811
    async with monitored(restart, taken_port) as (chat, _, client):
        assert (await client.get("/healthz")).status == 200
        chat.is_listening.return_value = False
        with mock.patch.object(
            chat.service.store.engine, "connect", side_effect=OperationalError("", (), OSError())
        ):
            answer = await client.get("/healthz")
            assert (answer.status, await answer.json()) == (503, {"database": False, "slack": False})
            assert 'matome_up{part="database"} 0.0' in await (await client.get("/metrics")).text()


async def test_metrics_count_events_and_show_an_overdue_run(restart, clock, taken_port):  # noqa: F811
    async with monitored(restart, taken_port) as (chat, monitor, client):
        await monitor.record(message(1), message(2))
        await chat.ask("schedule daily 13:00 UTC")
        clock.advance(hours=2)
        lines = (await (await client.get("/metrics")).text()).splitlines()
    values = {
        name: float(value) for name, _, value in (line.rpartition(" ") for line in lines if line[0] != "#")
    }
    assert values["matome_events_total"] == 2
    assert values['matome_schedules{state="active"}'] == 1
    assert values["matome_overdue_seconds"] == pytest.approx(3600, abs=1)


@pytest.mark.parametrize(
    ("settings", "addresses"), [({}, []), ({"metrics_port": 9464}, [("127.0.0.1", 9464)])]
)
async def test_it_is_off_by_default_and_on_loopback_when_on(restart, settings, addresses):  # noqa: F811
    chat = await restart(**settings)
    with mock.patch("aiohttp.web.TCPSite", autospec=True) as site:
        async with Monitor(chat.service, expects_events=True).serving():
            assert [call.args[1:] for call in site.call_args_list] == addresses


async def test_a_port_in_use_is_named(restart, taken_port):  # noqa: F811
    chat = await restart(metrics_port=taken_port.getsockname()[1])
    with pytest.raises(MatomeError, match="MATOME_METRICS_PORT"):
        async with Monitor(chat.service, expects_events=True).serving():
            pass
