"""Zhu and Peng's Lead-N."""

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Ints, Mask
from core.classical.extractor import Extractor


class Lead(Extractor):
    """The first posts."""

    def rank(self, counts: csr_array, eligible: Mask, count: int) -> Ints:
        return np.flatnonzero(eligible)[:count]
