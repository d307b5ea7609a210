from msgspec.structs import replace

from core.scoring.model import load_model
from core.scoring.reading import read
from core.thread import Thread
from core.window import Window
from tests.core.chats import chat


def conversations(posts):
    return read(Window.of(Thread("test", posts)), load_model()).links.conversations.tolist()


def test_two_interleaved_conversations_are_told_apart():
    posts = chat(
        """
        ana: does anyone know how to mount an ntfs drive?
        ben: hi all, my wifi drops every few minutes, any ideas?
        cyd: ana: install the ntfs driver first
        dee: which wifi card is it?
        ben: dee: a broadcom one
        ana: cyd: thanks, it is mounted now
        """,
        minutes=0.5,
    )
    assert conversations(posts) == [0, 1, 0, 1, 1, 0]


def test_the_platforms_threads_are_kept():
    posts = chat("""
        ana: where is the style guide?
        ben: where is the travel policy?
        cyd re:1: in the wiki
        cyd re:2: in the wiki
        ana re:1: thanks
    """)
    found = conversations(posts)
    assert (found[2], found[3], found[4]) == (found[0], found[1], found[0])


def test_replies_to_a_missing_post_stay_together():
    posts = chat("""
        ana: morning all
        ben re:99: it was the proxy
        ana: any news on the lease?
        cyd re:99: good catch
    """)
    found = conversations(posts)
    assert found[1] == found[3] == 1


def test_a_titled_post_starts_its_own_conversation():
    first, second = chat("ana: The export fails.\nana: The export fails on Mondays too.")
    assert conversations([replace(first, title="One"), replace(second, title="Two")]) == [0, 1]
