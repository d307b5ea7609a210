"""Upper bounds by Lagrangian relaxation, and the posts that they rule out.

Put a price between 0 and its weight on each concept, and a price on each limit. What is left, picking the
best `least` to `most` posts at those prices, is a sort, and its optimum bounds the real one whatever the
prices. Subgradient steps look for the prices that give the lowest bound.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.coverage.greedy import Incumbent, greedy
from core.coverage.problem import TOLERANCE
from core.coverage.program import Program

ROUNDS = (1, 8, 12, 20, 30, 50)  # steps in each round; the program shrinks between rounds
PATIENCE = 4  # steps without a better bound before the step size is halved


@dataclass(frozen=True)
class Relaxation:
    """The posts that could still be in a better solution than the incumbent."""

    program: Program
    incumbent: Incumbent
    bound: float
    post_bounds: Floats  # of any solution that holds the post
    profits: Floats  # of each post at the best prices


def relax(program: Program, incumbent: Incumbent, enough: int) -> Relaxation:
    """Tighten the bound until it meets the incumbent, `enough` posts are left, or the rounds are over."""
    prices = _Prices(program)
    for steps in ROUNDS:
        incumbent = prices.improve(program, incumbent, steps)
        if prices.bound > incumbent.objective + TOLERANCE and steps > 1:
            incumbent = max(incumbent, greedy(program, prices.penalties(program)), key=lambda x: x.objective)
        profits = program.worth(prices.concepts) - prices.penalties(program)
        post_bounds = prices.bound - (_entry_price(program, profits) - profits).clip(0)
        # The incumbent's own posts stay, so the smaller program is never infeasible.
        kept = np.flatnonzero(
            (post_bounds > incumbent.objective + TOLERANCE) | np.isin(program.posts, incumbent.picks)
        )
        program, concepts = program.among(kept)
        prices.concepts = prices.concepts[concepts]
        relaxation = Relaxation(program, incumbent, prices.bound, post_bounds[kept], profits[kept])
        if prices.bound <= incumbent.objective + TOLERANCE or (len(program) <= enough and steps > 8):
            break
    return relaxation


class _Prices:
    """The best prices found, and their bound."""

    def __init__(self, program: Program) -> None:
        self.concepts: Floats = program.weights.copy()
        self.limits: Floats = np.zeros(len(program.limits))
        self.bound = np.inf
        self._pace = 1.5

    def penalties(self, program: Program, limits: Floats | None = None) -> Floats:
        prices = self.limits if limits is None else limits
        charges = program.usage * prices[program.usage_limit]
        return np.bincount(program.usage_post, charges, len(program)).astype(np.float64)

    def improve(self, program: Program, incumbent: Incumbent, steps: int) -> Incumbent:
        """Take subgradient steps. Returns the incumbent, or a better solution met on the way."""
        concepts, limits, stalled = self.concepts, self.limits, 0
        self.bound = np.inf  # the old bound belongs to a larger program
        for _ in range(steps):
            profits = program.worth(concepts) - self.penalties(program, limits)
            chosen = _best_choice(program, profits)
            bound = float(profits @ chosen + (program.weights - concepts).sum() + limits @ program.limits)
            if bound < self.bound:
                self.concepts, self.limits, self.bound, stalled = concepts, limits, bound, 0
            elif (stalled := stalled + 1) == PATIENCE:
                self._pace, stalled = self._pace / 2, 0
            covered, excess = program.times_covered(chosen), program.excess(chosen)
            if excess.max() <= TOLERANCE:
                objective = float(program.values @ chosen + program.weights @ (covered > 0))
                if objective > incumbent.objective + TOLERANCE:
                    incumbent = Incumbent(objective, program.posts[chosen > 0])
            # A price at the end of its range cannot follow the subgradient, so it does not shorten the step.
            down = np.where(covered > 0, (covered - 1) * (concepts > 0), -1.0 * (concepts < program.weights))
            up = np.where(limits > 0, excess, excess.clip(0))
            norm = down @ down + up @ up
            if self.bound <= incumbent.objective + TOLERANCE or not norm or incumbent.objective == -np.inf:
                break
            step = self._pace * (bound - incumbent.objective) / norm
            concepts = np.minimum(np.maximum(concepts - step * down, 0), program.weights)
            limits = np.maximum(limits + step * up, 0)
        return incumbent


def _best_choice(program: Program, profits: Floats) -> Floats:
    count = min(max(int(np.count_nonzero(profits > 0)), program.least), program.most)
    chosen = np.zeros(len(program))
    if count:
        chosen[np.argpartition(-profits, count - 1)[:count]] = 1
    return chosen


def _entry_price(program: Program, profits: Floats) -> float:
    """The profit that the relaxed solution gives up to make room for another post."""
    chosen = profits[_best_choice(program, profits) > 0]
    weakest = float(chosen.min(initial=np.inf))
    return weakest if len(chosen) == program.most else min(weakest, 0.0)
