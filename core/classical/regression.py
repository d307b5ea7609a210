"""Tanaka et al.'s word weights: an L2-regularised logistic regression from a post's words to its pick."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from scipy.sparse import csr_array, vstack

from core.arrays import NONE, Floats, Mask
from core.errors import MatomeError
from core.methods.base import Method
from core.text.words import Words
from core.weights import load_arrays, save_arrays
from core.window import Window

if TYPE_CHECKING:
    from core.evaluation.labelled import Labelled

_FILE = "paper"  # one file serves all four of the paper's methods
_RESAMPLED_ODDS = 3 / 7


class WordWeighted(Method):
    """A method that reads a post as the set of its words."""

    regression: ClassVar[str] = "plain"  # or "resampled"

    def __init__(self, folder: Path | None = None) -> None:
        arrays = load_arrays(folder, _FILE)
        self._numbers = _numbered(arrays.strings("terms"))
        fitted = arrays[self.regression].astype(np.float64)
        self.weights, self.bias = fitted[:-1], float(fitted[-1])

    def encode(self, words: Words) -> csr_array:
        """Posts by the words that have weights."""
        return _encode(words, self._numbers)

    @classmethod
    def train(cls, threads: Sequence["Labelled"], out: Path, epochs: int | None = None) -> None:
        from core.evaluation.labelled import for_training
        from core.scoring.training.vocabulary import MIN_WINDOWS, choose_terms

        labelled = [each for each in for_training(threads) if each.has_picks]
        if len(labelled) < MIN_WINDOWS:
            raise MatomeError(
                f"training needs {MIN_WINDOWS} threads with `gold` labels outside the test split, "
                f"and there are {len(labelled)}"
            )
        picked = np.concatenate([each.picks for each in labelled])
        if picked.all() or not picked.any():
            raise MatomeError("training needs some posts that were picked and some that were not")
        windows = [Window.of(each.thread) for each in labelled]
        if not (terms := choose_terms(windows)):
            raise MatomeError(f"no word is in {MIN_WINDOWS} threads, so none can have a weight")
        numbers = _numbered(terms)
        posts = csr_array(vstack([_encode(window.words, numbers) for window in windows]))
        uses = np.repeat([float(each.weight) for each in labelled], [len(window) for window in windows])
        fitted = {
            "plain": _fit(posts, picked, uses),
            "resampled": _fit(posts, picked, _resampled(picked, uses)),
        }
        save_arrays(out, _FILE, {"terms": terms, **fitted})


def _numbered(terms: list[str]) -> dict[str, int]:
    return {term: number for number, term in enumerate(terms)}


def _encode(words: Words, numbers: dict[str, int]) -> csr_array:
    columns = np.array([numbers.get(term, NONE) for term in words.terms], dtype=np.int64)[words.ids]
    known = columns != NONE
    cells = (words.rows[known].astype(np.int32), columns[known].astype(np.int32))  # LIBLINEAR's index type
    return csr_array((np.ones(known.sum()), cells), shape=(len(words), len(numbers))).sign()


def _resampled(picked: Mask, uses: Floats) -> Floats:
    """How often each post is used, once picks are drawn again at random to make 3 to every 7 others."""
    of_picks = uses * picked
    missing = max(round(_RESAMPLED_ODDS * uses[~picked].sum() - of_picks.sum()), 0)
    return uses + np.random.default_rng(0).multinomial(missing, of_picks / of_picks.sum())


def _fit(posts: csr_array, picked: Mask, uses: Floats) -> Floats:
    """The weights, then the bias."""
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(solver="liblinear", random_state=0).fit(posts, picked, uses)
    return np.append(fitted.coef_[0], fitted.intercept_).astype(np.float32)
