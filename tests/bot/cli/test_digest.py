import io
import json
import subprocess
import sys
import tomllib

import pytest

from core.methods import METHODS
from tests.bot.files.samples import EXAMPLES, NOON, said, slack_export, write, zipped


def picks(digest):
    return [pick for topic in digest["topics"] for pick in topic["posts"]]


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
def test_every_quote_of_an_example_is_its_authors_own_words(digest, language):
    example = EXAMPLES / f"{language}.jsonl"
    posts = {post["id"]: post for post in json.loads(example.read_bytes())["posts"]}
    found = digest(example)
    assert found["considered"] == len(posts)
    assert len(picks(found)) >= 4
    for quote in (
        *picks(found),
        *(each for pick in picks(found) for each in pick["context"]),
        *found["unanswered"],
    ):
        post = posts[quote["id"]]
        assert quote["author"] == post["author"]
        assert all(piece.strip() in " ".join(post["text"].split()) for piece in quote["quote"].split("…"))


@pytest.mark.parametrize(
    ("format_", "start"),
    [
        ("text", "release · 2026-11-17 08:47 – 17:22 UTC-05:00"),
        ("markdown", "# release"),
        ("html", "<!doctype html>"),
    ],
)
def test_each_display(matome, format_, start):
    status, output, _ = matome("digest", EXAMPLES / "en.jsonl", "--format", format_)
    assert status == 0
    assert output.lstrip().startswith(start)
    assert "of 79 messages" in output


def test_options_reach_the_engine(digest):
    example = EXAMPLES / "en.jsonl"
    assert len(picks(digest(example, "--posts", 2))) == 2
    assert len(picks(digest(example, "--length", "short"))) < len(picks(digest(example)))
    assert {pick["author"] for pick in picks(digest(example, "--from", "@Priya"))} == {"priya"}
    assert any(
        "migration" in pick["quote"] for pick in picks(digest(example, "--about", "migration", "--posts", 2))
    )
    assert {"decision" in pick["acts"] for pick in picks(digest(example, "--only", "decisions"))} == {True}
    assert digest(example, "--since", "2026-11-17T17:00")["considered"] == 4


def test_a_new_reply_is_shown_with_its_old_parent_and_its_link(digest, tmp_path):
    question = said(0, "How do I rotate the staging certificate?")
    answer = said(
        86400 * 9, "Run make rotate-certs on the bastion, then restart nginx.", "U2", thread_ts=question["ts"]
    )
    export = slack_export(tmp_path / "export", ops={"2026-11-17": [question], "2026-11-26": [answer]})
    found = digest(export, "--since", "2026-11-25")
    [pick] = picks(found)
    assert (found["thread"], found["considered"]) == ("ops", 1)
    assert pick["link"].startswith(f"https://slack.com/archives/C1/p{NOON + 86400 * 9}000100")
    assert [each["id"] for each in pick["context"]] == [question["ts"]]


def test_an_empty_period_was_quiet(matome):
    status, output, _ = matome("digest", EXAMPLES / "ja.jsonl", "--until", "2026-01-01")
    assert status == 0
    assert "静かでした" in output


@pytest.mark.parametrize("text", ["Ship it.", "🎉🎉", ""])
@pytest.mark.parametrize("format_", ["text", "markdown", "html", "json"])
def test_one_bare_post_gives_a_digest(matome, tmp_path, text, format_):
    file = write(tmp_path / "a.jsonl", {"id": "solo", "posts": [{"id": "1", "text": text}]})
    status, output, _ = matome("digest", file, "--format", format_)
    assert status == 0
    assert "solo" in output
    assert text != "Ship it." or text in output


def test_standard_input_takes_text_or_a_zip(digest, monkeypatch, tmp_path):
    export = slack_export(tmp_path / "export", ops={"2026-11-17": [said(0, "We ship on Thursday.")]})
    for file in (EXAMPLES / "zh.jsonl", zipped(export, tmp_path / "a.zip")):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
        assert digest("-") == digest(file)


def test_an_option_overrules_the_environment_which_overrules_dotenv(matome, monkeypatch, tmp_path):
    def first_line(*options):
        return matome("digest", EXAMPLES / "en.jsonl", *options)[1].splitlines()[0]

    write(tmp_path / ".env", "MATOME_TIMEZONE=Asia/Tokyo\nMATOME_LANGUAGE=ja\nMATOME_MODEL=\n")
    assert "2026-11-17 22:47 – 2026-11-18 07:22 Asia/Tokyo · 79件中" in first_line()
    monkeypatch.setenv("MATOME_TIMEZONE", "Europe/Paris")
    assert "Europe/Paris" in first_line()
    assert "22:22 UTC" in first_line("--timezone", "utc")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent\x1b[2J\n.json"], r"absent\x1b[2J\n.json: No such file or directory"),
        ([EXAMPLES / "README.md"], "README.md: not a Slack or Discord export"),
        ([EXAMPLES, "--channel", "nope"], "It has: release, 物流センター, 手游运营"),
        ([EXAMPLES, "--since", "whenever"], "cannot read 'whenever'"),
        ([EXAMPLES, "--timezone", "Mars/Olympus"], "Unknown time zone"),
        ([EXAMPLES, "--encoding", "rot13"], "Unknown encoding"),
        ([EXAMPLES, "--method", "magic"], "magic"),
        ([EXAMPLES, "--model", "nowhere"], "nowhere"),
    ],
)
def test_a_problem_is_one_line_and_a_failure(matome, arguments, cause):
    status, output, errors = matome("digest", *arguments)
    assert (status, output) == (1, "")
    assert errors.startswith("matome: ")
    assert errors.count("\n") == 1
    assert cause in errors


def test_a_terminal_shows_progress_beside_the_output(matome, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, output, errors = matome("digest", EXAMPLES / "en.jsonl", "--format", "json")
    assert "100%" in errors
    assert json.loads(output)["considered"] == 79


def test_methods_lists_each_with_its_description(matome):
    _, output, _ = matome("methods")
    assert dict(line.split(maxsplit=1) for line in output.splitlines()) == {
        name: entry.description for name, entry in METHODS.items()
    }


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-c", "from bot.cli import main; main()", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=EXAMPLES.parent)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "pydantic", "sqlalchemy", "rich", "jinja2", "aiohttp"})


def test_version_is_the_projects():
    project = tomllib.loads((EXAMPLES.parent / "pyproject.toml").read_text())["project"]
    result = subprocess.run([sys.executable, "-m", "bot.cli", "--version"], capture_output=True, text=True)
    assert result.stdout == f"matome {project['version']}\n"
