"""Times every method, and sumy's TextRank: `python -m benchmarks.methods DATA [METHOD...]`.

A time is that of a whole digest, from text to quotes, with the dictionaries and weights loaded.
"""

import sys
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.timing import LANGUAGES, TEXTS, Corpus, row, seconds, table
from core.coverage.curves import MOST_POSTS
from core.engine import summarize, warm_up
from core.errors import MatomeError
from core.methods import METHODS, load_method
from core.options import Options

TIMED_POSTS = 3_000
WEIGHED_POSTS = (5_000, 10_000)  # in English; memory that is quadratic would grow fourfold


def main(data: Path, names: Sequence[str] = ()) -> None:
    corpora = [Corpus(data / TEXTS[language]) for language in LANGUAGES]
    timed = [corpus.window(TIMED_POSTS) for corpus in corpora]
    weighed = [corpora[0].window(size) for size in WEIGHED_POSTS]
    warm_up()
    table(
        f"Method, on {TIMED_POSTS:,} posts",
        *(f"{language}, s" for language in LANGUAGES),
        *(f"MB allocated for {size:,}" for size in WEIGHED_POSTS),
    )
    for name in names or METHODS:
        try:
            digest = partial(summarize, options=Options(), method=load_method(name))
            times = [f"{seconds(partial(digest, thread)):.2f}" for thread in timed]
            row(f"`{name}`", *times, *(f"{_megabytes(partial(digest, thread)):.0f}" for thread in weighed))
        except MatomeError as error:
            print(f"`{name}` is left out: {error}", file=sys.stderr)
    if not names or "textrank" in names:
        from benchmarks.peers import sumy_picks

        runs = (partial(sumy_picks, "TextRank", thread.posts, MOST_POSTS) for thread in timed)
        row("sumy's TextRank, picks only", *(f"{seconds(run, runs=1):.2f}" for run in runs), "", "")


def _megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
