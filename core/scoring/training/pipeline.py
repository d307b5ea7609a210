"""Fits every part of the model in turn, each on what the earlier parts say of data new to them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.coverage.curves import Curves
from core.errors import MatomeError
from core.evaluation.labelled import Labelled, for_training
from core.options import Options
from core.scoring.lexicon import Lexicon
from core.scoring.model import HEADS, Model
from core.scoring.network import Network
from core.scoring.reading import measure, stack
from core.scoring.signals import signals
from core.scoring.training.examples import FOLDS, Example
from core.scoring.training.links import fit_linker
from core.scoring.training.relations import fit_matcher, fit_reversal
from core.scoring.training.scorer import averaged, fit_scorer
from core.scoring.training.tuning import HeldOut, fit_curves, fit_thresholds
from core.scoring.training.variants import variants
from core.scoring.training.word_traits import fit_lexicons
from core.task import Task

EPOCHS = 14


class Fit(NamedTuple):
    """The model, and the chat windows that it can be cross-validated on."""

    model: Model
    held_out: list[HeldOut]


class Table(NamedTuple):
    """A row for each post of some examples."""

    measures: list[str]
    inputs: Floats
    targets: Floats
    weights: Floats
    folds: Ints


def fit_model(threads: Sequence[Labelled], epochs: int | None = None) -> Fit:
    """The `test` split is left out."""
    examples = [Example.of(labelled) for labelled in for_training(threads) if labelled.labels]
    picked = [example for example in examples if example.labelled.has_picks]
    if not any(example.labelled.picks.any() for example in picked):
        raise MatomeError("no post outside the `test` split has `gold`, so there is nothing to learn from")
    lexicon, lexicons = fit_lexicons(examples)
    unlinked = [example.without(reply_to=None) for example in examples if not example.is_spoken]
    linker = fit_linker(
        unlinked, [signals(e.window) | lexicons[e.fold].traits(e.window.words) for e in unlinked]
    )

    chats = [example for example in picked if not example.is_spoken] or picked
    rng = np.random.default_rng(0)
    table = tabulate(
        [*picked, *(variant for chat in chats for variant in variants(chat, rng))], lexicons, linker
    )
    scorers = [
        fit_scorer(table.inputs, table.targets, _outside(table, fold), epochs or EPOCHS, seed=fold)
        for fold in range(FOLDS)
    ]
    unfitted = Network([])
    model = Model(lexicon, linker, averaged(scorers), unfitted, unfitted, table.measures, {}, Curves())
    held_out = _held_out(chats, model, lexicons, scorers)
    model = replace(model, thresholds=fit_thresholds(held_out), matcher=fit_matcher(held_out))
    model = replace(model, reversal=fit_reversal(_held_out(chats, model, lexicons, scorers)))
    held_out = _held_out(chats, model, lexicons, scorers)
    return Fit(replace(model, curves=fit_curves(held_out)), held_out)


def _held_out(
    examples: Sequence[Example], model: Model, lexicons: Sequence[Lexicon], scorers: Sequence[Network]
) -> list[HeldOut]:
    by_fold = [replace(model, lexicon=lexicons[fold], scorer=scorers[fold]) for fold in range(FOLDS)]
    return [HeldOut(each, Task(each.window, Options(), by_fold[each.fold])) for each in examples]


def tabulate(examples: Sequence[Example], lexicons: Sequence[Lexicon], linker: Network) -> Table:
    measured = [measure(example.window, lexicons[example.fold], linker)[0] for example in examples]
    sizes = [len(example.window) for example in examples]
    return Table(
        list(measured[0]),
        np.ascontiguousarray(np.concatenate([stack(columns) for columns in measured])),
        np.concatenate([np.stack([example.target(head) for head in HEADS], axis=1) for example in examples]),
        np.repeat([example.labelled.weight for example in examples], sizes),
        np.repeat([example.fold for example in examples], sizes),
    )


def _outside(table: Table, fold: int) -> Floats:
    """The weights, but none in the fold, unless the data is so small that the fold is all of it."""
    weights = table.weights * (table.folds != fold)
    return weights if weights.any() else table.weights
