"""Is y a set of classes, or is it counts, proportions, a measurement or an ID?"""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..features import MAX_ENTRIES
from ..support.aliases import Array
from .cautions import warn
from .inputs import checked_matrix

MAX_CLASSES = 1000
USE_TRIALS = "For counts or proportions, pass trials, as in fit(X, successes, trials=n)."


def checked_classes(labels: NDArray, weights: Array | None, multiclass: bool) -> NDArray:
    """The distinct labels, sorted."""
    classes = np.unique(labels)
    K = len(classes)
    # A count stands for that many rows, but a weight below 1 is still a row.
    m = len(labels) if weights is None else np.maximum(weights, 1).sum()
    numeric = isinstance(classes[0], Real)
    fractional = numeric and bool(np.modf(classes.astype(float))[0].any())
    proportions = fractional and bool(0 <= classes[0] and classes[-1] <= 1)
    hint = f" {USE_TRIALS}" if numeric else ""
    if K < 2:
        raise ValueError(
            f"y has only one class, {classes}: a fit needs at least two."
            + hint * proportions
        )
    measurement = (
        f"y has {K:,} distinct values in {len(labels):,} rows, like a continuous "
        f"measurement or an ID. Group them into classes, {MAX_CLASSES:,} at most.{hint}"
    )
    if (
        K > MAX_CLASSES
        or (fractional and K > max(10, len(labels) / 2))
        or (numeric and K > max(50, 0.75 * m))
    ):
        raise ValueError(measurement)
    if K > 2 and not multiclass:
        remedy = "" if proportions else ": use SoftmaxRegression"
        raise ValueError(
            "Only binary classification is supported. "
            f"y has {K} classes, {np.array2string(classes, threshold=10)}, "
            f"not two{remedy}.{hint}"
        )
    if proportions:
        warn(f"y looks like proportions, yet each of {classes} is taken as a class.{hint}")
    elif K > max(20, m / 2):
        warn(measurement)
    return classes


def refuse_too_many_logits(n_rows: int, n_classes: int) -> None:
    if n_rows * n_classes > MAX_ENTRIES:
        raise ValueError(
            f"{n_rows:,} rows in {n_classes:,} classes pass the limit of {MAX_ENTRIES:,} "
            "entries in a table: use fewer classes, or fewer rows at a time."
        )


def counted_rows(
    X: NDArray, successes: Any, trials: Any, weights: Array | None
) -> tuple[NDArray, NDArray, Array]:
    """s successes in n trials are s rows of class 1 and n - s rows of class 0. A weight
    counts as that many rows, so two rows stand for them all, however large n is.

    >>> counted_rows(np.array([[7.0]]), [3], 20, None)
    (array([[7.], [7.]]), array([0, 1]), array([17., 3.]))
    """
    m = len(X)
    n = _counts(trials if np.ndim(trials) else np.full(m, trials), m, "trials")
    s = _counts(successes, m, "y")
    for i in np.flatnonzero(s > n):
        raise ValueError(
            f"Row {i} has {s[i]:.0f} successes in {n[i]:.0f} trials: trials must count "
            "the successes and the failures together."
        )
    counts = (np.array([n - s, s]) * (1 if weights is None else weights)).ravel()
    if not counts.any():
        raise ValueError("There are no trials: at least one row must have some.")
    return np.vstack([X, X]), np.repeat([0, 1], m), counts


def _counts(values: Any, n_rows: int, name: str) -> Array:
    numbers = checked_matrix(values, name)
    if numbers.shape != (n_rows, 1):
        raise ValueError(
            f"The lengths differ: X has {n_rows} rows but {name} has shape "
            f"{np.shape(values)}. With trials, pass one count for each row."
        )
    whole = numbers.round()  # 0.07 * 100 is 7.000000000000001
    for i in np.flatnonzero((whole < 0) | (abs(numbers - whole) > 1e-6)):
        raise ValueError(
            f"{name} is {numbers.flat[i]} at row {i}, but successes and trials are whole "
            "numbers, 0 or more. Multiply a proportion by its trials, and round."
        )
    return whole.ravel()
