"""How wrong are these logits, and which way should each one move?

    loss = mean over the rows of  -log(probability given to the true class)
    d loss / d z = (probabilities - true class as 0s and 1s) / m,  for m rows

A loss is a function (z, y) -> (value, gradient in z). The obvious version rounds
the probability first, meets log(0), and hides that with an epsilon, which caps
the loss of a confident mistake. These go from the logits straight to the log.

>>> logistic_loss(np.array([45.0]), np.array([0]))
(45.0, array([1.]))
"""

import numpy as np
from numpy.typing import NDArray

from .activations import log_sigmoid
from .support.aliases import Array


@np.errstate(under="ignore")
def logistic_loss(
    z: Array, y: NDArray, sample_weight: Array | None = None
) -> tuple[float, Array]:
    """z is (m,), the logit of class 1; y is (m,), each 0 or 1."""
    if z.shape != y.shape:  # NumPy would broadcast them, and give a wrong answer
        raise ValueError(f"z is {z.shape} and y is {y.shape}: use a flat theta and y.")
    share = _shares(len(z), sample_weight)
    sign = 2.0 * y - 1  # P(class 0) = 1 - sigmoid(z) = sigmoid(-z)
    log_p = log_sigmoid(sign * z)  # of the true class
    value = -(share * log_p).sum()
    gradient = share * sign * np.expm1(log_p)  # p - 1, exact even for p near 1
    return float(value), gradient


@np.errstate(under="ignore")
def softmax_loss(
    z: Array, y: NDArray, sample_weight: Array | None = None
) -> tuple[float, Array]:
    """z is (m, K), one logit a class; y is (m,), each an integer from 0 to K - 1.

    This is -log_softmax(z) at the true class, written out so that the value and
    the gradient share one exp, which is where a fit spends its time.
    """
    if z.ndim != 2 or y.shape != z.shape[:1] or y.max() >= z.shape[1]:
        raise ValueError("Use a flat y, and a z (or theta) with a column for each class.")
    share = _shares(len(z), sample_weight)
    true = np.arange(len(z)), y  # z[true] picks each row's true class
    shifted = z - z.max(axis=1, keepdims=True)
    exps = np.exp(shifted)
    exps[true] = 0  # summed apart, the wrong classes count however small they are
    wrong, right = exps.sum(axis=1), shifted[true]
    excess = wrong + np.expm1(right)  # the sum of all the exps, less 1
    value = (share * (np.log1p(excess) - right)).sum()
    exps[true] = -wrong  # the true class's p - 1 is minus the others' p
    gradient = exps * (share / (1 + excess))[:, None]
    return float(value), gradient


def _shares(m: int, sample_weight: Array | None) -> Array | float:
    """Each row's share of the mean."""
    return 1 / m if sample_weight is None else sample_weight / sample_weight.sum()
