"""Mihalcea and Tarau's TextRank (2004), without ever building its graph."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Floats, Ints, Mask, best
from core.classical.extractor import Extractor

DAMPING = 0.85
_TOLERANCE = 1e-6
_MOST_ROUNDS = 200


class TextRank(Extractor):
    """PageRank over posts. An edge weighs the words that two share, over the sum of their log lengths."""

    def rank(self, counts: csr_array, eligible: Mask, count: int) -> Ints:
        # Among posts with no edge, the one that says more comes first.
        return best(ranks(counts) + 1e-9 * np.diff(counts.indptr), eligible, count)


def ranks(counts: csr_array) -> Floats:
    spread = _edges(counts)
    scores = np.ones(counts.shape[0])
    degrees = spread(scores).clip(1e-12)
    for _ in range(_MOST_ROUNDS):
        scores, before = 1 - DAMPING + DAMPING * spread(scores / degrees), scores
        if np.abs(scores - before).max() < _TOLERANCE:
            break
    return scores


def _edges(counts: csr_array) -> Callable[[Floats], Floats]:
    """Multiplies a vector by the matrix of edge weights, in time and memory linear in the text.

    Shared words are `uses @ uses.T`. The divisor, 1 / (log m + log n), is a Cauchy matrix over the distinct
    lengths, which about ten eigenvectors give to twelve digits. So the product is a sum of ten sparse ones.
    """
    shared = np.bincount(counts.indices, minlength=counts.shape[1]) > 1
    uses = counts[:, np.flatnonzero(shared)].sign()
    users = csr_array(uses.T)
    # Two one-word posts would divide by zero, so one word counts as two.
    logs, kinds = np.unique(np.log(counts.sum(axis=1).clip(2)), return_inverse=True)
    values, vectors = np.linalg.eigh(1 / (logs + logs[:, None]))
    kept = values > 1e-13 * values[-1]
    factors = (vectors[:, kept] * np.sqrt(values[kept]))[kinds]
    loops = np.diff(uses.indptr) / (2 * logs[kinds])

    def spread(scores: Floats) -> Floats:
        gathered = uses @ (users @ (factors * scores[:, None]))
        return np.asarray(np.einsum("ij,ij->i", factors, gathered) - loops * scores)

    return spread
