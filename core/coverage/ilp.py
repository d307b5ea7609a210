"""The integer linear program, modelled in PuLP and solved by HiGHS."""

import math
from collections import defaultdict

import highspy
import pulp

from core.coverage.greedy import NO_SOLUTION, Incumbent
from core.coverage.program import Program

# Restarts and the heuristics that solve sub-problems cost far more than they save on a reduced program.
_FOR_SMALL_PROGRAMS = {
    "mip_allow_restart": False,
    "mip_detect_symmetry": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 0,
}


def solve_exactly(program: Program, max_nodes: int | None = None) -> tuple[Incumbent, float]:
    """The best solution and an upper bound. The limit is a count, not a time, so results repeat."""
    model = pulp.LpProblem("coverage", pulp.LpMinimize)
    picked = [model.add_variable(f"x{post}", 0, 1, pulp.LpInteger) for post in range(len(program))]
    losses = list(zip(picked, (-program.values).tolist(), strict=True))

    covering = defaultdict(list)
    for post, concept in zip(program.cover_post.tolist(), program.cover_concept.tolist(), strict=True):
        covering[concept].append(post)
    weights: dict[tuple[int, ...], float] = defaultdict(float)  # concepts of the same posts are one
    for concept, posts in covering.items():
        weights[tuple(posts)] += float(program.weights[concept])
    for number, (shared_by, weight) in enumerate(weights.items()):
        covered = model.add_variable(f"z{number}", 0, 1)  # integral at any optimum
        losses.append((covered, -weight))
        model += pulp.LpAffineExpression([(covered, -1), *((picked[post], 1) for post in shared_by)]) >= 0

    users = defaultdict(list)
    for post, limit, usage in zip(program.usage_post, program.usage_limit, program.usage, strict=True):
        users[limit].append((picked[post], float(usage)))
    for limit, terms in users.items():
        if sum(usage for _, usage in terms) > program.limits[limit]:
            model += pulp.LpAffineExpression(terms) <= float(program.limits[limit])
    model += pulp.lpSum(picked) <= program.most
    model += pulp.lpSum(picked) >= program.least
    model += pulp.LpAffineExpression(losses)

    limits = {} if max_nodes is None else {"mip_max_nodes": max_nodes}
    solver = pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, threads=1, **_FOR_SMALL_PROGRAMS, **limits)
    # PuLP's own `solve` has no status for a search stopped by its node limit, and gives no bound.
    solver.createAndConfigureSolver(model)
    solver.buildSolverModel(model)
    solver.callSolver(model)
    highs = model.solverModel
    if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return NO_SOLUTION, -math.inf
    outcome, solution = highs.getInfo(), highs.getSolution()
    if not solution.value_valid:
        return NO_SOLUTION, -outcome.mip_dual_bound
    values = solution.col_value
    picks = program.posts[[values[variable.index] > 0.5 for variable in picked]]
    return Incumbent(-outcome.objective_function_value, picks), -outcome.mip_dual_bound
