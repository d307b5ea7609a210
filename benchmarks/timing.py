"""The real text that the benchmarks run on, and their stopwatch."""

import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from msgspec import structs

from core.evaluation.labelled import read_labelled
from core.thread import Thread

TEXTS = {
    "English": "speed/slack_en_36k.jsonl",
    "Japanese": "speed/chat_ja_100k.jsonl",
    "Chinese": "picks/vcsum_zh.jsonl",
    "IRC, with times": "conversations/irc_ubuntu.jsonl",
}
LANGUAGES = ("English", "Japanese", "Chinese")


class Corpus:
    """All posts of a file as one long channel."""

    def __init__(self, path: Path) -> None:
        self.posts = [post for labelled in read_labelled([path]) for post in labelled.thread.posts]

    def window(self, size: int, start: int = 0) -> Thread:
        """It starts over where the file is too short."""
        posts = islice(cycle(self.posts), start, start + size)
        return Thread("benchmark", [structs.replace(post, id=str(index)) for index, post in enumerate(posts)])


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The median wall-clock time."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def table(*headings: str) -> None:
    """Start a Markdown table."""
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
