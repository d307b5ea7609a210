"""Trains the neural methods and scores them: `python -m benchmarks.neural DATA MODELS [SPLIT]`.

A model that is already in the folder MODELS is not trained again. SPLIT is `test` unless given.
"""

import sys
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from msgspec import structs

from benchmarks.timing import row, table
from core.classical.written import written_words
from core.evaluation import trials
from core.evaluation.labelled import Labelled, read_labelled
from core.evaluation.report import evaluate, in_split
from core.evaluation.rouge import rouge
from core.evaluation.scores import Estimate, bootstrap
from core.methods import load_method
from core.methods.base import Method
from core.methods.pointer_generator import Writer
from core.neural import extractor, saliency, writing
from core.neural.beam import UNKNOWN_MARK
from core.neural.convolution import document_of
from core.neural.network import Network
from core.neural.pointer_generator import PointerGenerator
from core.window import Window

TWEETS, CHAT, REVIEWS = "picks/tweetsumm", "chat/slack_ja", "summaries/opinosis"
ROUGES = ("ROUGE-1", "ROUGE-2", "ROUGE-L")
Data = Callable[[str], Sequence[Labelled]]


def main(folder: Path, models: Path, split: str = "test") -> None:
    data = cache(lambda name: read_labelled([folder / f"{name}.jsonl"]))
    train(data, models)
    score_extractor(in_split(data(TWEETS), split), models / "tweets", posts=4)
    if any(each.split == split for each in data(CHAT)):
        score_extractor(in_split(data(CHAT), split), models / "chat", posts=None)
    score_saliency(in_split(data(REVIEWS), split), models / "reviews")
    score_writers(in_split(data(TWEETS), split), models)


def train(data: Data, models: Path) -> None:
    def with_coverage() -> PointerGenerator:
        """What `matome train` gives, without repeating its first phase."""
        network = PointerGenerator.load(models / "copying")
        writing.add_coverage(network, writing.examples_of(data(TWEETS)))
        return network

    recipes: dict[str, Callable[[], Network[Any, Any]]] = {
        "tweets": lambda: extractor.train(data(TWEETS), None),
        "chat": lambda: extractor.train(data(CHAT), None),
        "reviews": lambda: saliency.train(data(REVIEWS), None),
        "copying": lambda: writing.train(data(TWEETS), None, ["coverage"]),
        "coverage": with_coverage,
        "attention": lambda: writing.train(data(TWEETS), None, ["copying", "coverage"]),
    }
    table("Model", "Weights", "CPU seconds")
    for name, recipe in recipes.items():
        if not (models / name).exists():
            start = time.process_time()
            network = recipe()
            network.save(models / name)
            weights = sum(each.numel() for each in network.parameters())
            row(name, f"{weights:,}", round(time.process_time() - start))


def score_extractor(threads: Sequence[Labelled], model: Path, posts: int | None) -> None:
    table(f"{threads[0].source}, {len(threads)} threads", "Post F")
    for method in (
        *map(load_method, ("lead", "longest", "coverage")),
        load_method("neural-extractor", model),
    ):
        picks = next(each for each in evaluate(threads, method, posts) if each.table == "picks")
        row(method.name, shown(picks.figures["f"]))


def score_saliency(threads: Sequence[Labelled], model: Path, posts: int = 2) -> None:
    classifier = saliency.Classifier.load(model)
    documents = [document_of(Window.of(each.thread).words) for each in threads]
    table(
        f"{threads[0].source}, {len(threads)} threads", "ROUGE-1 recall", "ROUGE-1 F", "Words", "Title kept"
    )
    for method in (load_method("random"), load_method("saliency", model)):
        samples = []
        for each, document in zip(threads, documents, strict=True):
            picks, text = trials.summary(each, method, posts)
            score = rouge(text, each.references)["ROUGE-1"]
            keeps_title = classifier.title_of([document[pick] for pick in picks]) == each.thread.title
            samples.append((score.recall, score.f, len(written_words(text, "zh")), keeps_title))
        recall, f, words, kept = bootstrap(samples)
        row(method.name, shown(recall), shown(f), round(words.value), f"{kept.value:.0%}")


def score_writers(threads: Sequence[Labelled], models: Path) -> None:
    def summaries(method: Method, posts: int | None = None) -> list[str]:
        return [trials.summary(each, method, posts).text for each in threads]

    greedy = Writer(models / "coverage")
    greedy.network.shape = structs.replace(greedy.network.shape, beam_width=1)
    texts = {name: summaries(Writer(models / name)) for name in ("attention", "copying", "coverage")}
    texts |= {"coverage, greedy": summaries(greedy), "lead, 2 posts": summaries(load_method("lead"), 2)}
    table(
        f"{threads[0].source}, {len(threads)} threads", *ROUGES, "Repeated trigrams", "Unknown words", "Words"
    )
    for name, written in texts.items():
        scores = [rouge(text, each.references) for text, each in zip(written, threads, strict=True)]
        means = bootstrap([[score[measure].f for measure in ROUGES] for score in scores])
        row(name, *map(shown, means), *flaws(written))
    row("references", "", "", "", *flaws([text for each in threads for text in each.references]))


def flaws(texts: Sequence[str]) -> tuple[str, str, int]:
    """The shares of trigrams that came earlier in their summary and of unknown words, and the mean length."""
    unknown = "unknownword"
    summaries = [written_words(text.replace(UNKNOWN_MARK, f" {unknown} "), "zh") for text in texts]
    trigrams = [list(zip(words, words[1:], words[2:], strict=False)) for words in summaries]
    repeated = 1 - sum(len(set(each)) for each in trigrams) / sum(map(len, trigrams))
    unknowns = sum(words.count(unknown) for words in summaries) / sum(map(len, summaries))
    return f"{repeated:.1%}", f"{unknowns:.1%}", round(mean(map(len, summaries)))


def shown(estimate: Estimate) -> str:
    low, high = estimate.interval or (estimate.value, estimate.value)
    return f"{100 * estimate.value:.1f} ({100 * low:.1f}–{100 * high:.1f})"


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
