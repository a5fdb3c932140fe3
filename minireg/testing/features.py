"""Are these all the products of 1 to `degree` columns, each once, in whatever order?"""

import math
from collections import Counter
from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from ..support.aliases import Array
from .faults import Fault, call, shown
from .search import Property


class Table(NamedTuple):
    X: NDArray
    degree: int


@st.composite
def _tables(draw: st.DrawFn) -> Table:
    # 70,000 ** 4 is too large for a 64-bit integer.
    entries = st.sampled_from([2, 3, 5, 0, -7, 70_000, 0.5])
    width = draw(st.integers(1, 4))
    row = st.lists(entries, min_size=width, max_size=width)
    return Table(
        np.array(draw(st.lists(row, min_size=1, max_size=3))), draw(st.integers(1, 5))
    )


def _products(X: NDArray, degree: int) -> Array:
    """In Python's own numbers, which do not wrap around."""
    return np.array(
        [
            [
                float(math.prod(factors))
                for size in range(1, degree + 1)
                for factors in combinations_with_replacement(row, size)
            ]
            for row in X.tolist()
        ]
    )


def _copies(columns: Array, among: Array) -> list[int]:
    """How many times each of the columns occurs among the others."""
    alike = np.isclose(columns[:, :, None], among[:, None, :], rtol=1e-9, atol=0)
    return alike.all(axis=0).sum(axis=1).tolist()


def _has_every_product(fn: Callable[..., Any], table: Table) -> None:
    got, expected = np.asarray(call(fn, **table._asdict())[0]), _products(*table)
    if got.shape != expected.shape or (
        _copies(expected, got.astype(float)) != _copies(expected, expected)
    ):
        mistake = _mistake(fn, table)
        raise Fault(f"{shown(expected)}, its columns in any order", shown(got), mistake)


def _mistake(fn: Callable[..., Any], table: Table) -> str:
    """Products of primes are all different, so each tells which term it is."""
    width = max(2, table.X.shape[1])  # one column would hide which terms are missing
    primes = np.array([[2.0, 3.0, 5.0, 7.0][:width]] * 7)
    got = np.asarray(call(fn, X=primes, degree=table.degree)[0])
    if not got.size:
        return "no terms at all: range(1, degree + 1) includes the last degree."
    if got.ndim != 2 or len(got) != len(primes):
        return "the layout. Keep a row for each row of X: np.column_stack does."
    terms, wanted = Counter(got[0].tolist()), set(_products(primes, table.degree)[0])
    if 1 in terms:
        return "a column of ones. Leave it out: theta[0] is the intercept."
    if max(terms.values(), default=0) > 1:
        return "a term made twice: x1 x2 and x2 x1 are the same."
    if set(terms) - wanted:
        return "terms that do not belong. The powers in a term add up to `degree` at most."
    if set(terms) == set(_products(primes, table.degree - 1)[0]):
        return "the last degree is left out: range(1, degree + 1) includes it."
    if wanted - set(terms):
        return (
            "terms left out. x1, x1 x1 and x1 x2 all count, for any number of columns: "
            "itertools.combinations_with_replacement lists them."
        )
    if table.X.dtype.kind == "i" and abs(_products(*table)).max() > 2**31:
        return "integers, which wrap around when they overflow. Convert X to floats first."
    return "mixing up the rows, or rounding to integers."


POLYNOMIAL_FEATURES = Property(
    _has_every_product,
    _tables(),
    edges=[
        Table(np.array([[70_000]]), 4),
        Table(np.array([[2, 3, 5, -7], [0.5, 0, 2, 3]]), 4),
    ],
)
