"""Diagnostics: signs that a fit cannot be trusted, even though its solver reports success.

Each function returns a message with the cause and the remedy, or None if all is well.
`term_names` has the names of X's columns.
"""

from collections.abc import Collection

import numpy as np

from ..objectives import logits
from ..optimize import Result
from ..support.aliases import Array
from .problem import Problem

JUMP = 1e8  # from one entry of a column to the next larger, which no measurement makes
HUGE_TERM = 3e10  # a term this large leaves a logit only five decimals


class ConvergenceWarning(UserWarning):
    """The optimizer stopped short of the optimum."""


class SeparationWarning(UserWarning):
    """Without a penalty, these rows have no optimum."""


def extreme_outlier(X: Array, term_names: list[str]) -> str | None:
    """A row far beyond the others supplies all the curvature along its column, even once it
    is classified right. The Newton decrement is then tiny while the weight is still 0."""
    gaps = np.diff(np.sort(_some_rows(X), axis=0), axis=0)
    finest = gaps.min(axis=0, where=gaps > 0, initial=1)
    # No entry is larger than its column's Euclidean norm, which is quick to compute: einsum
    # sums the squares of each column without copying X.
    norms = np.sqrt(np.einsum("ij,ij->j", X, X))
    for j in np.flatnonzero(norms > JUMP * finest).tolist():  # true of few columns
        values = np.unique(X[:, j])
        middle = values[len(values) // 2]
        distances = abs(values - middle)
        outer = np.sort(distances)[len(values) // 2 :]  # where a jump does harm
        outer = outer[outer > 1e-12 * abs(middle)]  # 0.1 + 0.2 is no distance from 0.3
        if (outer[1:] > JUMP * outer[:-1]).any():
            return (
                f"Column {term_names[j]!r} has the value {values[distances.argmax()]:g}, "
                "so far from its others that the fit may miss their slope. If that is a "
                "fill value for a missing cell, drop the row; if not, take logs or clip "
                "the column."
            )
    return None


def lost_variation(
    X: Array, powers: dict[int, int], least: float, term_names: list[str]
) -> str | None:
    """(c + x)^d differs from a combination of the lower powers only by x^d, beside c^d. If
    their ratio is below `least`, rounding has erased what the power was meant to add.

    `powers` says, for each column to examine, the highest power d that is taken of it.
    """
    for j, degree in powers.items():
        values = np.unique(X[:, j])
        power = min(degree, len(values) - 1)  # higher powers are exactly collinear
        if power > 1 and (np.ptp(values) / abs(values).max()) ** power < least:
            return (
                f"Column {term_names[j]!r} varies too little for its size: rounding makes "
                "it or its powers collinear with other terms, and the fit may miss the "
                f"optimum. Subtract a round number near {values[0]:.10g} from it first, or "
                "from its factors if it is itself a power or a product."
            )
    return None


def suspected_powers(X: Array, collinear: Collection[int]) -> dict[int, int]:
    """A huge column that seems collinear may be a square that the user computed."""
    return {j: 2 for j in collinear if abs(X[:, j]).max() > 1e13}


def cancellation(X: Array, theta: Array, term_names: list[str]) -> str | None:
    """Catastrophic cancellation. The solver saw transformed columns. In the user's own, a
    logit may be the small difference of huge terms, and have few of its digits left."""
    rows = _some_rows(X)
    theta = theta.reshape(len(theta), -1)  # a column for each logit, even if there is one
    weights = abs(theta[1:]).max(axis=1)
    sizes = abs(rows) * weights  # of what each term adds to a logit
    if sizes.max() < HUGE_TERM:
        return None  # the usual case
    # Rounding does no harm to a logit that is itself large.
    is_modest = abs(logits(rows, theta)).max(axis=1, keepdims=True) < np.sqrt(HUGE_TERM)
    largest = (sizes * is_modest).max(axis=0)
    if largest.max() < HUGE_TERM:
        return None
    return (
        f"Column {term_names[largest.argmax()]!r} adds about {largest.max():.0e} to a "
        "logit and other terms take it away again, so predictions are blurred by "
        "rounding. Subtract a round number from a column that varies little for its size, "
        "before taking any powers; or drop one that is nearly collinear with others."
    )


def stopped_too_soon(
    problem: Problem, validation: Problem, result: Result, reachable: float
) -> str | None:
    """Early stopping may keep weights that have learned nothing. `reachable` is the lowest
    validation loss that is known to be within reach."""
    kept = validation.mean_loss(result.theta)
    class_shares = np.bincount(problem.y, problem.shares.ravel())
    baseline = -validation.shares.ravel() @ np.log(class_shares[validation.y])
    if kept >= 1.05 * reachable and baseline - kept <= (baseline - reachable) / 3:
        return (
            "Stopped early having learned next to nothing: iteration "
            f"{result.best_iteration} was kept, with a validation loss of {kept:.3g} where "
            f"{reachable:.3g} can be reached. Try standardize=True, or more patience."
        )
    if result.best_iteration == 0 < result.n_iterations:
        return (
            "Early stopping kept the starting point, where every weight is 0, because no "
            "step lowered the validation loss. Prepare the validation rows exactly as the "
            "training rows (a scikit-learn Pipeline does not transform them). If you did, "
            "try more rows, more patience, or a larger l2."
        )
    return None


def _some_rows(X: Array) -> Array:
    return X[:: 1 + len(X) // 16]
