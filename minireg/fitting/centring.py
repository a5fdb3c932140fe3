"""Why do we subtract a centre from a column before we take its powers?

A timestamp is a huge c plus a small v, and its square is c^2 + 2 c v + v^2. The only part
that is not a straight line in v is v^2, which is (v / c)^2 of the whole. Rounding erases
it, and no later care can bring it back. So we subtract c first, and take powers of v. That
is the same model, because a polynomial in x - c is also a polynomial in x:

>>> uncentred(np.array([0.0, 0.0, 1.0]), centre=np.array([3.0]), degree=2)  # (x - 3)^2
array([ 9., -6.,  1.])

A model reports its weights in the user's own units. But there a logit is a small sum of
huge terms, and keeps few of its digits (catastrophic cancellation). So a model predicts
from the centred form.
"""

from typing import NamedTuple

import numpy as np

from ..features import factors_of_terms
from ..objectives import logits
from ..support.aliases import Array
from .problem import polynomial_terms


class CentredForm(NamedTuple):
    """A fitted model, as a polynomial in X - centre."""

    centre: Array
    degree: int
    theta: Array

    def logits(self, X: Array) -> Array:
        n_logits = self.theta[0].size
        return logits(centred_terms(X, self.centre, self.degree, n_logits), self.theta)


def centre_of(X: Array, always: bool = False) -> Array:
    """Each column's median, as one outlier can drag a mean far from all the other rows. Any
    number near the middle will do, so we take it from at most 256 of the rows.

    If no column's median is further from 0 than the width of its middle three quarters, we
    use zeros, to save copying X.
    """
    sample = np.sort(X[:: 1 + len(X) // 256], axis=0)
    m = len(sample)
    low, median, high = sample[m // 8], sample[m // 2], sample[7 * m // 8]
    is_worth_it = always or (abs(median) > high - low).any()
    return median.copy() if is_worth_it else np.zeros(len(median))


def centred_terms(X: Array, centre: Array, degree: int, n_logits: int) -> Array:
    return polynomial_terms(X - centre if centre.any() else X, degree, n_logits)


def unstandardized(theta: Array, mean: Array, scale: Array) -> Array:
    """From the theta for the columns (X - mean) / scale, the one for X."""
    return uncentred((theta.T / np.append(1, scale)).T, mean)


def uncentred(theta: Array, centre: Array, degree: int = 1) -> Array:
    """From the coefficients of a polynomial in x - centre, those of the same one in x."""
    if degree == 1:  # b + (x - centre) . w = (b - centre . w) + x . w
        return np.concatenate([[theta[0] - centre @ theta[1:]], theta[1:]])
    if not centre.any():
        return theta

    # With one column, what follows is the binomial expansion of each power of x - centre.
    #
    # Taylor's formula is exact for a polynomial: p(x - centre) is the sum over k of
    # D^k p(x) / k!, where D is the derivative in the direction -centre. By the product
    # rule, D takes each factor of a term away in turn, and puts its -centre in its place.
    # So we list the cases: the term `source`, without a factor `column`, is the `target`.
    terms = [(), *factors_of_terms(len(centre), degree)]
    position = {factors: j for j, factors in enumerate(terms)}
    source, target, column = np.transpose(
        [
            (j, position[factors[:i] + factors[i + 1 :]], factors[i])
            for j, factors in enumerate(terms)
            for i in range(len(factors))
        ]
    )
    total, summand = theta.copy(), theta
    for k in range(1, degree + 1):
        parts = (summand[source].T * -centre[column] / k).T
        summand = np.zeros_like(theta)
        np.add.at(summand, target, parts)  # summand[target] += parts, with repeats
        total += summand
    return total
