"""The operator's settings, from the environment or `.env`."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.wording import Language
from core.errors import MatomeError

PREFIX = "MATOME_"


class Settings(BaseSettings):
    """Each field is `MATOME_` and its name in capitals, except the tokens. docs/settings.md explains them."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )

    slack_bot_token: SecretStr | None = Field(default=None, validation_alias="slack_bot_token")
    slack_app_token: SecretStr | None = Field(default=None, validation_alias="slack_app_token")
    slack_api_url: str = "https://slack.com/api/"
    join_public_channels: bool = False

    discord_token: SecretStr | None = Field(default=None, validation_alias="discord_token")
    discord_shard_count: int | None = Field(default=None, ge=1)
    discord_shard_ids: Annotated[tuple[int, ...] | None, NoDecode] = None

    database_url: str = Field(default="sqlite:///matome.db", repr=False)  # it may hold a password
    retention_days: int = Field(default=90, ge=1, le=36500)

    timezone: ZoneInfo | None = None
    language: Language = "en"
    method: str = "coverage"
    model: Path | None = None
    requests_per_minute: int = Field(default=10, ge=1)
    metrics_port: int | None = Field(default=None, ge=1, le=65535)
    metrics_host: str = "127.0.0.1"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("discord_shard_ids", mode="before")
    @classmethod
    def _split_commas(cls, value: Any) -> Any:
        return value.split(",") if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if any(not 0 <= shard < (self.discord_shard_count or 0) for shard in self.discord_shard_ids or ()):
            raise ValueError("each of MATOME_DISCORD_SHARD_IDS must be below MATOME_DISCORD_SHARD_COUNT")
        return self


def load_settings() -> Settings:
    """Read the settings, or name the one at fault."""
    try:
        return Settings()
    except (OSError, UnicodeDecodeError) as error:
        raise MatomeError(f".env cannot be read: {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"{PREFIX}{fault['loc'][0]}".upper() if fault["loc"] else "Settings"
        raise MatomeError(f"{name}: {fault['msg'].removeprefix('Value error, ')}") from None
