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
    allowed = {room: room.permissions_for(me) for room in server.rooms()}
    visible = [room for room in allowed if allowed[room].view_channel]
    for permission, label in PERMISSIONS.items():
        # The SDK counts Embed Links as lost wherever Send Messages is.
        asked = [room for room in visible if permission != "embed_links" or allowed[room].send_messages]
        lacking = [f"#{room.name}" for room in asked if not getattr(allowed[room], permission)]
        if lacking and len(lacking) == len(asked):
            fix = f"Allow it for Matome's role, in the server's and the channels' settings, or open {link}"
            findings.append(Finding(f"{name}: Matome lacks {label}", fix))
        elif lacking:
            more = "…" if len(lacking) > NAMES_SHOWN else ""
            findings.append(
                Finding(f"{name}: Matome lacks {label} in {', '.join(lacking[:NAMES_SHOWN])}{more}")
            )
    return findings
