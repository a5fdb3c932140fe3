"""Which grade of curvature is worth its price? This file is about speed alone.

On a small table the whole Hessian costs about one step, and we measure it at every
round. On a large one it can cost more than the entire fit. So we rent before we buy: a
grade is used once we have spent as much on steps as it would cost, and is kept for at
least as many steps again. Measuring then never takes much more than half of the time.
"""

import math

import numpy as np

from ..optimize.shanno import Operator
from ..problem import Problem
from ..support.aliases import Array, Objective
from .curvature import by_class, diagonal, whole

# Prices are counted in the multiply-adds of a matrix product.
STEP_PER_ENTRY = 15  # a step waits on memory for each entry of X, where a product does not
STEP_OVERHEAD = 4e6  # Python's own share of a step
FREE_STEPS = 3  # we may spend this much before the first step
ROWS_PER_COLUMN = 30  # in the first round's sample; each round doubles it
CACHE = 400_000  # entries of X that the processor keeps at hand


def measure(
    problem: Problem, theta: Array, round_number: int, taken: int, in_doubt: bool
) -> tuple[Operator, float]:
    """The inverse curvature at theta, and the step at which another is due.

    When in doubt, we pay whatever it takes to do better than the diagonal.
    """
    (m, n), K = problem.X.shape, problem.n_logits
    sample = some_rows(problem, 1000 + (n + 1) * ROWS_PER_COLUMN * 2**round_number)
    one_step = STEP_PER_ENTRY * m * (n + 10) * math.sqrt(K) + STEP_OVERHEAD
    for grade, blocks, side in (whole, 1, max(K - 1, 1) * (n + 1)), (by_class, K, n + 1):
        entries = blocks * side**2
        price = 1 + entries * (len(sample.y) + 6 * side) / one_step  # to form and to invert
        affordable = price <= FREE_STEPS + taken or (in_doubt and grade is by_class)
        if affordable and entries <= max(problem.X.size, 4e6):  # and it fits in memory
            # Rounds lengthen as the fit drags on: CG then needs its memory of the steps.
            return grade(sample, theta), taken + max(int(price), taken // 10)
    return diagonal(sample, theta), max(price, 2 * taken)


def standards(problem: Problem) -> tuple[float, float]:
    """The line search's flatness, and the share of the gradient that a good step leaves.

    We are demanding while trials and measurements cost little beside Python's overhead.
    """
    small = STEP_PER_ENTRY * problem.X.size < STEP_OVERHEAD / 10
    return (0.15, 0.05) if small else (0.6, 0.1 if problem.n_logits == 1 else 0.3)


def batched_objective(problem: Problem) -> Objective:
    """The objective reads X twice. In batches, the second reading comes from the cache."""
    if problem.X.size < 10 * CACHE:
        return problem.objective()
    m, size = len(problem.y), max(500, CACHE // problem.X.shape[1])
    parts = [problem.rows(slice(start, start + size)) for start in range(0, m, size)]
    shares = np.array([part.total_weight for part in parts]) / problem.total_weight
    objectives = [part.objective() for part in parts]

    def objective(theta: Array) -> tuple[float, Array]:
        values, gradients = zip(*(f(theta) for f in objectives), strict=True)
        return float(shares @ values), np.tensordot(shares, gradients, 1)

    return objective


def some_rows(problem: Problem, wanted: int) -> Problem:
    """A random sample curves much as the whole does, unless it misses a rare column."""
    m = len(problem.y)
    if 2 * wanted > m:
        return problem
    sample = problem.rows(
        np.sort(np.random.default_rng(0).choice(m, wanted, replace=False))
    )
    unseen = ~sample.X.any(axis=0)
    return problem if problem.X[:, unseen].any() else sample
