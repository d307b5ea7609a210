"""The pointer-generator at work: what it reads of a window, how it is trained, and what it cites."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec import structs

from core.arrays import Ints
from core.engine import prepare
from core.errors import MatomeError
from core.evaluation.labelled import Labelled
from core.methods import load_method
from core.methods.base import Selection
from core.neural.beam import POST_END, search
from core.neural.pointer_generator import Example, PointerGenerator, WriterShape
from core.neural.spelling import spelt_words, written
from core.neural.training import Plan, fit, seeded, train_and_dev
from core.neural.vocabulary import common_words
from core.options import Options
from core.task import Task
from core.text.cleaning import visible
from core.text.excerpts import excerpt
from core.text.words import fold

MOST_SOURCE_WORDS, MOST_SUMMARY_WORDS = 400, 100  # as in the paper
MOST_POSTS_READ_WHOLE = 20
PARTS = ("attention", "copying", "coverage", "beam-search")
_PLAN = Plan(epochs=12, batch_size=8, learning_rate=5e-3)
_COVERAGE_PLAN = Plan(epochs=3, batch_size=8, learning_rate=2e-3)

Examples = tuple[list[Example], list[Example]]  # train and dev


class Source(NamedTuple):
    """What the network reads of a window."""

    posts: Ints
    texts: list[list[str]]  # the words of each post, as spelt
    is_whole: bool

    @property
    def spelt(self) -> list[str]:
        return [word for text in self.texts for word in (*text, POST_END)]

    @property
    def folded(self) -> list[str]:
        return [fold(word) for word in self.spelt]


def source_of(task: Task) -> Source:
    """Every eligible post of a short window; of a long one, the quotes that `coverage` picks."""
    window, posts = task.window, np.flatnonzero(task.eligible)
    languages = window.words.languages
    most = task.count if task.options.posts or task.options.length == "short" else MOST_POSTS_READ_WHOLE
    if len(posts) <= min(most, MOST_POSTS_READ_WHOLE):
        texts = [spelt_words(window.posts[post].text, languages[post]) for post in posts]
        if sum(map(len, texts)) <= MOST_SOURCE_WORDS:
            return Source(posts, texts, is_whole=True)
    posts = np.sort(load_method("coverage").select(task).picks)
    texts = [spelt_words(excerpt(window.posts[post].text), languages[post]) for post in posts]
    # Cut the longest quotes, not the last ones: a decision comes late.
    limits = range(MOST_SOURCE_WORDS, 0, -1)
    limit = next((n for n in limits if sum(min(len(text), n) for text in texts) <= MOST_SOURCE_WORDS), 1)
    return Source(posts, [text[:limit] for text in texts], is_whole=False)


def write(network: PointerGenerator, task: Task) -> Selection:
    """A summary, and the posts that it was made from."""
    source = source_of(task)
    if not any(source.texts):
        return Selection(source.posts)
    draft = search(network, source.folded)
    # Words that were harmless apart can meet in the shape of a secret or a spoiler.
    summary = visible(written(draft.words, source.spelt))
    posts = _cited(source, draft.words, draft.attention) if source.is_whole else source.posts
    return Selection(posts, summary=summary or None)


def train(threads: Sequence[Labelled], epochs: int | None, without: Collection[str] = ()) -> PointerGenerator:
    """`without` names the parts to leave out. `epochs` bounds each of the two phases."""
    if unknown := [part for part in without if part not in PARTS]:
        raise MatomeError(f"there is no part {unknown[0]!r}; the parts are {', '.join(PARTS)}")
    examples = examples_of(threads)
    network = first_phase(examples, epochs, without)
    if network.shape.attention and "coverage" not in without:
        add_coverage(network, examples, epochs)
    return network


def examples_of(threads: Sequence[Labelled]) -> Examples:
    splits = train_and_dev([each for each in threads if each.references and each.thread.posts])
    training, dev = ([example for each in split if (example := _example(each))] for split in splits)
    if not training:
        raise MatomeError("`pointer-generator` learns from `references`, and no thread to train on has any")
    return training, dev or training


def first_phase(examples: Examples, epochs: int | None, without: Collection[str] = ()) -> PointerGenerator:
    """Everything but coverage, which the paper found to do harm from the start."""
    lengths = [len(summary) for example in examples[0] for summary in example.summaries]
    shape = WriterShape(
        words=common_words([chain(source, *summaries) for source, summaries in examples[0]]),
        attention="attention" not in without,
        copying="attention" not in without and "copying" not in without,
        coverage=False,
        beam_width=1 if "beam-search" in without else 4,
        shortest=int(np.quantile(lengths, 0.25)),
        longest=int(np.quantile(lengths, 0.99, method="higher")),
    )
    network = seeded(lambda: PointerGenerator(shape))
    fit(network, *examples, replace(_PLAN, epochs=epochs or _PLAN.epochs), _source_length)
    return network


def add_coverage(network: PointerGenerator, examples: Examples, epochs: int | None = None) -> None:
    network.shape = structs.replace(network.shape, coverage=True)
    plan = replace(_COVERAGE_PLAN, epochs=min(epochs or _COVERAGE_PLAN.epochs, _COVERAGE_PLAN.epochs))
    fit(network, *examples, plan, _source_length)


def _example(labelled: Labelled) -> Example | None:
    task = prepare(labelled.thread, Options(), load_method("coverage"))
    spelt = (spelt_words(reference, labelled.thread.language) for reference in labelled.references)
    summaries = [[fold(word) for word in words[:MOST_SUMMARY_WORDS]] for words in spelt if words]
    source = source_of(task).folded if summaries and task.eligible.any() else []
    return Example(source, summaries) if source else None


def _source_length(example: Example) -> int:
    return len(example.source)


def _cited(source: Source, summary: Sequence[str], attention: Sequence[float]) -> Ints:
    """The posts with most attention, until they hold each word that the summary shares with the source."""
    owners = np.repeat(np.arange(len(source.texts)), [len(text) + 1 for text in source.texts])
    unplaced, cited = {word for word in summary if any(map(str.isalnum, word))}, []
    for post in np.argsort(-np.bincount(owners, attention), kind="stable"):
        if shared := unplaced.intersection(map(fold, source.texts[post])):
            unplaced -= shared
            cited.append(post)
    return source.posts[cited] if cited else source.posts
