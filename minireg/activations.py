"""How does a score become a probability?

The scores z are called logits. Each function stands here twice: as the plain formula,
with an input that breaks it, and then as the library runs it. Two mends matter most:
never take exp of a positive number, and never the log of a probability.
"""

import numpy as np
from numpy.typing import ArrayLike

from .support.aliases import Array


def plain_sigmoid(z: Array) -> Array:
    """For two classes. It overflows at exp(710), and the log of its 0 is infinite:

    >>> with np.errstate(all="ignore"):
    ...     print(np.log(plain_sigmoid(-800)), log_sigmoid(-800))
    -inf -800.0
    """
    return 1 / (1 + np.exp(-z))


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


def plain_softmax(z: Array) -> Array:
    """For any number of classes. A large logit makes it inf / inf:

    >>> with np.errstate(all="ignore"):
    ...     print(plain_softmax([0, 900, 901]), softmax([0, 900, 901]).round(2))
    [ 0. nan nan] [0.   0.27 0.73]
    """
    exps = np.exp(z)
    return exps / exps.sum(axis=-1, keepdims=True)


@np.errstate(all="ignore")
def shift_and_exp(z: Array, axis: int = -1) -> tuple[Array, Array]:
    """z - max(z) and its exp. Softmax is blind to the shift, and exp stays <= 1."""
    top = z.max(axis, keepdims=True)
    shifted = z - top
    if np.isinf(top).any():
        shifted[z == top] = 0  # as inf - inf is NaN
    return shifted, np.exp(shifted)


@np.errstate(under="ignore")
def softmax(z: ArrayLike, axis: int = -1) -> Array:
    """Probabilities that sum to 1 along `axis`."""
    _, exps = _to_the_last_digit(z, axis)
    return exps / _sum(exps, axis)


@np.errstate(under="ignore")
def log_softmax(z: ArrayLike, axis: int = -1) -> Array:
    """log(softmax(z)) along `axis`."""
    shifted, exps = _to_the_last_digit(z, axis)
    # The largest entry's exp is exactly 1. Keep it out of the sum, and log1p
    # sees the others however small they are.
    np.put_along_axis(exps, np.argmax(shifted, axis, keepdims=True), 0, axis)
    return shifted - np.log1p(_sum(exps, axis))


def logsumexp(z: ArrayLike, axis: int = -1) -> Array:
    """log(sum(exp(z))) along `axis`: a smooth maximum."""
    z = np.asarray(z, dtype=float)
    # Every entry gives it as z_k - log_softmax(z)_k; the largest loses no digits.
    return z.max(axis) - log_softmax(z, axis).max(axis)


@np.errstate(all="ignore")
def _to_the_last_digit(z: ArrayLike, axis: int) -> tuple[Array, Array]:
    """`shift_and_exp`, mended. z - max(z) rounds, and exp magnifies that up to 700 times.

    Knuth's TwoSum undoes the subtraction and compares, which shows what was lost.
    Then exp(shifted + lost) = exp(shifted) (1 + lost), as `lost` is tiny.
    """
    z = np.atleast_1d(np.asarray(z, dtype=float))
    shifted, exps = shift_and_exp(z, axis)
    top = z.max(axis, keepdims=True)
    z_kept = shifted + top
    lost = (z - z_kept) - (top - (z_kept - shifted))
    return shifted, exps + exps * np.where(np.isfinite(lost), lost, 0.0)


def _sum(x: Array, axis: int) -> Array:
    """Sum along `axis`. NumPy adds in pairs, losing less, only along contiguous rows."""
    rows = np.ascontiguousarray(x.swapaxes(axis, -1))
    return rows.sum(-1, keepdims=True).swapaxes(axis, -1)
