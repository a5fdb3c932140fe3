"""Recipes for inputs. Hypothesis draws from them, and shrinks a failure to the plainest.

Use them in properties of your own: `@given(logistic_cases())`.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from ..support.aliases import Array


class Case(NamedTuple):
    """The arguments of an objective, and a point at which to call it."""

    X: Array
    y: NDArray[np.intp]
    l2: float
    theta: Array


class Quadratic(NamedTuple):
    """theta . A theta / 2 - b . theta, which is least where A theta = b."""

    A: Array
    b: Array
    theta0: Array

    def legend(self) -> str:
        return "f = theta . A theta / 2 - b . theta"

    def objective(self, theta: Array) -> tuple[float, Array]:
        gradient = self.A @ theta - self.b
        return float(theta @ (gradient - self.b) / 2), gradient


def logit_vectors() -> st.SearchStrategy[Array]:
    return rows(10_000, 1, 1, 5).map(np.ravel)


@st.composite
def logit_matrices(draw: st.DrawFn) -> Array:
    return draw(rows(10_000, 5, 1, 4))[:, draw(_some_of(5, 2))]


@st.composite
def logistic_cases(draw: st.DrawFn, largest: int = 100) -> Case:
    """No entry of X or theta is larger than `largest`."""
    X, y, l2, theta = draw(_cases(largest, 1))
    return Case(X, y % 2, l2, theta[:, 0])


@st.composite
def softmax_cases(draw: st.DrawFn, largest: int = 100) -> Case:
    """Every class has a row, so K can be told from y as well as from theta."""
    X, y, l2, theta = draw(_cases(largest, 4))
    y[0] = (y[0] + (y == y[0]).all()) % 4  # at least two classes
    classes, y = np.unique(y, return_inverse=True)
    return Case(X, y, l2, theta[:, classes])


@st.composite
def quadratics(draw: st.DrawFn, gentlest: float = 0.5, sharpest: float = 1.5) -> Quadratic:
    """Bowls of 1 to 5 variables, whose curvatures lie in the given range."""
    curvatures = draw(st.lists(st.floats(gentlest, sharpest), min_size=1, max_size=5))
    n = len(curvatures)
    b, theta0 = draw(rows(10, n, 2, 2))
    turn = np.linalg.qr(draw(rows(5, n, n, n)))[0]
    return Quadratic(turn * curvatures @ turn.T, b, theta0)


# Hypothesis shrinks best by deleting from a list. So we draw lists of full-width rows,
# and a list of the columns to keep, rather than a shape and then its entries.


@st.composite
def _cases(draw: st.DrawFn, largest: int, n_logits: int) -> Case:
    row = st.tuples(st.integers(0, 3), draw(_entries(largest, 3)))
    y, X = zip(*draw(st.lists(row, min_size=min(n_logits, 2), max_size=6)), strict=True)
    theta, kept = draw(rows(largest, n_logits, 4, 4)), draw(_some_of(3, 1))
    l2 = draw(st.sampled_from([0.0, 1.0, 0.01, 100.0]) | st.floats(1e-6, 10))
    return Case(np.array(X)[:, kept], np.array(y), l2, theta[[3, *kept]])


@st.composite
def rows(draw: st.DrawFn, largest: int, width: int, fewest: int, most: int) -> Array:
    row = draw(_entries(largest, width))
    return np.array(draw(st.lists(row, min_size=fewest, max_size=most)))


@st.composite
def _entries(draw: st.DrawFn, largest: int, width: int) -> st.SearchStrategy:
    """Formulas go wrong among small numbers, and rounding among large ones: draw both."""
    reach = draw(st.sampled_from([largest, min(largest, 40), min(largest, 2)]))
    parts = draw(st.sampled_from([1, 10, 10**6]))  # whole numbers fail most plainly
    return _row(reach, parts, width)


@cache  # building a strategy takes longer than drawing from it
def _row(reach: int, parts: int, width: int) -> st.SearchStrategy:
    entry = st.integers(-reach * parts, reach * parts).map(lambda k: k / parts)
    return st.tuples(*[entry] * width)


def _some_of(n: int, fewest: int) -> st.SearchStrategy[list[int]]:
    return st.lists(st.integers(0, n - 1), min_size=fewest, unique=True)
