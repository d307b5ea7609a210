"""The manifest, `doctor`, and starting with the wrong tokens."""

import json

import jsonschema
import pytest

from bot.slack.adapter import SlackPlatform
from core.errors import MatomeError
from tests.bot.slack.loopback import APP_TOKEN, BOT_TOKEN, MANIFEST
from tests.bot.slack.rules import SPECS


@pytest.mark.skipif(not SPECS.exists(), reason="needs a copy of Slack's manifest schemas")
@pytest.mark.parametrize("version", ["1.0.0", "2.0.0"])
def test_the_manifest_meets_slacks_schema(version):
    schema = json.loads((SPECS / "slack-manifest" / f"manifest.schema.{version}.json").read_text())
    jsonschema.validate(MANIFEST, schema)


async def problems(slack, inbox, **settings):
    findings = await SlackPlatform(slack.settings(**settings), inbox).check()
    assert not any(token in repr(findings) for token in (APP_TOKEN, BOT_TOKEN, "wrong"))
    return [f"{each.text}: {each.fix}" for each in findings if each.fix]


async def test_an_app_made_from_the_manifest_needs_only_an_invitation(slack, team, inbox):
    [problem] = await problems(slack, inbox)
    assert "/invite @Matome" in problem
    assert await problems(slack, inbox, join_public_channels=True) == []
    team.add_channel("ops")
    assert await problems(slack, inbox) == []


async def test_doctor_names_the_missing_scopes(slack, team, inbox):
    team.add_channel("ops")
    slack.api.scopes -= {"groups:history", "channels:join"}
    [problem] = await problems(slack, inbox)
    assert "Add groups:history to" in problem
    [problem] = await problems(slack, inbox, join_public_channels=True)
    assert "Add channels:join, groups:history to" in problem


@pytest.mark.parametrize(
    ("setting", "token"),
    [("slack_bot_token", "xoxb-wrong"), ("slack_app_token", "xapp-wrong"), ("slack_app_token", None)],
)
async def test_a_bad_token_is_named_and_never_shown(slack, team, inbox, setting, token):
    team.add_channel("ops")
    [problem] = await problems(slack, inbox, **{setting: token})
    assert f"Set {setting.upper()}" in problem
    with pytest.raises(MatomeError, match=f"Set {setting.upper()}") as refusal:
        await SlackPlatform(slack.settings(**{setting: token}), inbox).run()
    assert "wrong" not in str(refusal.value)


async def test_a_persons_token_is_refused(slack, inbox):
    answer = slack.api.auth_test()
    slack.api.auth_test = lambda: {key: value for key, value in answer.items() if key != "bot_id"}
    assert "person's token" in (await problems(slack, inbox))[0]
    with pytest.raises(MatomeError, match="Set SLACK_BOT_TOKEN"):
        await SlackPlatform(slack.settings(), inbox).run()


async def test_an_outage_is_not_blamed_on_the_token(slack, inbox):
    slack.fail("auth.test", 503, times=9)
    [problem] = await problems(slack, inbox)
    assert "cannot be reached" in problem
