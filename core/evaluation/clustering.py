"""Scores of recovered reply links and conversations, as Kummerfeld et al. (2019) define them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

from core.conversations.linker import Links
from core.evaluation.labelled import Labelled


class LinkScores(NamedTuple):
    """Both from 0 to 1, pooled over all scored posts."""

    link_f: float
    one_to_one: float


def score_links(threads: Sequence[Labelled], found: Sequence[Links]) -> LinkScores:
    """A post that starts a conversation links to itself. Posts marked `context` are not scored."""
    hits = true_links = posts = overlap = 0
    for labelled, links in zip(threads, found, strict=True):
        labels = labelled.labels
        scored = [index for index, label in enumerate(labels) if not label.context]
        for index in scored:
            label = labels[index]
            parents = label.reply_to_all or [str(label.id if label.reply_to is None else label.reply_to)]
            hits += str(labels[links.parents[index]].id) in parents
            true_links += len(parents)
        table = contingency_matrix([str(labels[i].conversation) for i in scored], links.conversations[scored])
        overlap += int(np.sum(table[linear_sum_assignment(table, maximize=True)]))
        posts += len(scored)
    return LinkScores(2 * hits / (posts + true_links), overlap / posts)
