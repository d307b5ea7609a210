"""What every part of the service works with."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from bot.engine import Engine
from bot.platform import Platform, UnavailableError
from bot.reply import Button
from bot.service.chores import Chore
from bot.settings import Settings
from bot.store import Store, people
from bot.wording import Phrase


class RefusedError(Exception):
    """A request that will not be met, with the reason to give the asker."""

    def __init__(self, reason: Phrase, **values: object) -> None:
        super().__init__(reason.en)
        self.reason = reason
        self.values = values


@dataclass(frozen=True, slots=True)
class Runtime:
    """The settings, the store, the engine and the platforms."""

    settings: Settings
    store: Store
    engine: Engine
    platforms: list[Platform] = field(default_factory=list)
    readers: dict[str, Chore] = field(default_factory=dict)  # of history, by the platform's name

    def now(self) -> datetime:
        return self.store.clock()

    def serves(self, workspace: str) -> bool:
        return any(platform.serves(workspace) for platform in self.platforms)

    def platform(self, workspace: str) -> Platform:
        for platform in self.platforms:
            if platform.serves(workspace):
                return platform
        raise UnavailableError(f"no platform serves workspace {workspace}")

    async def offer(self, label: str, workspace: str, kind: str, payload: object, asker: str = "") -> Button:
        """Make a button, whose payload comes back as JSON to the handler of its kind; for `asker` alone."""
        offer = people.Offer(
            secrets.token_hex(12), workspace, asker, kind, msgspec.json.encode(payload).decode()
        )
        await self.store.write(people.add_offer, offer, self.now())
        return Button(label, offer.id)
