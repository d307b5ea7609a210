"""Removal erases, however Matome learns of it; a bad token and an outage erase nothing."""

import pytest

from bot.service.running import serve
from core.errors import MatomeError
from tests.bot.scenarios.lines import SECRET
from tests.bot.slack.driver import SlackDriver
from tests.bot.waiting import until


@pytest.fixture
async def chat(tmp_path):
    """Matome has stored a secret, and been stopped."""
    async with SlackDriver(tmp_path) as driver:
        aiko = driver.person("aiko")
        driver.say(driver.channel("leads", [aiko]), aiko, SECRET)
        await driver.start()
        await driver.stop()
        assert b"Osaka" in driver.on_disk()
        yield driver


async def refusal(chat, **settings):
    with pytest.raises(MatomeError, match="Set SLACK_BOT_TOKEN") as raised:
        await serve(chat.slack.settings(database_url=f"sqlite:///{chat.database}", **settings))
    return str(raised.value)


async def test_an_uninstall_while_stopped_erases_at_the_next_start(chat):
    chat.uninstall()
    said = await refusal(chat)
    assert b"Osaka" not in chat.on_disk()
    assert "uninstalled" in said


@pytest.mark.parametrize("code", ["invalid_auth", "token_revoked", "account_inactive"])
async def test_a_wrong_token_erases_nothing_even_if_its_own_app_is_gone(chat, code):
    chat.slack.fail("auth.test", code)
    await refusal(chat, slack_bot_token="xoxb-of-another-app")
    assert b"Osaka" in chat.on_disk()


async def test_the_right_token_from_a_barred_address_erases_nothing(chat):
    chat.slack.fail("auth.test", "invalid_auth")
    await refusal(chat)
    assert b"Osaka" in chat.on_disk()


async def test_an_outage_at_the_start_erases_nothing(chat):
    chat.slack.fail("auth.test", 503, times=5)
    chat.slack.fail("users.conversations", "fatal_error", times=99)
    chat.break_history()
    await chat.start()
    assert b"Osaka" in chat.on_disk()


@pytest.mark.parametrize("joins", [False, True])
async def test_an_uninstall_whose_event_was_lost_still_erases(chat, joins):
    await chat.start(join_public_channels=joins)
    chat.slack.cut_sockets()
    chat.uninstall()
    await until(lambda: b"Osaka" not in chat.on_disk(), patience=5)
