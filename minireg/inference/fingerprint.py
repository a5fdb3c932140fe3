"""Were two models fitted to the same rows, and is one nested in the other?

A model does not keep its rows, but a few sums over them are enough to tell:

- A term's sums within each class are its sufficient statistics. They identify the term,
  however the rows were ordered or grouped.
- If a term is a combination of others, as a trend is of indicator columns, then any sum
  over its rows is the same combination of their sums. So we also keep a sketch: a few
  sums with arbitrary factors. A sketch needs the rows in the same order.
"""

from typing import NamedTuple

import numpy as np

from ..features import one_hot
from ..fitting.problem import Problem
from ..support.aliases import Array
from ..support.warning import warn

N_SUMS = 128  # a kilobyte a term. A model with this many seems to contain every other.


class Fingerprint(NamedTuple):
    class_counts: Array  # (K,)
    class_sums: Array  # (n, K)
    label_sketch: Array  # (N_SUMS, 2): of the labels, and of the weights
    term_sketch: Array  # (N_SUMS, n + 1), the intercept first
    absolute_sums: Array  # (n,): they bound the rounding error in class_sums


def fingerprint(problem: Problem) -> Fingerprint:
    X, y, m = problem.X, problem.y, len(problem.y)
    weights = np.ones(m) if problem.sample_weight is None else problem.sample_weight
    members = one_hot(y, problem.n_classes) * weights[:, None]
    absolute_sums = weights @ abs(X)
    # Starting each term at 0 keeps one such as a timestamp apart from the intercept.
    terms = np.column_stack([np.ones(m), X])
    terms[:, 1:] -= X[0]
    sketches = _sketch(np.column_stack([y, weights])), _sketch(terms)
    return Fingerprint(members.sum(axis=0), X.T @ members, *sketches, absolute_sums)


def why_not_nested(small: Fingerprint, big: Fingerprint) -> str | None:
    if not _same(small.class_counts, big.class_counts):
        return (
            "they were fitted to different rows: their classes count "
            f"{small.class_counts} and {big.class_counts}. Fit both to the same rows; "
            "dropping missing cells can leave fewer for the model with more columns."
        )
    if all(_has_term(big, small, j) for j in range(len(small.class_sums))):
        return None
    if not _same(small.label_sketch, big.label_sketch):
        return (
            "they were fitted to different rows. Fit both to the same rows, in one order."
        )
    basis, terms = _unit_columns(big.term_sketch), _unit_columns(small.term_sketch)
    combination, _, rank, _ = np.linalg.lstsq(basis, terms, rcond=None)
    if rank == N_SUMS:
        warn(
            f"With {N_SUMS} terms or more, it cannot be checked that the models are nested "
            "and of the same rows. Make sure of it, or give big the very columns of small."
        )
    missed = terms - basis @ combination
    if abs(missed).max() > 1e-3:  # far more than a column loses by being saved to a file
        return (
            "they are not nested, or are of different rows: small has a term that big's "
            "cannot make. Add it to big, or compare the two by summary().aic."
        )
    return None


def _has_term(big: Fingerprint, small: Fingerprint, j: int) -> bool:
    """A sum may cancel to nearly 0, so its rounding is judged by what went into it."""
    rounding = 1e-12 * np.maximum(big.absolute_sums, small.absolute_sums[j])
    differences = abs(big.class_sums - small.class_sums[j]).max(axis=1)
    return bool((differences <= rounding).any())


def _sketch(table: Array) -> Array:
    """Multiply each row by a factor, and sum the rows in runs. `table` is overwritten."""
    m = len(table)
    factors = np.cos(np.square(np.arange(m, dtype=float)))  # arbitrary, but always the same
    table *= factors[:, None]
    n_runs = min(N_SUMS, m // 2)  # a run has two rows or more, so that no row is stored
    run_starts = np.arange(n_runs) * m // n_runs
    return np.add.reduceat(table, run_starts)


def _same(one: Array, other: Array) -> bool:
    return one.shape == other.shape and bool((abs(one - other) <= 1e-12 * abs(one)).all())


def _unit_columns(table: Array) -> Array:
    """Without those of constant terms, which are 0."""
    table = table[:, table.any(axis=0)]
    return table / abs(table).max(axis=0)
