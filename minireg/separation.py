"""Does an optimum exist at all?

Suppose some direction for theta widens the lead of the true class in some rows, and
narrows it in none. Then the loss falls for ever along it, and without a penalty the
weights just grow until the optimizer stops. That is separation: complete if every row
gains, quasi-complete if only some do (Albert and Anderson, 1984).

Large weights prove nothing, so we look for the direction itself. A finished fit shows
where: it has all but ruled out some wrong classes in some rows. We keep the part of
theta that leaves the other, live, classes level, and see whether it does no row harm.

>>> x, y = np.array([[0.0], [0], [0], [0], [1], [1]]), np.array([0, 1, 0, 1, 1, 1])
>>> is_separated(Problem(x, y, 1), np.array([0.0, 30.0]))
True
"""

import numpy as np
from numpy.typing import NDArray

from .conditioning.curvature import gram, hessian, unit_diagonal
from .objectives import logits
from .problem import Problem
from .support.aliases import Array

RULED_OUT = 12.0  # a lead in logits: odds of 160,000 to 1
FLAT = 1e-13  # an eigenvalue this small, relatively, is a zero with rounding on it
LEVEL = 1e-7  # and so is a lead
MAX_PARAMETERS = 3000  # beyond this, only complete separation is looked for


def is_separated(problem: Problem, theta: Array) -> bool:
    """theta is where an unpenalized fit ended."""
    theta = against_first_class(theta)
    fitted = leads(problem, theta)
    live = fitted < RULED_OUT
    if (fitted > 0).sum() == theta.shape[1] * len(fitted):
        return True  # every row is classified right, so theta itself is the direction
    while not live.all() and theta.size <= MAX_PARAMETERS:
        lead = leads(problem, level_part(problem.X, live, theta))
        harmed = lead < -LEVEL * abs(lead).max()
        if not harmed.any():
            return bool(lead.max() > 1)
        if live[harmed].all():
            break
        # Some were not ruled out, only far from the boundary. Revive the nearest.
        live |= harmed & (fitted <= 1.5 * fitted[harmed & ~live].min())
    return False


def against_first_class(theta: Array) -> Array:
    """(n + 1, K - 1): the weights with class 0's held at zero, for either model."""
    return theta[:, None] if theta.ndim == 1 else theta[:, 1:] - theta[:, :1]


def leads(problem: Problem, theta: Array) -> Array:
    """(m, K): how far each row's true class is ahead of each class."""
    z = np.column_stack([np.zeros(len(problem.y)), logits(problem.X, theta)])
    return z[np.arange(len(z)), problem.y][:, None] - z


def level_part(X: Array, live: NDArray[np.bool_], theta: Array) -> Array:
    """The part of theta that gives all the live classes of a row the same logit.

    Those are the directions with no curvature when only the live classes are possible.
    """
    K, p = live.shape[1], live / live.sum(axis=1, keepdims=True)
    H = hessian(X, p[:, 1:], (p * (1 - p))[:, 1:])
    G = np.kron(np.eye(K - 1) - 1 / K, gram(X, np.ones(len(X))))  # how far all logits move
    size = unit_diagonal(H)
    size = np.where(np.isinf(size), np.sqrt(G.diagonal()), size)
    size[size == 0] = np.inf  # a constant column
    curvatures, directions = np.linalg.eigh(H)
    flat = directions[:, curvatures <= FLAT * curvatures[-1]] / size[:, None]
    # Some flat directions move no logit at all: those come from duplicate columns. Of
    # the others, take the mix whose logits come closest to theta's.
    reach, turn = np.linalg.eigh(flat.T @ G @ flat)
    moving = reach > LEVEL
    flat = flat @ turn[:, moving] / np.sqrt(reach[moving])
    return (flat @ (flat.T @ G @ theta.T.ravel())).reshape(theta.T.shape).T
