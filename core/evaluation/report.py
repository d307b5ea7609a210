"""Scores methods on whatever labels the data has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from core.classical.greedy import GreedyMethod
from core.errors import MatomeError
from core.evaluation import trials
from core.evaluation.labelled import Labelled
from core.evaluation.oracle import Oracle
from core.evaluation.rouge import MEASURES, language_of, rouge
from core.evaluation.scores import Estimate, Score, bootstrap
from core.methods import DEFAULT_METHOD, load_method
from core.methods.base import Method
from core.options import Act

Table = Literal["picks", "rouge", "acts", "links", "about"]
_LISTED_ACTS: tuple[Act, ...] = ("decision", "action", "open")
_T = TypeVar("_T")


@dataclass(frozen=True)
class Row:
    """One line of a table. Figures run from 0 to 1."""

    table: Table
    data: str  # a file's name, or "all"
    method: str
    count: int  # of threads, or of queries
    figures: dict[str, Estimate]
    measure: str = ""  # which act, or which ROUGE


def in_split(threads: Sequence[Labelled], split: str | None) -> list[Labelled]:
    """By default, the `test` split of each file that has one, and the whole of any other file."""
    if split is None:
        tested = {each.source for each in threads if each.split == "test"}
        return [each for each in threads if each.split == "test" or each.source not in tested]
    chosen = [each for each in threads if split in (each.split, "all")]
    if threads and not chosen:
        splits = sorted({each.split for each in threads if each.split})
        raise MatomeError(f"no thread is in the split {split!r}; choose from {', '.join([*splits, 'all'])}")
    return chosen


def contender(name: str, model: Path | None = None, words: int | None = None) -> Method:
    """A method or the oracle, limited to summaries of so many words if `words` is given."""
    method = Oracle() if name == Oracle.name else load_method(name, model)
    if words is None:
        return method
    if not isinstance(method, GreedyMethod):
        raise MatomeError(f"`{name}` counts posts, not words: use --posts in place of --words")
    return method.limited_to(words)


def evaluate(threads: Sequence[Labelled], method: Method, posts: int | None = None) -> list[Row]:
    """A row for each file and kind of label, and for all the files together."""
    threads = [each for each in threads if each.thread.posts]
    if isinstance(method, Oracle):
        return list(_summaries([each for each in threads if each.references], method, posts))
    rows = [*_summaries(threads, method, posts), *_queries(threads, method, posts)]
    if method.name == DEFAULT_METHOD:  # the others borrow its acts and conversations
        rows += [*_acts(threads, method), *_links(threads, method)]
    return rows


def _summaries(threads: Sequence[Labelled], method: Method, posts: int | None) -> Iterator[Row]:
    """The picks against the labelled ones, and their words against the references."""
    made = {id(e): trials.summary(e, method, posts) for e in threads if e.has_picks or e.references}

    def pick_scores(each: Labelled) -> list[tuple[float, ...]]:
        picks = made[id(each)].picks
        return [(*Score.of(*trials.compare(picks, each.picks)), len(picks) / len(each.labels))]

    def rouge_scores(each: Labelled) -> list[dict[str, Score]]:
        return [rouge(made[id(each)].text, each.references, language_of(each))]

    for data, samples in _by_file((each for each in threads if each.has_picks), pick_scores):
        figures = dict(zip((*Score._fields, "kept"), bootstrap(samples), strict=True))
        yield Row("picks", data, method.name, len(samples), figures)
    for data, scores in _by_file((each for each in threads if each.references), rouge_scores):
        for measure in MEASURES:
            figures = _named(bootstrap([each[measure] for each in scores]))
            yield Row("rouge", data, method.name, len(scores), figures, measure)


def _acts(threads: Sequence[Labelled], method: Method) -> Iterator[Row]:
    """Pooled over threads, since many have no post with a given act."""
    # A thread without a single act is labelled all the same, if the others of its file are.
    files = {each.source for each in threads if each.has_acts}
    for data, samples in _by_file(
        (each for each in threads if each.source in files),
        lambda each: [[trials.act_counts(each, method, act) for act in _LISTED_ACTS]],
    ):
        for act, counts in zip(_LISTED_ACTS, zip(*samples, strict=True), strict=True):
            pooled = bootstrap(counts, lambda means: Score.of(*means))
            yield Row("acts", data, method.name, len(counts), _named(pooled), act)


def _links(threads: Sequence[Labelled], method: Method) -> Iterator[Row]:
    linked = [e for e in threads if e.has_links and not all(label.context for label in e.labels)]
    for data, samples in _by_file(linked, lambda each: [(each, trials.links(each, method))]):
        from core.evaluation.clustering import score_links  # slow to import

        labelled, found = zip(*samples, strict=True)
        figures = {name: Estimate(value) for name, value in score_links(labelled, found)._asdict().items()}
        if not all(any(label.reply_to is not None for label in each.labels) for each in labelled):
            del figures["link_f"]  # only the conversations are labelled
        yield Row("links", data, method.name, len(samples), figures)


def _queries(threads: Sequence[Labelled], method: Method, posts: int | None) -> Iterator[Row]:
    asked = (each for each in threads if each.queries)
    for data, samples in _by_file(asked, lambda each: trials.query_scores(each, method, posts)):
        for measure, scores in zip(("about", "bm25"), zip(*samples, strict=True), strict=True):
            yield Row("about", data, method.name, len(scores), _named(bootstrap(scores)), measure)


def _by_file(
    threads: Iterable[Labelled], trial: Callable[[Labelled], Iterable[_T]]
) -> Iterator[tuple[str, list[_T]]]:
    """What a trial gives for each file's threads; then, if there are several files, for all."""
    samples: dict[str, list[_T]] = defaultdict(list)
    for each in threads:
        for sample in trial(each):
            samples[each.source].append(sample)
    yield from samples.items()
    if len(samples) > 1:
        yield "all", [sample for of_file in samples.values() for sample in of_file]


def _named(score: Sequence[Estimate]) -> dict[str, Estimate]:
    return dict(zip(Score._fields, score, strict=True))
