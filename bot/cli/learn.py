"""`matome eval` and `matome train`. The imports are late, so that the other commands start quickly."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from core.errors import MatomeError

Data = Annotated[
    list[Path],
    Argument(
        metavar="DATA...", readable=False, help="Labelled threads: JSON Lines files, or folders of them."
    ),
]


def evaluate(
    data: Data,
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="See `matome methods`, or oracle. Several: a,b. Default: coverage."),
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Weights from `matome train`, or word vectors.")
    ] = None,
    split: Annotated[
        str | None,
        Option(metavar="NAME", help="train, dev, test or all. Default: test, where a file has one."),
    ] = None,
    posts: Annotated[int | None, Option(min=1, metavar="N", help="At most N picks.")] = None,
    words: Annotated[
        int | None, Option(min=1, metavar="N", help="At most N words, for methods that count words.")
    ] = None,
    format_: Annotated[Literal["text", "json"], Option("--format", help="Tables, or a line a row.")] = "text",
) -> None:
    """Score methods on labelled threads.

    Reports on whichever labels the data has: picks, written summaries, acts, conversations and queries.
    """
    from core.evaluation import report, tables
    from core.evaluation.labelled import read_labelled
    from core.methods import DEFAULT_METHOD

    names = dict.fromkeys(name.strip() for given in method or [DEFAULT_METHOD] for name in given.split(","))
    methods = [report.contender(name, model, words) for name in names]
    threads = report.in_split(read_labelled(data), split)
    rows = [row for each in methods for row in report.evaluate(threads, each, posts)]
    if not rows:
        raise MatomeError(
            f"no thread has labels to score {' or '.join(names)} by, such as `gold` or `references`"
        )
    sys.stdout.write(tables.as_json(rows) if format_ == "json" else tables.as_text(rows))


def train(
    method: Annotated[str, Argument(metavar="METHOD", help="See `matome methods`.")],
    data: Data,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the weights.")],
    epochs: Annotated[int | None, Option(min=1, metavar="N", help="For methods that have epochs.")] = None,
    without: Annotated[
        list[str] | None,
        Option(metavar="PART", help="For pointer-generator: attention, copying, coverage or beam-search."),
    ] = None,
) -> None:
    """Fit a method's weights on labelled threads. The test split's labels are never read."""
    from core.evaluation.labelled import Labelled, for_training, read_labelled
    from core.methods import method_class

    trained = method_class(method)
    if out.exists() and not out.is_dir():  # better said before the work than after
        raise MatomeError(f"{out} is not a folder")
    threads = read_labelled(data)
    if trained.learns_without_labels:
        threads = [Labelled(each.thread, []) for each in threads]
    if not (threads := for_training(threads)):
        raise MatomeError("there is no thread to train on outside the test split")
    if without:
        trained.train_without(without, threads, out, epochs)
    else:
        trained.train(threads, out, epochs)
    typer.echo(f"Fitted {method} on {len(threads):,} threads. Use it with --method {method} --model {out}")
