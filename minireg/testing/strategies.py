"""Recipes for inputs. Hypothesis draws from them, and shrinks a failure to the plainest.

Use them in properties of your own: `@given(logistic_cases())`.
"""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from ..activations import Array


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

    def objective(self, theta: Array) -> tuple[float, Array]:
        gradient = self.A @ theta - self.b
        return float(theta @ (gradient - self.b) / 2), gradient


def logit_vectors() -> st.SearchStrategy[Array]:
    return st.integers(1, 5).flatmap(lambda m: _arrays(10_000, m))


def logit_matrices() -> st.SearchStrategy[Array]:
    shapes = st.tuples(st.integers(1, 4), st.integers(2, 5))
    return shapes.flatmap(lambda shape: _arrays(10_000, *shape))


@st.composite
def logistic_cases(draw: st.DrawFn, largest: int = 100) -> Case:
    """No entry of X or theta is larger than `largest`."""
    y = draw(st.lists(st.integers(0, 1), min_size=1, max_size=6))
    return _case(draw, y, largest)


@st.composite
def softmax_cases(draw: st.DrawFn, largest: int = 100) -> Case:
    """Every class has a row, so K can be told from y as well as from theta."""
    K = draw(st.integers(2, 4))
    more = draw(st.lists(st.integers(0, K - 1), max_size=3))
    return _case(draw, draw(st.permutations([*range(K), *more])), largest, K)


@st.composite
def quadratics(draw: st.DrawFn, gentlest: float = 0.5, sharpest: float = 1.5) -> Quadratic:
    """Bowls of 1 to 5 variables, whose curvatures lie in the given range."""
    n = draw(st.integers(1, 5))
    curvatures = draw(st.lists(st.floats(gentlest, sharpest), min_size=n, max_size=n))
    turn = np.linalg.qr(draw(_arrays(5, n, n)))[0]
    return Quadratic(turn * curvatures @ turn.T, draw(_arrays(10, n)), draw(_arrays(10, n)))


def _case(draw: st.DrawFn, y: list[int], largest: int, *classes: int) -> Case:
    n = draw(st.integers(1, 3))
    X, theta = draw(_arrays(largest, len(y), n)), draw(_arrays(largest, n + 1, *classes))
    l2 = draw(st.sampled_from([0, 1, 0.01, 100]) | st.floats(1e-6, 10))
    return Case(X, np.array(y), float(l2), theta)


@st.composite
def _arrays(draw: st.DrawFn, largest: int, *shape: int) -> Array:
    """Formulas go wrong among small numbers, and rounding among large ones: draw both."""
    reach = draw(st.sampled_from([largest, min(largest, 40), min(largest, 2)]))
    digits = draw(
        st.sampled_from([1, 10, 10**6])
    )  # whole numbers make the plainest failures
    entries, size = st.integers(-reach * digits, reach * digits), int(np.prod(shape))
    return np.reshape(draw(st.lists(entries, min_size=size, max_size=size)), shape) / digits
