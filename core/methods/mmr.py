"""Maximal marginal relevance, as Zhu and Peng use it."""

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Ints, Mask
from core.classical.extractor import Extractor
from core.classical.terms import tfidf, unit_rows


class Mmr(Extractor):
    """Picks, in turn, the post most like the whole window and least like any pick, by TF-IDF cosine."""

    balance = 0.7  # lambda; fitted by benchmarks/scalars.py

    def rank(self, counts: csr_array, eligible: Mask, count: int) -> Ints:
        weighted = tfidf(counts)
        posts, document = unit_rows(weighted), weighted.sum(axis=0)
        relevance = posts @ document / max(np.linalg.norm(document), 1e-12)
        # A post with no subject word repeats nothing, but that is no reason to pick it.
        repetition = np.where(relevance > 0, 0.0, 1.0)
        left, picks = eligible.copy(), []
        for _ in range(min(count, left.sum())):
            scores = self.balance * relevance - (1 - self.balance) * repetition
            picks.append(post := int(np.where(left, scores, -np.inf).argmax()))
            left[post] = False
            repetition = np.maximum(repetition, posts @ posts[[post]].toarray()[0])
        return np.array(picks)
