"""Changes of variables: can the same problem be stated in better conditioned columns?

There are three sets of columns, and a theta for each. All three give the same logits.

    the user's terms       polynomial_features(X, degree)             for `coef_`
    the centred terms      polynomial_features(X - centre, degree)    for predictions
    the solver's columns   usually the centred terms themselves, or combinations of them

>>> timestamps = Problem(1.7e9 + np.array([[0.0], [1], [2]]), np.array([0, 1, 0]), 1)
>>> transformed = transform(timestamps, Settings(), ["time"])
>>> transformed.problem.X.ravel(), transformed.restore(np.array([0.0, 1.0])).tolist()
(array([-1.,  0.,  1.]), [-1700000001.0, 1.0])
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..features import mean_and_scale, polynomial_features, without_rounding_noise
from ..inputs.arrays import check_no_tiny_column
from ..support.aliases import Array
from . import extremes
from .centring import CentredForm, centre_of, centred_terms, uncentred, unstandardized
from .collinearity import MAX_COLUMNS, ROUNDING, orthogonalized, rotated
from .problem import Problem
from .settings import Settings, is_preconditioned, takes_columns_as_given

Restore = Callable[[Array], Array]  # from a theta for new columns to that for the old ones
UNCHANGED: Restore = np.asarray
FAR = 1e8  # times a gap between other rows


class Transformed(NamedTuple):
    problem: Problem  # in the solver's columns
    to_centred: Restore  # from the solver's theta to that of the centred terms
    terms: Array  # the centred terms
    term_sizes: Array  # the root mean square of each
    centre: Array
    degree: int
    collinear: list[int] | None  # the terms that are held at 0, if those were looked for

    def centred_form(self, theta: Array) -> CentredForm:
        return CentredForm(self.centre, self.degree, self.to_centred(theta))

    def restore(self, theta: Array) -> Array:
        """From the solver's theta to that of the user's terms."""
        return uncentred(self.to_centred(theta), self.centre, self.degree)

    def restore_each(self, thetas: Array) -> Array:
        """A stack of thetas. Side by side, they look like one theta with many classes."""
        side_by_side = np.moveaxis(thetas, 0, 1)
        restored = self.restore(
            side_by_side.reshape(len(side_by_side), side_by_side[0].size)
        )
        return np.moveaxis(restored.reshape(len(restored), *side_by_side.shape[1:]), 1, 0)

    def may_have_a_far_row(self) -> bool:
        """A quick test, by the gaps between a few of the rows."""
        m = len(self.terms)
        lengths = self.term_sizes * math.sqrt(m)  # no entry is larger than its length
        # Under a penalty, differences this small could not have a slope worth hiding.
        too_small = 1e-3 * math.sqrt(self.problem.penalty_curvature)
        if lengths.max() < FAR * too_small:
            return False
        gaps = np.diff(np.sort(self.terms[:: 1 + m // 16], axis=0), axis=0)
        least_gaps = gaps.min(axis=0, where=gaps > too_small, initial=1)
        return not (lengths < FAR * least_gaps).all()


def transform(
    problem: Problem, settings: Settings, names: list[str], stops_early: bool = False
) -> Transformed:
    """`problem` has the user's columns, before any powers are taken."""
    X, l2, degree = without_rounding_noise(problem.X), problem.l2, settings.degree
    seeks_optimum = is_preconditioned(settings) and not stops_early

    # 1. Centre the columns where that helps, and take their powers.
    centre = _centre(X, l2, settings)
    terms = centred_terms(X, centre, degree, problem.n_logits)
    term_sizes = _root_mean_squares(terms)
    extremes.check_no_fill_value(problem, term_sizes, settings, names)
    if settings.standardize or not l2:
        check_no_tiny_column(terms)
    elif degree > 1 and seeks_optimum:
        extremes.check_powers_keep_their_digits(X, degree, names)

    # 2. Standardize the terms, if that is asked for. By default, on a table of ordinary
    # columns, neither this step nor the next changes anything, and Z stays X - centre.
    Z, to_terms, scale = terms, UNCHANGED, np.ones(terms.shape[1])
    if settings.standardize:
        mean, scale = mean_and_scale(terms, problem.sample_weight)
        Z, to_terms = standardized(terms, mean, scale)
    elif degree > 1 and is_preconditioned(settings):
        Z, to_terms = centred(terms)  # a square is far from 0, even if its column is not

    # 3. Combine the columns, if they are very many or nearly collinear. Early stopping
    # shares a weight among collinear columns, as a penalty does, so there all of them stay.
    m, n = Z.shape
    combine, collinear = UNCHANGED, None
    may_drop_columns = not l2 and n < m and n <= MAX_COLUMNS
    if n > 2 * m and is_preconditioned(settings):
        Z, combine = in_row_space(Z, l2)
    elif seeks_optimum and (l2 or may_drop_columns):
        sizes = sizes_before_centring(term_sizes, centre, degree) / scale
        if may_drop_columns:
            combinations = orthogonalized(Z, sizes)
            collinear = combinations.dropped
        else:
            combinations = rotated(Z, sizes, l2)
        if degree == 1:  # so any powers are the user's own, and were not centred first
            extremes.check_no_power_in_doubt(combinations.in_doubt, names)
        if combinations.T is not None:
            Z, combine = combinations.Z, combinations.T.dot

    def to_centred(theta: Array) -> Array:
        return to_terms(combine(theta))

    in_Z = replace(problem, X=Z)
    return Transformed(in_Z, to_centred, terms, term_sizes, centre, degree, collinear)


def _centre(X: Array, l2: float, settings: Settings) -> Array:
    """At degree 1, centring changes only the intercept, which is not penalized. With powers
    it changes the weights too, so under a penalty it would change the answer."""
    if takes_columns_as_given(settings) or (l2 and settings.degree > 1):
        return np.zeros(X.shape[1])
    return centre_of(X, always=settings.degree > 1)


def centred(X: Array) -> tuple[Array, Restore]:
    centre = centre_of(X)
    if not centre.any():
        return X, UNCHANGED
    return X - centre, lambda theta: uncentred(theta, centre)


def standardized(X: Array, mean: Array, scale: Array) -> tuple[Array, Restore]:
    """Unlike the others, this changes the problem, as the new weights are penalized."""
    Z = X - mean
    Z /= scale
    return Z, lambda theta: unstandardized(theta, mean, scale)


def in_row_space(X: Array, l2: float) -> tuple[Array, Restore]:
    """For more columns than rows. The part of w at right angles to every row changes no
    logit and only adds to the penalty, so the best w is a combination of the rows.

    The QR factorization writes X.T = Q R, where R is square and Q has orthonormal columns.
    With w = Q u we get X w = R.T u and |w| = |u|: the same problem, in the short vector u.
    """
    centre = np.median(X, axis=0)  # about their mean, the rows would have a rank below m
    order = np.argsort(-np.ptp(X, axis=0))  # or large columns' rounding hides small ones
    # QR copies its input several times, so we give it a group of columns at a time.
    groups = np.array_split(order, min(16, len(order) // len(X)))
    R, Qs = np.empty((0, len(X))), []
    for group in groups:
        Q, R = np.linalg.qr(np.vstack([R, (X[:, group] - centre[group]).T]))
        Qs.append(Q)

    # If R's rank is below m, some of its directions are only rounding error. Nothing but a
    # penalty would stop the fit from using those.
    if not l2 and np.linalg.matrix_rank(R) < len(X):
        return X, UNCHANGED

    def restore(theta: Array) -> Array:
        u, w = theta[1:], np.empty((X.shape[1], *theta.shape[1:]))
        for group, Q in zip(groups[::-1], Qs[::-1], strict=True):
            u, w[group] = np.split(Q @ u, [-len(group)])
        return uncentred(np.concatenate([theta[:1], w]), centre)

    return R.T, restore


def sizes_before_centring(term_sizes: Array, centre: Array, degree: int) -> Array:
    """For each term, the size that its rounding error goes with: the error over ROUNDING.
    Centring makes a column smaller, but leaves its rounding errors as they were."""
    of_columns = term_sizes[: len(centre)]
    sizes = of_columns + abs(centre)
    if degree == 1:
        return sizes
    relative_errors = ROUNDING * sizes / np.where(of_columns, of_columns, np.inf)
    # Factors with the relative errors a and b give their product (1 + a) (1 + b) - 1.
    of_terms = polynomial_features([1 + relative_errors], degree)[0] - 1
    return term_sizes * of_terms / ROUNDING


def _root_mean_squares(X: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))  # einsum does not copy X
