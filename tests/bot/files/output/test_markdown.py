from hypothesis import given, settings
from markdown_it import MarkdownIt

from tests.bot.files.output.reports import day, markup, one_pick, written

PARSER = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def test_a_pick_and_its_context_are_one_item():
    assert (
        "## checkout · retry\n\n"
        "- **Q** aiko [09:00](https://chat.example/0) “Why does checkout time out?”  \n"
        "  **✓** ben [10:40](https://chat.example/100) “It was the retry limit. …”\n"
    ) in written("markdown", day())


def test_an_address_is_a_link_unless_it_was_cut():
    shown = written("markdown", one_pick("see https://a.example/x_y. or https://a.example/lo…"))
    assert "see <https://a.example/x_y>. or https://a.example/lo…" in shown


@settings(max_examples=200)
@given(text=markup, author=markup.filter(lambda name: len(name) <= 80))
def test_text_stays_text(text, author):
    tokens = PARSER.parse(written("markdown", one_pick(text, author, link="")))
    plain = PARSER.parse(written("markdown", one_pick("a", "b", link="")))
    assert [token.type for token in tokens] == [token.type for token in plain]
    parts = [token for token in tokens if token.type == "inline"][-1].children
    assert all(part.type == "text" or part.markup == "autolink" for part in parts)
    assert "".join(part.content for part in parts) == f"{author} 09:00 “{text}”"
