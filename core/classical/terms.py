"""Posts as bags of their subject words."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, diags_array

from core.text.words import split_words
from core.window import Window

if TYPE_CHECKING:
    from opencc import OpenCC


def term_counts(window: Window) -> csr_array:
    """Posts by the terms in use, with Traditional Chinese folded to Simplified, as Zhu and Peng do."""
    words, written = window.words, [part.prose for part in window.parts]
    folded = [
        _simplifier().convert(text.encode(errors="replace").decode()) if language == "zh" else text
        for text, language in zip(written, words.languages, strict=True)
    ]
    counts = (words if folded == written else split_words(folded, "zh")).content
    return csr_array(counts[:, np.unique(counts.indices)], dtype=np.float64)


def tfidf(counts: csr_array) -> csr_array:
    """Each count times its term's inverse document frequency among the posts."""
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    weighted = counts.copy()
    weighted.data *= np.log1p(counts.shape[0] / users[counts.indices])
    return weighted


def unit_rows(rows: csr_array) -> csr_array:
    """Products of these rows are cosines. An empty row stays empty."""
    return csr_array(diags_array(1 / np.sqrt(rows.power(2).sum(axis=1)).clip(1e-12)) @ rows)


@cache
def _simplifier() -> "OpenCC":
    from opencc import OpenCC

    return OpenCC("t2s")
