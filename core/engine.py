"""The engine's one entry: a Thread in, a Digest out."""

from dataclasses import replace
from itertools import compress

import numpy as np
from msgspec import structs

from core.arrays import NONE, best
from core.digest import Digest
from core.errors import MatomeError
from core.floods import FLOOD, RAID, originals
from core.layout.arrange import arrange
from core.methods import load_method
from core.methods.base import Method, Selection
from core.options import Act, Options
from core.task import Task
from core.thread import Post, Thread
from core.window import Window

_FLOOD_IN_A_LIST = 10 * FLOOD  # a list of all decisions may hold many that are worded alike


def summarize(thread: Thread, options: Options, method: Method) -> Digest:
    """The same input always gives the same digest."""
    considered = sum(not post.context_only for post in thread.posts)
    if not considered:
        return Digest(thread.id, method.name, 0)
    task = prepare(thread, options, method)
    selection = choose(task, method)
    topics, unanswered = arrange(task, selection.picks)
    return Digest(thread.id, method.name, considered, topics, unanswered, selection.summary, selection.gap)


def prepare(thread: Thread, options: Options, method: Method) -> Task:
    """Split a thread that is not empty into words, fold each flood into its first post, and drop raids."""
    if len(thread.posts) > method.max_posts:
        raise MatomeError(
            f"{len(thread.posts):,} messages are more than the {method.max_posts:,} that `{method.name}` "
            "digests at once: choose a shorter period"
        )
    window = Window.of(thread)
    if not method.folds_floods:
        return Task(window, options, method.model)
    flood = originals(window.words, _FLOOD_IN_A_LIST if options.only else FLOOD)
    copies = np.bincount(flood, minlength=len(window))
    real = copies[flood] < RAID
    if not real.all() and any(not post.context_only for post in compress(window.posts, real)):
        # Split afresh: a raid's language must not decide the window's.
        rest = Window.of(structs.replace(thread, posts=list(compress(thread.posts, real))))
        window, copies = replace(rest, positions=window.positions[real]), copies[real]
    return Task(window.subset(copies > 0), options, method.model, copies[copies > 0])


def choose(task: Task, method: Method) -> Selection:
    if task.options.only:
        return _every(task, task.options.only)
    return method.select(task) if task.eligible.any() else Selection(np.empty(0, dtype=np.int64))


def warm_up() -> None:
    """Load the dictionaries, the weights and the solver, so that the first digest is as quick as the rest."""
    import core.coverage.ilp  # noqa: F401

    for text in ("The release is on Thursday.", "リリースは木曜日です。", "我们星期四发布新版本。"):
        summarize(Thread("", [Post("1", text)]), Options(), load_method())


def _every(task: Task, act: Act) -> Selection:
    """Every post with the act, but for decisions that were reversed; the clearest, if a count is given."""
    wanted = task.reading.has(act) & task.eligible
    if act == "decision":
        wanted &= task.outcomes.reversed_by == NONE
    return Selection(best(task.reading.chances[act], wanted, task.options.posts or len(wanted)))
