"""Changes of variables: can the same problem be stated in better conditioned columns?

Each transform returns new columns Z, and a function `restore`, which turns a theta for Z
into the theta for X that gives the same logits.

>>> Z, restore = centred(np.array([[1.7e9], [1.7e9 + 1], [1.7e9 + 2]]))
>>> Z.ravel(), restore(np.array([0.0, 1.0])).tolist()
(array([-1.,  0.,  1.]), [-1700000001.0, 1.0])
"""

from collections.abc import Callable

import numpy as np

from ..features import mean_and_scale
from ..support.aliases import Array
from .hessian import batches
from .problem import Problem
from .settings import Settings

Restore = Callable[[Array], Array]

MAX_ORTHOGONALIZED = 1000  # columns
NEARLY_COLLINEAR = 1e-5  # a column's residual, over its length
ROUNDING = 1e-14  # a residual this small, over the length before centring, is only rounding


def transform(
    problem: Problem, settings: Settings, stops_early: bool
) -> tuple[Array, Restore]:
    """Choose the columns that the solver will see."""
    X, (m, n) = problem.X, problem.X.shape
    # A penalty or early stopping shares a weight among collinear columns, so all of them
    # must stay. They also stay in a table with more columns than rows.
    may_drop_columns = not (problem.l2 or stops_early) and n < m
    if may_drop_columns and n <= MAX_ORTHOGONALIZED and settings.is_preconditioned:
        return orthogonalized(X)  # standardizing first would change nothing

    unstandardize: Restore = np.asarray  # changes nothing
    if settings.standardize:
        X, unstandardize = standardized(X, problem.sample_weight)
    if not settings.is_preconditioned:
        return X, unstandardize
    Z, restore = _fewer_or_centred_columns(X, problem.l2)
    return Z, lambda theta: unstandardize(restore(theta))


def _fewer_or_centred_columns(X: Array, l2: float) -> tuple[Array, Restore]:
    m, n = X.shape
    if n > 2 * m:
        Z, restore = in_row_space(X)
        # If Z's rank is below m, some of its directions are only rounding error. Nothing
        # but a penalty would stop the fit from using those.
        if l2 or np.linalg.matrix_rank(Z) == m:
            return Z, restore
    return centred(X)


def centred(X: Array) -> tuple[Array, Restore]:
    """A column of timestamps is 1.7e9 plus a little, and so is nearly collinear with the
    intercept. But b + X w = (b + centre . w) + (X - centre) w, with the same penalty."""
    sample = np.sort(X[:: 1 + len(X) // 256], axis=0)
    # The centre is the median, because one outlier can drag a mean far from all the rest.
    m = len(sample)
    low, centre, high = sample[m // 8], sample[m // 2], sample[7 * m // 8]
    if (abs(centre) <= high - low).all():
        return X, np.asarray  # centred well enough, which saves copying X
    return X - centre, lambda theta: _uncentred(theta[0], theta[1:], centre)


def standardized(X: Array, sample_weight: Array | None) -> tuple[Array, Restore]:
    """Unlike the others, this changes the problem, as the new weights are penalized."""
    mean, scale = mean_and_scale(X, sample_weight)
    Z = X - mean
    Z /= scale
    return Z, lambda theta: _uncentred(theta[0], (theta[1:].T / scale).T, mean)


def in_row_space(X: Array) -> tuple[Array, Restore]:
    """For more columns than rows. The part of w at right angles to every row changes no
    logit and only adds to the penalty, so the best w is a combination of the rows.

    The QR factorization writes X.T = Q R, where R is square and Q has orthonormal columns.
    With w = Q u we get X w = R.T u and |w| = |u|: the same problem, in the short vector u.
    """
    centre = np.median(X, axis=0)
    order = np.argsort(-np.ptp(X, axis=0))  # or large columns' rounding hides small ones
    # QR copies its input several times, so we give it a group of columns at a time.
    groups = np.array_split(order, min(16, len(order) // len(X)))
    R, Qs = np.empty((0, len(X))), []
    for group in groups:
        Q, R = np.linalg.qr(np.vstack([R, (X[:, group] - centre[group]).T]))
        Qs.append(Q)

    def restore(theta: Array) -> Array:
        u, w = theta[1:], np.empty((X.shape[1], *theta.shape[1:]))
        for group, Q in zip(groups[::-1], Qs[::-1], strict=True):
            u, w[group] = np.split(Q @ u, [-len(group)])
        return _uncentred(theta[0], w, centre)

    return R.T, restore


def orthogonalized(X: Array) -> tuple[Array, Restore]:
    """Usually this only centres the columns. It changes those that are nearly collinear,
    which is allowed because, without a penalty, combinations of columns give the same fit.

    Gram-Schmidt subtracts from each column what the earlier ones explain, which leaves its
    residual. A column with a small residual is replaced by it: year^3 differs from a
    parabola in the year only in its eighth digit. A column whose residual is only rounding
    is collinear with the earlier ones: it is left out, and its weight stays at 0.
    """
    Z, restore = centred(X)
    # The QR factorization is Gram-Schmidt: it writes [1, Z] = Q @ R, where Q's columns have
    # length 1 and are at right angles. So the small, square R has columns with the same
    # lengths and angles as those of [1, Z], and its diagonal has the residuals' lengths.
    R = np.empty((0, X.shape[1] + 1))
    for rows in batches(len(Z)):
        x = np.column_stack([np.ones(len(Z[rows])), Z[rows]])
        R = np.asarray(np.linalg.qr(np.vstack([R, x]), mode="r"))
    lengths = np.linalg.norm(R, axis=0)
    if len(R) == len(lengths) and (abs(R.diagonal()) > NEARLY_COLLINEAR * lengths).all():
        return Z, restore  # the usual case

    rounding = ROUNDING * np.sqrt(np.append(len(X), np.einsum("ij,ij->j", X, X)))
    T = _gram_schmidt(R, rounding)
    Z = Z @ T[1:, 1:]  # with the next line, this is [1, Z] @ T without its first column
    Z += T[0, 1:]
    return Z, lambda theta: restore(T @ theta)


def _gram_schmidt(A: Array, rounding: Array) -> Array:
    """T such that A @ T has the columns to keep. `rounding` is each column's error.

    We hold each vector by its coefficients c, so that the vector itself is A @ c.
    """
    n = A.shape[1]
    kept, orthonormal = [], np.zeros((n, n))
    for j, column in enumerate(np.eye(n)):
        residual = column.copy()
        for _ in range(2):  # the second pass removes what rounding left of the first
            overlaps = orthonormal.T @ (A.T @ (A @ residual))
            residual -= orthonormal @ overlaps
        length = np.linalg.norm(A @ residual)
        if length > NEARLY_COLLINEAR * np.linalg.norm(A[:, j]):
            kept.append(column)
        elif length > abs(residual) @ rounding:
            kept.append(residual)
        else:
            continue
        orthonormal[:, j] = residual / length
    return np.transpose(kept)


def _uncentred(b: Array, w: Array, centre: Array) -> Array:
    return np.concatenate([[b - centre @ w], w])
