"""Reading the history that events did not bring, one page at a time."""

import logging
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.events import Place
from bot.platform import GoneError, NotJoinedError, Page, Platform, RateLimitedError
from bot.service.chores import BUSY_SECONDS, retry_delay
from bot.service.logs import describe
from bot.service.runtime import Runtime
from bot.store import backlog, pages
from bot.store.backlog import Listing

log = logging.getLogger(__name__)

POLL_SECONDS = 30.0  # for work that another process queued
SURVEY_INTERVAL = timedelta(hours=1)  # Slack does not announce every removal


class _Survey(NamedTuple):
    """The next listing of a workspace's channels."""

    due: datetime
    joins: bool = False
    failures: int = 0


class Backfill:
    """Works through one platform's backlog, taking its workspaces in turn."""

    def __init__(self, runtime: Runtime, platform: Platform) -> None:
        self._runtime = runtime
        self._platform = platform
        self._surveys: dict[str, _Survey] = {}
        self._paused: dict[str, datetime] = {}

    def survey(self, workspace: str) -> None:
        """Have a workspace's channels listed, now and from time to time."""
        if self._platform.serves(workspace):
            self._surveys[workspace] = _Survey(
                self._runtime.now(), self._runtime.settings.join_public_channels
            )

    def forget(self, workspace: str) -> None:
        self._surveys.pop(workspace, None)

    async def step(self) -> float:
        due = await self._runtime.store.read(backlog.workspaces, self._runtime.now())
        for workspace, survey in self._surveys.items():
            due[workspace] = min(survey.due, due.get(workspace, survey.due))
        rest = POLL_SECONDS
        for workspace, retry_at in due.items():
            if not self._platform.serves(workspace):
                continue
            next_turn = max(retry_at, self._paused.get(workspace, retry_at))
            wait = (next_turn - self._runtime.now()).total_seconds()
            rest = min(rest, wait if wait > 0 else await self._take_turn(workspace))
        return rest

    async def _take_turn(self, workspace: str) -> float:
        store = self._runtime.store
        async with store.alone(f"history/{workspace}") as mine:
            if not mine:
                return BUSY_SECONDS
            if (survey := self._surveys.get(workspace)) and survey.due <= self._runtime.now():
                await self._try_survey(workspace, survey)
            elif listing := await store.read(backlog.next_listing, workspace, self._runtime.now()):
                await self._try_page(listing)
        return 0

    async def _try_survey(self, workspace: str, survey: _Survey) -> None:
        try:
            await self._survey(workspace, joins=survey.joins)
            following = _Survey(self._runtime.now() + SURVEY_INTERVAL)
        except Exception as error:
            log.warning("Could not list the channels of %s: %s", workspace, describe(error))
            due = self._runtime.now() + retry_delay(error, survey.failures)
            following = _Survey(due, survey.joins, survey.failures + 1)
        if self._surveys.get(workspace) is survey:  # or else it was called for again, or forgotten, meanwhile
            self._surveys[workspace] = following

    async def _survey(self, workspace: str, *, joins: bool) -> None:
        """Start on the channels that are new, and erase those that Matome has lost."""
        store, whole = self._runtime.store, Place(workspace, "")
        known = set(await store.read(backlog.mirrored, whole))
        try:
            if joins:
                await self._platform.join_public_channels(workspace)
            readable = {channel.place for channel in await self._platform.channels(workspace)}
        except GoneError:
            await self._erase(whole)
            self.forget(workspace)
            return
        await store.write(
            backlog.start_new, workspace, {place.channel for place in readable}, self._runtime.now()
        )
        for place in known - readable:
            try:
                lost = not (await self._platform.channel(place)).joined
            except (GoneError, NotJoinedError):
                lost = True
            if lost:
                await self._erase(place)

    async def _try_page(self, listing: Listing) -> None:
        try:
            await self._read_page(listing)
        except RateLimitedError as error:
            self._paused[listing.workspace] = self._runtime.now() + retry_delay(error, 0)
            await self._runtime.store.write(backlog.pause, listing.workspace, self._paused[listing.workspace])
        except Exception as error:
            log.warning("Could not read the history of %s: %s", listing.channel, describe(error))
            until = self._runtime.now() + retry_delay(error, listing.failures)
            await self._runtime.store.write(backlog.postpone, listing, until)

    async def _read_page(self, listing: Listing) -> None:
        store, place = self._runtime.store, listing.place
        if listing.thread != "" and await store.read(backlog.has_thread_been_read, place, listing.round):
            await store.write(pages.finish, listing, store.moment())
            return
        read_at, oldest = store.moment()
        fetch = self._platform.history if listing.kind == "history" else self._platform.threads
        try:
            page = await fetch(place, listing.cursor, oldest)
        except (GoneError, NotJoinedError):
            if not listing.thread:
                await self._erase(place)
                return
            page = Page()
        await store.write(pages.save, listing, page, read_at, store.moment())

    async def _erase(self, place: Place) -> None:
        log.info("Erasing %s, which Matome can no longer read", place.channel or place.workspace)
        await self._runtime.store.erase(place)
