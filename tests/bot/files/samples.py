"""Small exports, written to a folder, and ways to read them."""

import json
import zipfile
from pathlib import Path

import pytest

from bot.files.channel import Reading
from bot.files.readers import read
from core.errors import MatomeError

EXAMPLES = Path(__file__).parents[3] / "examples"
NOON = 1794916800  # 2026-11-17 12:00 UTC


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def channels(path, **reading):
    return list(read(path, Reading(**reading)))


def posts(path, **reading):
    [channel] = channels(path, **reading)
    return list(channel.posts)


def refusal(path, **reading):
    with pytest.raises(MatomeError) as caught:
        channels(path, **reading)
    return str(caught.value)


def said(seconds, text, user="U1", **more):
    return {"type": "message", "ts": f"{NOON + seconds}.000100", "user": user, "text": text, **more}


def slack_export(root, **days_by_channel):
    users = [
        {"id": "U1", "name": "aiko.s", "profile": {"display_name": "aiko"}},
        {"id": "U2", "name": "ben", "profile": {"display_name": "", "real_name": "Ben Okafor"}},
        {"id": "U9", "name": "deploybot", "is_bot": True},
    ]
    write(root / "users.json", users)
    write(
        root / "channels.json", [{"id": f"C{n}", "name": name} for n, name in enumerate(days_by_channel, 1)]
    )
    for name, days in days_by_channel.items():
        for day, messages in days.items():
            write(root / name / f"{day}.json", messages)
    return root


def zipped(folder, path, prefix=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.rglob("*"):
            archive.write(file, prefix + file.relative_to(folder).as_posix())
    return path


def discord_message(id_, content, **more):
    author = {"id": "7", "name": "aiko_s", "nickname": "aiko", "isBot": False}
    stamp = f"2026-11-17T12:{id_:02}:00+09:00"
    return {
        "id": str(id_),
        "type": "Default",
        "timestamp": stamp,
        "content": content,
        "author": author,
        **more,
    }


def discord_export(path, *messages, channel=None):
    channel = channel or {"id": "200", "type": "GuildTextChat", "name": "🛠help"}
    return write(path, {"guild": {"id": "100", "name": "Shop"}, "channel": channel, "messages": messages})
