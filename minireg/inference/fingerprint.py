"""Were two models fitted to the same rows, and is one nested in the other?

A model does not keep its rows, but a few sums over them are enough to tell:

- A term's sums within each class are its sufficient statistics. They are the same
  however the rows were ordered or grouped.
- If a term is a combination of others, as a trend is of indicator columns, then any sum
  over its rows is the same combination of their sums. So we also keep a sketch: a few
  sums with arbitrary factors. A sketch needs the rows in the same order.
"""

from typing import NamedTuple

import numpy as np

from ..features import one_hot
from ..fitting.problem import Problem, polynomial_terms
from ..fitting.transforms import Transformed
from ..support.aliases import Array, Integers

N_RUNS = 128  # sums over rows that follow each other
N_SCATTERED = 64  # sums over rows that lie far apart


class Fingerprint(NamedTuple):
    class_counts: Array  # (K,)
    class_sums: Array  # (n, K)
    label_sketch: Array  # (N_RUNS, 2): of the labels, and of the weights
    term_sketch: Array  # (N_RUNS + N_SCATTERED, n + 1), the intercept first
    absolute_sums: Array  # (n,): they bound the rounding error in class_sums
    n_values: Integers | int = 1  # (n + 1,): how many distinct ones a sample of rows has
    spreads: Array | float = np.inf  # (n + 1,): their range, but for any outliers


def fingerprint(problem: Problem, transformed: Transformed) -> Fingerprint:
    """`problem` has the user's columns. The class sums are of the user's own terms. The
    sketch is of the centred terms, which make the same combinations with less rounding."""
    y, m = problem.y, len(problem.y)
    X = polynomial_terms(problem.X, transformed.degree, problem.n_logits)
    weights = np.ones(m) if problem.sample_weight is None else problem.sample_weight
    members = one_hot(y, problem.n_classes) * weights[:, None]
    absolute_sums = weights @ abs(X)
    # Starting each term at 0 keeps one such as a timestamp apart from the intercept.
    terms = np.column_stack([np.ones(m), transformed.terms])
    terms[:, 1:] -= transformed.terms[0]
    variety = _variety(terms[:: 1 + m // 64])
    term_sketch = np.vstack([_sums_of_runs(terms), _scattered_sums(terms)])
    sketches = _sums_of_runs(np.column_stack([y, weights])), term_sketch
    counts, class_sums = members.sum(axis=0), X.T @ members
    return Fingerprint(counts, class_sums, *sketches, absolute_sums, *variety)


def why_not_nested(small: Fingerprint, big: Fingerprint) -> str | None:
    if not _same(small.class_counts, big.class_counts):
        return (
            "they were fitted to different rows: their classes count "
            f"{small.class_counts} and {big.class_counts}. Fit both to the same rows; "
            "dropping missing cells can leave fewer for the model with more columns."
        )
    has_same_sums = all(_has_term(big, small, j) for j in range(len(small.class_sums)))
    if not _same(small.label_sketch, big.label_sketch):
        if has_same_sums:
            return None  # the same rows, in another order or grouping
        return (
            "they were fitted to different rows. Fit both to the same rows, in one order."
        )
    # Two columns of a few whole numbers, such as 0s and 1s, often have the same sums by
    # chance. So where the rows seem to be in one order, the sketch has to decide for those.
    are_whole = (small.class_sums == small.class_sums.round()).all(axis=1)
    if has_same_sums and not (np.append(False, are_whole) & (small.n_values < 10)).any():
        return None
    return _why_no_combination(small, big)


def _why_no_combination(small: Fingerprint, big: Fingerprint) -> str | None:
    n_sums = min(len(big.term_sketch), len(small.term_sketch))  # old pickles have fewer
    basis, _ = _unit_columns(big.term_sketch[:n_sums])
    terms, units = _unit_columns(small.term_sketch[:n_sums])
    # A column loses far less than a thousandth by being saved to a file. That is of its
    # spread, as fill values in the same rows make any two columns look alike otherwise.
    spreads = small.spreads * small.term_sketch[:, 0].std()  # as large as a sum makes them
    allowed = np.clip(1e-3 * spreads / units, 1e-11, 1e-3)
    columns = np.vstack([basis.T, np.zeros(n_sums)])  # a constant term is in any model
    distances = np.array([abs(columns - term).max(axis=1).min() for term in terms.T])
    if (distances < np.minimum(allowed, 1e-9)).all():
        return None  # big has the very columns of small
    combination, _, rank, _ = np.linalg.lstsq(basis, terms, rcond=None)
    if rank == n_sums:  # with as many terms as sums, big's sketch can make any other
        return (
            f"big has {n_sums} terms or more, too many to check that they combine to make "
            "those of small. Give big the very columns of small."
        )
    missed = terms - basis @ combination
    if (abs(missed) > allowed).any():
        return (
            "they are not nested, or are of different rows: small has a term that big's "
            "cannot make. Add it to big, and keep the rows in one order; or compare the "
            "two by summary().aic."
        )
    return None


def _has_term(big: Fingerprint, small: Fingerprint, j: int) -> bool:
    """A sum may cancel to nearly 0, so its rounding is judged by what went into it."""
    rounding = 1e-12 * np.maximum(big.absolute_sums, small.absolute_sums[j])
    differences = abs(big.class_sums - small.class_sums[j]).max(axis=1)
    return bool((differences <= rounding).any())


def _sums_of_runs(table: Array) -> Array:
    """Multiply each row by a factor, and sum the rows in runs. `table` is overwritten."""
    m = len(table)
    table *= _factors(m)
    n_runs = min(N_RUNS, m // 2)  # a run has two rows or more, so no row is stored
    run_starts = np.arange(n_runs) * m // n_runs
    return np.add.reduceat(table, run_starts)


def _scattered_sums(table: Array) -> Array:
    """Within one run, two rare levels would look alike. So with other factors, we also sum
    every k-th row. `table` is overwritten."""
    m, n = table.shape
    table *= _factors(m)[::-1]
    k = min(N_SCATTERED, max(1, m // 4))
    left_over = m % k
    sums = table[left_over:].reshape(-1, k, n).sum(axis=0)
    sums[k - left_over :] += table[:left_over]
    return sums


def _factors(m: int) -> Array:
    """A column of numbers that are arbitrary, but always the same."""
    return np.cos(np.square(np.arange(m, dtype=float)))[:, None]


def _variety(sample: Array) -> tuple[Integers, Array]:
    """Each column's number of distinct values, and that times the median gap between them.
    A column that shows no gap has an unknown spread, which we call infinite."""
    gaps = np.diff(np.sort(sample, axis=0), axis=0)
    n_gaps = (gaps > 0).sum(axis=0)
    gaps = np.sort(np.where(gaps > 0, gaps, np.inf), axis=0)
    return n_gaps + 1, (n_gaps + 1) * gaps[(n_gaps - 1) // 2, np.arange(len(n_gaps))]


def _same(one: Array, other: Array) -> bool:
    return one.shape == other.shape and bool((abs(one - other) <= 1e-12 * abs(one)).all())


def _unit_columns(table: Array) -> tuple[Array, Array]:
    """The columns over their largest entries, and those. A constant term's stays 0."""
    units = np.where(table.any(axis=0), abs(table).max(axis=0), 1)
    return table / units, units
