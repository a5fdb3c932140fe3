"""Can this fit be trusted? If not, one warning names the likeliest cause and the remedy."""

import numpy as np

from ..features import polynomial_names
from ..fitting.problem import Problem
from ..objectives import logits
from ..optimize import Result
from ..support.aliases import Array
from ..support.logbook import went_uphill
from .cautions import warn
from .examination import Findings, by_default
from .solvers import Settings, is_plain, mean_loss, solve

JUMP = 1e8  # from one entry of a column to the next larger, which no measurement makes
SHORT = 15  # evaluations
HUGE = 3e10  # a term this large in a logit leaves it five decimals
FAINT = 1e-9  # a power that differs from the lower ones by less has lost most of its digits


class ConvergenceWarning(UserWarning):
    """The optimizer stopped short of the optimum."""


class SeparationWarning(UserWarning):
    """Without a penalty, these rows have no optimum."""


def warn_if_in_doubt(
    problem: Problem,
    validation: Problem | None,
    findings: Findings,
    log_likelihood: float,
    settings: Settings,
    names: list[str],
) -> None:
    X, result, degree, cause = problem.X, findings.result, settings["degree"], ""
    if degree > 1 and not (settings["standardize"] and problem.l2):  # which mutes them
        cause = _faint_powers(problem, result.theta, log_likelihood, names, degree)
    # It takes dozens of trials to get past a far row, so a short, thorough fit met none.
    is_short = result.converged and result.n_evaluations < SHORT
    if not is_short or settings["tol"] is not None or settings["standardize"]:
        cause = cause or _fill_value(X, names, degree)
    swings = result.stopped_early and went_uphill(result.history)
    if swings or not (result.converged or result.stopped_early):
        kind = SeparationWarning if result.status == "separated" else ConvergenceWarning
        return warn(f"{cause} {result.reason}".strip(), kind)
    cause = cause or _cancelling(X, result.theta, names, degree)
    cause = cause or _false_repeat(X, findings.redundant, names, degree)
    if validation is not None:
        cause = cause or _learned_nothing(problem, validation, result, settings)
    if cause:
        warn(cause, ConvergenceWarning)


def _fill_value(X: Array, names: list[str], degree: int) -> str:
    """A row far beyond the others has all the curvature along its column, even once it is
    surely right. The bowl then looks steep, and the fit done, with the slope still 0."""
    gaps = np.diff(np.sort(_few_rows(X), axis=0), axis=0)
    finest = gaps.min(axis=0, where=gaps > 0, initial=1)
    largest = np.maximum(X.max(axis=0), -X.min(axis=0))
    for j in np.flatnonzero(largest > JUMP * finest):  # which is true of few columns
        values = np.unique(X[:, j])
        middle = values[len(values) // 2]
        distances = abs(values - middle)
        outer = np.sort(distances)[len(values) // 2 :]  # where a jump does harm
        outer = outer[outer > 1e-12 * abs(middle)]  # 0.1 + 0.2 is no distance from 0.3
        if (outer[1:] > JUMP * outer[:-1]).any():
            return (
                f"Column {polynomial_names(names, degree)[j]!r} has the value "
                f"{values[distances.argmax()]:g}, so far from its others that the fit may "
                "miss their slope. If that is a fill value for a missing cell, drop the "
                "row; if not, take logs or clip the column."
            )
    return ""


def _cancelling(X: Array, theta: Array, names: list[str], degree: int) -> str:
    """The optimizer saw easier columns. In the user's own, a logit may be the small
    difference of huge terms, and so have few of its digits left."""
    rows = _few_rows(X)
    # Rounding does no harm to a logit that is itself large.
    rows = rows[abs(logits(rows, theta)).reshape(len(rows), -1).max(axis=1) < np.sqrt(HUGE)]
    weights = abs(theta[1:]).reshape(X.shape[1], -1).max(axis=1)
    terms = abs(rows).max(axis=0, initial=0) * weights
    if terms.max() < HUGE:
        return ""
    return (
        f"Column {polynomial_names(names, degree)[terms.argmax()]!r} adds about "
        f"{terms.max():.0e} to a logit and other terms take it away again, so predictions "
        "are blurred by rounding. Subtract a round number from a column that varies little "
        "for its size, before taking any powers; or drop one that nearly repeats others."
    )


def _faint_powers(
    problem: Problem, theta: Array, log_likelihood: float, names: list[str], degree: int
) -> str:
    """(c + x)^d differs from a mix of the lower powers only by x^d, beside c^d."""
    # If the weights do not give the loss that the optimizer saw, rounding is at work.
    blur = abs(mean_loss(problem, theta) + log_likelihood / problem.total_weight)
    least = 100 * FAINT if blur > 1e-9 else FAINT
    for name, column in zip(names, problem.X.T, strict=False):  # the raw columns come first
        values = np.unique(column)
        power = min(degree, len(values) - 1)  # higher ones are plain repeats
        if power > 1 and (np.ptp(values) / abs(values).max()) ** power < least:
            return (
                f"Column {name!r} varies too little for its size: at degree {degree} its "
                "powers are collinear to within rounding, and the fit may miss the "
                f"optimum. Subtract a round number near {values[0]:.10g} from it first."
            )
    return ""


def _false_repeat(X: Array, redundant: list[int], names: list[str], degree: int) -> str:
    """The square of a timestamp, worked out by the user, may round to a straight line."""
    for j in np.subtract(redundant, 1):  # theta's rows begin with the intercept
        size = abs(X[:, j]).max()
        if size > 1e13 and 0 < np.ptp(X[:, j]) < 1e-5 * size:
            return (
                f"Column {polynomial_names(names, degree)[j]!r} was left out, as it is "
                "collinear with earlier ones to within rounding. If it is a power or a "
                "product, subtract a round number from its factors first."
            )
    return ""


def _learned_nothing(
    problem: Problem, validation: Problem, result: Result, settings: Settings
) -> str:
    """On raw columns, gradient descent may lose its patience before it has got going. The
    default solver shows how much there was to learn, beyond the classes' shares."""
    if not (result.stopped_early and is_plain(settings)) or settings["standardize"]:
        return ""
    _, restore, rival = solve(problem, validation, by_default(settings))
    ours = mean_loss(validation, result.theta)
    best = mean_loss(validation, restore(rival.theta))
    shares = np.bincount(problem.y, problem.shares.ravel())
    blind = -validation.shares.ravel() @ np.log(shares[validation.y])
    if ours < 1.05 * best or blind - ours > (blind - best) / 3:
        return ""
    return (
        f"Stopped early having learned next to nothing: iteration {result.best_iteration} "
        f"was kept, with a validation loss of {ours:.3g} where {best:.3g} is to be had. "
        "Try standardize=True, or more patience."
    )


def _few_rows(X: Array) -> Array:
    return X[:: 1 + len(X) // 16]
