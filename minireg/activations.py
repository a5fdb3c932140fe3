"""How does a score become a probability?

The scores z are called logits. The sigmoid (the logistic function) turns one logit into
the probability of one of two classes, and the softmax turns K logits into K probabilities.
Both appear first as the plain formula, with an input that breaks it, and then in a
numerically stable form. Two rules matter most: never take the exponential of a positive
number, and never take the logarithm of a probability that has already been rounded.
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
    # For z < 0, multiply numerator and denominator by exp(z): exp(z) / (exp(z) + 1).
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
def softmax(z: ArrayLike, axis: int = -1) -> Array:
    """Probabilities that sum to 1 along `axis`.

    Subtracting the same number from every logit leaves the softmax unchanged. After we
    subtract the largest, no exponential is above 1. This is the log-sum-exp trick.
    """
    z = np.atleast_1d(np.asarray(z, dtype=float))
    largest = z.max(axis, keepdims=True)
    shifted = z - largest
    shifted[z == largest] = 0  # it already is, except that inf - inf is NaN
    exps = np.exp(shifted)

    # All that is left is exps / exps.sum(). Our two helpers change only its last digits, so
    # a first reading can skip them.
    exps += exps * _rounding_error(z, shifted, axis)
    return exps / _sum(exps, axis)


def subtract_max(z: Array, axis: int = -1) -> Array:
    """The log-sum-exp trick by itself, for all else that needs it."""
    largest = z.max(axis, keepdims=True)
    shifted = z - largest
    if np.isinf(largest).any():
        shifted[z == largest] = 0
    return shifted


def quick_softmax(z: Array) -> Array:
    """The softmax of each row without the care for its last digits, which a fit does not
    need."""
    exps = np.exp(subtract_max(z))
    exps /= exps.sum(axis=-1, keepdims=True)
    return exps


@np.errstate(all="ignore")
def log_softmax(z: ArrayLike, axis: int = -1) -> Array:
    """log(softmax(z)) along `axis`."""
    z = np.atleast_1d(np.asarray(z, dtype=float))
    shifted = subtract_max(z, axis)
    exps = np.exp(shifted)
    exps += exps * _rounding_error(z, shifted, axis)
    # The largest entry's exp is exactly 1. Keep it out of the sum, and log1p
    # sees the others however small they are. For the logits (3, -47), 1 + exp(-50)
    # would round to 1, and its log to 0.
    np.put_along_axis(exps, np.argmax(shifted, axis, keepdims=True), 0, axis)
    return shifted - np.log1p(_sum(exps, axis))


def logsumexp(z: ArrayLike, axis: int = -1) -> Array:
    """log(sum(exp(z))) along `axis`: a smooth maximum."""
    z = np.asarray(z, dtype=float)
    # Every entry gives it as z_k - log_softmax(z)_k; the largest loses no digits.
    return z.max(axis) - log_softmax(z, axis).max(axis)


def _rounding_error(z: Array, shifted: Array, axis: int) -> Array:
    """What was rounded away when the maximum was subtracted from z.

    exp magnifies that error up to 700 times. Compensated subtraction (Knuth's TwoSum)
    undoes the subtraction and compares, to find the error. The caller can then put it back:
    exp(shifted + error) = exp(shifted) (1 + error), because the error is tiny.
    """
    largest = z.max(axis, keepdims=True)
    rounded_z = shifted + largest
    rounded_largest = rounded_z - shifted
    error = (z - rounded_z) - (largest - rounded_largest)
    return np.where(np.isfinite(error), error, 0.0)


def _sum(x: Array, axis: int) -> Array:
    """Sum along `axis`, which is made contiguous so that NumPy sums it pairwise."""
    rows = np.ascontiguousarray(x.swapaxes(axis, -1))
    return rows.sum(-1, keepdims=True).swapaxes(axis, -1)
