"""Times the solver against the whole model in PuLP and HiGHS: `python -m benchmarks.solver DATA`."""

import math
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pulp

from benchmarks.timing import TEXTS, Corpus, row, seconds, table
from core.coverage.formulation import formulate
from core.coverage.problem import CoverageProblem
from core.coverage.solver import solve
from core.engine import prepare, warm_up
from core.methods import load_method
from core.options import Options

SIZES = (200, 1000, 10_000)
STARTS = (2000, 4000, 6000)
WHOLE_SECONDS = 30


def main(data: Path) -> None:
    warm_up()
    method, corpora = load_method(), [Corpus(data / path) for path in TEXTS.values()]
    table(
        "Model",
        "Posts",
        "Windows",
        "Ours, ms",
        "Whole, ms",
        "Ratio",
        "Least ratio",
        "Worst loss",
        "Widest gap",
    )
    for size in SIZES:
        windows = [
            corpus.window(size, start) for corpus in corpora for start in STARTS[: 1 if size > 1000 else 3]
        ]
        problems = [formulate(prepare(each, Options(), method), method.model.curves) for each in windows]
        _compare("`coverage`", size, problems)
        _compare(
            "words alone", size, [_words_alone(each) for each in problems[:: len(problems) // len(corpora)]]
        )


def _words_alone(problem: CoverageProblem) -> CoverageProblem:
    """The classical and much harder model: no post values, and words weighted by how many posts use them."""
    users = np.bincount(problem.concepts.indices, minlength=len(problem.weights))
    users[-len(problem.values) :] = 0  # the conversations
    return replace(problem, values=np.zeros(len(problem.values)), weights=np.log(users.clip(1)), groups=())


def _compare(model: str, size: int, problems: list[CoverageProblem]) -> None:
    ours = np.array([seconds(partial(solve, problem)) for problem in problems])
    solutions = [solve(problem) for problem in problems]
    whole, best_known = np.array([_solve_whole(problem) for problem in problems]).T
    loss = max(
        1 - each.objective / max(known, each.objective)
        for each, known in zip(solutions, best_known, strict=True)
    )
    stopped = "≥ " if (whole >= WHOLE_SECONDS).any() else ""
    times = f"{1000 * ours.mean():,.1f}", f"{stopped}{1000 * whole.mean():,.0f}"
    ratios = f"{stopped}{whole.sum() / ours.sum():.0f}×", f"{(whole / ours).min():.1f}×"
    row(
        model,
        f"{size:,}",
        len(problems),
        *times,
        *ratios,
        f"{loss:.2%}",
        f"{max(s.gap for s in solutions):.2%}",
    )


def _solve_whole(problem: CoverageProblem) -> tuple[float, float]:
    """Seconds to build and solve the textbook model with HiGHS's defaults, and the objective reached."""
    start = time.perf_counter()
    model = pulp.LpProblem("whole", pulp.LpMaximize)
    posts = np.flatnonzero(np.isfinite(problem.costs)).tolist()
    picked = {post: model.add_variable(f"x{post}", 0, 1, pulp.LpInteger) for post in posts}
    gains = [(picked[post], problem.values[post]) for post in posts]
    by_concept = problem.concepts.tocsc()
    for concept in np.flatnonzero(problem.weights > 0):
        users = by_concept.indices[by_concept.indptr[concept] : by_concept.indptr[concept + 1]]
        covered = model.add_variable(f"z{concept}", 0, 1, pulp.LpInteger)
        gains.append((covered, problem.weights[concept]))
        model += pulp.lpSum(picked[post] for post in users if post in picked) >= covered
    model += pulp.LpAffineExpression(gains)
    if math.isfinite(problem.budget):
        model += (
            pulp.LpAffineExpression([(picked[post], problem.costs[post]) for post in posts]) <= problem.budget
        )
    for group in problem.groups:
        model += pulp.lpSum(picked[post] for post in group.posts if post in picked) <= group.limit
    model += pulp.lpSum(picked.values()) <= problem.most
    model += pulp.lpSum(picked.values()) >= problem.least
    model.solve(pulp.HiGHS(msg=False, threads=1, timeLimit=WHOLE_SECONDS))
    elapsed = time.perf_counter() - start
    return elapsed, problem.objective(
        np.array([p for p in posts if (picked[p].value() or 0) > 0.5], dtype=int)
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
