"""How much would the weights change with another sample of rows?

At the unpenalized optimum they scatter around the truth in a bell curve. The covariance
of two weights, the average product of their errors, is an entry of the matrix

    covariance = inverse of (m * the Hessian of the mean loss)

A sharply curved bowl pins a weight down, and a flat one leaves it loose. The square
roots of the diagonal are the standard errors.

>>> problem = Problem(np.array([[0.0], [0], [1], [1]]), np.array([0, 1, 0, 1]), n_logits=1)
>>> covariances(problem, np.zeros(2), lambda theta: theta)[:, 1, 1].round(6)  # of class 1
array([2., 4.])
"""

from collections.abc import Callable

import numpy as np

from ..optimize.newton import inverse_root
from ..support.aliases import Array
from .curvature import hessian
from .problem import Problem


def covariances(problem: Problem, theta: Array, restore: Callable[[Array], Array]) -> Array:
    """(n + 1, K, K): for each term of restore(theta), how its K weights vary together."""
    # The covariance is R.T @ R, so theta varies as a random mix of the rows of R. Whatever
    # we do to theta, we do to each of those rows.
    R = inverse_root(problem.total_weight * hessian(problem, theta))
    R = problem.balanced(R.reshape(len(R), len(theta), -1))
    R = np.array([restore(row) for row in R])
    padding = (int(problem.n_logits == 1), 0)  # logistic regression's class 0 never varies
    return np.pad(np.einsum("aij,aik->ijk", R, R), [(0, 0), padding, padding])
