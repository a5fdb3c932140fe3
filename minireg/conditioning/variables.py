"""Step 1: change variables, so that the columns are easier to work with.

Centring. A column of timestamps is 1.7e9 plus a little, which to an optimizer is
nearly the intercept over again. But

    b + X w  =  (b + centre . w) + (X - centre) w

so we can fit the centred columns and mend the intercept afterwards. The weights are
the same numbers as before, and so is their penalty.

Rotating. With more columns than rows, factor the transpose X' as Q R, where R is square
and Q's columns are orthonormal. Weights outside the span of Q change no logit and only add
to the penalty, so the best are w = Q u. Then X w = R' u and |w| = |u|: the same problem,
with as many columns as rows.

>>> X = np.array([[1.7e9], [1.7e9 + 1], [1.7e9 + 2]])
>>> Z, restore = easier_columns(Problem(X, np.array([0, 1, 0]), 1))
>>> Z.ravel(), restore(np.array([0.0, 1.0])).tolist()
(array([-1.,  0.,  1.]), [-1700000001.0, 1.0])
"""

from collections.abc import Callable

import numpy as np

from ..problem import Problem
from ..support.aliases import Array

Restore = Callable[[Array], Array]


def easier_columns(problem: Problem) -> tuple[Array, Restore]:
    """New columns, and the function that turns a theta for them into one for X."""
    X = problem.X
    centre = _centre(X)
    if X.shape[1] > 2 * X.shape[0]:
        Z, unrotate = _rotate(X, centre)
    else:
        Z, unrotate = (X - centre if centre.any() else X), np.asarray

    def restore(theta: Array) -> Array:
        weights = unrotate(theta[1:])
        return np.concatenate([[theta[0] - centre @ weights], weights])

    return Z, restore


def _centre(X: Array) -> Array:
    """Each column's median over a sample of rows, or zeros if X is centred enough.

    A mean would not do. One outlier drags it far from all the other rows, and
    rounding keeps it from turning a constant column into exact zeros.
    """
    sample = np.sort(X[:: 1 + len(X) // 256], axis=0)
    low, median, high = (sample[len(sample) * k // 4] for k in (1, 2, 3))
    if np.all(abs(median) <= (high - low) / 2):
        return np.zeros_like(median)  # which saves copying X
    return median.copy()


def _rotate(X: Array, centre: Array) -> tuple[Array, Restore]:
    """R', and the function u -> Q u, for the centred X.

    QR takes the columns a batch at a time, to spare memory, and the largest first,
    so that their rounding does not bury the small ones.
    """
    m, n = X.shape
    order = np.argsort(-np.ptp(X, axis=0))
    batches = np.array_split(order, min(16, n // (2 * m)))
    R, Qs = np.empty((0, m)), []
    for batch in batches:
        Q, R = np.linalg.qr(np.vstack([R, (X[:, batch] - centre[batch]).T]))
        Qs.append(Q)

    def unrotate(u: Array) -> Array:
        weights = np.empty((n, *u.shape[1:]))
        for batch, Q in zip(batches[::-1], Qs[::-1], strict=True):
            u, weights[batch] = np.split(Q @ u, [-len(batch)])
        return weights

    return R.T, unrotate
