import logging

import pytest

from bot.service import logs
from bot.settings import Settings


@pytest.fixture
def own_logging(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    levels = {logger: logger.level for logger in (logging.root, logging.getLogger("bot"))}
    yield
    for logger, level in levels.items():
        logger.setLevel(level)


def test_a_library_can_log_no_payload_no_token_and_no_quoted_data(capsys, own_logging):
    logs.configure(Settings(_env_file=None, discord_token="swordfish", log_level="debug"))
    library, private = logging.getLogger("library"), "layoffs"
    library.debug("received %s", private)
    library.warning("could not sign in with %s", "swordfish")
    try:
        int(private)
    except ValueError:
        library.exception("a listener failed")
    logging.getLogger("bot.service").debug("our own detail")

    logged = capsys.readouterr().err
    assert all(
        words in logged for words in ("could not sign in", "ValueError", "test_logs.py", "our own detail")
    )
    assert private not in logged
    assert "swordfish" not in logged
