import pytest

from bot.cli import main


@pytest.fixture
def matome(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bot.service.logs.configure", lambda _: None)  # it would unhook pytest's capture
    for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "DISCORD_TOKEN", "MATOME_DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)

    def call(command, **environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        with pytest.raises(SystemExit) as stopped:
            main([command])
        return stopped.value.code, "".join(capsys.readouterr())

    return call


@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        ({}, "SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or DISCORD_TOKEN"),
        ({"SLACK_BOT_TOKEN": "x"}, "needs SLACK_APP_TOKEN"),
    ],
)
def test_without_tokens_run_says_what_to_set_and_creates_nothing(matome, tmp_path, environment, advice):
    status, output = matome("run", **environment)
    assert (status, output.count("\n")) == (1, 1)
    assert advice in output
    assert not list(tmp_path.iterdir())


def test_doctor_reports_every_problem_with_its_fix(matome, tmp_path):
    status, output = matome("doctor", MATOME_DATABASE_URL=f"sqlite:///{tmp_path}", MATOME_METHOD="magic")
    assert (status, output.count("✗"), output.count("Fix:")) == (1, 3, 3)
    assert all(name in output for name in ("MATOME_DATABASE_URL", "MATOME_METHOD", "DISCORD_TOKEN"))


def test_doctor_passes_a_new_database_and_the_default_method(matome):
    _, output = matome("doctor")
    assert output.count("✓") == 2
