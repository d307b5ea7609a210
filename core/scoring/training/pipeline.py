"""Fits every part of the model in turn, each on what the earlier parts say of data that they have not seen."""

from collections.abc import Sequence

import numpy as np

from core.coverage.curves import Curves
from core.evaluation.labelled import Labelled, for_training
from core.scoring.model import HEADS, Model
from core.scoring.reading import measure, stack
from core.scoring.signals import signals
from core.scoring.training.examples import Example
from core.scoring.training.links import fit_linker
from core.scoring.training.scorer import averaged, fit_scorer
from core.scoring.training.word_traits import fit_lexicons


def fit_model(threads: Sequence[Labelled], epochs: int | None = None) -> Model:
    examples = [Example.of(labelled) for labelled in for_training(threads) if labelled.labels]
    lexicon, lexicons = fit_lexicons(examples)
    unlinked = [example.without(reply_to=None) for example in examples if not example.is_spoken]
    linker = fit_linker(
        unlinked, [signals(e.window) | lexicons[e.fold].traits(e.window.words) for e in unlinked]
    )
    picked = [e for e in examples if e.labelled.has_picks]
    measured = [measure(e.window, lexicons[e.fold], linker)[0] for e in picked]
    inputs = np.concatenate([stack(c) for c in measured])
    targets = np.concatenate([np.stack([e.target(h) for h in HEADS], axis=1) for e in picked])
    weights = np.concatenate([np.full(len(e.window), 0.1 if e.is_spoken else 1.0) for e in picked])
    scorer = averaged([fit_scorer(inputs, targets, weights, epochs or 8, seed) for seed in range(3)])
    return Model(lexicon, linker, scorer, list(measured[0]), dict.fromkeys(HEADS, 0.3), Curves())
