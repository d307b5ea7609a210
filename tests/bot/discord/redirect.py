"""Points discord.py at a stand-in. It has no setting for that, and Matome needs none."""

from contextlib import contextmanager
from unittest import mock

import yarl
from discord import Client
from discord.gateway import DiscordWebSocket
from discord.http import Route


@contextmanager
def point_sdk_at(url):
    with (
        mock.patch.object(Route, "BASE", f"{url}/api/v10"),
        mock.patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"{url}/gateway")),
        mock.patch.object(Client, "before_identify_hook", mock.AsyncMock()),  # a pause of five seconds
    ):
        yield


def main_at(url):
    from bot.cli import main

    with point_sdk_at(url):
        main()
