"""Which decisions a later decision reversed."""

import numpy as np

from core.arrays import NONE, Floats, Ints, group_max, likeliest, previous, sigmoid, take
from core.coverage.likeness import in_context, row_cosines, weighted
from core.scoring.reading import Reading
from core.text.words import Kind

_EARLIER_DECISIONS = 10  # that each is compared with
# Hiding a decision that stands is worse than showing both forms of one that changed.
_POSSIBLE, _LIKELY = 0.2, 0.5


def find_reversals(reading: Reading) -> tuple[Ints, Ints]:
    """For each post, the later one that likely reverses it, and the one that possibly does; or NONE."""
    earlier, later = decision_pairs(reading)
    measures = pair_measures(reading, earlier, later)
    found, chances = likeliest(
        earlier, later, sigmoid(reading.model.reversal(measures)[:, 0]), len(reading.window)
    )
    return np.where(chances >= _LIKELY, found, NONE), np.where(chances >= _POSSIBLE, found, NONE)


def decision_pairs(reading: Reading) -> tuple[Ints, Ints]:
    """Each post that may be a decision, with the few before it in its channel."""
    posts = np.flatnonzero(reading.chances["decision"] >= reading.model.thresholds["decision"] / 3)
    step = previous(reading.window.channels[posts])
    chain = [step]
    while len(chain) < _EARLIER_DECISIONS:
        chain.append(take(step, chain[-1], NONE))
    earlier = np.array(chain)
    return posts[earlier[earlier != NONE]], posts[np.nonzero(earlier != NONE)[1]]


def pair_measures(reading: Reading, earlier: Ints, later: Ints) -> Floats:
    """Pairs by measures."""
    window, cues, chances = reading.window, reading.window.cues, reading.chances
    conversations = reading.links.conversations
    posts, rows = np.unique([earlier, later], return_inverse=True)
    first, second = rows.reshape(2, -1)
    own, around = weighted(window.words, posts), in_context(window.words, posts, reading.links.parents)
    likeness = np.sqrt(row_cosines(own[first], own[second]))
    wider_likeness = np.sqrt(row_cosines(around[first], around[second]))
    together = conversations[earlier] == conversations[later]
    relatedness = likeness + wider_likeness + 0.3 * together
    figures = window.words.counts(window.words.kinds == Kind.NUMBER)
    measures = [
        likeness,
        wider_likeness,
        together,
        relatedness == 0,
        relatedness - group_max(later, relatedness),
        likeness == group_max(later, likeness),
        np.log1p((own[first] * own[second] > 0).sum(axis=1)),
        (figures[earlier] * figures[later]).sum(axis=1) > 0,
        (figures[earlier].sum(axis=1) > 0) & (figures[later].sum(axis=1) > 0),
        *(np.log1p(window.words.subject_counts[post]) for post in (earlier, later)),
        window.speakers[earlier] == window.speakers[later],
        later - earlier <= 3,
        np.log(later - earlier).clip(0, 4) / 2,
        (cues["date"][earlier] > 0) & (cues["date"][later] > 0),
        reading.reverses[later],
        reading.reverses[earlier],
        *(np.sqrt(chances[head][post]) for head in ("decision", "pick") for post in (earlier, later)),
        *(cues[name][later] > 0 for name in ("reversal", "change", "denial", "shipped", "question")),
        *(cues[name][earlier] > 0 for name in ("decision", "shipped", "agreement")),
    ]
    return np.array(measures, dtype=np.float32).T
