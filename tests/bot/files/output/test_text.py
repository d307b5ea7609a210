import io

import pytest
from hypothesis import given
from rich.cells import cell_len
from rich.text import Text

from tests.bot.files.output.reports import day, markup, one_pick, written


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_pipe_gets_aligned_plain_lines_with_each_link_below():
    assert written("text", day()).splitlines() == [
        "#release · 2026-11-17 09:00 – 15:50 UTC · 2 of 13 messages",
        "",
        "checkout · retry",
        "  Q        aiko  09:00  Why does checkout time out?",
        "                        https://chat.example/0",
        "  ✓        ben   10:40  It was the retry limit. …",
        "                        https://chat.example/100",
        "",
        "date",
        "  Decided  陈静  15:40  Thursday then",
        "                        https://chat.example/400",
        "",
        "Still unanswered",
        "           dana  15:50  Who owns the status page?",
        "                        https://chat.example/410",
    ]


@pytest.mark.parametrize("columns", [30, 80])
def test_a_terminal_gets_wrapped_quotes_and_linked_times(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("TERM", "xterm-256color")
    shown = written("text", one_pick("棚卸しは月曜です。" * 20), out=Terminal())
    lines = Text.from_ansi(shown).plain.splitlines()[1:]
    assert ";https://chat.example/0\x1b\\" in shown
    assert max(map(cell_len, lines)) <= columns
    assert "棚卸しは月曜です。" * 20 in "".join(map(str.strip, lines))


@given(markup)
def test_text_stays_text(text):
    assert f"  {text}  09:00  {text}\n" in written("text", one_pick(text, text))
