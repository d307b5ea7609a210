"""What `matome doctor` finds on Discord, and the invitation with the least permissions."""

import discord

from bot.discord.access import reads
from bot.discord.server import Server
from bot.platform import Finding

PERMISSIONS = {
    "view_channel": "View Channels",
    "read_message_history": "Read Message History",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
}
BAD_TOKEN = Finding(
    "Discord refuses DISCORD_TOKEN",
    "In the Developer Portal, open Bot, press Reset Token, and set DISCORD_TOKEN to the new one",
)
NO_INTENT = Finding(
    "Discord: the Message Content intent is off",
    "In the Developer Portal, open Bot and turn on Message Content Intent",
)
NAMES_SHOWN = 8


def invite_link(application_id: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(PERMISSIONS, True))
    return discord.utils.oauth_url(application_id, permissions=permissions)


async def examine(client: discord.Client) -> list[Finding]:
    application = await client.application_info()
    link = invite_link(application.id)
    findings = [Finding(f"Discord: signed in as {application.name}")]
    if not (application.flags.gateway_message_content or application.flags.gateway_message_content_limited):
        findings.append(NO_INTENT)
    if application.interactions_endpoint_url:
        fix = "In the Developer Portal, open General Information and clear Interactions Endpoint URL"
        findings.append(Finding("Discord: commands go to a web address, and not to Matome", fix))

    guilds = [guild.id async for guild in client.fetch_guilds(limit=None, with_counts=False)]
    if not guilds:
        return [*findings, Finding("Discord: Matome is in no server", f"Invite it: {link}")]
    for guild_id in guilds:
        findings += _examine_server(await Server.fetch(client, guild_id), link)
    return [*findings, Finding(f"Discord: to add Matome to another server, open {link}")]


def _examine_server(server: Server, link: str) -> list[Finding]:
    name, me = f"Discord, {server.guild.name}", server.me
    rooms = [room for room in server.rooms() if reads(me, room)]
    if not rooms:
        fix = f"Give its role View Channels and Read Message History, or invite it again: {link}"
        return [Finding(f"{name}: Matome can read no channel", fix)]

    findings = [Finding(f"{name}: Matome can read {len(rooms)} of {len(server.rooms())} channels")]
    visible = [room for room in server.rooms() if room.permissions_for(me).view_channel]
    for permission, label in PERMISSIONS.items():
        lacking = [room.name for room in visible if not getattr(room.permissions_for(me), permission)]
        if len(lacking) == len(visible):
            findings.append(Finding(f"{name}: Matome lacks {label}", f"Invite it again: {link}"))
        elif lacking and permission != "embed_links":  # the SDK counts that as lost with Send Messages
            shown = ", ".join(f"#{room}" for room in lacking[:NAMES_SHOWN]) + "…" * (
                len(lacking) > NAMES_SHOWN
            )
            findings.append(Finding(f"{name}: the permissions of {shown} deny Matome {label}"))
    return findings
