"""Which columns, which optimizer and which tolerance do a model's settings ask for?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ..fitting import columns, plain, rounds
from ..fitting.curvature import whole
from ..fitting.problem import Problem
from ..objectives import logits
from ..optimize import Result, minimize
from ..optimize.gradient_descent import gradient_descent
from ..support.aliases import Array
from ..support.logbook import verdict

TOL = 1e-8
ROUGH_TOL = 1e-6
LARGE = 1_000_000  # entries of X, times the classes for softmax
MAX_UNTANGLED = 1000  # columns that are searched for repeats
MAX_NEWTON = 5000  # coefficients; the Hessian then takes 200 MB

Settings = dict[str, Any]  # a model's get_params()


class Solution(NamedTuple):
    """A problem in the columns that the optimizer saw, and the result for those."""

    problem: Problem
    restore: Callable[[Array], Array]  # to a theta for the user's columns
    result: Result


def is_plain(settings: Settings) -> bool:
    """Gradient descent, and a learner's own optimizer, get no help with the columns."""
    return settings["solver"] not in ("cg", "newton")


def solve(problem: Problem, validation: Problem | None, settings: Settings) -> Solution:
    """From weights of zero."""
    Z, restore = _columns(problem, validation, settings)
    seen, watched = replace(problem, X=Z), {}
    if validation is not None:
        watched["validation_loss"] = lambda theta: mean_loss(validation, restore(theta))
    if is_plain(settings):
        return Solution(seen, restore, _run_plainly(seen, settings, **watched))
    return Solution(seen, restore, run_in_rounds(seen, seen.zeros(), settings, **watched))


def run_in_rounds(
    problem: Problem, theta0: Array, settings: Settings, **watched: Any
) -> Result:
    if settings["solver"] == "cg":
        plan = rounds.plan(problem, gently=bool(watched))
    elif theta0.size <= MAX_NEWTON:
        plan = repeat((whole, problem, 1))  # the whole Hessian, on every row, for one step
    else:
        raise ValueError(
            f"solver='newton' takes at most {MAX_NEWTON:,} coefficients, and this fit has "
            f"{theta0.size:,}: use solver='cg'."
        )
    # The last digits are nearly free on a small table. On a large one we go without
    # them, unless the test for separation needs them.
    is_large = problem.l2 and problem.X.size * problem.n_logits > LARGE
    options = _options(settings, ROUGH_TOL if is_large else TOL) | watched
    # A generator like any other: minimize gives it f and theta0, and pulls its steps.
    optimizer = partial(rounds.in_rounds, problem, plan, options["tol"])
    result = minimize(problem.objective(), theta0, optimizer, **options)
    if result.status != "stuck":
        return result
    # Our gradient is right and our cost is smooth, so a stall means that every row is
    # right, or that only rounding is left, or that some columns nearly repeat others.
    if rounds.all_right(problem, result.history.value[-1]):
        return restated(result, "all right")
    is_close = result.history.gradient_size[-1] < 1e-5
    return restated(result, "rounding" if is_close else "collinear")


def mean_loss(rows: Problem, theta: Array) -> float:
    return rows.loss(logits(rows.X, theta), rows.y, rows.sample_weight)[0]


def restated(result: Result, ending: str) -> Result:
    return replace(result, **verdict(ending, result.history, result.best_iteration))


def _run_plainly(problem: Problem, settings: Settings, **watched: Any) -> Result:
    optimizer = settings["solver"]
    if optimizer == "gd":
        rate = settings["learning_rate"] or plain.safe_rate(problem)
        optimizer = partial(gradient_descent, learning_rate=rate)
    return plain.run(optimizer, problem, **_options(settings, ROUGH_TOL), **watched)


def _columns(
    problem: Problem, validation: Problem | None, settings: Settings
) -> columns.Columns:
    X, (m, n) = problem.X, problem.X.shape
    # A penalty or early stopping shares a weight among its repeats, and so should a table
    # so wide that most columns are repeats by accident.
    is_free = problem.l2 == 0 and validation is None and n < m
    if is_free and n <= MAX_UNTANGLED and not is_plain(settings):
        return columns.untangled(X)  # standardizing would change nothing here
    outer: Callable[[Array], Array] = np.asarray
    if settings["standardize"]:
        X, outer = columns.standardized(X, problem.sample_weight)
    if is_plain(settings):
        return X, outer
    Z, inner = columns.rotated(X) if n > 2 * m else columns.centred(X)
    return Z, lambda theta: outer(inner(theta))


def _options(settings: Settings, usual_tol: float) -> dict[str, Any]:
    options = {k: settings[k] for k in ("max_iter", "patience", "keep_path", "verbose")}
    return options | {"tol": usual_tol if settings["tol"] is None else settings["tol"]}
