"""Which question each post answers. Its parent is often something else: a detail, or another's guess."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.arrays import (
    NONE,
    Floats,
    Ints,
    earlier_marked,
    group_total,
    likeliest,
    running_total,
    sigmoid,
)
from core.conversations.linker import Links
from core.coverage.likeness import row_cosines, weighted
from core.scoring.network import Network
from core.window import Window

_FAINT = 0.02  # a chance that is not worth following up
_STEPS, _FADING = 5, 0.8  # up the chain of links
_RECENT_QUESTIONS = 3


class Answers(NamedTuple):
    """Each has an item for each post."""

    questions: Ints  # the one that it most likely answers, or NONE
    chances: Floats  # that it is the best answer to that one

    def received(self) -> Floats:
        """For each post, about the chance that some other is its best answer."""
        return np.bincount(self.questions + 1, self.chances, len(self.chances) + 1)[1:].clip(0, 1)


class Exchanges(NamedTuple):
    """Pairs of a possible answer and a possible question, in order of the answers."""

    answer: Ints
    question: Ints
    measures: Floats


def match_answers(window: Window, links: Links, chances: dict[str, Floats], matcher: Network) -> Answers:
    pairs = exchanges(window, links, chances)
    likelihood = sigmoid(matcher(pairs.measures)[:, 0])
    questions, greatest = likeliest(pairs.answer, pairs.question, likelihood, len(window))
    return Answers(np.where(greatest < _FAINT, NONE, questions), greatest)


def exchanges(window: Window, links: Links, chances: dict[str, Floats]) -> Exchanges:
    asks, speakers, conversations = chances["question"], window.speakers, links.conversations
    answer, question, descent = _candidates(window, links, chances)
    posts, rows = np.unique([answer, question], return_inverse=True)
    words = weighted(window.words, posts)
    first, second = rows.reshape(2, -1)
    together = conversations[answer] == conversations[question]
    asked = running_total(conversations, asks)
    fit = asks[question] * (descent + _FAINT) * np.where(speakers[answer] == speakers[question], 0.1, 1)
    share = fit / group_total(answer, fit)
    claim = share * chances["answer"][answer]
    earlier_claims = running_total(question, claim)
    logs = (
        *(chances[head][question] for head in ("question", "open")),
        *(chances[head][answer] for head in ("answer", "question", "pick")),
        descent,
        share,
    )
    measures = [
        *(np.log(each + _FAINT) for each in logs),
        descent,
        share,
        claim,
        earlier_claims,
        group_total(question, claim) - earlier_claims - claim,
        running_total(question * len(window) + speakers[answer], claim),
        together,
        together * np.log1p((asked[answer] - asked[question] - asks[question]).clip(0)),
        np.log(answer - question).clip(0, 4),
        np.sqrt(row_cosines(words[first], words[second])),
        speakers[answer] == speakers[question],
        window.addressees[answer] == speakers[question],
        window.addressees[question] == speakers[answer],
        window.replied[answer] == question,
        links.parents[answer] == question,
    ]
    return Exchanges(answer, question, np.array(measures, dtype=np.float32).T)


def _candidates(window: Window, links: Links, chances: dict[str, Floats]) -> tuple[Ints, Ints, Floats]:
    """The questions up each post's chains of links and the latest few, and how surely links lead there."""
    size, asks = len(window), chances["question"]
    post, slot = np.nonzero(links.chances > _FAINT)
    parent = links.candidates[post, slot]
    steps = csr_array((links.chances[post, slot] * (parent != post), (post, parent)), shape=(size, size))
    direct = descent = csr_array(steps.multiply(asks > _FAINT))
    for _ in range(_STEPS - 1):
        descent = direct + _FADING * (steps @ descent)
        descent.data[descent.data < _FAINT] = 0
        descent.eliminate_zeros()
    recent = earlier_marked(asks > 5 * _FAINT, _RECENT_QUESTIONS)
    post, slot = np.nonzero(recent != NONE)
    pairs = (
        descent + csr_array((np.full(len(post), 1e-6), (post, recent[post, slot])), (size, size))
    ).tocoo()
    kept = window.channels[pairs.row] == window.channels[pairs.col]
    kept &= chances["answer"][pairs.row] > _FAINT / 2
    return pairs.row[kept].astype(np.int64), pairs.col[kept].astype(np.int64), pairs.data[kept]
