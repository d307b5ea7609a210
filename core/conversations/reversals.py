"""Which decisions a later decision reversed."""

import numpy as np

from core.arrays import NONE, Floats, Ints, previous, sigmoid, take
from core.coverage.likeness import in_context, row_cosines, weighted
from core.scoring.reading import Reading

_EARLIER_DECISIONS = 10  # that each is compared with
_LIKELY = 0.35


def reversed_by(reading: Reading) -> Ints:
    """For each post, the later one that reverses it, or NONE."""
    found = np.full(len(reading.window), NONE)
    earlier, later = decision_pairs(reading)
    if len(earlier):
        chances = sigmoid(reading.model.reversal(pair_measures(reading, earlier, later))[:, 0])
        likely = np.argsort(chances, kind="stable")[np.count_nonzero(chances < _LIKELY) :]
        found[earlier[likely]] = later[likely]  # the likeliest is written last
    return found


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
    closest = np.zeros(len(window))
    np.maximum.at(closest, later, relatedness)
    measures = [
        likeness,
        wider_likeness,
        together,
        relatedness == 0,
        relatedness - closest[later],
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
