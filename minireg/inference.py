"""How much would the weights change with another sample of rows?

At the unpenalized optimum they are roughly normal around the truth, with

    covariance = inverse of (m * the Hessian of the mean loss)

A sharply curved bowl pins a weight down, and a flat one leaves it loose. The square
roots of the diagonal are the standard errors.

>>> x, y = np.array([[0.0], [0], [1], [1]]), np.array([0, 1, 0, 1])
>>> variances = covariances(Problem(x, y, 1), np.zeros(2))
>>> variances[:, 1, 1].round(6)
array([2., 4.])
"""

import numpy as np

from .activations import softmax
from .conditioning.curvature import hessian, unit_diagonal
from .features import mean_and_scale
from .objectives import logits
from .problem import Problem
from .separation import against_first_class
from .support.aliases import Array

MAX_PARAMETERS = 1000
COLLINEAR = 1e-12  # an eigenvalue this small, relatively, leaves the inverse to rounding


def covariances(problem: Problem, theta: Array) -> Array | str:
    """(n + 1, K, K): for each term, the covariance of its weights against class 0.

    Where there is none, the reason in words.
    """
    theta = against_first_class(theta)
    size, others = theta.shape
    if theta.size > MAX_PARAMETERS:
        return f"they are computed for at most {MAX_PARAMETERS:,} coefficients."
    z = np.column_stack([np.zeros(len(problem.y)), logits(problem.X, theta)])
    p = softmax(z)[:, 1:]
    weights = problem.total_weight * problem.shares
    # Centred columns are easier to tell from the intercept; we undo the centring below.
    mean, _ = mean_and_scale(problem.X, (weights * p * (1 - p)).sum(axis=1))
    H = hessian(problem.X - mean, np.sqrt(weights) * p, weights * p * (1 - p))
    scale = unit_diagonal(H)
    curvatures, directions = np.linalg.eigh(H)
    if curvatures[0] <= COLLINEAR * curvatures[-1]:
        return (
            "the columns are collinear (one is constant, or is a combination of others, "
            "or very nearly), so many weights fit equally well. Drop such columns."
        )
    root = (directions / np.sqrt(curvatures) / scale[:, None]).reshape(others, size, -1)
    root[:, 0] -= mean @ root[:, 1:]  # intercept = centred intercept - mean . weights
    return np.pad(np.einsum("jia,kia->ijk", root, root), [(0, 0), (1, 0), (1, 0)])
