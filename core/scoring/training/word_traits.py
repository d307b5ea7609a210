"""Fits the lexicon."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

from core.arrays import NONE, Floats
from core.scoring.lexicon import TRAITS, Lexicon, Vocabulary
from core.scoring.training.examples import FOLDS, Example
from core.scoring.training.letter_traits import fit_letters
from core.scoring.training.vocabulary import choose_vocabulary

_BEFORE_A_NOUN = [
    "the",
    "a",
    "an",
    "my",
    "our",
    "your",
    "their",
    "of",
    "for",
    "in",
    "on",
    "with",
    "new",
    "any",
]


def fit_lexicons(examples: Sequence[Example]) -> tuple[Lexicon, list[Lexicon]]:
    """The lexicon, and for each fold one that has not seen it.

    Later stages learn from the second kind. The first is too sure of its own training posts.
    """
    # A window that comes with two kinds of labels still counts once towards a word's three.
    vocabulary = choose_vocabulary(
        list({each.labelled.thread.id: each.window for each in examples[::-1]}.values())
    )
    inputs = csr_array(vstack([vocabulary.encode(example.window.words) for example in examples]))
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    folds = np.concatenate([np.full(len(example.window), example.fold) for example in examples])
    weights = np.concatenate([np.full(len(each.window), each.labelled.weight**0.5) for each in examples])
    targets = [np.concatenate([_target(example, trait) for example in examples]) for trait in TRAITS]
    by_fold = [
        np.stack(
            [_fit(inputs, np.where(folds == fold, np.nan, target), weights) for target in targets], axis=1
        )
        for fold in range(FOLDS)
    ]
    letters = fit_letters([example for example in examples if example.has_acts] or examples)
    specificity = _specificity(vocabulary, examples)
    folded = [Lexicon(vocabulary, *weights, specificity) for weights in zip(by_fold, letters, strict=True)]
    # The mean of the folds is on the same scale as each of them, which a fit on all the data is not.
    return Lexicon(vocabulary, np.mean(by_fold, axis=0), np.mean(letters, axis=0), specificity), folded


def _specificity(vocabulary: Vocabulary, examples: Sequence[Example]) -> Floats:
    """A term names a subject if few windows of its script use it and, in English, if it stands as a noun."""
    size = len(vocabulary.terms)
    windows, uses, as_noun = np.zeros(size), np.zeros(size), np.zeros(size)
    markers = vocabulary.numbers(_BEFORE_A_NOUN)
    for example in examples:
        _, terms, _ = vocabulary.sequence(example.window.words)
        known = terms[1:] != NONE
        counts = np.bincount(terms[1:][known], minlength=size)
        windows += counts > 0
        uses += counts
        as_noun += np.bincount(terms[1:][known], np.isin(terms[:-1], markers[markers != NONE])[known], size)
    is_latin = np.array([term.isascii() for term in vocabulary.terms])
    most = np.where(is_latin, windows[is_latin].max(), windows[~is_latin].max(initial=1))
    rarity = np.log((most + 1) / (windows + 1)) / np.log(most + 2)
    noun = np.where(is_latin, ((as_noun + 0.2) / (uses + 1) / 0.25).clip(0, 1), 1)
    return np.asarray((0.3 + 0.7 * rarity) * noun, dtype=np.float32)


def _target(example: Example, trait: str) -> Floats:
    if trait.endswith("pick") and example.is_spoken != (trait == "spoken_pick"):
        return np.full(len(example.window), np.nan)
    return example.target(trait.removeprefix("spoken_"))


def _fit(inputs: csr_array, target: Floats, weights: Floats) -> Floats:
    """A post that half the labellers picked counts half as a pick and half as none."""
    yes, no = np.flatnonzero(target > 0), np.flatnonzero(target < 1)
    if not len(yes) or not len(no):
        return np.zeros(inputs.shape[1] + 1, dtype=np.float32)
    rows = np.concatenate([yes, no])
    shares = np.concatenate([target[yes], 1 - target[no]])
    regression = LogisticRegression(C=2.0, solver="liblinear", dual=True, tol=0.01, random_state=0)
    regression.fit(inputs[rows], np.arange(len(rows)) < len(yes), shares * weights[rows])
    return np.append(regression.coef_[0], regression.intercept_).astype(np.float32)
