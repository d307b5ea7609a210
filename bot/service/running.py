"""`matome run`: both platforms in one process, until a signal says stop."""

import asyncio
import logging
import signal
from contextlib import suppress

from bot.platform import Inbox, Platform
from bot.service import Service, open_service
from bot.settings import Settings
from core.errors import MatomeError

log = logging.getLogger(__name__)

FINISH_SECONDS = 8  # Docker allows ten in all


def check_tokens(settings: Settings) -> None:
    """Say what to set, unless one platform at least has all its tokens."""
    if settings.slack_bot_token and not settings.slack_app_token:
        raise MatomeError(
            "Slack needs SLACK_APP_TOKEN (xapp-…) as well as SLACK_BOT_TOKEN. See docs/slack.md."
        )
    if settings.slack_app_token and not settings.slack_bot_token:
        raise MatomeError(
            "Slack needs SLACK_BOT_TOKEN (xoxb-…) as well as SLACK_APP_TOKEN. See docs/slack.md."
        )
    if not settings.slack_bot_token and not settings.discord_token:
        raise MatomeError(
            "No tokens: set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or DISCORD_TOKEN, "
            "in the environment or in .env."
        )


def build_platforms(settings: Settings, inbox: Inbox) -> list[Platform]:
    """An adapter for each platform whose tokens are set. The other's SDK is not even loaded."""
    platforms: list[Platform] = []
    if settings.slack_bot_token and settings.slack_app_token:
        from bot.slack.adapter import SlackPlatform

        platforms.append(SlackPlatform(settings, inbox))
    if settings.discord_token:
        from bot.discord.adapter import DiscordPlatform

        platforms.append(DiscordPlatform(settings, inbox))
    return platforms


async def serve(settings: Settings) -> None:
    check_tokens(settings)
    stop = stop_signal()
    async with open_service(settings, isolated=True) as service:
        await service.runtime.engine.warm_up()
        for platform in build_platforms(settings, service):
            service.attach(platform)
        service.survey()
        await run_until(service, stop)


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has only Ctrl-C, which cancels instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def run_until(service: Service, stop: asyncio.Event) -> None:
    """Run the platforms until told to stop, or one fails. Calls in progress are answered first."""
    platforms = service.runtime.platforms
    log.info("Serving %s", " and ".join(platform.name for platform in platforms))
    running = [asyncio.create_task(platform.run()) for platform in platforms]
    stopping = asyncio.create_task(stop.wait())
    try:
        done, _ = await asyncio.wait([*running, stopping], return_when=asyncio.FIRST_COMPLETED)
        log.info("Stopping")
        with suppress(TimeoutError):
            await asyncio.wait_for(service.finish_calls(), FINISH_SECONDS)
        for task in done:
            task.result()
    finally:
        await service.close()
        for task in (*running, stopping):
            task.cancel()
        await asyncio.gather(*running, stopping, return_exceptions=True)
