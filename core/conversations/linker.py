"""Recovers which post answers which, and so the conversations of a window."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import NONE, Floats, Ints, roots
from core.conversations.pairs import Pairs
from core.scoring.network import Network, softmax

_SLICE = 256  # posts at a time: the network's input then stays in the processor's cache


@dataclass(frozen=True)
class Links:
    """For each post, its candidates and the chance that it answers each. A post that starts a conversation
    is its own parent."""

    candidates: Ints
    chances: Floats

    @cached_property
    def parents(self) -> Ints:
        return np.take_along_axis(self.candidates, self.chances.argmax(axis=1)[:, None], axis=1)[:, 0]

    @cached_property
    def conversations(self) -> Ints:
        """Each post's conversation, named by its first post."""
        return roots(self.parents)


def link(pairs: Pairs, network: Network) -> Links:
    table = pairs.candidates
    logits = np.full(table.shape, -np.inf, dtype=np.float32)
    for start in range(0, len(table), _SLICE):
        post, slot = np.nonzero(table[start : start + _SLICE] != NONE)
        post += start
        logits[post, slot] = network(linker_inputs(pairs, post, table[post, slot]))[:, 0]
    return Links(table, softmax(logits))


def linker_inputs(pairs: Pairs, post: Ints, other: Ints) -> Floats:
    return np.concatenate([pairs.measures(post, other), pairs.posts[post], pairs.posts[other]], axis=1)
