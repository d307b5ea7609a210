"""`matome run` and `matome worker`: putting the parts together, until a signal says stop."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any

from bot.monitoring import Monitor
from bot.platform import Inbox, Platform
from bot.schedules.scheduler import dispatch, open_carrier
from bot.service import open_service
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
            "Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or DISCORD_TOKEN, in the environment or in .env."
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
    """Take events and calls, keep the schedules, and share in their jobs."""
    check_tokens(settings)
    stop = _stop_signal()
    async with open_service(settings, isolated=True) as service:
        await service.runtime.engine.warm_up()
        monitor = Monitor(service, expects_events=True)
        platforms = build_platforms(settings, monitor)
        for platform in platforms:
            service.attach(platform)
        async with monitor.serving(), open_carrier(service) as carrier:
            service.repeat("Scheduling", partial(dispatch, service.runtime, carrier))
            log.info("Serving %s", " and ".join(platform.name for platform in platforms))

            async def finish() -> None:
                with suppress(TimeoutError):
                    async with asyncio.timeout(FINISH_SECONDS):
                        await asyncio.gather(service.finish_calls(), carrier.finish())
                await service.close()

            await _run_until(stop, [platform.run() for platform in platforms], finish)


async def work(settings: Settings) -> None:
    """Do the jobs of schedules, and nothing else."""
    check_tokens(settings)
    if not settings.database_url.startswith("postgres"):
        raise MatomeError(
            "`matome worker` needs a PostgreSQL MATOME_DATABASE_URL. On SQLite, `matome run` does it all."
        )
    stop = _stop_signal()
    async with open_service(settings, isolated=True) as service:
        await service.runtime.engine.warm_up()
        monitor = Monitor(service, expects_events=False)

        async def take_jobs() -> None:
            async with AsyncExitStack() as stack:
                for platform in build_platforms(settings, service):
                    stack.push_async_callback(platform.close)
                    await platform.sign_in()
                    service.attach(platform, mirror=False)
                await stack.enter_async_context(open_carrier(service))
                log.info("Taking jobs")
                await asyncio.Event().wait()

        async with monitor.serving():
            await _run_until(stop, [take_jobs()], service.close)


def _stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has only Ctrl-C, which cancels instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def _run_until(
    stop: asyncio.Event, parts: list[Coroutine[Any, Any, None]], finish: Callable[[], Awaitable[None]]
) -> None:
    """Run the parts until told to stop, or one fails. They are cancelled only after `finish`."""
    tasks = [asyncio.create_task(each) for each in (*parts, stop.wait())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        log.info("Stopping")
        await finish()
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
