"""Lin and Bilmes (2011): TF-IDF coverage with a reward for diversity."""

import warnings

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Floats, Ints
from core.classical.greedy import GreedyMethod, Objective
from core.classical.terms import term_counts, tfidf, unit_rows
from core.task import Task

_POSTS_PER_CLUSTER = 5
_MOST_CLUSTERS = 50  # their centres are dense, so a fixed share of the posts would take quadratic memory


class TfIdf(GreedyMethod):
    """Picks posts that resemble many others, from different clusters."""

    max_posts = 25_000
    r = 0.2
    saturation = 2.0  # a post is covered once the picks are as like it as this many average posts
    diversity = 15.0  # lambda; fitted with r and `saturation`

    def objective(self, task: Task, words: list[list[str]]) -> Objective:
        posts = unit_rows(tfidf(term_counts(task.window)))
        return CoverageAndDiversity(posts, _clusters(posts), self.saturation, self.diversity)


class CoverageAndDiversity(Objective):
    """sum_i min(C_i(S), alpha C_i(V)) + lambda sum_k sqrt(the rewards of the picks in cluster k).

    C_i(S) is the sum of post i's cosines with the posts of S, and a post's reward is its mean cosine.
    """

    def __init__(self, posts: csr_array, clusters: Ints, saturation: float, diversity: float) -> None:
        self._posts, self._terms = posts, csr_array(posts.T)
        self._clusters, self._diversity = clusters, diversity
        self._rewards = posts @ posts.sum(axis=0) / posts.shape[0]
        self._room = saturation * self._rewards
        self._rewarded = np.zeros(clusters.max() + 1)

    def gains(self, posts: Ints) -> Floats:
        cosines = self._posts[posts] @ self._terms
        np.minimum(cosines.data, self._room[cosines.indices], out=cosines.data)
        held, added = self._rewarded[self._clusters[posts]], self._rewards[posts]
        # The rise of the square root, in a form that rounding cannot make grow as `held` does.
        rise = added / (np.sqrt(held + added) + np.sqrt(held)).clip(1e-12)
        return np.asarray(cosines.sum(axis=1) + self._diversity * rise)

    def add(self, post: int) -> None:
        self._room = (self._room - (self._posts[[post]] @ self._terms).toarray()[0]).clip(0)
        self._rewarded[self._clusters[post]] += self._rewards[post]


def _clusters(posts: csr_array) -> Ints:
    count = min(posts.shape[0] // _POSTS_PER_CLUSTER, _MOST_CLUSTERS)
    if count < 2 or not posts.nnz:
        return np.zeros(posts.shape[0], dtype=np.int64)
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    narrow = csr_array(
        (posts.data, posts.indices.astype(np.int32), posts.indptr.astype(np.int32)), posts.shape
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # repeats leave some empty
        return np.asarray(KMeans(count, n_init=1, max_iter=20, random_state=0).fit_predict(narrow))
