"""Kobayashi, Noguchi and Yatsuka (2015): the similarity of document vectors."""

import numpy as np

from core.arrays import Floats, Ints
from core.classical.greedy import Objective
from core.classical.vectors import EmbeddingMethod
from core.task import Task


class DocEmb(EmbeddingMethod):
    """Picks the posts whose word vectors sum to the direction of the whole window's."""

    r = 0.5

    def objective(self, task: Task, words: list[list[str]]) -> Objective:
        return DocumentCosine(self.vectors.embed(words).sums)


class DocumentCosine(Objective):
    """The cosine of the summary's vector and the document's."""

    submodular = False  # the paper's first theorem

    def __init__(self, posts: Floats) -> None:
        self._posts, self._document = posts, posts.sum(axis=0)
        self._summary = np.zeros(posts.shape[1])

    def gains(self, posts: Ints) -> Floats:
        return self._cosines(self._summary + self._posts[posts]) - self._cosines(self._summary[None])

    def add(self, post: int) -> None:
        self._summary += self._posts[post]

    def _cosines(self, summaries: Floats) -> Floats:
        lengths = np.sqrt(np.einsum("ij,ij->i", summaries, summaries)) * np.linalg.norm(self._document)
        return np.asarray(np.einsum("ij,j->i", summaries, self._document) / lengths.clip(1e-12))
