"""What does gradient descent need, or an optimizer of your own, on the columns as given?"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..features import mean_and_scale
from ..optimize import Result, Step, minimize
from ..support import checks
from ..support.aliases import Array, Objective, Optimizer
from .problem import Problem


def safe_rate(problem: Problem) -> float:
    """1 / L, where the curvature never exceeds L: then every step goes down.

    In its logits a row's loss curves by at most 1/4 (logistic) or 1/2 (softmax). And a unit
    move of theta moves the logits by at most the norm of the matrix [1, X].
    """
    x = np.column_stack([np.ones(len(problem.y)), problem.X])
    x *= np.sqrt(problem.shares)
    most = np.linalg.norm(x, ord=2) ** 2 / (4 if problem.n_logits == 1 else 2)
    return float(1 / (most + problem.l2 / problem.total_weight))


def run(optimizer: Optimizer, problem: Problem, **options: Any) -> Result:
    """A column in tiny units has a tiny slope, however far we are from the optimum. So
    the tolerance applies to the slopes that standardized columns would have."""
    mean, scale = mean_and_scale(problem.X, problem.sample_weight)
    scale = np.hypot(scale, np.sqrt(problem.l2 / problem.total_weight))

    def sized(f: Objective, theta0: Array) -> Iterator[Step]:
        for theta, value, gradient, *_ in checks.yielded(optimizer(f, theta0), theta0):
            g = np.reshape(gradient, (len(theta), -1)).T
            slopes = np.hstack([g[:, :1], (g[:, 1:] - g[:, :1] * mean) / scale])
            yield Step(theta, value, gradient, float(abs(slopes).max()))

    return minimize(problem.objective(), problem.zeros(), sized, **options)
