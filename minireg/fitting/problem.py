"""One regression to solve: the rows, their classes, and the penalty.

Logistic regression is softmax regression with class 0's logit held at zero. That
difference is kept here, so that later modules can serve both.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..losses import logistic_loss, softmax_loss
from ..objectives import linear_objective, logits
from ..support.aliases import Array, Loss, Objective

PART = 8000  # rows


@dataclass(frozen=True)
class Problem:
    X: Array
    y: NDArray[np.intp]
    n_logits: int  # 1 for logistic regression; the number of classes for softmax
    l2: float = 0.0
    sample_weight: Array | None = None

    @cached_property
    def total_weight(self) -> float:
        """The m of the formulas."""
        return len(self.y) if self.sample_weight is None else self.sample_weight.sum()

    @cached_property
    def shares(self) -> Array:
        """Each row's share of the mean loss, as an (m, 1) column."""
        weights = np.ones(len(self.y)) if self.sample_weight is None else self.sample_weight
        return weights[:, None] / self.total_weight

    @cached_property
    def penalty(self) -> Array:
        """The penalty's curvature: none along the intercept, and l2 / m along a weight."""
        return np.repeat([0, self.l2 / self.total_weight], [1, self.X.shape[1]])

    def zeros(self) -> Array:
        n = self.X.shape[1]
        return np.zeros(n + 1 if self.n_logits == 1 else (n + 1, self.n_logits))

    @property
    def loss(self) -> Loss:
        return logistic_loss if self.n_logits == 1 else softmax_loss

    def objective(self) -> Objective:
        """A mean over the rows is a mean over parts of them. A large table is quicker in
        parts that fit the processor's cache, as the objective reads X twice."""
        if len(self.y) <= PART:
            return linear_objective(self.loss, self.X, self.y, self.l2, self.sample_weight)
        parts = [self.rows(slice(i, i + PART)) for i in range(0, len(self.y), PART)]
        shares = np.array([part.total_weight for part in parts]) / self.total_weight
        objectives = [part.objective() for part in parts]

        def objective(theta: Array) -> tuple[float, Array]:
            values, gradients = zip(*(f(theta) for f in objectives), strict=True)
            return float(shares @ values), np.tensordot(shares, gradients, 1)

        return objective

    def class_logits(self, theta: Array) -> Array:
        """(m, K), with a column for every class."""
        z = logits(self.X, theta)
        return np.array([np.zeros_like(z), z]).T if self.n_logits == 1 else z

    def balanced(self, theta: Array) -> Array:
        """Softmax has a spare degree of freedom: adding the same to every class's weights
        changes no probability. We always pick the weights that sum to zero over the
        classes, which are also those with the least penalty."""
        K = self.n_logits
        return theta if K == 1 else theta - theta.sum(axis=-1, keepdims=True) / K

    def rows(self, chosen: NDArray | slice) -> "Problem":
        """Some of the rows, with the penalty cut in proportion to their weight."""
        weights = None if self.sample_weight is None else self.sample_weight[chosen]
        l2 = self.l2 * self.shares[chosen].sum()
        return replace(
            self, X=self.X[chosen], y=self.y[chosen], l2=l2, sample_weight=weights
        )
