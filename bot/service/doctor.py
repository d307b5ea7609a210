"""`matome doctor`: what is wrong with an installation, and how to fix it."""

from collections.abc import AsyncIterator

from bot.events import Event
from bot.platform import Call, Finding, PlatformError
from bot.service.running import build_platforms, check_tokens
from bot.settings import Settings
from bot.store import backlog, utc_now
from bot.store.database import Database
from core.errors import MatomeError
from core.methods import load_method


class _NoInbox:
    """A check connects to nothing that sends events."""

    async def record(self, *events: Event) -> None:
        raise MatomeError("`matome doctor` stores no events")

    async def handle(self, call: Call) -> None:
        raise MatomeError("`matome doctor` answers no calls")


async def examine(settings: Settings) -> AsyncIterator[tuple[str, list[Finding]]]:
    """The findings for each part, under its name."""
    yield "Database", [await _database(settings)]
    yield "Method", [_method(settings)]
    try:
        check_tokens(settings)
    except MatomeError as error:
        yield "Tokens", [Finding("A token is missing.", str(error))]
    for platform in build_platforms(settings, _NoInbox()):
        try:
            yield platform.name, await platform.check()
        except (PlatformError, MatomeError) as error:
            yield (
                platform.name,
                [Finding(str(error), "Check the token, and this machine's network and proxy.")],
            )


async def _database(settings: Settings) -> Finding:
    try:
        database = Database(settings.database_url)
    except MatomeError as error:
        return Finding(
            str(error), "Point MATOME_DATABASE_URL at a file or server that this user can write to."
        )
    try:
        channels = await database.read(backlog.mirrored)
        state = (
            "some history is yet to be read"
            if await database.read(backlog.workspaces, utc_now())
            else "no history to read"
        )
    finally:
        database.close()
    address = database.engine.url.set(query={}).render_as_string()
    return Finding(f"{address} is up to date. Channels: {len(channels)}; {state}.")


def _method(settings: Settings) -> Finding:
    try:
        load_method(settings.method, settings.model)
    except MatomeError as error:
        return Finding(
            str(error), "Correct MATOME_METHOD or MATOME_MODEL. `matome methods` lists the methods."
        )
    return Finding(f"{settings.method} loads.")
