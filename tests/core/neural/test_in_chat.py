"""A written summary on each platform, from the settings to the screen."""

import pytest

pytest.importorskip("torch")

from bot.wording.digest import GENERATED
from tests.bot.scenarios.conftest import aiko, chat  # noqa: F401
from tests.bot.scenarios.lines import DECISION
from tests.core.neural.samples import MARKUP, repeater


async def test_a_summary_is_marked_escaped_and_above_its_quotes(chat, aiko, tmp_path):  # noqa: F811
    repeater(MARKUP).save(tmp_path)
    release = chat.channel("release", [aiko])
    await chat.start(method="pointer-generator", model=tmp_path)
    said = chat.say(release, aiko, DECISION)
    shown = await chat.ask(release, aiko)
    assert shown.text.index(GENERATED("en")) < shown.text.index(MARKUP) < shown.text.index(DECISION)
    assert shown.links == [said.link]
    assert not shown.pings
