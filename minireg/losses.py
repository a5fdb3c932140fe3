"""How wrong are these logits, and which way should each one move?

    loss = mean over the m rows of  -log(probability given to the true class)
    d loss / d z = (p - y) / m,  with the true class y written as 0s and 1s

That is because -log p = log(sum(exp(z))) - z_true, and the first part's slope in z_k is
p_k. A loss is a function (z, y) -> (value, slopes in z). The plain ones round p first, and
so meet log(0). The usual patch, an epsilon in the log, caps the loss of a confident
mistake. Ours go from the logits straight to the log.
"""

import numpy as np
from numpy.typing import NDArray

from .activations import log_sigmoid, plain_sigmoid, plain_softmax, shift_and_exp
from .support import checks
from .support.aliases import Array


def plain_logistic_loss(z: Array, y: NDArray) -> tuple[float, Array]:
    """At a logit of 45, p has rounded to 1:

    >>> z, y = np.array([45.0]), np.array([0])
    >>> with np.errstate(all="ignore"):
    ...     print(plain_logistic_loss(z, y)[0], logistic_loss(z, y)[0])
    inf 45.0
    """
    p = plain_sigmoid(z)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), (p - y) / len(y)


@np.errstate(under="ignore")
def logistic_loss(
    z: Array, y: NDArray, sample_weight: Array | None = None
) -> tuple[float, Array]:
    """z is (m,), the logit of class 1; y is (m,), each 0 or 1."""
    checks.one_logit_a_row(z, y)
    sign = 2.0 * y - 1  # P(class 0) = 1 - sigmoid(z) = sigmoid(-z)
    log_p = log_sigmoid(sign * z)  # of the true class
    p_minus_y = sign * np.expm1(log_p)  # expm1(x) is exp(x) - 1, exact even for tiny x
    return _mean_loss(log_p, p_minus_y, sample_weight)


def plain_softmax_loss(z: Array, y: NDArray) -> tuple[float, Array]:
    """At a logit 800 behind, p has rounded to 0:

    >>> z, y = np.array([[-800.0, 0.0]]), np.array([0])
    >>> with np.errstate(all="ignore"):
    ...     print(plain_softmax_loss(z, y)[0], softmax_loss(z, y)[0])
    inf 800.0
    """
    p, y = plain_softmax(z), np.eye(z.shape[1])[y]  # y as rows of 0s and a 1
    return -np.mean(np.log(p[y == 1])), (p - y) / len(y)


@np.errstate(under="ignore")
def softmax_loss(
    z: Array, y: NDArray, sample_weight: Array | None = None
) -> tuple[float, Array]:
    """z is (m, K), one logit a class; y is (m,), each an integer from 0 to K - 1."""
    checks.one_logit_a_class(z, y)
    true = np.arange(len(z)), y  # z[true] picks each row's true class
    shifted, exps = shift_and_exp(z)  # p = exps / their sum
    exps[true] = 0  # summed apart, the wrong classes count however small they are
    wrong_exps, true_logit = exps.sum(axis=1), shifted[true]
    excess = wrong_exps + np.expm1(true_logit)  # the sum of all the exps is 1 + excess
    log_p = true_logit - np.log1p(excess)  # log(exp(true_logit) / that sum)
    exps[true] = -wrong_exps  # the true class's p - 1 is minus the others' p
    p_minus_y = exps / (1 + excess[:, None])
    return _mean_loss(log_p, p_minus_y, sample_weight)


def _mean_loss(log_p: Array, slopes: Array, weights: Array | None) -> tuple[float, Array]:
    """The mean of -log_p, and its gradient. A row of weight w counts as w rows."""
    share = 1 / len(log_p) if weights is None else weights / weights.sum()
    np.multiply(slopes.T, share, out=slopes.T)  # in place, as this array may be large
    return -float((share * log_p).sum()), slopes
