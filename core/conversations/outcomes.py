"""What a later post made of an earlier one: a decision reversed, an answer confirmed or refuted."""

from typing import NamedTuple

import numpy as np

from core.arrays import NONE, Ints, Mask, best
from core.coverage.likeness import cosines, weighted
from core.scoring.reading import Reading

_MOST_DECISIONS = 1500  # compared pair by pair
_SAME_SUBJECT, _SAME_SUBJECT_IN_CONVERSATION = 0.15, 0.04
_SHORT_VERDICT = 4  # subject words; a longer "that worked" says how, and is worth quoting


class Outcomes(NamedTuple):
    """Each has an item for each post."""

    reversed_by: Ints  # the later decision, or NONE
    confirmed: Mask  # an answer of which the asker said that it worked
    refuted: Mask  # an answer of which the asker said that it did not
    bare_verdict: Mask  # the asker saying so, and little else

    @property
    def misleading(self) -> Mask:
        return (self.reversed_by != NONE) | self.refuted


def outcomes(reading: Reading) -> Outcomes:
    return Outcomes(_reversals(reading), *_verdicts(reading))


def _reversals(reading: Reading) -> Ints:
    """A decision that speaks of a change reverses the earlier decision most like it."""
    window, chance = reading.window, reading.chances["decision"]
    threshold = reading.model.thresholds["decision"]
    posts = np.sort(best(chance, chance >= threshold / 2, _MOST_DECISIONS))
    reversed_by = np.full(len(window), NONE)
    changes = np.flatnonzero((window.cues["reversal"][posts] > 0) & (window.cues["question"][posts] == 0))
    if not len(changes):
        return reversed_by
    likeness = cosines(weighted(window.words, posts))
    conversations, channels = reading.links.conversations[posts], window.channels[posts]
    for change in changes[changes > 0]:
        together = conversations[:change] == conversations[change]
        margin = likeness[change, :change] - np.where(together, _SAME_SUBJECT_IN_CONVERSATION, _SAME_SUBJECT)
        margin[channels[:change] != channels[change]] = -1
        if margin.max() > 0:
            reversed_by[posts[margin.argmax()]] = posts[change]
    return reversed_by


def _verdicts(reading: Reading) -> tuple[Mask, Mask, Mask]:
    window, parents = reading.window, reading.links.parents
    speakers, cues, questions = window.speakers, window.cues, reading.questions
    # A verdict answers a post that answers the same author's question.
    is_verdict = (questions[parents] != NONE) & (speakers[questions[parents]] == speakers)
    failed = is_verdict & (cues["not_solved"] > 0)
    worked = is_verdict & (cues["solved"] > 0) & ~failed & (cues["question"] == 0)
    confirmed, refuted = np.zeros(len(window), dtype=bool), np.zeros(len(window), dtype=bool)
    confirmed[parents[worked]] = True
    refuted[parents[failed]] = True
    is_short = np.diff(window.words.content.indptr) <= _SHORT_VERDICT
    return confirmed, refuted & ~confirmed, worked & is_short
