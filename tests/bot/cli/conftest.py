import json
import os

import pytest

from bot.cli import main


@pytest.fixture
def matome(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder with no settings, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("MATOME_")]:
        monkeypatch.delenv(name)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main([str(each) for each in arguments])
        return exit_.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def digest(matome):
    def run(*arguments):
        status, output, errors = matome("digest", *arguments, "--format", "json")
        assert (status, errors) == (0, "")
        return json.loads(output)

    return run
