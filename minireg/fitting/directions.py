"""Is there a direction that widens some of the large margins, and narrows no margin?

`separation` has sorted the margins of a finished fit. A large one rules its class out. A
small one has not been growing for ever, so a separating direction must leave it as it is.

    1. Find the free directions: those that change no small margin.
    2. Among them, find the one nearest to theta that narrows no large margin.
    3. If that is not 0, the classes are separated.

Take two rows at x = 0, one of each class, and a row of class 1 at x = 1. The logit at x = 0
is the intercept, so that must stay as it is, and only the slope is free. To raise the slope
widens the last row's margin, and narrows none:

>>> problem = Problem(np.array([[0.0], [0], [1]]), np.array([0, 1, 1]), n_logits=1)
>>> ruled_out = np.array([[False, False], [False, False], [True, False]])
>>> free, measurable = separating_directions(problem, np.array([0.0, 30.0]), ruled_out)
>>> (abs(free) > 1e-9).tolist(), (abs(measurable) > 1e-9).tolist()
([[False, True]], [[True, False]])

The rest is linear algebra, which a first reading can skip.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..support.aliases import Array, Mask
from .cone import nearest_in_cone
from .hessian import hessian
from .problem import Problem

ZERO_EIGENVALUE = 1e-13  # relative to the largest, anything smaller is rounding
ZERO_MARGIN = 1e-7  # likewise, for the changes in the margins


class Directions(NamedTuple):
    """Each is a stack of thetas. Together they span all the directions."""

    free: Array  # they change only large margins, so the data do not hold them back
    measurable: Array  # the others, which the data pin down


def separating_directions(
    problem: Problem, theta: Array, ruled_out: Mask
) -> Directions | None:
    """`ruled_out` marks the large margins. The result is None if there is no separation."""
    # Separation is a matter of signs, so we may weight the rows as we like. With equal
    # weights, a few huge rows would hide all the others in their rounding. So we first
    # bring every row to length 1.
    lengths = _row_lengths(problem.X)
    found = _search(replace(problem, sample_weight=lengths**-2), theta, ruled_out)
    if found is None and lengths.max() > 1000 * lengths.min():
        # If many rows are tiny, that hides the ordinary ones instead. So we also try equal
        # weights, but then a huge row must not excuse any narrowing beyond rounding.
        return _search(replace(problem, sample_weight=None), theta, ruled_out, 1e-13)
    return found


def _search(
    problem: Problem, theta: Array, ruled_out: Mask, most_narrowing: float = np.inf
) -> Directions | None:
    among_all = logit_variance(problem, among=np.ones_like(ruled_out))
    directions = split_directions(problem, ~ruled_out, among_all)
    # For each term of softmax, one direction shifts every class alike. That is always free.
    n_shifts = 0 if problem.is_logistic else problem.n_terms
    if len(directions.free) <= n_shifts:
        return None
    nearest = nearest_direction(problem, theta, directions.free, among_all, ruled_out)

    # If the classes are separated, `nearest` accounts for most of some large margin. If
    # they are not, it is 0 apart from rounding. Any threshold between would do; we use 1.
    if problem.margins(nearest).max() < 1:
        return None
    changes = _weighted_margins(problem, nearest)
    rounding = ZERO_MARGIN * changes.max()
    if changes.min() < -rounding or problem.margins(nearest).min() < -most_narrowing:
        return None  # a small margin has changed after all, so this proves nothing

    # A margin that does not widen is large only because its row is far from the boundary.
    widened = ruled_out & (changes > rounding)
    if (widened != ruled_out).any():
        return split_directions(problem, ~widened, among_all)
    return directions


def logit_variance(problem: Problem, among: Mask) -> Array:
    """The matrix H for which v @ H @ v says how much the logits of a direction v differ:
    their variance `among` some classes of each row, averaged over the rows.

    The Hessian's diag(p) - outer(p, p) is the formula of a variance under probabilities p.
    So H is the Hessian where those classes are equally likely.
    """
    return hessian(problem, among / among.sum(axis=1, keepdims=True))


def split_directions(problem: Problem, possible: Mask, among_all: Array) -> Directions:
    """Step 1. A free direction gives equal logits to the classes that are still `possible`
    in a row. Equal logits have no variance, so these directions are the null space of H."""
    H = logit_variance(problem, among=possible)
    # To tell which eigenvalues are 0, we first remove the columns' units. We scale by H
    # where we can. One huge entry makes the variance among all classes huge, and dividing
    # by that would shrink the rest of its column to nearly 0.
    scale = np.sqrt(np.where(H.diagonal(), H.diagonal(), among_all.diagonal()))
    scale[scale == 0] = np.inf  # a constant column
    eigenvalues, eigenvectors = np.linalg.eigh(H / scale / scale[:, None])
    directions = (eigenvectors.T / scale).reshape(len(H), *problem.zeros().shape)
    # A shift of every class's logit changes no margin, but could bring in rounding error.
    directions = problem.sum_to_zero(directions)
    is_free = eigenvalues <= ZERO_EIGENVALUE * eigenvalues.max()
    return Directions(directions[is_free], directions[~is_free])


def nearest_direction(
    problem: Problem, theta: Array, free: Array, among_all: Array, ruled_out: Mask
) -> Array:
    """Step 2. By nearest we mean that its logits are nearest to theta's, by least squares.
    So the squared length of a direction v is v @ among_all @ v."""
    # We take new axes for the free directions, on which that is the ordinary length. An
    # eigenvector whose eigenvalue is 0 changes no margin at all, so we leave it out.
    free = free.reshape(len(free), theta.size)
    eigenvalues, eigenvectors = np.linalg.eigh(free @ among_all @ free.T)
    kept = eigenvalues > ZERO_EIGENVALUE * (1 + (free**2 @ among_all.diagonal()).sum())
    axes = (eigenvectors[:, kept] / np.sqrt(eigenvalues[kept])).T @ free

    def most_narrowed(point: Array) -> Array | None:
        """Take the margin that this point narrows most. How does each axis change it?"""
        direction = (point @ axes).reshape(theta.shape)
        if problem.margins(direction).max() < 1e-3:
            return None  # only rounding is left
        changes = _weighted_margins(problem, direction) * ruled_out
        row, k = np.unravel_index(changes.argmin(), changes.shape)
        if changes[row, k] >= -ZERO_MARGIN * changes.max():
            return None
        return axes @ _gradient_of_margin(problem, int(row), int(k)).ravel()

    point = nearest_in_cone(axes @ (among_all @ theta.ravel()), most_narrowed)
    return (point @ axes).reshape(theta.shape)


def _gradient_of_margin(problem: Problem, row: int, k: int) -> Array:
    signs = np.zeros(problem.n_classes)
    signs[problem.y[row]], signs[k] = 1, -1
    return np.outer(np.append(1, problem.X[row]), signs[-problem.n_logits :])


def _weighted_margins(problem: Problem, direction: Array) -> Array:
    return problem.margins(direction) * np.sqrt(problem.shares)


def _row_lengths(X: Array) -> Array:
    """Of the rows of [1, X]. Each column's unit is the lower quartile of its entries."""
    squares = np.ones(len(X))
    for column in X.T:
        sizes = abs(column[column != 0])
        if len(sizes):
            squares += (column / np.quantile(sizes, 0.25)) ** 2
    return np.sqrt(squares)
