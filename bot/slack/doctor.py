"""The Slack lines of `matome doctor`."""

import json
from importlib.resources import files

from bot.platform import Finding, PlatformError
from bot.slack.api import Api, TokenError
from bot.slack.identity import Identity

BOT_TOKEN_FIX = "Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-) under the app's OAuth & Permissions."
APP_TOKEN_FIX = (
    "Set SLACK_APP_TOKEN to an app-level token (xapp-) with the scope connections:write,"
    " made under the app's Basic Information."
)
NETWORK_FIX = "Check the network, the proxy and MATOME_SLACK_API_URL."
JOIN_SCOPE = "channels:join"


async def examine(api: Api, app_token: str, *, joins_channels: bool) -> list[Finding]:
    try:
        me = await Identity.fetch(api)
    except TokenError as error:
        return [Finding(f"Slack refuses the bot token ({error})", BOT_TOKEN_FIX)]
    except PlatformError as error:
        return [Finding(f"Slack cannot be reached ({error})", NETWORK_FIX)]
    if not me.bot:
        return [Finding("SLACK_BOT_TOKEN is a person's token, not the bot's", BOT_TOKEN_FIX)]
    return [
        Finding(f"Slack accepts the bot token for {me.team_name}"),
        await _socket(api, app_token),
        _scopes(me, joins_channels),
        await _invitations(api, joins_channels),
    ]


async def _socket(api: Api, app_token: str) -> Finding:
    if not app_token:
        return Finding("Slack's app-level token is not set", APP_TOKEN_FIX)
    try:
        await api.read("apps.connections.open", token=app_token)
    except PlatformError as error:
        return Finding(f"Slack gives no Socket Mode connection ({error})", APP_TOKEN_FIX)
    return Finding("Slack accepts the app-level token")


def _scopes(me: Identity, joins_channels: bool) -> Finding:
    manifest = json.loads(files(__package__).joinpath("manifest.json").read_text())
    needed = set(manifest["oauth_config"]["scopes"]["bot"]) - (set() if joins_channels else {JOIN_SCOPE})
    if missing := ", ".join(sorted(needed - me.scopes)):
        fix = f"Add {missing} to the Bot Token Scopes under OAuth & Permissions, then reinstall the app."
        return Finding(f"The Slack app lacks scopes: {missing}", fix)
    return Finding("The Slack app has every scope it needs")


async def _invitations(api: Api, joins_channels: bool) -> Finding:
    listing = api.items("users.conversations", "channels", types="public_channel,private_channel")
    try:
        count = len([channel async for channel in listing])
    except PlatformError as error:
        return Finding(
            f"Slack does not list Matome's channels ({error})", "Add any missing scope, and try again."
        )
    if count:
        return Finding(f"Matome is in {count} Slack channel{'s' * (count > 1)}")
    if joins_channels:
        return Finding("Matome will join the public Slack channels when it starts")
    fix = "Type /invite @Matome in each channel, or set MATOME_JOIN_PUBLIC_CHANNELS=true."
    return Finding("Matome is in no Slack channel", fix)
