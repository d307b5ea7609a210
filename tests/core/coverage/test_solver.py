import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from core.coverage.ilp import solve_exactly
from core.coverage.problem import CoverageProblem, Group, InfeasibleError
from core.coverage.program import Program
from core.coverage.solver import solve


def random_problem(seed, size, concepts=12, density=0.25):
    rng = np.random.default_rng(seed)
    costs = rng.choice([np.ones(size), rng.uniform(0, 3, size), rng.uniform(1, 1.2, size)])
    costs[rng.random(size) < 0.1] = math.inf
    return CoverageProblem(
        values=rng.normal(0, 1, size).round(1) * rng.choice([0, 1, 1]),
        concepts=csr_array(rng.random((size, concepts)) < density),
        weights=rng.normal(0.5, 1, concepts).round(1),
        costs=costs,
        budget=rng.choice([math.inf, rng.uniform(0, 6), rng.uniform(2, 6)]),
        groups=[
            Group(rng.permutation(size)[: rng.integers(2, 5)], int(rng.integers(1, 3)))
            for _ in range(rng.integers(4))
        ],
        least=int(rng.choice([0, 0, 1, 3])),
        most=[None, int(rng.integers(6))][rng.integers(2)],
    )


def is_feasible(problem, picks):
    cost = problem.costs[picks].sum()
    return (
        math.isfinite(cost)
        and cost <= problem.budget + 1e-6
        and problem.least <= len(picks) <= (math.inf if problem.most is None else problem.most)
        and all(len(set(picks) & set(group.posts)) <= group.limit for group in problem.groups)
    )


def brute_force(problem):
    size, covers, weights = len(problem.values), problem.concepts.toarray(), problem.weights.clip(0)
    subsets = (list(picks) for count in range(size + 1) for picks in combinations(range(size), count))
    feasible = (picks for picks in subsets if is_feasible(problem, picks))
    return max((problem.values[p].sum() + weights @ covers[p].any(axis=0) for p in feasible), default=None)


def test_small_problems_match_brute_force():
    infeasible = 0
    for seed in range(400):
        problem = random_problem(seed, size=seed % 10)
        optimum = brute_force(problem)
        if optimum is None:
            infeasible += 1
            with pytest.raises(InfeasibleError):
                solve(problem)
            continue
        solution = solve(problem)
        assert is_feasible(problem, solution.picks), seed
        assert solution.objective == pytest.approx(optimum), seed
        assert solution.gap == 0, seed
    assert 0 < infeasible < 150


@pytest.mark.parametrize("seed", range(8))
def test_a_large_problem_knows_its_gap(seed):
    problem = replace(
        random_problem(seed, size=320, concepts=300, density=0.015), budget=9.5, least=0, most=None
    )
    optimum = solve_exactly(Program.of(problem))[0].objective
    solution = solve(problem)
    assert is_feasible(problem, solution.picks)
    assert solution.objective <= optimum + 1e-6 <= solution.bound + 2e-6
    assert solution.objective >= 0.995 * optimum


def test_a_post_that_adds_nothing_is_not_kept():
    covers = csr_array(np.array([[1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0]]))
    solution = solve(CoverageProblem(np.zeros(4), covers, np.array([1.0, 1, -1]), np.ones(4), budget=10))
    assert solution.picks.tolist() == [0]


def test_a_weak_post_is_left_out_even_when_affordable():
    problem = CoverageProblem(np.array([1, -0.5]), csr_array(np.eye(2)), np.array([0.1, 0.1]), np.ones(2))
    assert solve(problem).picks.tolist() == [0]
