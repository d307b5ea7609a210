"""What a later post made of an earlier one: a decision reversed, an answer confirmed or refuted."""

from typing import NamedTuple

import numpy as np

from core.arrays import NONE, Ints, Mask, previous, take
from core.conversations.reversals import find_reversals
from core.scoring.reading import Reading

_SHORT_VERDICT = 4  # subject words; a longer "that worked" says how, and is worth quoting


class Outcomes(NamedTuple):
    """Each has an item for each post."""

    reversed_by: Ints  # the later decision, or NONE
    challenged_by: Ints  # the same, but where the reversal is only possible too
    confirmed: Mask  # an answer of which the asker said that it worked
    refuted: Mask  # an answer of which the asker said that it did not
    bare_verdict: Mask  # the asker saying so, and little else

    @property
    def misleading(self) -> Mask:
        return np.asarray((self.reversed_by != NONE) | self.refuted)


def outcomes(reading: Reading) -> Outcomes:
    return Outcomes(*find_reversals(reading), *_verdicts(reading))


def _verdicts(reading: Reading) -> tuple[Mask, Mask, Mask]:
    window, links = reading.window, reading.links
    speakers, cues, questions = window.speakers, window.cues, reading.answers.questions
    # A verdict follows a post that answers the same author's question.
    follows_own = speakers[links.parents] == speakers
    before = previous(links.conversations)
    parents = np.where(follows_own & (before != NONE), before, links.parents)
    is_verdict = (take(speakers, questions[parents], NONE) == speakers) & (speakers[parents] != speakers)
    failed = is_verdict & (cues["refutes"] > 0)
    worked = is_verdict & (cues["solved"] > 0) & (cues["refutes"] + cues["question"] == 0)
    confirmed, refuted = np.zeros(len(window), dtype=bool), np.zeros(len(window), dtype=bool)
    confirmed[parents[worked]] = True
    refuted[parents[failed]] = True
    # What was suggested before the answer that worked did not work.
    solved_at = np.zeros(len(window) + 1, dtype=np.int64)
    solved_at[questions[confirmed]] = np.flatnonzero(confirmed)
    refuted |= reading.has("answer") & (np.arange(len(window)) < solved_at[questions]) & (questions != NONE)
    is_short = window.words.subject_counts <= _SHORT_VERDICT
    return confirmed, refuted & ~confirmed, worked & is_short
