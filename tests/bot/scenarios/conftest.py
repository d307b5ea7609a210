import pytest

from tests.bot.slack.driver import SlackDriver

DRIVERS = {"slack": SlackDriver}


@pytest.fixture(params=DRIVERS)
async def chat(request, tmp_path):
    """Each platform in turn, with Matome not yet started."""
    async with DRIVERS[request.param](tmp_path) as driver:
        yield driver
