"""Diagnostics: is there an optimum, and did the fit reach it?

A fit is right, or it is refused (see `refusals`). A warning comes only with a result that
says truly what it is: the classes are separated, or the run did not converge within the
limits that the user set.
"""

from typing import NamedTuple

import numpy as np

from ..features import polynomial_names
from ..optimize import Result
from ..optimize.result import Ending, went_uphill
from ..support.aliases import Mask
from ..support.warning import warn
from . import refusals, solver
from .problem import Problem
from .separation import (
    Separation,
    find_in_terms,
    terms_that_separate_alone,
    unbounded_weights,
    with_fewer_steps_if_hopeless,
)
from .settings import Settings, is_preconditioned
from .transforms import Transformed, transform

SHORT_OF_THE_OPTIMUM = Ending(
    "stuck",
    "Not converged: the gradient is small, but the cost can still fall.",
    "Some columns are nearly collinear, which slows this solver. Use solver='cg'.",
)


class ConvergenceWarning(UserWarning):
    """The optimizer stopped short of the optimum."""


class SeparationWarning(UserWarning):
    """Without a penalty, these rows have no optimum."""


class Diagnosis(NamedTuple):
    """Without a penalty or early stopping, this describes the maximum likelihood estimate.
    Otherwise it only repeats the fit."""

    transformed: Transformed
    optimum: Result  # the default solver's run, which is usually the fit's own
    ending: Ending | None = None  # if we know better than the solver why the run ended
    separation: Separation | None = None
    unbounded: Mask | None = None  # see `unbounded_weights`


def diagnose(
    problem: Problem,
    validation: Problem | None,
    transformed: Transformed,
    solved: Result,
    settings: Settings,
    names: list[str],
) -> Diagnosis:
    """Raises a ValueError if the fit's answer cannot be trusted."""
    diagnosis = Diagnosis(transformed, solved)
    if validation is None:
        diagnosis = _of_the_optimum(problem, transformed, solved, settings, names)
    elif solved.n_iterations > 0 and solved.best_iteration == 0:  # no step helped
        refusals.check_validation_is_alike(problem.X, validation.X, names)
    if diagnosis.separation is None:  # or else the weights are arbitrary in any case
        refusals.check_same_probabilities(transformed, solved.theta, names)
    return diagnosis


def _of_the_optimum(
    problem: Problem,
    transformed: Transformed,
    solved: Result,
    settings: Settings,
    names: list[str],
) -> Diagnosis:
    # Only the default solver, at its default tol, goes near enough to judge an optimum.
    is_tight = (settings.tol or 0) <= solver.default_tol(transformed.problem)
    is_default = is_preconditioned(settings) and is_tight
    if problem.l2 and not is_default:
        return Diagnosis(transformed, solved)  # with a penalty, an optimum always exists
    optimum = solved
    if not is_default:
        transformed, optimum = _by_default(problem, settings, names)

    separation = None
    if not problem.l2:
        finished = optimum.status != "max_iter"
        separation = find_in_terms(transformed, optimum.theta, finished)
    if separation is not None:
        directions = separation.directions
        unbounded = unbounded_weights(directions, transformed) if directions else None
        ending = _separated(transformed, unbounded, names)
        return Diagnosis(transformed, optimum, ending, separation, unbounded)

    if optimum.status != "max_iter":
        refusals.check_no_row_hides_a_slope(transformed, optimum.theta, names)
    is_stuck = optimum.status in ("stuck", "not_finite")
    if is_default and (is_stuck or refusals.may_have_stalled_early(transformed, optimum)):
        raise refusals.why_it_stalled(problem, settings.degree, names)
    # Along nearly collinear columns, gradient descent has a tiny gradient even far away.
    if solved.converged and settings.tol is None and solved.value > optimum.value + 1e-6:
        return Diagnosis(transformed, optimum, SHORT_OF_THE_OPTIMUM)
    return Diagnosis(transformed, optimum)


def warn_if_unfinished(result: Result) -> None:
    stopped_well = result.stopped_early and not went_uphill(result.history)
    if result.status == "separated":
        warn(result.reason, SeparationWarning)
    elif not (result.converged or stopped_well):
        warn(result.reason, ConvergenceWarning)


def _by_default(
    problem: Problem, settings: Settings, names: list[str]
) -> tuple[Transformed, Result]:
    """The same model, fitted by the default solver within the same max_iter."""
    default = Settings(degree=settings.degree, max_iter=settings.max_iter)
    transformed = transform(problem, default, names)
    default = with_fewer_steps_if_hopeless(transformed.problem, default)
    start = transformed.problem.zeros()
    return transformed, solver.solve(transformed.problem, start, default, None)


def _separated(
    transformed: Transformed, unbounded: Mask | None, names: list[str]
) -> Ending:
    """We name the terms whose weights grow without bound. Where a whole class is cut off,
    that is all of them, and it says more to name those that are enough on their own."""
    terms = polynomial_names(names, transformed.degree)
    culprits = list(range(len(terms)))
    if unbounded is not None:
        culprits = np.flatnonzero(unbounded[1:].any(axis=(1, 2))).tolist()
    if len(culprits) == len(terms):
        alone = terms_that_separate_alone(transformed.terms, transformed.problem)
        culprits = alone or culprits
    listed = ", ".join(repr(terms[j]) for j in culprits[:10])
    if len(culprits) > 10:
        listed += f" and {len(culprits) - 10:,} more"
    return Ending(
        "separated",
        "No optimum, as the classes are separated: a class is ruled out without error, in "
        "all of the rows or in some, so the loss keeps falling as the weights grow. The "
        f"terms that separate: {listed}.",
        "Use l2 > 0, or drop those terms, or merge a rare level with another.",
    )
