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


def row_cosines(first: csr_array, second: csr_array) -> Floats:
    """Between each row and the other matrix's row at the same place."""
    norms = np.sqrt((first * first).sum(axis=1) * (second * second).sum(axis=1))
    return np.asarray((first * second).sum(axis=1) / norms.clip(1e-9))


def in_context(words: Words, posts: Ints, parents: Ints) -> csr_array:
    """As `weighted`, with the words of what each post answers: "no, drop it" names no subject."""
    return weighted(words, posts) + weighted(words, parents[posts]) + weighted(words, parents[parents[posts]])


def weighted(words: Words, posts: Ints) -> csr_array:
    """These posts by terms: the rarity of each subject word that a post has."""
    rows = words.content[posts]
    rows.data = rarities(words)[rows.indices]
    return rows
