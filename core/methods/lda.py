"""Latent Dirichlet allocation, as Zhu and Peng use it."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

from core.arrays import Ints, Mask, best
from core.classical.extractor import Extractor

_PRIOR = 0.01  # under a stronger one, every short post has an even mix, and so resembles the whole
_MOST_PASSAGES = 200  # a longer window's topics are fitted on runs of posts, which is quicker


class Lda(Extractor):
    """Picks the posts whose mix of topics is closest, by cosine, to the whole window's."""

    max_posts = 50_000
    topics = 40  # fitted by benchmarks/scalars.py

    def rank(self, counts: csr_array, eligible: Mask, count: int) -> Ints:
        lengths = counts.sum(axis=1)
        worded = np.flatnonzero(lengths)
        closeness = np.full(len(lengths), -np.inf)  # without words, a post's mix would be the prior's
        if len(worded):
            model = LatentDirichletAllocation(
                self.topics, doc_topic_prior=_PRIOR, max_iter=5, max_doc_update_iter=15, random_state=0
            )
            mixes = model.fit(_passages(counts[worded])).transform(counts[worded])
            whole = np.average(mixes, axis=0, weights=lengths[worded])
            closeness[worded] = mixes @ whole / np.linalg.norm(mixes, axis=1)
        return best(closeness, eligible, count)


def _passages(counts: csr_array) -> csr_array:
    size = counts.shape[0]
    passage = np.arange(size) * min(size, _MOST_PASSAGES) // size
    return csr_array(csr_array((np.ones(size), (passage, np.arange(size)))) @ counts)
