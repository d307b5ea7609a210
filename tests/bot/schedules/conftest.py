import pytest

from tests.bot.conftest import POSTGRES_URL
from tests.bot.scenarios.conftest import admin, aiko, ben, release  # noqa: F401
from tests.bot.schedules.timed import TimedDiscord, TimedSlack

SETUPS = ["slack-sqlite", "discord-sqlite", *(["slack-postgres"] if POSTGRES_URL else [])]


@pytest.fixture(params=SETUPS)
async def chat(request, tmp_path):
    """Each platform and database in turn, at 06:00 UTC on a Monday, with Matome not yet started."""
    platform, database = request.param.split("-")
    url = request.getfixturevalue(f"{database}_url")
    async with (TimedSlack if platform == "slack" else TimedDiscord)(tmp_path, url) as driver:
        yield driver
