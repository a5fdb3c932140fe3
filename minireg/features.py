"""How can a linear model have a curved decision boundary? We give it polynomial features.

    x1, x2   ->   x1, x2, x1^2, x1 x2, x2^2, ...

The model is still linear in its weights, so nothing else changes. The arithmetic is in
floats: an integer 70000 ** 4 would overflow silently.

>>> polynomial_features([[2, 3]], 2)
array([[2., 3., 4., 6., 9.]])
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from .support import checks
from .support.aliases import Array

MAX_ENTRIES = 500_000_000  # in any table that we build: 4 GB
MAX_TERMS = 1_000_000
MAX_DEGREE = 100
ROUNDING_NOISE = 16 * np.finfo(float).eps  # relative: what a few dozen additions may leave
FLOAT32_NOISE = 4 * float(np.finfo(np.float32).eps)


def polynomial_features(X: ArrayLike, degree: int) -> Array:
    """Every product of 1 to `degree` columns of X. There is no constant column."""
    X = np.asarray(X, dtype=float)
    if X.ndim != 2:
        raise ValueError(f"X is {X.shape}: pass rows by columns, as X.reshape(-1, 1) is.")
    if not (isinstance(degree, int | np.integer) and 1 <= degree <= MAX_DEGREE):
        raise ValueError(f"degree is {degree!r}: use an integer from 1 to {MAX_DEGREE}.")
    m, n = X.shape
    terms = np.empty((m, checked_number_of_terms(m, n, degree)), order="F")
    terms[:, :n] = X
    # A term such as x1 x2 x2 has the factors (0, 1, 1). It is column 0 times the term
    # (1, 1), which has a lower degree and so has been computed already.
    position: dict[tuple[int, ...], int] = {}
    for j, factors in enumerate(factors_of_terms(n, degree)):
        position[factors] = j
        if len(factors) > 1:
            terms[:, j] = terms[:, factors[0]] * terms[:, position[factors[1:]]]
    return terms


def checked_number_of_terms(n_rows: int, n_columns: int, degree: int) -> int:
    n_terms = math.comb(n_columns + degree, degree) - 1
    if n_terms > MAX_TERMS or n_rows * n_terms > MAX_ENTRIES:
        raise ValueError(
            f"Degree {degree} makes {n_terms:,} columns of {n_rows:,} rows. The limit is "
            f"{MAX_TERMS:,} columns and {MAX_ENTRIES:,} entries: lower the degree."
        )
    return n_terms


def polynomial_names(names: Sequence[str], degree: int) -> list[str]:
    """
    >>> polynomial_names(["a", "b"], 2)
    ['a', 'b', 'a^2', 'a * b', 'b^2']
    """
    return [
        " * ".join(
            names[j] if power == 1 else f"{names[j]}^{power}"
            for j, power in Counter(factors).items()
        )
        for factors in factors_of_terms(len(names), degree)
    ]


def factors_of_terms(n_columns: int, degree: int) -> Iterator[tuple[int, ...]]:
    """For each term in turn, the columns that are multiplied to make it."""
    for term_degree in range(1, degree + 1):
        yield from combinations_with_replacement(range(n_columns), term_degree)


def one_hot(y: ArrayLike, n_classes: int) -> Array:
    """A row for each y, with a 1 in column y and 0 elsewhere."""
    y = np.ravel(y)
    if len(y) * n_classes > MAX_ENTRIES:
        raise ValueError(
            f"The limit is {MAX_ENTRIES:,} entries: use fewer classes or rows."
        )
    if y.dtype.kind not in "biuf" or not np.isin(y, np.arange(n_classes)).all():
        raise ValueError(checks.how_to_number(y, n_classes))
    return (y[:, None] == np.arange(n_classes)).astype(float)


def mean_and_scale(X: ArrayLike, sample_weight: Array | None = None) -> tuple[Array, Array]:
    """To standardize, take (X - mean) / scale, with both from the training rows alone.

    The scale is the standard deviation, or 1 for a column that is constant, or constant
    but for rounding.

    >>> mean_and_scale([[1, 0.1], [5, 0.1]])
    (array([3. , 0.1]), array([2., 1.]))
    """
    X = without_rounding_noise(np.asarray(X, dtype=float))
    weights = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight)
    shares = weights / weights.sum()
    deviations = X - X[0]  # exact zeros in a constant column, which X - mean may not give
    offset = shares @ deviations
    deviations -= offset
    scale = np.sqrt(shares @ np.square(deviations, out=deviations))
    return X[0] + offset, np.where(scale > 0, scale, 1.0)


def without_rounding_noise(X: Array) -> Array:
    """A column that is constant but for rounding becomes constant. To scale it would turn
    its noise into a feature. X is copied only if it has such a column.

    >>> without_rounding_noise(np.array([[0.3, 1], [0.1 + 0.2, 2]])).tolist()
    [[0.3, 1.0], [0.3, 2.0]]
    """
    table = X.reshape(len(X), -1)  # a flat X is one column
    first, most_noise = table[0], FLOAT32_NOISE * abs(table[0])
    if (abs(table[-1] - first) > most_noise + ROUNDING_NOISE).all():
        return X  # the usual case
    in_a_few_rows = abs(table[:: 1 + len(X) // 32] - first).max(axis=0)
    is_tiny = in_a_few_rows + abs(first) < ROUNDING_NOISE
    if is_tiny.any():  # most such columns are indicators, which their squares soon show
        is_tiny &= np.einsum("ij,ij->j", table, table) < len(X) * ROUNDING_NOISE**2
    candidates = np.flatnonzero(is_tiny | (in_a_few_rows < most_noise))
    found = {j: _constant_behind(table[:, j]) for j in candidates}
    constants = {j: value for j, value in found.items() if value is not None}
    if not constants:
        return X
    table = table.copy()
    table[:, list(constants)] = list(constants.values())
    return table.reshape(X.shape)


def _constant_behind(column: Array) -> float | None:
    """The column's true value, if it varies by rounding alone."""
    first, variation = column[0], abs(column - column[0]).max()
    if variation < ROUNDING_NOISE * abs(first) or not variation:
        return first if variation else None
    # Numbers that were rounded more coarsely than their size suggests end in zero bits.
    if variation < ROUNDING_NOISE:  # as what is left of 1 - (0.1 + 0.2 + 0.7)
        return None if (column % 2.0**-53).any() else 0.0
    is_slight = variation < min(FLOAT32_NOISE * abs(first), 1) and abs(first) < 2**24
    return first if is_slight and (column == column.astype(np.float32)).all() else None
