"""Separation: does the maximum likelihood estimate exist at all?

A row's margin over a class is the true class's logit minus that class's. Suppose that some
direction for theta widens some margins and narrows none. Then the loss falls for ever along
it, and without a penalty the weights grow until the optimizer stops. That is separation:
complete if every margin widens, and quasi-complete if not (Albert and Anderson, 1984).

Large weights prove nothing, as they depend on the columns' units, so we look for the
direction itself. The textbook way is a linear program. We use the finished fit instead,
which has followed any such direction a long way. So a margin that the direction widens is
now large, and we say that its class is ruled out in that row. `directions` takes it from
there. Here every row with x = 1 is of class 1, so the slope can grow for ever:

>>> x, y = np.array([[0.0], [0], [0], [0], [1], [1]]), np.array([0, 1, 0, 1, 1, 1])
>>> separation = find_separation(Problem(x, y, n_logits=1), np.array([0.0, 30.0]))
>>> abs(separation.directions.free[0]) > 1e-9  # the intercept, and the slope
array([False,  True])
"""

from dataclasses import dataclass, replace

import numpy as np

from ..support.aliases import Array, Mask
from .directions import Directions, separating_directions
from .problem import Problem, class_covariances, variances_of_differences
from .settings import Settings
from .solver import is_completely_separated, solve
from .transforms import Transformed

RULED_OUT = 12.0  # a margin that means odds of 160,000 to 1
MANY_PARAMETERS = 1000
MAX_PARAMETERS = 3000  # beyond this, we do not search among all the directions


@dataclass(frozen=True)
class Separation:
    """The classes are separated. If that took a search, we know in which directions."""

    directions: Directions | None


def find_separation(
    problem: Problem, theta: Array, finished: bool = True
) -> Separation | None:
    """theta is where an unpenalized fit ended. One that was not `finished` has not gone far
    enough to rule classes out, so then only the plainest cases are found."""
    margins = problem.margins(theta)
    # A row's margin over its own class is 0. If all the others are positive, every row is
    # classified right, and theta itself is the direction.
    if (margins <= 0).sum() == len(margins):
        return Separation(directions=None)

    if not finished or theta.size > MAX_PARAMETERS:
        by_one_term = terms_that_separate_alone(problem.X, problem)
        is_plain = bool(by_one_term) or has_separated_rare_class(problem)
        return Separation(directions=None) if is_plain else None

    ruled_out = margins >= RULED_OUT
    if not ruled_out.any():
        return None
    # Strong predictors also give large margins, so the search often finds nothing.
    directions = separating_directions(problem, theta, ruled_out)
    return None if directions is None else Separation(directions)


def find_in_terms(
    transformed: Transformed, theta: Array, finished: bool
) -> Separation | None:
    """The same, where the solver's columns may be combinations of the terms. Those mix a
    far row's huge terms with the others' small ones, so then the terms have the last word.
    """
    problem, terms = transformed.problem, transformed.terms
    found = find_separation(problem, theta, finished)
    if problem.X is terms:
        return found  # the usual case
    was_searched = found.directions if found else problem.margins(theta).max() >= RULED_OUT
    if not was_searched or not transformed.may_have_a_far_row():
        return found
    centred_theta = transformed.to_centred(theta)
    if find_separation(replace(problem, X=terms), centred_theta, finished) is None:
        return None
    return found or Separation(directions=None)


def unbounded_weights(directions: Directions, transformed: Transformed) -> Mask:
    """(n + 1, K, K): for each of the user's terms and each pair of classes, does some free
    direction change the difference between their weights? Then it has no best value."""

    def squared_changes(thetas: Array) -> Array:
        return variances_of_differences(class_covariances(transformed.restore_each(thetas)))

    rounding = 1e-10 * squared_changes(directions.measurable)
    return squared_changes(directions.free) > rounding


def terms_that_separate_alone(terms: Array, problem: Problem) -> list[int]:
    """Those in which a threshold has one class on one side, and the rest on the other.
    Rows may lie on the threshold itself, as the 0s of a rare level do."""
    classes = range(problem.n_classes)
    lows = np.array([terms[problem.y == k].min(axis=0) for k in classes])
    highs = np.array([terms[problem.y == k].max(axis=0) for k in classes])
    separates = _one_class_is_below(lows, highs) | _one_class_is_below(-highs, -lows)
    varies = lows.min(axis=0) < highs.max(axis=0)
    return np.flatnonzero(separates & varies).tolist()


def _one_class_is_below(lows: Array, highs: Array) -> Mask:
    """For each term, from each class's least and greatest value in it."""
    lowest, second_lowest = np.sort(lows, axis=0)[:2]
    lowest_of_the_others = np.where(lows == lowest, second_lowest, lowest)
    return np.any(highs <= lowest_of_the_others, axis=0)


def has_separated_rare_class(problem: Problem) -> bool:
    """A shortcut, for a fit so large that it would take minutes to follow such a direction.

    A class with fewer rows than terms can usually be cut off from all the rest by a plane,
    and a small logistic regression is enough to find it. To add that regression's theta to
    this class's weights widens every margin that involves the class, and changes no other.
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


def with_fewer_steps_if_hopeless(problem: Problem, settings: Settings) -> Settings:
    """If we know beforehand that there is no optimum, we do not go far in search of one."""
    if not problem.l2 and has_separated_rare_class(problem):
        return replace(settings, max_iter=min(settings.max_iter, 200))
    return settings
