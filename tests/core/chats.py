"""Invented chats, and a short way to write more."""

import random
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from core.engine import summarize
from core.evaluation.labelled import read_labelled
from core.methods import load_method
from core.options import Options
from core.thread import Post, Thread

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
EXAMPLES = Path(__file__).parents[2] / "examples"


def chat(script, minutes=2):
    """One post a line: `author: text`, or `author re:2: text` for a reply to the second line."""
    posts = []
    for number, line in enumerate(filter(None, map(str.strip, script.split("\n"))), start=1):
        author, parent, text = re.fullmatch(r"(\S+)(?: re:(\d+))?: (.*)", line).groups()
        posts.append(Post(str(number), text, author, START + timedelta(minutes=number * minutes), parent))
    return posts


def example(language):
    return list(read_labelled([EXAMPLES / f"{language}.jsonl"])[0].thread.posts)


def small_talk(count, seed=0):
    rng = random.Random(seed)
    openers = ["haha", "honestly", "hm", "oh", "yeah", "wow", "well", "ugh", "nice,", "true,"]
    things = [
        "rain",
        "coffee",
        "train",
        "cat",
        "playlist",
        "sandwich",
        "match",
        "chair",
        "plant",
        "queue",
        "film",
    ]
    verdicts = ["is odd", "was lovely", "again", "looks sad", "made my day", "is back", "feels slow", "wins"]
    return [
        Post(
            f"talk{number}",
            f"{rng.choice(openers)} the {rng.choice(things)} {rng.choice(verdicts)}",
            rng.choice(["kim", "lou", "max", "noa", "oli"]),
            START + timedelta(seconds=40 * number),
        )
        for number in range(count)
    ]


def digest_of(posts, /, **options):
    return summarize(Thread("test", posts), Options(**options), load_method())


def picked(digest):
    return [pick.quote.post.id for pick in digest.picks]


def shown(digest):
    return [quote.post.id for quote in digest.quotes()]
