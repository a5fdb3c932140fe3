"""A whole fit, from top to bottom: transform, solve, restore, diagnose.

A default fit minimizes the cross-entropy, plus the L2 penalty if there is one, by conjugate
gradient preconditioned with the Hessian. Without a penalty or early stopping, its answer is
the maximum likelihood estimate, provided that one exists.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..features import polynomial_names
from ..optimize import Result
from ..optimize.arguments import UNUSED_LEARNING_RATE
from ..optimize.early_stopping import EarlyStopping
from ..optimize.result import Ending, went_uphill, with_ending
from ..support.aliases import Array
from ..support.warning import warn
from . import diagnostics, solver, unpreconditioned, warm_start
from .diagnostics import ConvergenceWarning, SeparationWarning
from .problem import Problem
from .separation import has_separated_rare_class, is_separated
from .settings import Settings
from .transforms import MAX_ORTHOGONALIZED, Restore, orthogonalized, transform

SEPARATED = Ending(
    "separated",
    "No optimum, as the classes are separated: some combination of the columns tells a "
    "class apart without error, in all of the rows or in some, so the loss keeps falling "
    "as the weights grow. Use l2 > 0.",
)


class Solution(NamedTuple):
    """A problem in its transformed columns, and the solver's result in those columns."""

    problem: Problem
    restore: Restore
    result: Result

    @property
    def mean_loss(self) -> float:
        """The cost, minus the penalty."""
        w = self.result.theta[1:]
        return self.result.value - self.problem.penalty_curvature / 2 * float(np.vdot(w, w))


@dataclass(frozen=True)
class Fit:
    problem: Problem  # in the user's own columns
    result: Result  # likewise
    solution: Solution
    by_default: Solution  # the default solver's, where one was needed; or else `solution`
    collinear: list[int]  # the columns that are combinations of earlier ones
    column_fault: str | None = None  # a sign in X that the optimum may have been missed


def fit(
    problem: Problem,
    validation: Problem | None,
    settings: Settings,
    names: list[str],
    earlier: Sequence[Fit] = (),
) -> Fit:
    """`names` are those of the columns before any powers were taken. `earlier` holds fits
    to the same rows with larger penalties, from which this one can take a warm start."""
    if settings.learning_rate is not None and settings.solver != "gd":
        warn(UNUSED_LEARNING_RATE)

    # 1. Transform: centre the columns if needed, and usually drop collinear ones if l2 = 0.
    if earlier and problem.l2 and settings.is_preconditioned:  # only a search does this
        transformed, restore, start = _continued(earlier, problem.l2)
    else:
        Z, restore = transform(problem, settings, stops_early=validation is not None)
        transformed = replace(problem, X=Z)
        start = transformed.zeros()
        if settings.is_preconditioned and validation is None:
            start = warm_start.from_a_sample(transformed)  # still 0, unless X is very long

    # 2. Solve: minimize the cost. Without a penalty or early stopping it has no minimum if
    # the classes are separated. If we know that already, we do not go far.
    is_unregularized = not problem.l2 and validation is None
    is_known_to_be_separated = is_unregularized and has_separated_rare_class(transformed)
    if is_known_to_be_separated and settings.is_preconditioned:
        settings = replace(settings, max_iter=min(settings.max_iter, 200))
    solution = _solve(transformed, restore, start, validation, settings)

    # 3. Restore the weights to the user's own columns.
    result = _restored(solution)

    # 4. Diagnose. Is there an optimum, and was it reached? The default solver is the judge,
    # so in a default fit `by_default` is just `solution`.
    by_default = solution
    if is_known_to_be_separated:
        result = with_ending(result, SEPARATED)
    else:
        by_default = _solved_by_default(problem, validation, solution, settings)
        result = _judged_by(by_default, result, settings) if is_unregularized else result

    # Do the columns give a reason not to trust the weights?
    is_optimum = is_unregularized and result.converged
    collinear = _collinear_columns(problem, by_default) if is_optimum else []
    term_names = polynomial_names(names, settings.degree) if settings.has_powers else names
    fitted = Fit(problem, result, solution, by_default, collinear)
    fitted = replace(
        fitted, column_fault=_column_fault(fitted, settings, names, term_names)
    )
    _warn_of_faults(fitted, validation, term_names)

    if settings.verbose:
        print(result.reason)
    return fitted


def _continued(earlier: Sequence[Fit], l2: float) -> tuple[Problem, Restore, Array]:
    """The earlier fits' transformed problem with a new penalty, and a warm start."""
    transformed, restore, _ = earlier[-1].solution
    optima = {each.problem.l2: each.solution.result.theta for each in earlier}
    return replace(transformed, l2=l2), restore, warm_start.from_other_penalties(optima, l2)


def _solve(
    transformed: Problem,
    restore: Restore,
    start: Array,
    validation: Problem | None,
    settings: Settings,
) -> Solution:
    early_stopping = None
    if validation is not None:
        early_stopping = EarlyStopping(
            lambda theta: validation.mean_loss(restore(theta)), settings.patience
        )
    solve = solver.solve if settings.is_preconditioned else unpreconditioned.solve
    return Solution(
        transformed, restore, solve(transformed, start, settings, early_stopping)
    )


def _restored(solution: Solution) -> Result:
    _, restore, result = solution
    history = result.history
    if history.theta is not None:
        history = replace(history, theta=np.array([restore(t) for t in history.theta]))
    return replace(result, theta=restore(result.theta), history=history)


def _solved_by_default(
    problem: Problem, validation: Problem | None, solution: Solution, settings: Settings
) -> Solution:
    """What the default solver reaches, where we need that to judge another solver's fit."""
    is_loose = settings.tol is not None and settings.tol > solver.default_tol(problem)
    if validation is None:  # is there an optimum, and was it reached?
        is_needed = not problem.l2 and (is_loose or not settings.is_preconditioned)
    else:  # on raw columns, gradient descent may run out of patience before it gets going
        is_raw = not (settings.is_preconditioned or settings.standardize)
        is_needed = is_raw and solution.result.stopped_early
    if not is_needed:
        return solution

    default = replace(settings, solver="cg", tol=None, keep_path=False, verbose=False)
    if settings.is_preconditioned:  # continue from where the loose tol stopped
        return _solve(*solution[:2], solution.result.theta, None, default)
    Z, restore = transform(problem, default, stops_early=validation is not None)
    transformed = replace(problem, X=Z)
    return _solve(transformed, restore, transformed.zeros(), validation, default)


def _judged_by(by_default: Solution, result: Result, settings: Settings) -> Result:
    """Test an unpenalized fit for separation, and then for having stopped too soon."""
    finished = by_default.result.status != "max_iter"
    if is_separated(by_default.problem, by_default.result.theta, finished):
        return with_ending(result, SEPARATED)
    # Along nearly collinear columns, the gradient is tiny even far from the optimum.
    is_short_of_it = result.value > by_default.result.value + 1e-6
    if result.converged and settings.tol is None and is_short_of_it:
        return with_ending(result, solver.COLLINEAR)
    return result


def _collinear_columns(problem: Problem, by_default: Solution) -> list[int]:
    """Those that `orthogonalized` leaves out, so that no theta gives them a weight."""
    m, n = problem.X.shape
    if n > MAX_ORTHOGONALIZED:
        return []
    Z, restore = by_default.problem.X, by_default.restore
    if n >= m:  # the one case in which the default solver's columns are not orthogonalized
        Z, restore = orthogonalized(problem.X)
    has_weight = restore(np.eye(Z.shape[1] + 1))[1:].any(axis=1)
    return np.flatnonzero(~has_weight).tolist()


def _column_fault(
    fitted: Fit, settings: Settings, names: list[str], term_names: list[str]
) -> str | None:
    """A sign in the columns that the solver may have missed the optimum."""
    problem, result, message = fitted.problem, fitted.result, None
    # A penalty on standardized terms keeps the powers' tiny differences from mattering.
    if settings.has_powers and not (settings.standardize and problem.l2):
        # The loss should be the same in the user's columns as in the transformed ones. If
        # rounding already shows there, we ask for more variation.
        discrepancy = abs(problem.mean_loss(result.theta) - fitted.solution.mean_loss)
        least_variation = 1e-7 if discrepancy > 1e-9 else 1e-9
        powers = dict.fromkeys(range(len(names)), settings.degree)
        message = diagnostics.lost_variation(problem.X, powers, least_variation, term_names)

    # It takes dozens of evaluations to get past an extreme row, so a quick fit met none.
    was_quick = result.converged and result.n_evaluations < 15
    if not was_quick or settings.tol is not None or settings.standardize:
        message = message or diagnostics.extreme_outlier(problem.X, term_names)

    squares = diagnostics.suspected_powers(problem.X, fitted.collinear)
    return message or diagnostics.lost_variation(problem.X, squares, 1e-10, term_names)


def _warn_of_faults(fitted: Fit, validation: Problem | None, term_names: list[str]) -> None:
    """A fit gives one warning at most, of its most serious fault."""
    problem, result, by_default = fitted.problem, fitted.result, fitted.by_default
    stopped_well = result.stopped_early and not went_uphill(result.history)
    if not (result.converged or stopped_well):
        category = SeparationWarning if result.status == "separated" else ConvergenceWarning
        warn(" ".join(filter(None, [fitted.column_fault, result.reason])), category)
        return
    fault = fitted.column_fault
    fault = fault or diagnostics.cancellation(problem.X, result.theta, term_names)
    if validation is not None and not fault:
        reachable = validation.mean_loss(by_default.restore(by_default.result.theta))
        fault = diagnostics.stopped_too_soon(problem, validation, result, reachable)
    if fault:
        warn(fault, ConvergenceWarning)
