"""How much would the weights change with another sample of rows?

With many rows, the maximum likelihood estimate is normally distributed around the truth.
Its covariance matrix is the inverse of the Fisher information:

    Fisher information = m * (the Hessian of the mean cross-entropy)

A sharply curved cost pins a weight down, and a flat one leaves it loose. The square roots
of the covariance's diagonal are the standard errors.

>>> problem = Problem(np.array([[0.0], [0], [1], [1]]), np.array([0, 1, 0, 1]), n_logits=1)
>>> root = covariance_root(problem, np.zeros(2))
>>> (root.T @ root).diagonal().round(6)
array([2., 4.])
"""

import numpy as np

from ..fitting.hessian import hessian, probabilities
from ..fitting.problem import Problem
from ..optimize.newton import with_unit_diagonal
from ..support.aliases import Array


@np.errstate(under="ignore")
def covariance_root(
    problem: Problem, theta: Array, measurable: Array | None = None
) -> Array | None:
    """A matrix R with R.T @ R as the covariance, or None if rounding would spoil it. Each
    row of R has theta's shape. For an ordinary logistic fit, R.T @ R = inv(m * hessian).

    The information has no inverse along a direction that leaves the likelihood as it is. So
    we invert it among the other directions, the `measurable` ones. Unless the classes are
    separated, those are the single weights, apart from a reference class's in softmax.
    """
    information = problem.total_weight * hessian(problem, probabilities(problem, theta))
    if measurable is None:
        measurable = np.eye(theta.size).reshape(theta.size, *theta.shape)
        if not problem.is_logistic:
            # Any class would do. With that of most curvature, rounding loses the least.
            reference = information.diagonal().reshape(theta.shape).argmax(axis=1)
            is_other = np.arange(problem.n_classes) != reference[:, None]
            measurable = measurable[is_other.ravel()]
    directions = measurable.reshape(len(measurable), theta.size)
    information, scale = with_unit_diagonal(directions @ information @ directions.T)
    try:  # with no ridge, which would shrink the largest errors
        R = np.linalg.inv(np.linalg.cholesky(information))
    except np.linalg.LinAlgError:
        return None
    if abs(R).max(initial=0) > 1e6:  # its square magnifies the information's rounding
        return None
    return (R / scale @ directions).reshape(measurable.shape)
