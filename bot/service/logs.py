"""Logs that hold no message text and no token."""

import logging
import traceback
from typing import Any

from bot.platform import PlatformError
from bot.settings import Settings
from core.errors import MatomeError
from core.text.secrets import CUT, redact


def describe(error: BaseException) -> str:
    """Say what failed and where. A library's own words are left out: they can quote the data at fault."""
    if isinstance(error, PlatformError | MatomeError):
        return f"{type(error).__name__}: {error}"
    code = getattr(getattr(error, "orig", None), "sqlite_errorname", None) or getattr(error, "errno", None)
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    return f"{type(error).__name__}{f' ({code})' if code else ''}\n{frames}"


class _Formatter(logging.Formatter):
    def __init__(self, tokens: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._tokens = tokens

    def formatException(self, ei: Any) -> str:  # noqa: N802
        return describe(ei[1]) if ei[1] else ""

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for token in self._tokens:
            line = line.replace(token, CUT)
        return redact(line)


def configure(settings: Settings) -> None:
    """Log to standard error. The level is Matome's own: below warnings, the SDKs print whole payloads."""
    tokens = (settings.slack_bot_token, settings.slack_app_token, settings.discord_token)
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter([token.get_secret_value() for token in tokens if token]))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(settings.log_level.upper())
