"""Other forms that a labelled window could have come in.

Labelled windows are all busy and complete. Real ones are also a few lines, a channel of unrelated notices,
or a file without times, and the scorer has to have seen those too.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.arrays import Mask
from core.scoring.training.examples import Example

_SPARSE_SOURCES = (
    {"score": 0, "reply_to": None},
    {"score": 0, "reply_to": None, "time": None},
    {"score": 0, "reply_to": None, "time": None, "author": ""},
)
_SHORT_SIZES = (1, 1, 2, 4, 10, 20)
_WEIGHT = 0.3


def variants(example: Example, rng: np.random.Generator) -> Iterator[Example]:
    size = len(example.window)
    lighter = replace(example, labelled=replace(example.labelled, weight=_WEIGHT * example.labelled.weight))
    yield _at_pace(lighter.without(**_SPARSE_SOURCES[rng.choice(3, p=(0.5, 0.25, 0.25))]), rng)
    start = rng.integers(size)
    yield _part(lighter, (np.arange(size) >= start) & (np.arange(size) < start + rng.integers(5, 30)))
    # A channel that is seldom used has a greater share of posts that matter.
    matters = example.labelled.picks | [bool(label.acts) for label in example.labelled.labels]
    if matters.any():
        yield _at_pace(_part(lighter, matters).without(reply_to=None), rng)
    odds = 1 + 6 * matters
    for count in _SHORT_SIZES:
        kept = np.isin(
            np.arange(size), rng.choice(size, min(count, size), replace=False, p=odds / odds.sum())
        )
        scattered = _part(lighter if count > 4 else example, kept).without(reply_to=None)
        yield _at_pace(scattered if rng.random() < 0.8 else scattered.without(time=None), rng)


def _part(example: Example, kept: Mask) -> Example:
    """A question whose answer is left out is open, and an answer without its question is none."""
    labels = example.labelled.labels
    own = [label for label, is_kept in zip(labels, kept, strict=True) if is_kept]
    ids = {str(label.id) for label in own}
    lost = {q for label in labels for q in label.answers} - {q for label in own for q in label.answers}
    relabelled = [
        structs.replace(
            label,
            acts=[*label.acts, "open"] if str(label.id) in lost else label.acts,
            answers=[question for question in label.answers if question in ids],
        )
        for label in own
    ]
    return replace(
        example, labelled=replace(example.labelled, labels=relabelled), window=example.window.subset(kept)
    )


def _at_pace(example: Example, rng: np.random.Generator) -> Example:
    """The same posts, up to several times as fast or as slow."""
    posts, pace = example.window.posts, float(np.exp(rng.normal(0, 1.2)))
    if (start := posts[0].time) is None:
        return example
    paced = [structs.replace(post, time=start + ((post.time or start) - start) * pace) for post in posts]
    return replace(example, window=replace(example.window, posts=paced))
