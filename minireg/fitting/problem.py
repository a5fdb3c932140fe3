"""One regression to solve: the rows, their classes, and the penalty.

Logistic regression is softmax regression with class 0's logit held at zero, so `Problem`
describes both. A term is one of the things that a weight multiplies: a column of X, which
may be a power or a product of the user's columns, or the intercept's 1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..features import polynomial_features
from ..inputs.arrays import check_number_of_logits, checked_matrix
from ..losses import logistic_loss, softmax_loss
from ..objectives import linear_objective, logits
from ..support.aliases import Array, Integers, Loss, Objective

ROWS_IN_CACHE = 8000


@dataclass(frozen=True)
class Problem:
    X: Array  # m rows by n columns, with no column of ones
    y: Integers  # each row's class, from 0 to K - 1
    n_logits: int  # 1 for logistic regression, and K for softmax regression
    l2: float = 0.0
    sample_weight: Array | None = None
    row_numbers: Integers | None = None  # in the user's table, if they differ; for messages

    @property
    def is_logistic(self) -> bool:
        return self.n_logits == 1

    @property
    def n_classes(self) -> int:
        return 2 if self.is_logistic else self.n_logits

    @property
    def n_terms(self) -> int:
        return self.X.shape[1] + 1

    @property
    def n_parameters(self) -> int:
        return self.n_terms * self.n_logits

    @cached_property
    def total_weight(self) -> float:
        """The m of the formulas: a row of weight w counts as w rows."""
        return len(self.y) if self.sample_weight is None else self.sample_weight.sum()

    @cached_property
    def shares(self) -> Array:
        """The sample weights, normalized to sum to 1, as a column: usually 1 / m."""
        if self.sample_weight is None:
            return np.full((len(self.y), 1), 1 / len(self.y))
        return self.sample_weight[:, None] / self.total_weight

    @property
    def penalty_curvature(self) -> float:
        """The penalty's second derivative in any weight."""
        return self.l2 / self.total_weight

    @property
    def loss(self) -> Loss:
        return logistic_loss if self.is_logistic else softmax_loss

    def zeros(self) -> Array:
        """The usual starting point, which has the shape of every theta."""
        return np.zeros(self.n_terms if self.is_logistic else (self.n_terms, self.n_logits))

    def mean_loss(self, theta: Array) -> float:
        """The cross-entropy, without the penalty."""
        return self.loss(logits(self.X, theta), self.y, self.sample_weight)[0]

    def objective(self) -> Objective:
        """A large table is taken in parts, whose costs and gradients are averaged. That is
        exact, needs less memory, and keeps each part in the processor's cache."""
        m = len(self.y)
        if m <= ROWS_IN_CACHE:
            return linear_objective(self.loss, self.X, self.y, self.l2, self.sample_weight)
        starts = range(0, m, ROWS_IN_CACHE)
        parts = [self.rows(slice(start, start + ROWS_IN_CACHE)) for start in starts]
        shares = np.array([part.total_weight for part in parts]) / self.total_weight
        objectives = [part.objective() for part in parts]

        def objective(theta: Array) -> tuple[float, Array]:
            values, gradients = zip(*(f(theta) for f in objectives), strict=True)
            return float(shares @ values), np.tensordot(shares, gradients, 1)

        return objective

    def class_logits(self, theta: Array) -> Array:
        """(m, K), with a column for every class, also in logistic regression."""
        z = logits(self.X, theta)
        return np.array([np.zeros(len(z)), z]).T if self.is_logistic else z

    def margins(self, theta: Array) -> Array:
        """(m, K): how far each row's true class is ahead of each class."""
        z = self.class_logits(theta)
        return z[np.arange(len(z)), self.y][:, None] - z

    def sum_to_zero(self, theta: Array) -> Array:
        """Adding the same vector to every class's weights changes no softmax probability.
        Of all those equal fits we pick the one whose weights sum to zero over the classes,
        which also has the smallest penalty."""
        return theta if self.is_logistic else theta @ self._centring

    @cached_property
    def _centring(self) -> Array:
        """The centring matrix. To multiply by it subtracts the mean over the classes."""
        return np.eye(self.n_logits) - 1 / self.n_logits

    def rows(self, chosen: Integers | slice) -> "Problem":
        """Some of the rows, with l2 scaled so that l2 / m stays the same."""
        weights = None if self.sample_weight is None else self.sample_weight[chosen]
        X, y = self.X[chosen], self.y[chosen]
        share = (len(y) if weights is None else weights.sum()) / self.total_weight
        return Problem(X, y, self.n_logits, share * self.l2, weights)


def polynomial_terms(X: Array, degree: int, n_logits: int) -> Array:
    """The terms, provided that they and their logits are within the limits."""
    check_number_of_logits(len(X), n_logits)
    if degree == 1:
        return X
    with np.errstate(all="ignore"):
        terms = polynomial_features(X, degree)
    return checked_matrix(terms, f"X raised to degree {degree}")


def class_covariances(thetas: Array) -> Array:
    """(n + 1, K, K). If a stack of thetas are the rows of R, then R.T @ R is a covariance
    of theta. For each term, this is its block: how that term's K weights vary together."""
    if thetas.ndim == 2:  # logistic regression holds class 0's weights at 0
        thetas = np.stack([np.zeros_like(thetas), thetas], axis=2)
    by_term = thetas.swapaxes(0, 1)
    return by_term.swapaxes(1, 2) @ by_term


def variances_of_differences(covariances: Array) -> Array:
    """(n + 1, K, K). Only differences between the classes' weights mean anything, and
    var(a - b) = var(a) + var(b) - 2 cov(a, b)."""
    variances = covariances.diagonal(axis1=1, axis2=2)
    return variances[:, :, None] + variances[:, None, :] - 2 * covariances
