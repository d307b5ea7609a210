"""A good first solution."""

import heapq
import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.coverage.problem import TOLERANCE
from core.coverage.program import Program


class Incumbent(NamedTuple):
    """The best solution so far. Posts are called as in the problem."""

    objective: float
    picks: Ints


NO_SOLUTION = Incumbent(-math.inf, np.empty(0, dtype=np.int64))


def greedy(program: Program, penalties: Floats | None = None) -> Incumbent:
    """Add the post with the best gain, less its penalty, while one fits and gains."""
    penalties = np.zeros(len(program)) if penalties is None else penalties
    uncovered, room = program.weights.copy(), program.limits + TOLERANCE
    # Gains only shrink, so a stale score is an upper bound and most posts are never looked at again.
    queue = list(zip((penalties - program.worth(uncovered)).tolist(), range(len(program)), strict=True))
    heapq.heapify(queue)
    picks: list[int] = []
    objective = 0.0
    costs = program.usage[program.usage_limit == 0]
    cheapest = costs.min(initial=math.inf)
    while queue and len(picks) < program.most and room[0] >= cheapest:
        post = heapq.heappop(queue)[1]
        if costs[post] > room[0]:
            continue
        concepts = program.concepts_of(post)
        gain = float(program.values[post] + uncovered[concepts].sum())
        if queue and (entry := (float(penalties[post]) - gain, post)) > queue[0]:
            heapq.heappush(queue, entry)
            continue
        if gain <= 0 and len(picks) >= program.least:
            break
        limits, usage = program.usage_of(post)
        if (usage <= room[limits]).all():
            room[limits] -= usage
            uncovered[concepts] = 0
            objective += gain
            picks.append(post)
    return Incumbent(objective, np.sort(program.posts[picks])) if len(picks) >= program.least else NO_SOLUTION
