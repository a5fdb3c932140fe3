"""What does `fit` do with a clean problem? It solves, examines the answer, and warns."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..fitting.problem import Problem
from ..optimize import Result
from ..support.aliases import Array
from ..support.checks import IGNORED_RATE
from .cautions import warn
from .doubts import warn_if_in_doubt
from .examination import Findings, examine
from .solvers import Settings, Solution, is_plain, run_in_rounds, solve
from .warm_start import further_along

PENALIZED = "the penalty biases the weights towards zero. Refit with l2=0."
STOPPED = "early stopping biases the weights. Refit without validation."


class Fit(NamedTuple):
    result: Result  # its theta is for the user's own columns
    covariances: Array | str  # as in `Findings`
    redundant: list[int]
    log_likelihood: float
    solution: Solution
    optima: dict[float, Array]  # the solution's theta, and those of the fits before it


def train(
    problem: Problem,
    validation: Problem | None,
    settings: Settings,
    names: list[str],
    last: Fit | None = None,
) -> Fit:
    """`names` are those of the raw columns. `last` is a fit to them with a larger l2."""
    if settings["learning_rate"] is not None and settings["solver"] != "gd":
        warn(IGNORED_RATE)
    if last is None or problem.l2 == 0 or is_plain(settings):
        solution = solve(problem, validation, settings)
    else:
        seen = replace(last.solution.problem, l2=problem.l2)
        result = run_in_rounds(seen, further_along(last.optima, problem.l2), settings)
        solution = Solution(seen, last.solution.restore, result)

    if problem.l2 == 0 and validation is None:
        findings = examine(problem, solution, settings)
    else:
        findings = Findings(solution.result, PENALIZED if problem.l2 else STOPPED, [])
    findings = findings._replace(result=_in_users_columns(findings.result, solution))

    theta = solution.result.theta  # these are the weights that were penalized
    penalty = problem.l2 / 2 * np.vdot(theta[1:], theta[1:])
    log_likelihood = penalty - problem.total_weight * solution.result.value
    warn_if_in_doubt(problem, validation, findings, log_likelihood, settings, names)
    optima = (last.optima if last else {}) | {problem.l2: theta}
    return Fit(*findings, log_likelihood, solution, optima)


def _in_users_columns(result: Result, solution: Solution) -> Result:
    history = result.history
    if history.theta is not None:
        history = replace(history, theta=np.array([*map(solution.restore, history.theta)]))
    return replace(result, theta=solution.restore(result.theta), history=history)
