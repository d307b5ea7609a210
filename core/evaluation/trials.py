"""Runs a method on one labelled thread, by the engine's own path, and compares the result."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Ints, Mask, best
from core.conversations.linker import Links
from core.engine import choose, prepare
from core.evaluation.labelled import Labelled
from core.evaluation.oracle import Oracle
from core.evaluation.scores import Counts, Score
from core.methods.base import Method
from core.options import Act, Options
from core.relevance import bm25
from core.task import Task
from core.window import Window


class Summary(NamedTuple):
    """What a method made of a thread."""

    picks: Ints  # positions in the thread
    text: str  # the words that it wrote, or else its picks whole and in order


def summary(labelled: Labelled, method: Method, posts: int | None) -> Summary:
    if isinstance(method, Oracle):
        method = method.knowing(labelled)
    task = prepare(labelled.thread, Options(posts), method)
    selection = choose(task, method)
    picks = np.sort(task.window.positions[selection.picks])
    quoted = "\n".join(labelled.thread.posts[pick].text for pick in picks)
    return Summary(picks, quoted if selection.summary is None else selection.summary)


def picked(task: Task, method: Method) -> Ints:
    """The positions of the picks in their thread."""
    return task.window.positions[choose(task, method).picks]


def compare(found: Ints, wanted: Mask) -> Counts:
    return int(wanted[found].sum()), len(found), int(wanted.sum())


def act_counts(labelled: Labelled, method: Method, act: Act) -> Counts:
    """Of what `--only` lists."""
    task = prepare(labelled.thread, Options(only=act), method)
    return compare(picked(task, method), labelled.with_act(act))


def links(labelled: Labelled, method: Method) -> Links:
    return Task(Window.of(labelled.thread), Options(), method.model).reading.links


def query_scores(labelled: Labelled, method: Method, posts: int | None) -> Iterator[tuple[Score, Score]]:
    """For each query, the score of `--about`, and that of as many posts ranked by BM25."""
    task, words = prepare(labelled.thread, Options(), method), Window.of(labelled.thread).words
    for query in labelled.queries:
        relevant = np.isin([post.id for post in labelled.thread.posts], query.relevant)
        if relevant.any():
            found = picked(replace(task, options=Options(posts, about=query.query)), method)
            matches = best(bm25(words, query.query), np.ones(len(words), dtype=bool), len(found))
            yield Score.of(*compare(found, relevant)), Score.of(*compare(matches, relevant))
