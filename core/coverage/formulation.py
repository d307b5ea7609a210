"""Fills in the coverage problem of the default method."""

import math

import numpy as np
from scipy.sparse import csr_array, hstack

from core.arrays import NONE, Floats, best, group_max, group_total, running_total
from core.coverage.curves import MOST_POSTS, Curves
from core.coverage.likeness import cosines, weighted
from core.coverage.problem import CoverageProblem, Group
from core.floods import FLOOD
from core.task import Task

ALIKE = 0.7  # the cosine from which two posts say the same
AUTHOR_SHARE = 0.7  # of a digest, while others have something to say
_ASKED_FOR_FLOOR = 0.02  # a reader who names a count wants more than the best
_CONTENDERS_PER_PICK = 8


def formulate(task: Task, curves: Curves) -> CoverageProblem:
    options, eligible = task.options, task.eligible
    count = curves.count(int(eligible.sum()), options)
    chances = post_chances(task)
    values = chances - (curves.floor if options.posts is None and not options.about else _ASKED_FOR_FLOOR)
    concepts, weights = _concepts(task, chances * eligible, curves, count)
    costs = curves.costs(*positions(task))
    # The budget is K(n) average posts, and half of one, so that rounding does not cost a pick.
    budget = max((count + 0.5) * costs[eligible].mean(), costs.max())
    return CoverageProblem(
        values=values,
        concepts=concepts,
        weights=weights,
        costs=np.where(eligible, costs, math.inf),
        budget=budget if options.posts is None else math.inf,
        groups=[*_repeats(task, values, count), *_reversals(task), *_authors(task, values, count)],
        least=min(1, count),
        most=round(MOST_POSTS * options.scale) if options.posts is None else count,
    )


def post_chances(task: Task) -> Floats:
    """The chance that a reader would pick each post, corrected by what became of it."""
    chances, outcomes = task.reading.chances["pick"].astype(np.float64), task.outcomes
    chances = np.where(outcomes.confirmed, np.sqrt(chances * chances.clip(0.5)), chances)
    chances[outcomes.bare_verdict] *= 0.1
    if task.copies is not None:
        chances *= np.minimum(1, 3 * FLOOD / task.copies)
    if task.relevance is not None:
        chances = np.sqrt(chances) * task.relevance**2
    # A reversal inherits the importance of what it reverses, however offhand its wording.
    for earlier in np.flatnonzero(outcomes.challenged_by != NONE):
        later = outcomes.challenged_by[earlier]
        chances[later] = max(chances[later], chances[earlier])
    chances[outcomes.misleading] = 0
    return chances


def positions(task: Task) -> tuple[Floats, Floats]:
    """In its channel's window and in its conversation, from 0 to 1."""
    ones = np.ones(len(task.window))
    in_window, in_conversation = (
        running_total(keys, ones) / (group_total(keys, ones) - 1).clip(1)
        for keys in (task.window.channels, task.reading.links.conversations)
    )
    return in_window, in_conversation


def _concepts(task: Task, chances: Floats, curves: Curves, count: int) -> tuple[csr_array, Floats]:
    """Each subject word, weighted by the posts that use it, and each conversation, by its best post."""
    content, conversations = task.window.words.content, task.reading.links.conversations
    size, word_counts = len(chances), task.window.words.subject_counts
    mass = np.bincount(content.indices, np.repeat(chances / (word_counts + 4), word_counts), content.shape[1])
    # Scaled to the digest, so that words do not outweigh values in a long window.
    words = curves.word_weight * mass * min(1, count / max(chances.sum(), 1))
    topics = np.zeros(size)
    topics[conversations] = curves.topic_weight * group_max(conversations, chances)
    membership = csr_array((np.ones(size), conversations, np.arange(size + 1)), shape=(size, size))
    return csr_array(hstack([content, membership], format="csr")), np.concatenate([words, topics])


def _repeats(task: Task, values: Floats, count: int) -> list[Group]:
    """Each contender with the weaker posts that say the same."""
    window = task.window
    posts = best(values, task.eligible, min(_CONTENDERS_PER_PICK * count + 50, 2000))
    alike = cosines(weighted(window.words, posts)) >= ALIKE
    free, groups = np.ones(len(posts), dtype=bool), []
    for leader in np.flatnonzero(alike.any(axis=1)):
        if free[leader]:
            groups.append(Group(np.append(posts[alike[leader]], posts[leader])))
            free &= ~alike[leader]
    return groups


def _reversals(task: Task) -> list[Group]:
    reversed_by = task.outcomes.reversed_by
    return [Group(np.array([post, reversed_by[post]])) for post in np.flatnonzero(reversed_by != NONE)]


def _authors(task: Task, values: Floats, count: int) -> list[Group]:
    speakers, worthy = task.window.speakers, task.eligible & (values > 0)
    worthy_posts = np.bincount(speakers[worthy], minlength=1)
    limits = np.maximum(math.ceil(AUTHOR_SHARE * count), count - (worthy.sum() - worthy_posts))
    return [
        Group(np.flatnonzero(speakers == speaker), int(limits[speaker]))
        for speaker in np.flatnonzero(worthy_posts > limits)
    ]
