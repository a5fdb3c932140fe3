"""Is an unpenalized fit at an optimum, and how sure can we be of its weights?"""

from typing import NamedTuple

import numpy as np

from ..fitting.columns import untangled
from ..fitting.inference import covariances
from ..fitting.problem import Problem
from ..fitting.separation import is_separated
from ..optimize import Result
from ..support.aliases import Array
from .solvers import MAX_UNTANGLED, TOL, Settings, Solution, is_plain, restated, solve

MAX_COEFFICIENTS = 1000  # that are given standard errors
TOO_MANY = f"they are computed for at most {MAX_COEFFICIENTS:,} coefficients."


class Findings(NamedTuple):
    result: Result
    covariances: Array | str  # (n + 1, K, K), or the reason that there are none
    redundant: list[int]  # the rows of theta whose terms repeat earlier ones


def by_default(settings: Settings) -> Settings:
    """The same model with the default solver, to judge another solver's work by."""
    return settings | {"solver": "cg", "tol": None, "verbose": False}


def examine(problem: Problem, solution: Solution, settings: Settings) -> Findings:
    result, tol = solution.result, settings["tol"]
    if is_plain(settings) or (tol is not None and tol > TOL):
        solution = solve(problem, None, by_default(settings))  # we need a finished fit
    seen, restore, finished = solution
    if is_separated(seen, finished.theta, finished.status != "max_iter"):
        why_not = "the classes are separated, so there is no best fit. Use l2 > 0."
        return Findings(restated(result, "separated"), why_not, [])
    if result.converged and tol is None and result.value - finished.value > 1e-6:
        result = restated(result, "collinear")  # a valley too flat for its slope to show
    if not (result.converged and finished.converged):
        return Findings(result, "the fit did not converge.", [])

    m, n = problem.X.shape
    if n > MAX_UNTANGLED:
        return Findings(result, TOO_MANY, [])
    Z, unmix = (seen.X, restore) if n < m else untangled(problem.X)
    redundant = np.flatnonzero(~unmix(np.eye(Z.shape[1] + 1)).any(axis=1)).tolist()
    if redundant and (n >= m or is_plain(settings)):  # the repeats share their weights
        return Findings(result, "some columns are collinear: drop the repeats.", redundant)
    if (n + 1) * max(1, problem.n_logits - 1) > MAX_COEFFICIENTS:
        return Findings(result, TOO_MANY, redundant)
    spread = covariances(seen, finished.theta, restore)
    spread[redundant] = np.nan
    return Findings(result, spread, redundant)
