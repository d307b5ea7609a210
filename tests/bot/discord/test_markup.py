import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord.markup import message_text, plain_text

NAMES = {("user", "1"): "aiko", ("role", "2"): "ops", ("channel", "3"): "release", ("user", "4"): "a||b"}


def names(kind, id_):
    return NAMES.get((kind, id_))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<@1> <@!1> ask <@&2> in <#3>", "@aiko @aiko ask @ops in #release"),
        ("<@9> left <#9>", "@unknown-user left #unknown-channel"),
        ("done <:party:123> <a:wave:456>", "done :party: :wave:"),
        ("run </digest-status:123>", "run /digest-status"),
        ("freeze at <t:1798880400:R>", "freeze at 2027-01-02 09:00 UTC"),
        ("see [the plan](https://a.example/x_(y))", "see the plan (https://a.example/x_(y))"),
        ('[plan](<https://a.example/x> "title")', "plan (https://a.example/x)"),
        ("[https://a.example](https://a.example)", "https://a.example"),
        ("<https://a.example/x>を見て", "https://a.example/x を見て"),
        ("https://a.example/_x_/*y*", "https://a.example/_x_/*y*"),
        ("he said\n>>> one\ntwo", "he said\n> one\n> two"),
        ("# Plan\n-# small\n> ## quoted\n#general", "Plan\nsmall\n> quoted\n#general"),
        ("**bold** *it* ***both*** __two words__ _so_", "bold it both two words so"),
        ("**明日**リリース、**ask <@1>**", "明日リリース、ask @aiko"),
        ("**see https://a.example/x** now", "see https://a.example/x now"),
        ("2*3*4, 2**8 or 2**9, a_b_c, __init__.py", "2*3*4, 2**8 or 2**9, a_b_c, __init__.py"),
        ("* one\n* two", "* one\n* two"),
        ("`<@1> **x**` ```\n>>> 1\n# a\n```", "`<@1> **x**` ```\n>>> 1\n# a\n```"),
        ("~~Monday~~ ||https://a.example|| **||x||**", "~~Monday~~ ||https://a.example|| ||x||"),
        (r"\*not italic\* C:\Users ¯\_(ツ)_/¯", r"*not italic* C:\Users ¯\_(ツ)_/¯"),
    ],
)
def test_markup_becomes_plain_text(content, expected):
    assert plain_text(content, names) == expected


@pytest.mark.parametrize("before", [r"\|\|", r"\||", "<@4>"])
def test_literal_bars_cannot_turn_a_spoiler_inside_out(before):
    assert plain_text(f"{before} then ||the ending||", names).split("||")[1] == "the ending"


@given(st.lists(st.sampled_from([*"*_`|~<>[]()\\\n a", ">>> ", "<@1>", "<t:1>", "https://a"])).map("".join))
def test_any_markup_is_accepted_and_keeps_its_words(content):
    assert plain_text(f"{content} last").endswith("last")


def test_deep_quotations_are_accepted():
    assert plain_text(">>> " * 990 + "x") == "> x"


def test_a_forward_is_read_from_its_snapshot_as_a_quotation():
    snapshot = {"message": {"content": "ship it\nask <@1>", "embeds": [{"description": "v2"}]}}
    message = {"content": "", "message_snapshots": [snapshot]}
    assert message_text(message, names) == "> ship it\n> ask @aiko\n> v2"


def test_embeds_polls_captions_and_components_are_read():
    message = {
        "embeds": [{"title": "Deploy", "description": "**done**", "fields": [{"name": "v", "value": "2"}]}],
        "poll": {
            "question": {"text": "When?"},
            "answers": [{"poll_media": {"text": d}} for d in ("Mon", "Tue")],
        },
        "attachments": [{"filename": "a.png", "description": "the graph"}],
        "components": [{"type": 17, "components": [{"type": 10, "content": "Release notes"}]}],
    }
    assert message_text(message) == "Release notes\nDeploy\ndone\nv: 2\nWhen?\nMon / Tue\nthe graph"


def test_link_previews_and_hidden_files_are_not_the_authors_words():
    message = {
        "content": "https://a.example",
        "embeds": [{"type": "article", "title": "News"}, {"url": "https://a.example", "title": "Page"}],
        "attachments": [{"filename": "SPOILER_a.png", "description": "he dies"}],
        "components": [{"type": 17, "spoiler": True, "components": [{"type": 10, "content": "he dies"}]}],
    }
    assert message_text(message) == "https://a.example"


def test_reading_markup_does_not_load_the_sdk():
    check = "import sys, bot.discord.markup; sys.exit('discord' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
