"""Solves a coverage problem: reduce first, then hand what is left to HiGHS."""

import numpy as np

from core.arrays import Ints
from core.coverage.greedy import NO_SOLUTION, Incumbent, greedy
from core.coverage.problem import TOLERANCE, CoverageProblem, InfeasibleError, Solution
from core.coverage.program import Program
from core.coverage.relaxation import Relaxation, relax

ALWAYS_EXACT = 200  # up to this many posts, the optimum is proven
# Beyond it, HiGHS sees the incumbent and the most promising posts; then more, if the gap is still wide.
CORE_SIZES = (36, 120)
SMALL_GAP = 0.005
MAX_NODES = 1000


def solve(problem: CoverageProblem) -> Solution:
    """The best set of posts, or for a large problem one whose distance from the best is bounded."""
    program = Program.of(problem)
    if program.least > program.most:
        raise InfeasibleError(f"at least {program.least} posts are wanted, but only {program.most} fit")
    relaxation = relax(program, greedy(program), enough=program.most)
    incumbent, bound = relaxation.incumbent, relaxation.bound
    exact = len(program) <= ALWAYS_EXACT or incumbent is NO_SOLUTION
    for size in (None,) if exact else CORE_SIZES:
        if bound - incumbent.objective > TOLERANCE + (0 if exact else SMALL_GAP * abs(bound)):
            incumbent, bound = _search(relaxation, incumbent, size)
    if incumbent is NO_SOLUTION:
        raise InfeasibleError(f"no {program.least} posts fit the budget and the groups together")
    picks = _without_idle_posts(program, incumbent.picks)
    objective = problem.objective(picks)
    return Solution(picks, objective, max(bound, objective))


def _search(relaxation: Relaxation, incumbent: Incumbent, size: int | None) -> tuple[Incumbent, float]:
    from core.coverage.ilp import solve_exactly  # slow to import, and many problems end at the bound

    program = relaxation.program
    in_core = np.isin(program.posts, incumbent.picks)
    in_core[np.argsort(-relaxation.profits, kind="stable")[:size]] = True
    found, bound = solve_exactly(program.among(np.flatnonzero(in_core))[0], MAX_NODES if size else None)
    bound = min(relaxation.bound, float(relaxation.post_bounds[~in_core].max(initial=bound)))
    return (found if found.objective > incumbent.objective + TOLERANCE else incumbent), bound


def _without_idle_posts(program: Program, picks: Ints) -> Ints:
    """Among equal optima, keep no post that adds nothing."""
    chosen = np.isin(program.posts, picks)
    covered, count = program.times_covered(chosen.astype(np.float64)), len(picks)
    for post in np.flatnonzero(chosen)[::-1].tolist():
        concepts = program.concepts_of(post)
        loss = program.values[post] + program.weights[concepts] @ (covered[concepts] == 1)
        if loss <= 0 and count > program.least:
            chosen[post], count = False, count - 1
            covered[concepts] -= 1
    return program.posts[chosen]
