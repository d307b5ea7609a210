import pytest

from tests.bot.discord.driver import DiscordDriver
from tests.bot.slack.driver import SlackDriver

DRIVERS = {"slack": SlackDriver, "discord": DiscordDriver}


@pytest.fixture(params=DRIVERS)
async def chat(request, tmp_path):
    """Each platform in turn, with Matome not yet started."""
    async with DRIVERS[request.param](tmp_path) as driver:
        yield driver


@pytest.fixture
def aiko(chat):
    return chat.person("aiko")


@pytest.fixture
def ben(chat):
    return chat.person("ben")


@pytest.fixture
def admin(chat):
    return chat.person("dana", admin=True)


@pytest.fixture
def release(chat, aiko, ben, admin):
    """A public channel with all of them, and Matome."""
    return chat.channel("release", [aiko, ben, admin])
