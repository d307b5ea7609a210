"""The `matome` command as pip installed it, run from another folder. `.ci/wheel` points this at the wheel."""

import asyncio
import os
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT

import pytest

from tests.bot.scenarios.lines import DECISION
from tests.bot.slack.loopback import LoopbackSlack
from tests.bot.slack.rules import displayed
from tests.core.chats import EXAMPLES

COMMAND = os.environ.get("MATOME_TEST_COMMAND") or Path(sys.executable).with_name("matome")


async def start(folder, *arguments, **settings):
    ours = ("MATOME_", "DISCORD_", "SLACK_", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)} | settings
    return await asyncio.create_subprocess_exec(
        COMMAND, *arguments, cwd=folder, env=environment, stdout=PIPE, stderr=STDOUT
    )


async def output(process):
    text = (await process.communicate())[0].decode()
    assert process.returncode == 0, text
    return text


@pytest.mark.parametrize(
    ("language", "form", "words"),
    [("en", "text", "retry limit"), ("ja", "html", "用紙幅"), ("zh", "json", "补偿")],
)
async def test_digest(tmp_path, language, form, words):
    assert words in await output(
        await start(tmp_path, "digest", EXAMPLES / f"{language}.jsonl", "--format", form)
    )


async def test_run_and_doctor(tmp_path):
    async with LoopbackSlack() as slack:
        aiko = slack.workspace.add_user("aiko")
        channel = slack.workspace.add_channel("release", [aiko])
        bot = await start(tmp_path, "run", **slack.environment)
        try:
            await slack.connected()
            slack.workspace.post(channel, aiko, DECISION)
            await slack.settled()
            [answer] = await slack.command(channel, aiko, "").replied()
        finally:
            bot.terminate()
            await output(bot)
        assert DECISION in displayed(answer)
        assert "✓" in await output(await start(tmp_path, "doctor", **slack.environment))
