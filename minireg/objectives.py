"""What exactly do we minimize?

    z = theta[0] + X @ theta[1:]                        the logits; X is (m, n)
    J = loss(z, y) + l2 / (2 m) * sum(theta[1:] ** 2)   the cost

An objective is a function theta -> (J, gradient of J). The chain rule carries the
loss's gradient from z back to theta in the same way for every loss, so it is
written once. The intercept theta[0] is not penalized: if it were, the fit would
depend on where each column happens to have its zero.

>>> f = logistic_objective([[1.0], [3.0]], [0, 1])
>>> f(np.zeros(2))
(0.693..., array([ 0. , -0.5]))
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .losses import logistic_loss, softmax_loss
from .support.aliases import Array

Objective = Callable[[Array], tuple[float, Array]]
Loss = Callable[..., tuple[float, Array]]


def logits(X: Array, theta: Array) -> Array:
    """(m,) for a theta of (n + 1,), and (m, K) for a theta of (n + 1, K)."""
    # This is X @ theta[1:], laid out class by class, which makes softmax fast.
    z = (theta[1:].T @ X.T).T
    z += theta[0]
    return z


def linear_objective(
    loss: Loss,
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    sample_weight: ArrayLike | None = None,
) -> Objective:
    """The objective for any `loss(z, y) -> (mean loss, its gradient in z)`.

    A row of weight w counts as w rows; the loss must then take `sample_weight`.
    """
    rows, targets = np.asarray(X, dtype=float), np.asarray(y)
    if rows.ndim != 2 or targets.shape[:1] != rows.shape[:1] or not len(rows):
        raise ValueError(
            f"X is {rows.shape} and y is {targets.shape}: "
            "pass X as m >= 1 rows by n columns, and one y for each row."
        )
    if not 0 <= l2 < np.inf:
        raise ValueError(f"l2 is {l2}: use 0 for no penalty, or a positive number.")
    m: float = len(rows)
    if sample_weight is not None:
        weights = np.asarray(sample_weight, dtype=float)
        if weights.shape != (m,) or not (weights.min() >= 0 and 0 < weights.max() < np.inf):
            raise ValueError("sample_weight needs a number a row: none < 0, not all 0.")
        loss, m = partial(loss, sample_weight=weights), float(weights.sum())

    def objective(theta: Array) -> tuple[float, Array]:
        theta = np.asarray(theta, dtype=float)
        if len(theta) != rows.shape[1] + 1:
            raise ValueError(
                f"theta is {theta.shape}, but needs {rows.shape[1] + 1} rows: "
                "the intercept, then one for each column of X (add no column of ones)."
            )
        value, z_gradient = loss(logits(rows, theta), targets)
        pull = l2 / m * theta[1:]  # the penalty's gradient
        gradient = np.empty_like(theta)
        gradient[0] = z_gradient.sum(axis=0)
        gradient[1:] = (z_gradient.T @ rows).T + pull
        return float(value + np.vdot(pull, theta[1:]) / 2), gradient

    return objective


def logistic_objective(
    X: ArrayLike, y: ArrayLike, l2: float = 0.0, sample_weight: ArrayLike | None = None
) -> Objective:
    """Each y is 0 or 1, and theta is (n + 1,)."""
    return linear_objective(logistic_loss, X, _class_numbers(y, 2), l2, sample_weight)


def softmax_objective(
    X: ArrayLike, y: ArrayLike, l2: float = 0.0, sample_weight: ArrayLike | None = None
) -> Objective:
    """Each y is one of 0 to K - 1, and theta is (n + 1, K)."""
    return linear_objective(softmax_loss, X, _class_numbers(y), l2, sample_weight)


def checked_call(f: Objective, theta: Array) -> tuple[float, Array]:
    """f(theta), for an f that we did not write. The gradient is a copy: f may reuse it."""
    answer = f(theta)
    if isinstance(answer, tuple | list) and len(answer) == 2:
        value, gradient = np.asarray(answer[0]), np.array(answer[1], dtype=float)
        if value.size == 1 and gradient.shape == np.shape(theta):
            return float(value.item()), gradient
    raise ValueError(
        f"f must return (one value, a gradient in theta's shape {np.shape(theta)}), "
        f"but it returned {answer!r:.200}."
    )


def _class_numbers(y: ArrayLike, n_classes: float = np.inf) -> NDArray[np.intp]:
    """y as flat integers. Labels such as -1 would give a wrong cost and no error."""
    y = np.ravel(y)
    numeric = y.dtype.kind in "biuf"
    if not (numeric and np.all((0 <= y) & (y < n_classes) & (y == np.floor(y)))):
        raise ValueError(
            "y must number the classes 0, 1, ... (0 and 1 only for logistic regression). "
            "For other labels, use LogisticRegression or SoftmaxRegression."
        )
    return y.astype(np.intp)
