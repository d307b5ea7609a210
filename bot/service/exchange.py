"""One call being answered: who asked, in what language and zone, and how to reach them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from zoneinfo import ZoneInfo

from bot.platform import Call, Person, Platform, PlatformError
from bot.reply import Reply, say
from bot.requests.zones import zone_names
from bot.service import sending
from bot.service.runtime import Runtime
from bot.store import people
from bot.wording import Language, Phrase, language_of


@dataclass(slots=True)
class Exchange:
    """What a handler is given."""

    runtime: Runtime
    platform: Platform
    call: Call
    person: Person
    language: Language
    zone: ZoneInfo | None = None  # None if neither the platform, the asker nor the operator has named one

    @classmethod
    def open(cls, runtime: Runtime, call: Call) -> Self:
        """Begin with what the call itself says, which is enough to report a failure."""
        language = language_of(call.locale) or runtime.settings.language
        return cls(
            runtime, runtime.platform(call.place.workspace), call, Person(id=call.asker, name=""), language
        )

    @property
    def workspace(self) -> str:
        return self.call.place.workspace

    async def meet(self) -> None:
        """Learn the asker's name, zone and language."""
        store, settings = self.runtime.store, self.runtime.settings
        with suppress(PlatformError):  # unknown, they are no admin; and `optout` must work all the same
            self.person = await self.platform.person(self.workspace, self.call.asker)
        chosen = await store.read(people.preferences, self.workspace, self.call.asker)
        spoken = language_of(self.call.locale)
        # On Discord only commands carry the language, and mentions need it too.
        if spoken and spoken != chosen.language:
            await store.write(people.prefer, self.workspace, self.call.asker, language=spoken)
        self.language = spoken or language_of(self.person.locale) or chosen.language or settings.language
        zone = zone_names().get((self.person.zone or chosen.zone or "").lower())
        self.zone = ZoneInfo(zone) if zone else settings.timezone

    async def tell(self, reply: Reply) -> None:
        """Show a reply to the asker alone: by direct message, if the platform has no other way."""
        if respond := self.call.respond:
            await sending.send(reply, self.platform.fits, respond)
        else:
            place = await self.platform.direct(self.workspace, self.call.asker)
            await sending.post(self.runtime, place, reply)

    async def say(self, phrase: Phrase, **values: object) -> None:
        await self.tell(say(phrase(self.language, **values)))

    async def remark(self, reply: Reply) -> None:
        """Show a reply that gives nothing away: where it was asked, if it cannot be private there."""
        if self.call.answer_in and not self.call.respond:
            with suppress(PlatformError):  # that Matome cannot post there is often the very thing to say
                return await sending.post(self.runtime, self.call.answer_in, reply)
        return await self.tell(reply)
