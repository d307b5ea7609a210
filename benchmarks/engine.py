"""Times the default digest beside its peers: `python -m benchmarks.engine DATA`. Redraws docs/speed.png."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import fugashi
import numpy as np

from benchmarks.peers import sumy_picks
from benchmarks.timing import TEXTS, Corpus, row, seconds, table
from core.arrays import Floats
from core.engine import summarize, warm_up
from core.methods import load_method
from core.options import Options
from core.thread import Thread

SIZES = (100, 1000, 3000, 10_000, 100_000)
PEERS, PEER_SIZES = ("TextRank", "Luhn"), SIZES[:3]
START = 5000  # posts into each file; profiling used its beginning
SUBJECTS = {"English": "macro", "Japanese": "旅行", "Chinese": "教育", "IRC, with times": "grub"}
PLOT = Path(__file__).parents[1] / "docs" / "speed.png"

Times = dict[str, dict[int, float]]


def main(data: Path) -> None:
    warm_up()
    corpora = {name: Corpus(data / path) for name, path in TEXTS.items()}
    ours: Times = {}
    table("Milliseconds for", *(f"{size:,} posts" for size in SIZES), "100,000 ÷ 10,000", "Peak MB")
    for name, corpus in corpora.items():
        times = ours[name] = {size: _digest_seconds(corpus.window(size, START)) for size in SIZES}
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            peak = fresh.submit(_peak_megabytes, data / TEXTS[name]).result()
        row(
            name,
            *(f"{1000 * each:,.0f}" for each in times.values()),
            f"{times[100_000] / times[10_000]:.1f}",
            peak,
        )

    table("3,000 posts", "Matome", *(f"sumy {peer}" for peer in PEERS))
    for name, corpus in corpora.items():
        windows = [corpus.window(3000, start) for start in (START, 2 * START, 3 * START)]
        own = np.array([_digest_seconds(window) for window in windows])
        theirs = [np.array([_peer_seconds(peer, window) for window in windows]) for peer in PEERS]
        row(name, f"{own.mean():.2f} s", *(_beside(each, own) for each in theirs))

    tagger, posts = fugashi.Tagger(), corpora["Japanese"].window(10_000, START).posts
    lemmas = seconds(lambda: [[word.feature.lemma for word in tagger(post.text)] for post in posts])
    ratio = ours["Japanese"][10_000] / lemmas
    print(f"\nfugashi's lemmas of 10,000 posts take {lemmas:.2f} s, and the digest {ratio:.1f} times that.")

    table(
        "Milliseconds for 10,000 posts", "`--about`", "`--only decisions`", "`--only open`", "`--posts 200`"
    )
    for name, corpus in corpora.items():
        asked = (
            Options(about=SUBJECTS[name]),
            Options(only="decision"),
            Options(only="open"),
            Options(posts=200),
        )
        row(name, *(f"{1000 * _digest_seconds(corpus.window(10_000, START), each):,.0f}" for each in asked))
    english = {size: corpora["English"].window(size, START) for size in PEER_SIZES}
    _plot(ours, {peer: {size: _peer_seconds(peer, each) for size, each in english.items()} for peer in PEERS})


def _peer_seconds(peer: str, thread: Thread) -> float:
    return seconds(partial(sumy_picks, peer, thread.posts, 20), runs=1 if peer == "TextRank" else 3)


def _beside(theirs: Floats, own: Floats) -> str:
    ratios = theirs / own
    return f"{theirs.mean():.2f} s: {theirs.sum() / own.sum():.1f}× ({ratios.min():.1f}–{ratios.max():.1f})"


def _digest_seconds(thread: Thread, options: Options | None = None) -> float:
    work = partial(summarize, thread, options or Options(), load_method())
    return seconds(work, runs=3 if len(thread.posts) > 3000 else 7)


def _peak_megabytes(path: Path) -> int:
    summarize(Corpus(path).window(SIZES[-1], START), Options(), load_method())
    # Not getrusage, whose peak starts at that of the parent process.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


def _plot(ours: Times, peers: Times) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for label, times in ours.items():
        axes.loglog(list(times), list(times.values()), "o-", label=f"Matome, {label}")
    for (peer, times), style in zip(peers.items(), ("s--", "^:"), strict=True):
        axes.loglog(list(times), list(times.values()), style, color="grey", label=f"sumy {peer}, English")
    axes.set(xlabel="Posts", ylabel="Seconds, text in to digest out")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(PLOT, dpi=110)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
