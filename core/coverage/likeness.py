"""How alike some posts are."""

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Floats, Ints
from core.text.words import Words


def rarities(words: Words) -> Floats:
    """Each term's inverse document frequency in the window."""
    users = np.bincount(words.content.indices, minlength=len(words.terms))
    return np.log((len(words) + 10) / (users + 1))


def cosines(rows: csr_array) -> Floats:
    """Between every two rows; zero on the diagonal and for an empty row."""
    products = (rows @ rows.T).toarray()
    norms = np.sqrt(products.diagonal()).clip(1e-9)
    np.fill_diagonal(products, 0)
    return np.asarray(products / norms / norms[:, None])


def weighted(words: Words, posts: Ints) -> csr_array:
    """These posts by terms: the rarity of each subject word that a post has."""
    rows = words.content[posts]
    rows.data = rarities(words)[rows.indices]
    return rows
