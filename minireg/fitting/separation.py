"""Does an optimum exist at all?

Suppose some direction for theta widens the lead of the true class in some rows, and
narrows it in none. Then the loss falls for ever along it, and without a penalty the
weights just grow until the optimizer stops. That is separation: complete if every row
gains, quasi-complete if only some do (Albert and Anderson, 1984).

Large weights prove nothing, so we look for the direction itself. A finished fit shows
where: it has all but ruled out some wrong classes in some rows. We keep the part of
theta that leaves the other, live, classes level, and see whether it does no row harm.

>>> x, y = np.array([[0.0], [0], [0], [0], [1], [1]]), np.array([0, 1, 0, 1, 1, 1])
>>> is_separated(Problem(x, y, n_logits=1), np.array([0.0, 30.0]))
True
"""

import numpy as np
from numpy.typing import NDArray

from ..support.aliases import Array
from .curvature import hessian, hessian_given
from .problem import Problem

RULED_OUT = 12.0  # a lead in logits: odds of 160,000 to 1
FLAT = 1e-13  # a curvature this small, relatively, is a zero with rounding on it
LEVEL = 1e-7  # and so is a lead
MAX_PARAMETERS = 3000  # beyond this, only complete separation is looked for


def is_separated(problem: Problem, theta: Array, finished: bool = True) -> bool:
    """theta is where an unpenalized fit ended, or was cut short."""
    fitted = leads(problem, theta)
    if (fitted <= 0).sum() == len(fitted):  # a row's only 0 is its lead over itself
        return True  # every row is classified right, so theta itself is the direction
    live = fitted < RULED_OUT
    while finished and not live.all() and theta.size <= MAX_PARAMETERS:
        lead = leads(problem, level_part(problem, live, theta))
        harmed = lead < -LEVEL * abs(lead).max()
        if live[harmed].all():  # a lead near 0 is rounding, as theta's own are 12 or more
            return bool(lead.max() > 1 and not harmed.any())
        # Some were not ruled out, only far from the boundary. Revive the nearer half.
        live |= harmed & (fitted <= np.median(fitted[harmed & ~live]))
    return False


def leads(problem: Problem, theta: Array) -> Array:
    """(m, K): how far each row's true class is ahead of each class."""
    z = problem.class_logits(theta)
    return z[np.arange(len(z)), problem.y][:, None] - z


def level_part(problem: Problem, live: NDArray[np.bool_], theta: Array) -> Array:
    """The part of theta that gives all the live classes of a row the same logit.

    Those are the directions with no curvature when only the live classes are possible.
    `eigh` lists a bowl's axes, and the curvature along each, which is its eigenvalue.
    """
    problem = Problem(problem.X, problem.y, problem.n_logits)  # weights play no part
    H = hessian_given(problem, live / live.sum(axis=1, keepdims=True))
    G = hessian(problem, problem.zeros())  # says how far a direction moves all the leads
    # Take out the columns' units: by H where we can, as one far row would rule G.
    scale = np.sqrt(np.where(H.diagonal(), H.diagonal(), G.diagonal()))
    scale[scale == 0] = np.inf  # a constant column
    curvatures, directions = np.linalg.eigh(H / scale / scale[:, None])
    flat = directions.T[curvatures <= FLAT * curvatures.max()] / scale
    flat = problem.balanced(flat.reshape(-1, *theta.shape)).reshape(flat.shape)
    # Some flat directions move no lead at all. Of the others, take the mix whose leads
    # come closest to theta's.
    reach, turn = np.linalg.eigh(flat @ G @ flat.T)
    moving = reach > LEVEL
    flat = (turn[:, moving] / np.sqrt(reach[moving])).T @ flat  # each of length 1, by G
    return (flat.T @ (flat @ (G @ theta.ravel()))).reshape(theta.shape)  # theta's shadow
