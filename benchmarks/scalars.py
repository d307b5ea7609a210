"""Fits the constants that the papers' texts lost: `python -m benchmarks.scalars DATA`.

Each is the value on a grid with the best mean ROUGE-1 recall, on `dev` or `train`. It prints them, to be
copied into core/methods/; DATA holds `summaries/`.
"""

import copy
import sys
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.papers import KOBAYASHI, OPINOSIS_WORDS, SENTENCE_SETS
from core.arrays import Ints
from core.classical.extractor import Extractor
from core.classical.terms import term_counts
from core.engine import prepare
from core.evaluation import trials
from core.evaluation.labelled import Labelled, read_labelled
from core.evaluation.report import contender, in_split
from core.evaluation.rouge import language_of, rouge
from core.methods.ensemble import VOTERS, elect
from core.methods.lda import Lda
from core.methods.mmr import Mmr
from core.options import Options

R = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1)
GREEDY_GRIDS: dict[str, dict[str, Sequence[float]]] = {
    **{name: {"r": R} for name in KOBAYASHI},
    "tfidf": {"r": R, "saturation": (2, 6, 15), "diversity": (1, 6, 15)},
}
THREADS_PER_SET = 100
COUNTS = (1, 2, 3)


def main(data: Path) -> None:
    _fit_greedy(in_split(read_labelled([data / "summaries/opinosis.jsonl"]), "dev"))
    sets = (in_split(read_labelled([data / f"summaries/{name}.jsonl"]), "train") for name in SENTENCE_SETS)
    train = [each for threads in sets for each in threads[:THREADS_PER_SET]]
    _fit_voters(train)
    _fit_ensemble(train)


def _fit_greedy(dev: list[Labelled]) -> None:
    for name, grid in GREEDY_GRIDS.items():
        scores = {}
        for values in product(*grid.values()):
            method = _with(contender(name, words=OPINOSIS_WORDS), **dict(zip(grid, values, strict=True)))
            scores[values] = fmean(_recall(each, trials.summary(each, method, None).picks) for each in dev)
        _print_best(f"{name}: {', '.join(grid)}", scores)


def _fit_voters(train: list[Labelled]) -> None:
    for voter, field, choices in ((Mmr, "balance", (0.3, 0.5, 0.7, 0.9)), (Lda, "topics", (10, 20, 40, 80))):
        recalls = {
            value: fmean(
                _recall(each, ranking[:count])
                for each, ranking in zip(
                    train, _rankings(_with(voter(), **{field: value}), train), strict=True
                )
                for count in COUNTS
            )
            for value in choices
        }
        _print_best(f"{voter.__name__}: {field}", recalls)


def _fit_ensemble(train: list[Labelled]) -> None:
    """Within what the paper says of its table, with the voters' constants as they stand in the source."""
    ballots = list(zip(*(_rankings(voter(), train) for voter in VOTERS), strict=True))
    known: dict[tuple[int, ...], float] = {}

    def recall(thread: int, weights: tuple[int, ...], count: int) -> float:
        picks = elect([ballot[:count] for ballot in ballots[thread]], weights, count)
        if (key := (thread, *sorted(picks))) not in known:
            known[key] = _recall(train[thread], picks)
        return known[key]

    tables = list(_tables())
    recalls = {
        (count, weights): fmean(recall(thread, weights, count) for thread in range(len(train)))
        for count, weights in {pair for table in tables for pair in zip(COUNTS, table, strict=True)}
    }
    scores = {table: fmean(recalls[pair] for pair in zip(COUNTS, table, strict=True)) for table in tables}
    _print_best(f"ensemble: {', '.join(voter.__name__ for voter in VOTERS)}", scores)


def _tables() -> Iterator[tuple[tuple[int, ...], ...]]:
    """Rows of tenths, where Lead and TextRank weigh most at first, and then MMR rises and Lead falls.

    No voter has more than 4: one that could outvote the other three would be the whole ensemble.
    """
    rows = [row for row in product(range(1, 5), repeat=len(VOTERS)) if sum(row) == 10]
    for table in product([row for row in rows if min(row[:2]) > max(row[2:])], rows, rows):
        lead, _, _, mmr = zip(*table, strict=True)
        if lead[0] > lead[1] >= lead[2] and mmr[0] < mmr[1] <= mmr[2]:
            yield table


def _rankings(voter: Extractor, threads: list[Labelled]) -> list[Ints]:
    tasks = (prepare(each.thread, Options(), voter) for each in threads)
    return [voter.rank(term_counts(task.window), task.eligible, max(COUNTS)) for task in tasks]


def _recall(labelled: Labelled, picks: Ints) -> float:
    text = "\n".join(labelled.thread.posts[pick].text for pick in sorted(picks))
    return rouge(text, labelled.references, language_of(labelled), ["ROUGE-1"])["ROUGE-1"].recall


def _with(method: Any, **constants: float) -> Any:
    changed = copy.copy(method)
    vars(changed).update(constants)
    return changed


def _print_best(label: str, scores: dict[Any, float]) -> None:
    best = max(scores, key=scores.__getitem__)
    print(
        f"{label} = {best}: {100 * scores[best]:.1f} (the worst: {100 * min(scores.values()):.1f})",
        flush=True,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
