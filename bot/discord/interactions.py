"""Acknowledging a command or a button, and handing it to the service with a private way to answer."""

import logging
from collections.abc import Mapping
from contextlib import suppress

import discord

from bot.discord import rendering
from bot.discord.errors import translated_errors
from bot.events import Place
from bot.platform import Call, Inbox, PlatformError
from bot.reply import Reply
from bot.requests import Press, Request

log = logging.getLogger(__name__)


async def answer(
    inbox: Inbox, interaction: discord.Interaction, request: Request | str, home: str = ""
) -> None:
    """`home` is the server that a direct message is about."""
    place = _place(interaction, str(interaction.guild_id or home))
    thinking = not isinstance(request, Press)  # a button may have nothing to say to its presser

    async def respond(reply: Reply) -> None:
        nonlocal thinking
        view = rendering.buttons(reply, place.workspace)
        with translated_errors():
            await interaction.followup.send(embeds=rendering.embeds(reply), view=view, ephemeral=True)
        thinking = False

    try:
        with translated_errors():
            await interaction.response.defer(ephemeral=True, thinking=thinking)
    except PlatformError as error:
        log.warning("A Discord interaction expired, or another process took it: %s", error)
        return
    call = Call(
        id=str(interaction.id),
        asker=str(interaction.user.id),
        place=place,
        request=request,
        respond=respond,
        locale=interaction.locale.value,
    )
    await inbox.handle(call)
    if thinking:
        with suppress(PlatformError), translated_errors():
            await interaction.delete_original_response()


async def answer_press(inbox: Inbox, interaction: discord.Interaction) -> None:
    """Answer an interaction if it is a press of one of Matome's buttons."""
    data: Mapping[str, object] = interaction.data or {}
    if button := rendering.read_button(str(data.get("custom_id"))):
        home, value = button
        await answer(inbox, interaction, Press(value), home)


def _place(interaction: discord.Interaction, workspace: str) -> Place:
    channel = interaction.channel
    if isinstance(channel, discord.Thread):
        return Place(workspace, str(channel.parent_id), str(channel.id))
    return Place(workspace, str(interaction.channel_id))
