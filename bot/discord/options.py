"""The typed options of the native commands, their completions and their translations."""

import re
from collections.abc import Callable
from enum import Enum

import discord
from discord import app_commands
from discord.app_commands import AppCommandChannel, AppCommandThread, Choice, Range, Transform, locale_str

from bot.requests import Ref, suggestions
from bot.requests.words import reference
from bot.wording import Language, language_of
from bot.wording import discord as wording
from core.methods import METHODS

CHOICE_CHARS = 100

Text = Range[str, 1, CHOICE_CHARS]
LongText = Range[str, 1, 2000]
Length = Enum("Length", {"short": "short", "long": "long"})
Only = Enum("Only", {"decisions": "decision", "actions": "action", "open": "open"})


class _ChannelPicker(app_commands.Transformer[discord.Client]):
    """Offers some types of channel. The SDK's own needs the chosen one to be in the live copy."""

    def __init__(self, *types: str) -> None:
        self._types = [discord.ChannelType[name] for name in types]

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return self._types

    async def transform(self, _: discord.Interaction, value: object) -> object:
        return value


_ROOMS = ("text", "news", "forum", "voice", "stage_voice")  # Discord's schema has no type for media channels
_THREADS = ("public_thread", "private_thread", "news_thread")
WholeChannel = Transform[AppCommandChannel, _ChannelPicker(*_ROOMS)]
AnyChannel = Transform[AppCommandChannel | AppCommandThread, _ChannelPicker(*_ROOMS, *_THREADS)]


def channel_and_thread(chosen: AppCommandChannel | AppCommandThread | None) -> tuple[Ref | None, str]:
    if isinstance(chosen, AppCommandThread):
        return Ref(str(chosen.parent_id)), str(chosen.id)
    return (Ref(str(chosen.id), chosen.name) if chosen else None), ""


def person_ref(person: discord.User | None) -> Ref | None:
    return Ref(str(person.id), person.display_name) if person else None


def channel_refs(typed: str | None) -> tuple[Ref, ...]:
    return tuple(map(reference, re.findall(r"<#\d+>|[^\s,、，<]+", typed or "")))


def _recurrences(typed: str, language: Language) -> list[str]:
    time = re.search(r"\d{1,2}:\d\d", typed)
    offers = [phrase(language, time=time[0] if time else "09:00") for phrase in wording.RECURRENCES]
    # Enter takes the first completion, so none may differ from a recurrence that is typed in full.
    return [offer for offer in offers if typed.lower() in offer] or [typed]


_COMPLETIONS: dict[str, Callable[[str, Language], list[str]]] = {
    "period": suggestions.periods,
    "when": _recurrences,
    "zone": lambda typed, _: suggestions.zones(typed),
    "method": lambda typed, _: [name for name in METHODS if typed.lower() in name],
}


def describe(command: app_commands.Command[app_commands.Group, ..., None]) -> None:
    """Give each option its description and completions, which go by its name."""
    phrases = {option.name: wording.OPTIONS[option.display_name] for option in command.parameters}
    app_commands.describe(**{name: locale_str(phrase.en) for name, phrase in phrases.items()})(command)
    for option in command.parameters:
        if option.name in _COMPLETIONS:
            _complete(command, option.name)


def _complete(command: app_commands.Command[app_commands.Group, ..., None], option: str) -> None:
    @command.autocomplete(option)
    async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        offers = _COMPLETIONS[option](typed.strip(), language_of(interaction.locale.value) or "en")
        choices = [Choice(name=each, value=each) for each in offers if 0 < len(each) <= CHOICE_CHARS]
        return choices[: suggestions.MOST]


class Translator(app_commands.Translator):
    """Translates all but the names of commands and options, so that one example works for everyone."""

    def __init__(self) -> None:
        phrases = (wording.MENU, *wording.COMMANDS.values(), *wording.OPTIONS.values(), *wording.CHOICES)
        self._phrases = {phrase.en: phrase for phrase in phrases}

    async def translate(
        self, string: locale_str, locale: discord.Locale, _: app_commands.TranslationContextTypes
    ) -> str | None:
        language, phrase = language_of(locale.value), self._phrases.get(string.message)
        return phrase(language) if phrase and language and language != "en" else None
