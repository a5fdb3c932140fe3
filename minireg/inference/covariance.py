"""How much would the weights change with another sample of rows?

With many rows, the maximum likelihood estimate is normally distributed around the truth.
Its covariance matrix is the inverse of the Fisher information:

    Fisher information = m * (the Hessian of the mean cross-entropy)

A sharply curved cost pins a weight down, and a flat one leaves it loose. The square roots
of the covariance's diagonal are the standard errors.

>>> problem = Problem(np.array([[0.0], [0], [1], [1]]), np.array([0, 1, 0, 1]), n_logits=1)
>>> covariances(problem, np.zeros(2), lambda theta: theta)[:, 1, 1].round(6)  # of class 1
array([2., 4.])
"""

import numpy as np

from ..fitting.hessian import hessian, probabilities
from ..fitting.problem import Problem
from ..fitting.transforms import Restore
from ..optimize.newton import inverse_cholesky
from ..support.aliases import Array


@np.errstate(under="ignore")
def covariances(problem: Problem, theta: Array, restore: Restore) -> Array:
    """(n + 1, K, K): for each term of restore(theta), how its K weights vary together."""
    information = problem.total_weight * hessian(problem, probabilities(problem, theta))
    # The covariance is R.T @ R, so theta varies as a random combination of the rows of R.
    # Whatever linear map we apply to theta, we apply to each of those rows.
    R = inverse_cholesky(information)
    rows = problem.sum_to_zero(R.reshape(len(R), problem.n_terms, problem.n_logits))
    rows = np.array([restore(row) for row in rows])  # indexed by row, term and class
    if problem.is_logistic:  # class 0's weights are held at 0, so they do not vary
        rows = np.concatenate([np.zeros_like(rows), rows], axis=2)
    return np.einsum("rjk,rjl->jkl", rows, rows)  # R.T @ R, within each term j
