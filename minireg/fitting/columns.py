"""Can the same problem be stated in easier columns?

Each function here returns new columns Z, and `restore`, which turns a theta for Z into the
theta for X that has the same logits.

>>> Z, restore = centred(np.array([[1.7e9], [1.7e9 + 1], [1.7e9 + 2]]))
>>> Z.ravel(), restore(np.array([0.0, 1.0])).tolist()
(array([-1.,  0.,  1.]), [-1700000001.0, 1.0])
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..features import mean_and_scale
from ..support.aliases import Array

Columns = tuple[Array, Callable[[Array], Array]]

TANGLED = 1e-5  # a column with less than this share of its own is nearly a repeat
ROUNDING = 1e-14  # and one with less than this, before centring, is a repeat
BATCH = 1000  # rows


def centred(X: Array) -> Columns:
    """A column of timestamps is 1.7e9 plus a little: to an optimizer, the intercept over
    again. But b + X w = (b + centre . w) + (X - centre) w, with the same w and penalty."""
    sample = np.sort(X[:: 1 + len(X) // 256], axis=0)
    # 1/8, 1/2 and 7/8 of the way up. One outlier would drag a mean far from all the rest.
    low, centre, high = sample[len(sample) * np.array([1, 4, 7]) // 8]
    if np.all(abs(centre) <= high - low):
        return X, lambda theta: theta  # near enough, which saves copying X
    return X - centre, lambda theta: _with_intercept(theta[0], theta[1:], centre)


def standardized(X: Array, sample_weight: Array | None) -> Columns:
    """Unlike the others, this changes the problem: these are the weights penalized."""
    mean, scale = mean_and_scale(X, sample_weight)
    Z = X - mean
    Z /= scale
    return Z, lambda theta: _with_intercept(theta[0], (theta[1:].T / scale).T, mean)


def rotated(X: Array) -> Columns:
    """With more columns than rows, factor the centred X.T as Q R: R is square, and Q's
    columns are orthonormal. Weights outside their span change no logit and only add to the
    penalty, so the best are w = Q u. Then X w = R.T u and |w| = |u|, and u is short."""
    centre = np.median(X, axis=0)
    order = np.argsort(-np.ptp(X, axis=0))  # or large columns' rounding buries small ones
    # A few columns at a time, as QR copies what it is given several times.
    groups = np.array_split(order, min(16, len(order) // len(X)))
    R, Qs = np.empty((0, len(X))), []
    for group in groups:
        Q, R = np.linalg.qr(np.vstack([R, (X[:, group] - centre[group]).T]))
        Qs.append(Q)

    def restore(theta: Array) -> Array:
        u, w = theta[1:], np.empty((X.shape[1], *theta.shape[1:]))
        for group, Q in zip(groups[::-1], Qs[::-1], strict=True):
            u, w[group] = np.split(Q @ u, [-len(group)])
        return _with_intercept(theta[0], w, centre)

    return R.T, restore


def untangled(X: Array) -> Columns:
    """Without a penalty, any mix of the columns will do. So take from each column what the
    earlier ones explain (Gram-Schmidt). If little is left, use that rest in its place, as
    year^3 differs from a parabola in the year only in its eighth digit. If only rounding
    is left, the column is a repeat: leave it out, and its weight at 0."""
    Z, restore = centred(X)
    R = np.empty((0, X.shape[1] + 1))  # QR is Gram-Schmidt; R has [1, Z]'s angles
    for _, x in batches(Z):
        R = np.asarray(np.linalg.qr(np.vstack([R, x]), mode="r"))
    lengths = np.linalg.norm(R, axis=0)
    if len(R) == len(lengths) and (abs(R.diagonal()) > TANGLED * lengths).all():
        return Z, restore  # as usual, plenty is left of each: that is R's diagonal
    noise = ROUNDING * np.sqrt(np.append(len(X), np.einsum("ij,ij->j", X, X)))
    mix, units = [], np.zeros((len(lengths),) * 2)  # units: recipes for orthonormal columns
    for j, column in enumerate(np.eye(len(lengths))):
        recipe = column.copy()
        for _ in range(2):  # the second pass takes what the first one's rounding left
            recipe -= units @ (units.T @ (R.T @ (R @ recipe)))
        rest = np.linalg.norm(R @ recipe)
        own = rest > TANGLED * lengths[j]
        if own or rest > abs(recipe) @ noise:
            mix.append(column if own else recipe)
            units[:, j] = recipe / rest
    T = np.transpose(mix)
    Z = Z @ T[1:, 1:]
    Z += T[0, 1:]
    return Z, lambda theta: restore(T @ theta)


def batches(X: Array) -> Iterator[tuple[slice, Array]]:
    """Some rows at a time, with a leading 1 for the intercept. X is never copied whole."""
    for start in range(0, len(X), BATCH):
        part = X[rows := slice(start, start + BATCH)]
        yield rows, np.concatenate([np.ones((len(part), 1)), part], axis=1)


def _with_intercept(b: Array, w: Array, centre: Array) -> Array:
    return np.concatenate([[b - centre @ w], w])
