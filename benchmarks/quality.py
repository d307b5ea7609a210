"""Scores the default method beside its baselines, on the test splits: `python -m benchmarks.quality DATA`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.peers import SUMY, sumy_picks
from benchmarks.timing import row, table
from core.arrays import Ints
from core.evaluation import trials
from core.evaluation.labelled import Labelled, read_labelled
from core.evaluation.report import in_split
from core.evaluation.scores import Score, bootstrap
from core.methods import load_method
from core.options import Options

# Each with its `--posts`; None is the product's own budget.
SETS = {
    "chat/slack_ja": None,
    "chat/slack_en": None,
    "chat/discord_en": None,
    "chat/work": None,
    "picks/vcsum_zh": 74,
    "picks/gnue_irc": 25,
    "picks/github_issues": 10,
}

Picker = Callable[[Labelled, int | None], Ints]


def main(data: Path) -> None:
    sets = {name: in_split(read_labelled([data / f"{name}.jsonl"]), "test") for name in SETS}
    pickers: dict[str, Picker] = {
        f"`{name}`": partial(_ours, name) for name in ("coverage", "longest", "lead")
    }
    pickers |= {f"sumy {name}": partial(_sumy, name) for name in SUMY}
    table("F (95% interval)", *(f"{Path(name).name} ({len(threads)})" for name, threads in sets.items()))
    for label, picker in pickers.items():
        row(label, *(_f_score(picker, threads, SETS[name]) for name, threads in sets.items()))


def _f_score(picker: Picker, threads: list[Labelled], posts: int | None) -> str:
    scores = [[Score.of(*trials.compare(picker(each, posts), each.picks)).f] for each in threads]
    [(value, interval)] = bootstrap(scores)
    low, high = interval or (value, value)
    return f"{100 * value:.1f} ({100 * low:.0f}–{100 * high:.0f})"


def _ours(name: str, labelled: Labelled, posts: int | None) -> Ints:
    return trials.summary(labelled, load_method(name), posts).picks


def _sumy(name: str, labelled: Labelled, posts: int | None) -> Ints:
    count = load_method().model.curves.count(len(labelled.labels), Options(posts))
    return sumy_picks(name, labelled.thread.posts, count)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
