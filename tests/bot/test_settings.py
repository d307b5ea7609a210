import os
import re
from pathlib import Path

import pytest

from bot.settings import PREFIX, Settings, load_settings
from core.errors import MatomeError

ROOT = Path(__file__).parents[2]
NAMES = {(field.validation_alias or PREFIX + name).upper() for name, field in Settings.model_fields.items()}


@pytest.fixture(autouse=True)
def bare(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in NAMES & os.environ.keys():
        monkeypatch.delenv(name)


def test_the_environment_overrides_the_file_and_tokens_are_never_shown(monkeypatch):
    Path(".env").write_text("DISCORD_TOKEN=swordfish\nMATOME_LANGUAGE=ja\nMATOME_RETENTION_DAYS=7\n")
    monkeypatch.setenv("MATOME_LANGUAGE", "zh")
    monkeypatch.setenv("MATOME_DISCORD_SHARD_COUNT", "4")
    monkeypatch.setenv("MATOME_DISCORD_SHARD_IDS", "0, 3")
    settings = load_settings()
    assert (settings.language, settings.retention_days, settings.discord_shard_ids) == ("zh", 7, (0, 3))
    assert settings.discord_token.get_secret_value() == "swordfish"
    assert "swordfish" not in repr(settings)


@pytest.mark.parametrize(
    "line",
    [
        "MATOME_TIMEZONE=Tokyo",
        "MATOME_TIMEZONE=Asia",
        "MATOME_RETENTION_DAYS=0",
        "MATOME_LANGUAGE=fr",
        "MATOME_DISCORD_SHARD_IDS=2",
    ],
)
def test_a_bad_setting_is_named(line):
    Path(".env").write_text(line)
    with pytest.raises(MatomeError, match=line.split("=")[0]):
        load_settings()


def test_a_file_that_is_not_text_is_named():
    Path(".env").write_bytes(b"\xff\xfe\x00")
    with pytest.raises(MatomeError, match=r"\.env cannot be read"):
        load_settings()


def test_the_example_file_changes_no_default():
    defaults = load_settings()
    Path(".env").write_bytes((ROOT / ".env.example").read_bytes())
    assert load_settings() == defaults


@pytest.mark.parametrize("page", [".env.example", "docs/settings.md"])
def test_every_setting_is_documented(page):
    assert set(re.findall(r"\b(?:MATOME|SLACK|DISCORD)_[A-Z_]+", (ROOT / page).read_text("utf-8"))) == NAMES
