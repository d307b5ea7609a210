"""Fits the linker."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from core.arrays import NONE, Floats, Ints, Mask, roots
from core.conversations.linker import linker_inputs
from core.conversations.pairs import Pairs
from core.scoring.model import load_model
from core.scoring.network import Batch, Network, softmax
from core.scoring.signals import Columns
from core.scoring.training.examples import Example

HIDDEN = (64, 32)
BATCH = 96  # posts


def fit_linker(examples: Sequence[Example], columns: Sequence[Columns], epochs: int = 10) -> Network:
    """`examples` must be without their reply links, which it learns; `columns` are their signals."""
    inputs, present, right = [], [], []
    for example, its_columns in zip(examples, columns, strict=True):
        pairs = Pairs(example.window, its_columns)
        is_right = _right_parents(example, pairs.candidates) & (pairs.candidates != NONE)
        posts = np.flatnonzero(is_right.any(axis=1))
        table = pairs.candidates[posts]
        row, slot = np.nonzero(table != NONE)
        inputs.append(linker_inputs(pairs, posts[row], table[row, slot]).astype(np.float16))
        present.append(table != NONE)
        right.append(is_right[posts])
    count = sum(map(len, right))
    if not count:
        return load_model().linker  # the data says nothing of links
    batches = _batches(np.concatenate(inputs), np.concatenate(present), np.concatenate(right))
    return Network.fit((inputs[0].shape[1], *HIDDEN, 1), batches, steps=max(200, epochs * count // BATCH))


def _right_parents(example: Example, candidates: Ints) -> Mask:
    """Which candidates the labels accept; none, for a post of which they say nothing."""
    labels, speakers = example.labelled.labels, example.window.speakers
    number = {str(label.id): index for index, label in enumerate(labels)}
    index = np.arange(len(labels))
    replied = np.array([number.get(str(label.reply_to), at) for at, label in enumerate(labels)])
    replied = np.minimum(replied, index)
    right = np.zeros(candidates.shape, dtype=bool)
    if example.labelled.has_links:
        for post, label in enumerate(labels):
            if not label.context:
                parents = [number.get(parent, NONE) for parent in label.reply_to_all] or [replied[post]]
                right[post] = np.isin(candidates[post], parents)
        return right
    # A platform's thread says which conversation a post is in, but not which post of it is answered.
    thread = roots(replied)
    is_reply = replied != index
    right[is_reply] = ((thread[candidates] == thread[:, None]) & (candidates != index[:, None]))[is_reply]
    # Where people keep to threads, a post outside them starts something, unless its author just spoke.
    starts = (
        np.isin(index, replied[is_reply]) if is_reply.mean() < 0.4 else np.diff(speakers, prepend=NONE) != 0
    )
    if np.array_equal(thread, replied):
        right[starts & ~is_reply, 0] = True
    for post, label in enumerate(labels):
        questions = [number[question] for question in label.answers if question in number]
        if questions and not is_reply[post]:
            between = (candidates[post] >= min(questions)) & (candidates[post] != post)
            right[post] = between & np.isin(speakers[candidates[post]], speakers[[post, *questions]])
    return right


def _batches(inputs: Floats, present: Mask, right: Mask) -> Iterator[Batch]:
    rng = np.random.default_rng(0)
    rows = np.cumsum(present).reshape(present.shape) - 1
    while True:
        for posts in np.array_split(rng.permutation(len(rows)), max(1, len(rows) // BATCH)):
            batch = inputs[rows[posts][present[posts]]].astype(np.float32)
            yield batch, partial(_gradient, present=present[posts], right=right[posts])


def _gradient(outputs: Floats, present: Mask, right: Mask) -> Floats:
    """Of minus the log of the chance given to all right candidates together."""
    logits = np.full(present.shape, -np.inf, dtype=np.float32)
    logits[present] = outputs[:, 0]
    error = softmax(logits) - softmax(np.where(right, logits, -np.inf))
    return np.asarray(error[present][:, None] / len(present))
