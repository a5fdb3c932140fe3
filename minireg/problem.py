"""One regression to solve: the rows, their classes, and the penalty.

Logistic and softmax regression differ in their loss and in the shape of theta. That
difference is kept here, so that later modules can serve both.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .losses import logistic_loss, softmax_loss
from .objectives import Loss, Objective, linear_objective
from .support.aliases import Array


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

    @property
    def loss(self) -> Loss:
        return logistic_loss if self.n_logits == 1 else softmax_loss

    def zeros(self) -> Array:
        n = self.X.shape[1]
        return np.zeros(n + 1 if self.n_logits == 1 else (n + 1, self.n_logits))

    def objective(self) -> Objective:
        return linear_objective(self.loss, self.X, self.y, self.l2, self.sample_weight)

    def rows(self, chosen: NDArray | slice) -> "Problem":
        """Some of the rows, with the penalty cut in proportion to their weight."""
        weights = None if self.sample_weight is None else self.sample_weight[chosen]
        part = replace(self, X=self.X[chosen], y=self.y[chosen], sample_weight=weights)
        return replace(part, l2=self.l2 * (part.total_weight / self.total_weight))

    @cached_property
    def shares(self) -> Array:
        """Each row's share of the mean loss, as an (m, 1) column."""
        weights = np.ones(len(self.y)) if self.sample_weight is None else self.sample_weight
        return weights[:, None] / self.total_weight

    @cached_property
    def least_share(self) -> float:
        return float(self.shares.min())
