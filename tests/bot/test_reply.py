from hypothesis import given
from hypothesis import strategies as st

from bot.reply import Button, Heading, Item, Line, Note, Reply, split

LIMIT = 60
texts = st.integers(1, 20).map(lambda length: "x" * length)
items = (
    st.lists(texts.map(lambda text: Line("", "", "", "", text)), min_size=1, max_size=3).map(tuple).map(Item)
)
sections = st.tuples(texts.map(Heading), items) | st.tuples(items) | st.tuples(texts.map(Note))


def atoms(reply):
    return [atom for block in reply.blocks for atom in (block.lines if isinstance(block, Item) else [block])]


def fits(reply):
    return len(reply.title) + sum(len(atom.text) for atom in atoms(reply)) + 5 * len(reply.buttons) <= LIMIT


@given(st.lists(sections, min_size=1, max_size=12))
def test_a_split_fits_loses_nothing_and_strands_no_heading(sections):
    reply = Reply("title", sum(sections, ()), (Button("Share", "1"),))
    parts = split(reply, fits)
    assert all(map(fits, parts))
    assert [atom for part in parts for atom in atoms(part)] == atoms(reply)
    assert not any(isinstance(part.blocks[-1], Heading) for part in parts)
    assert [part.title for part in parts if part.title] == [parts[0].title] == ["title"]
    assert [part.buttons for part in parts if part.buttons] == [parts[-1].buttons]


def test_a_pick_stays_with_its_context():
    pair = Item((Line("Q", "", "", "", "q" * 20), Line("", "", "", "", "a" * 20)))
    assert [part.blocks for part in split(Reply(blocks=(pair, pair)), fits)] == [(pair,), (pair,)]
