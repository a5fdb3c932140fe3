"""How does a score become a probability?

    sigmoid(z)   = 1 / (1 + exp(-z))             two classes
    softmax(z)_k = exp(z_k) / sum_j exp(z_j)     any number of classes

The scores z are called logits. Typed in as they stand, these formulas overflow
at exp(710), and the log of their result is useless once it has rounded to 0 or 1.
So we never take exp of a positive number, and never the log of a probability.

>>> float(np.log(sigmoid(45)))
0.0
>>> print(f"{log_sigmoid(45):.3g}")
-2.86e-20
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


@np.errstate(under="ignore")  # exp(-800) rounds to 0, which is the right answer
def sigmoid(z: ArrayLike) -> Array:
    """1 / (1 + exp(-z)), entry by entry."""
    z = np.asarray(z, dtype=float)
    small = np.exp(-np.abs(z))
    # For z < 0, multiply above and below by exp(z): exp(z) / (exp(z) + 1).
    return np.where(z < 0, small, 1.0) / (1 + small)


@np.errstate(under="ignore")
def log_sigmoid(z: ArrayLike) -> Array:
    """log(sigmoid(z)), entry by entry."""
    z = np.asarray(z, dtype=float)
    # log1p(x) is log(1 + x), without rounding a tiny x away in the sum.
    return np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))


@np.errstate(under="ignore")
def softmax(z: ArrayLike, axis: int = -1) -> Array:
    """Probabilities that sum to 1 along `axis`.

    >>> softmax([0, 900, 901]).round(4)
    array([0.    , 0.2689, 0.7311])
    """
    _, exps = _shift_and_exp(z, axis)
    return exps / _sum(exps, axis)


@np.errstate(under="ignore")
def log_softmax(z: ArrayLike, axis: int = -1) -> Array:
    """log(softmax(z)) along `axis`."""
    shifted, exps = _shift_and_exp(z, axis)
    # The largest entry's exp is exactly 1. Keep it out of the sum, and log1p
    # sees the others however small they are.
    others = exps.copy()
    np.put_along_axis(others, np.argmax(shifted, axis, keepdims=True), 0, axis)
    return shifted - np.log1p(_sum(others, axis))


def logsumexp(z: ArrayLike, axis: int = -1) -> Array:
    """log(sum(exp(z))) along `axis`: a smooth maximum."""
    z = np.asarray(z, dtype=float)
    # Every entry gives it as z_k - log_softmax(z)_k; the largest loses no digits.
    return z.max(axis) - log_softmax(z, axis).max(axis)


@np.errstate(over="ignore", invalid="ignore")  # infinite entries are dealt with
def _shift_and_exp(z: ArrayLike, axis: int) -> tuple[Array, Array]:
    """z - max(z) and its exp. Softmax is blind to the shift, and exp stays <= 1."""
    z = np.atleast_1d(np.asarray(z, dtype=float))
    top = z.max(axis, keepdims=True)
    shifted = np.where(z == top, 0.0, z - top)  # `where`, as inf - inf is NaN
    # The subtraction rounds, and exp would magnify that up to 700 times. Knuth's
    # TwoSum recovers what was lost, and exp(shifted + lost) = exp(shifted) (1 + lost).
    z_kept = shifted + top
    lost = (z - z_kept) - (top - (z_kept - shifted))
    exps = np.exp(shifted)
    return shifted, exps + exps * np.where(np.isfinite(lost), lost, 0.0)


def _sum(x: Array, axis: int) -> Array:
    """Sum along `axis`. NumPy adds in pairs, losing less, only along contiguous rows."""
    rows = np.ascontiguousarray(x.swapaxes(axis, -1))
    return rows.sum(-1, keepdims=True).swapaxes(axis, -1)
