"""What does `fit` do with a clean problem? It picks the columns, runs the solver, examines
the answer, and warns if that is not to be trusted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ..fitting import columns, plain, rounds
from ..fitting.curvature import whole
from ..fitting.inference import covariances
from ..fitting.problem import Problem
from ..fitting.separation import is_separated
from ..objectives import logits
from ..optimize import Result, minimize
from ..optimize.gradient_descent import gradient_descent
from ..support.aliases import Array
from ..support.checks import IGNORED_RATE
from ..support.logbook import verdict
from .cautions import warn
from .doubts import warn_if_in_doubt

TOL = 1e-8
MAX_EXAMINED = 1000  # columns searched for repeats, and coefficients given standard errors
MAX_NEWTON = 5000  # coefficients; the Hessian then takes 200 MB


class Solution(NamedTuple):
    """A problem in the columns that the optimizer saw, and the result for those."""

    problem: Problem
    restore: Callable[[Array], Array]
    result: Result


class Fit(NamedTuple):
    result: Result  # its theta is for the user's own columns
    covariances: Array | str  # (n + 1, K, K), or the reason that there are none
    redundant: list[int]  # the rows of theta whose terms repeat earlier ones
    log_likelihood: float
    solution: Solution


def train(
    problem: Problem,
    validation: Problem | None,
    settings: dict[str, Any],
    names: list[str],
    start: Fit | None = None,
) -> Fit:
    """`settings` is a model's `get_params()`, and `names` are those of its raw columns.

    `start` is a fit to the same rows with a larger l2, from which to set out.
    """
    if settings["learning_rate"] is not None and settings["solver"] != "gd":
        warn(IGNORED_RATE)
    solution = _solve(problem, validation, settings, start)
    _, restore, result = solution
    redundant: list[int] = []
    spread: Array | str
    if problem.l2 > 0:
        spread = "the penalty biases the weights towards zero. Refit with l2=0."
    elif validation is not None:
        spread = "early stopping biases the weights. Refit without validation."
    else:
        result, spread, redundant = _examine(problem, solution, settings)

    result = replace(result, theta=restore(result.theta))
    if result.history.theta is not None:
        path = np.array([restore(theta) for theta in result.history.theta])
        result = replace(result, history=replace(result.history, theta=path))
    warn_if_in_doubt(problem, result, settings, names)
    penalized = solution.result.theta[1:]  # after standardizing, not the user's weights
    penalty = problem.l2 / 2 * np.vdot(penalized, penalized)
    log_likelihood = penalty - problem.total_weight * result.value
    return Fit(result, spread, redundant, log_likelihood, solution)


def _solve(
    problem: Problem,
    validation: Problem | None,
    settings: dict[str, Any],
    start: Fit | None,
) -> Solution:
    solver, tol, rate = settings["solver"], settings["tol"], settings["learning_rate"]
    is_plain = solver not in ("cg", "newton")
    if start is not None and problem.l2 > 0 and not is_plain:
        Z, restore = start.solution.problem.X, start.solution.restore
        theta0 = start.solution.result.theta
    else:
        Z, restore = _columns(problem, is_plain, settings["standardize"], validation)
        theta0 = replace(problem, X=Z).zeros()
    seen = replace(problem, X=Z)
    options = {k: settings[k] for k in ("max_iter", "patience", "keep_path", "verbose")}
    if validation is not None:
        options["validation_loss"] = lambda theta: _mean_loss(validation, restore(theta))
    if tol is None:
        # The last digits are nearly free on a small table. On a large one we go without
        # them, unless the test for separation needs them.
        is_large = problem.X.size * problem.n_logits > 1e6 and problem.l2 > 0
        tol = 1e-6 if is_plain or is_large else TOL

    if solver == "gd":
        solver = partial(gradient_descent, learning_rate=rate or plain.safe_rate(seen))
    if is_plain:
        return Solution(seen, restore, plain.run(solver, seen, tol=tol, **options))
    if solver == "newton" and theta0.size > MAX_NEWTON:
        raise ValueError(
            f"solver='newton' takes at most {MAX_NEWTON:,} coefficients, and this fit has "
            f"{theta0.size:,}: use solver='cg'."
        )
    gently = validation is not None
    # Newton's method measures the whole Hessian, on every row, for each single step.
    plan = repeat((whole, seen, 1)) if solver == "newton" else rounds.plan(seen, gently)
    optimizer = partial(rounds.in_rounds, seen, plan, tol)
    result = minimize(seen.objective(), theta0, optimizer, tol=tol, **options)
    if result.status == "stuck":  # our gradient is right and smooth, so the causes are few
        is_close = result.history.gradient_size[-1] < 1e-5
        all_right = rounds.all_right(seen, result.history.value[-1])
        result = _restated(
            result, "all right" if all_right else "rounding" if is_close else "collinear"
        )
    return Solution(seen, restore, result)


def _columns(
    problem: Problem, is_plain: bool, standardize: bool, validation: Problem | None
) -> columns.Columns:
    X, (m, n) = problem.X, problem.X.shape
    if not is_plain and problem.l2 == 0 and validation is None and n < min(m, MAX_EXAMINED):
        return columns.untangled(X)  # with no penalty, standardizing would change nothing
    X, outer = (
        columns.standardized(X, problem.sample_weight) if standardize else (X, np.asarray)
    )
    if is_plain:
        return X, outer
    Z, inner = columns.rotated(X) if n > 2 * m else columns.centred(X)
    return Z, lambda theta: outer(inner(theta))


def _examine(
    problem: Problem, solution: Solution, settings: dict[str, Any]
) -> tuple[Result, Array | str, list[int]]:
    """Of an unpenalized fit: is there an optimum, and how sure can we be of it?"""
    result, own = solution.result, settings["solver"] in ("cg", "newton")
    if not own or (settings["tol"] or 0) > TOL:  # these questions need a finished fit
        careful = settings | {"solver": "cg", "tol": None, "verbose": False}
        solution = _solve(problem, None, careful, None)
    seen, restore, finished = solution
    if is_separated(seen, finished.theta, finished.status != "max_iter"):
        why_not = "the classes are separated, so there is no best fit. Use l2 > 0."
        return _restated(result, "separated"), why_not, []
    if (
        result.converged
        and not settings["tol"]
        and result.value > finished.value * (1 + 1e-6)
    ):
        result = _restated(result, "collinear")  # a valley too flat for its slope to show
    if not (result.converged and finished.converged):
        return result, "the fit did not converge.", []
    n, too_many = (
        problem.X.shape[1],
        f"they are computed for at most {MAX_EXAMINED:,} coefficients.",
    )
    if n >= MAX_EXAMINED:
        return result, too_many, []
    is_wide = n >= len(problem.y)
    Z, unmix = columns.untangled(problem.X) if is_wide else (seen.X, restore)
    redundant = np.flatnonzero(~unmix(np.eye(Z.shape[1] + 1)).any(axis=1)).tolist()
    if redundant and (is_wide or not own):  # the repeats share their weights
        return result, "some columns are collinear: drop the repeats.", redundant
    if (n + 1) * max(1, problem.n_logits - 1) > MAX_EXAMINED:
        return result, too_many, redundant
    spread = covariances(seen, finished.theta, restore)
    spread[redundant] = np.nan
    return result, spread, redundant


def _mean_loss(rows: Problem, theta: Array) -> float:
    return rows.loss(logits(rows.X, theta), rows.y, rows.sample_weight)[0]


def _restated(result: Result, ending: str) -> Result:
    return replace(result, **verdict(ending, result.history, result.best_iteration))
