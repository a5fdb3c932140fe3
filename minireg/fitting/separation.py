"""Separation: does the maximum likelihood estimate exist at all?

A row's margin over a class is the true class's logit minus that class's. Suppose that some
direction for theta widens some margins and narrows none. Then the loss falls for ever along
it, and without a penalty the weights grow until the optimizer stops. That is separation:
complete if every margin widens, and quasi-complete if not (Albert and Anderson, 1984).

Large weights prove nothing, so we look for the direction itself. The textbook way is a
linear program. We use the finished fit instead, which has followed any such direction a
long way. So a margin that the direction widens is now large, and we say that its class is
ruled out in that row. A margin that is still small cannot be one of those, and we call its
class possible. We test the part of theta that changes only the large margins.

>>> x, y = np.array([[0.0], [0], [0], [0], [1], [1]]), np.array([0, 1, 0, 1, 1, 1])
>>> is_separated(Problem(x, y, n_logits=1), np.array([0.0, 30.0]))
True
"""

import numpy as np

from ..support.aliases import Array, Mask
from .hessian import hessian
from .problem import Problem
from .settings import Settings
from .solver import is_completely_separated, solve

RULED_OUT = 12.0  # a margin that means odds of 160,000 to 1
ZERO_EIGENVALUE = 1e-13  # relative to the largest, anything smaller is rounding
ZERO_MARGIN = 1e-7  # likewise, for the changes in the margins
ZERO_VARIANCE = 1e-7  # of the logits, along a direction that has been scaled to length 1
MANY_PARAMETERS = 1000
MAX_PARAMETERS = 3000  # beyond this, `is_separated` looks only for complete separation


def is_separated(problem: Problem, theta: Array, finished: bool = True) -> bool:
    """theta is where an unpenalized fit ended. One that was not `finished` has not gone far
    enough to rule classes out, so then only complete separation is found."""
    fitted = margins(problem, theta)
    # A row's margin over its own class is 0. If all the others are positive, every row is
    # classified right, and theta itself is the direction.
    if (fitted <= 0).sum() == len(fitted):
        return True
    possible = fitted < RULED_OUT
    while finished and not possible.all() and theta.size <= MAX_PARAMETERS:
        changes = margins(problem, candidate_direction(problem, possible, theta))
        narrowed = changes < -ZERO_MARGIN * abs(changes).max()
        if not narrowed.any():
            # If the classes are separated, the candidate accounts for most of some large
            # margin. If they are not, it is 0 apart from rounding. So any threshold between
            # those two sizes would do, and we use 1.
            return bool(changes.max() > 1)
        if possible[narrowed].all():
            return False  # these should not have changed, so rounding spoils the direction

        # A margin can also be large just because its row is far from the boundary. So we
        # count narrowed ones as possible, and try again. They can then no longer change, so
        # to take them all could exclude the true direction. One at a time is slow, so we
        # take the half that would reach 0 first, if we moved along the candidate.
        rows, classes = np.nonzero(narrowed & ~possible)
        distances = fitted[rows, classes] / -changes[rows, classes]
        soonest = np.argsort(distances)[: max(1, len(distances) // 2)]
        possible[rows[soonest], classes[soonest]] = True
    return False


def has_separated_rare_class(problem: Problem) -> bool:
    """A shortcut, for a fit so large that it would take minutes to follow such a direction.

    A class with fewer rows than terms can usually be cut off from all the rest by a plane.
    That is separation, and a small logistic regression is enough to find it.
    """
    if problem.n_classes == 2 or problem.n_parameters <= MANY_PARAMETERS:
        return False
    sizes = np.bincount(problem.y)
    rarest_first = np.argsort(sizes)
    for k in rarest_first[sizes[rarest_first] < problem.n_terms]:
        against_the_rest = Problem(problem.X, (problem.y == k).astype(np.intp), n_logits=1)
        result = solve(against_the_rest, against_the_rest.zeros(), Settings(), None)
        if is_completely_separated(against_the_rest, result.value):
            return True
    return False


def margins(problem: Problem, theta: Array) -> Array:
    """(m, K): how far each row's true class is ahead of each class."""
    z = problem.class_logits(theta)
    return z[np.arange(len(z)), problem.y][:, None] - z


def candidate_direction(problem: Problem, possible: Mask, theta: Array) -> Array:
    """The part of theta that does nothing but rule classes out.

    A separating direction leaves the small margins as they are, so it has to give equal
    logits to the classes that are possible in a row. Of all such directions, we take the
    one whose logits are nearest to theta's, by least squares.

    Here both classes are possible at x = 0, so the logit there, the intercept, has to be 0:

    >>> problem = Problem(np.array([[0.0], [0], [1]]), np.array([0, 1, 1]), n_logits=1)
    >>> possible = np.array([[True, True], [True, True], [False, True]])
    >>> abs(candidate_direction(problem, possible, np.array([2.0, 30.0]))).round(6)
    array([ 0., 32.])
    """
    # For a direction v, v @ H @ v measures how much v changes the small margins, and
    # v @ G @ v measures how much it changes all the margins.
    H = _logit_variance(problem, among=possible)
    G = _logit_variance(problem, among=np.ones_like(possible))

    # 1. Equal logits have no variance, so the directions that we want are H's null space.
    # To tell which eigenvalues are 0, we first remove the columns' units. We scale by H
    # where we can. One huge entry makes G's diagonal huge, and dividing by that would
    # shrink the rest of its column to nearly 0.
    scale = np.sqrt(np.where(H.diagonal(), H.diagonal(), G.diagonal()))
    scale[scale == 0] = np.inf  # a constant column
    eigenvalues, eigenvectors = np.linalg.eigh(H / scale / scale[:, None])
    null = eigenvectors.T[eigenvalues <= ZERO_EIGENVALUE * eigenvalues.max()] / scale
    # A shift of every class's logit changes no margin, but could bring in rounding error.
    null = problem.sum_to_zero(null.reshape(len(null), *theta.shape)).reshape(null.shape)

    # 2. We want the combination v = c @ null with the least (theta - v) @ G @ (theta - v).
    # Its normal equations are A @ c = b. An eigenvector of A whose eigenvalue is 0 changes
    # no margin at all, so we solve them in the other eigenvectors (the pseudoinverse).
    A, b = null @ G @ null.T, null @ (G @ theta.ravel())
    eigenvalues, eigenvectors = np.linalg.eigh(A)
    kept = eigenvalues > ZERO_VARIANCE
    c = eigenvectors[:, kept] @ (b @ eigenvectors[:, kept] / eigenvalues[kept])
    return (c @ null).reshape(theta.shape)


def _logit_variance(problem: Problem, among: Mask) -> Array:
    """The matrix H for which v @ H @ v says how much the logits of v differ: their variance
    `among` some classes of each row, averaged over the rows.

    The Hessian's diag(p) - outer(p, p) is the formula of a variance under probabilities p.
    So H is the Hessian where those classes are equally likely.
    """
    unweighted = Problem(problem.X, problem.y, problem.n_logits)
    return hessian(unweighted, among / among.sum(axis=1, keepdims=True))
