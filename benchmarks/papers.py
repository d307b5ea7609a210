"""Reruns the comparisons of the source papers: `python -m benchmarks.papers DATA [PAPER...]`.

It prints the tables of docs/evaluation.md, all from `test` splits. PAPER is tanaka, kobayashi or zhu.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import row, table
from core.arrays import Floats
from core.evaluation import trials
from core.evaluation.labelled import Labelled, read_labelled
from core.evaluation.report import contender, evaluate, in_split
from core.evaluation.rouge import language_of, rouge
from core.evaluation.scores import Estimate, bootstrap
from core.methods import load_method, method_class
from core.methods.base import Method

TANAKA = {  # their F and share kept
    "logistic": ("5.3", "0.3"),
    "logistic-resampled": ("14.5", "10.6"),
    "fixed-rate": ("6.2", "9.9"),
    "paper": ("30.2", "11.2"),
}
KOBAYASHI = ("oracle", "docemb", "embdist-ln", "embdist", "embdist-exp", "sentemb", "tfidf")
OPINOSIS_WORDS = 25
ZHU = ("lead", "textrank", "lda", "mmr", "ensemble")
ZHU_MARGINS = {1: "+0.3", 2: "+0.6", 3: "+1.7"}  # of their ensemble over the best single method
SENTENCE_SETS = ("vcsum_segments_zh", "cnndm", "poliinfo_ja")


def tanaka(data: Path) -> None:
    """As in the paper, the word weights are fitted on each set's own `train` split."""
    cells = {name: list(published) for name, published in TANAKA.items()} | {"coverage": ["", ""]}
    for file in ("chat/slack_ja", "picks/gnue_irc"):
        threads = read_labelled([data / f"{file}.jsonl"])
        with TemporaryDirectory() as folder:
            method_class("paper").train(threads, Path(folder))
            for name, its_cells in cells.items():
                method = load_method(name, Path(folder) if name in TANAKA else None)
                picks = next(
                    each for each in evaluate(in_split(threads, "test"), method) if each.table == "picks"
                )
                its_cells += [_with_interval(picks.figures["f"]), _percent(picks.figures["kept"].value)]
    table("Method", "Their F", "Kept, %", "slack_ja F", "Kept, %", "gnue_irc F", "Kept, %")
    for name, its_cells in cells.items():
        row(f"`{name}`", *its_cells)


def kobayashi(data: Path) -> None:
    threads, measures = _test_split(data, "opinosis"), [f"ROUGE-{size}" for size in (1, 2, 3, 4)]
    recalls = {name: _recalls(threads, contender(name, words=OPINOSIS_WORDS), measures) for name in KOBAYASHI}
    table("Method", *measures, "ROUGE-1 over `tfidf`")
    for name, scores in recalls.items():
        margin = _margin(scores[:, 0], recalls["tfidf"][:, 0]) if name != "tfidf" else ""
        row(f"`{name}`", *map(_percent, scores.mean(axis=0)), margin)


def zhu(data: Path) -> None:
    measures = ["ROUGE-1", "ROUGE-2", "ROUGE-L"]
    table("Data", "N", *(f"`{name}`" for name in ZHU), "Margin", "Theirs")
    for file in SENTENCE_SETS:
        threads = _test_split(data, file)
        for count, published in ZHU_MARGINS.items():
            recalls = [_recalls(threads, load_method(name), measures, count) for name in ZHU]
            *singles, ensemble = (scores[:, 0] for scores in recalls)
            cells = (" / ".join(map(_percent, scores.mean(axis=0))) for scores in recalls)
            row(file, count, *cells, _margin(ensemble, max(singles, key=np.mean)), published)


def _test_split(data: Path, name: str) -> list[Labelled]:
    return in_split(read_labelled([data / f"summaries/{name}.jsonl"]), "test")


def _recalls(
    threads: list[Labelled], method: Method, measures: list[str], posts: int | None = None
) -> Floats:
    """Threads by measures."""
    scores = (
        rouge(trials.summary(each, method, posts).text, each.references, language_of(each), measures)
        for each in threads
    )
    return np.array([[score.recall for score in of_thread.values()] for of_thread in scores])


def _margin(scores: Floats, others: Floats) -> str:
    """The interval is of the differences, thread by thread."""
    return _with_interval(bootstrap([[difference] for difference in scores - others])[0], "+")


def _with_interval(figure: Estimate, sign: str = "") -> str:
    ends = " to ".join(_percent(end, sign) for end in figure.interval or ())
    return f"{_percent(figure.value, sign)} ({ends})"


def _percent(share: float, sign: str = "") -> str:
    return f"{100 * share:{sign}.1f}"


def main(data: Path, names: Sequence[str] = ()) -> None:
    papers = {"tanaka": tanaka, "kobayashi": kobayashi, "zhu": zhu}
    for name in names or papers:
        papers[name](data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
