"""Zhu and Peng's ensemble: four extractors vote."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Ints, Mask
from core.classical.extractor import Extractor
from core.methods.lda import Lda
from core.methods.lead import Lead
from core.methods.mmr import Mmr
from core.methods.textrank import TextRank

VOTERS = (Lead, TextRank, Lda, Mmr)
# Of each voter, for 1, 2, and 3 or more picks. The paper's table is lost; benchmarks/scalars.py fits them.
WEIGHTS = ((3, 4, 1, 2), (2, 2, 2, 4), (2, 3, 1, 4))


class Ensemble(Extractor):
    """Each extractor picks N posts, and the N with the greatest weight of votes win."""

    max_posts = min(voter.max_posts for voter in VOTERS)

    def rank(self, counts: csr_array, eligible: Mask, count: int) -> Ints:
        ballots = [voter().rank(counts, eligible, count) for voter in VOTERS]
        return elect(ballots, WEIGHTS[min(count, len(WEIGHTS)) - 1], count)


def elect(ballots: Sequence[Ints], weights: Sequence[int], count: int) -> Ints:
    """Of posts with equal votes, the one that its voters ranked higher wins; then the earlier."""
    posts, slots = np.unique(np.concatenate(ballots), return_inverse=True)
    votes = np.repeat(weights, [len(ballot) for ballot in ballots])
    places = np.concatenate([np.arange(len(ballot)) for ballot in ballots])
    return posts[np.lexsort((np.bincount(slots, votes * places), -np.bincount(slots, votes)))[:count]]
