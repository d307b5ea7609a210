"""Fits the weights of the hashed runs of characters."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import Ridge

from core.arrays import Floats
from core.scoring.letters import BUCKETS, LETTER_TRAITS, encode_letters
from core.scoring.training.examples import FOLDS, Example
from core.scoring.training.vocabulary import MIN_WINDOWS


def fit_letters(examples: Sequence[Example]) -> list[Floats]:
    """For each fold, weights that have not seen it: a ridge regression in which rare runs count for more."""
    encoded = [encode_letters(example.window.words) for example in examples]
    windows = np.bincount(np.concatenate([np.unique(each.indices) for each in encoded]), minlength=BUCKETS)
    inputs = csr_array(vstack(encoded))
    inputs.sum_duplicates()
    rarity = 1 + np.log(inputs.shape[0] / np.bincount(inputs.indices, minlength=BUCKETS).clip(1))
    rarity = (rarity * (windows >= MIN_WINDOWS) / rarity[inputs.indices].mean()).astype(np.float32)
    inputs.data *= rarity[inputs.indices]
    inputs.eliminate_zeros()
    sizes = [len(example.window) for example in examples]
    folds = np.repeat([example.fold for example in examples], sizes)
    weights = np.repeat([example.labelled.weight**0.5 for example in examples], sizes)
    fitted = np.zeros((FOLDS, BUCKETS, len(LETTER_TRAITS)), dtype=np.float32)
    for column, trait in enumerate(LETTER_TRAITS):
        target = np.concatenate([example.target(trait) for example in examples])
        for fold in range(FOLDS):
            rows = np.flatnonzero(~np.isnan(target) & (folds != fold))
            if target[rows].any():
                ridge = Ridge(3, solver="sparse_cg", tol=0.01).fit(inputs[rows], target[rows], weights[rows])
                fitted[fold, :, column] = ridge.coef_ * rarity
    return list(fitted)
