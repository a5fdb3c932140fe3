"""Were two models fitted to the same rows, and does one contain the other?

A model does not keep its rows, but a few sums over them are enough to tell:

- A term's sum within each class is all that the likelihood asks of it and the labels
  together. These sums find a term again, however the rows were ordered or grouped.
- If a term is a combination of others, as a trend is of indicator columns, then any sum
  over its rows is the same combination of their sums. So we also keep a few sums with
  arbitrary factors. They need the rows in the same order.
"""

from typing import NamedTuple

import numpy as np

from ..features import one_hot
from ..fitting.problem import Problem
from ..support.aliases import Array
from .cautions import warn

N_SUMS = 128  # a kilobyte a term. A model with this many seems to contain every other.


class Fingerprint(NamedTuple):
    class_counts: Array  # (K,)
    class_sums: Array  # (n, K)
    mixed_labels: Array  # (N_SUMS, 2): of the labels, and of the weights
    mixed_terms: Array  # (N_SUMS, n + 1), the intercept first


def fingerprint(problem: Problem, n_classes: int) -> Fingerprint:
    X, y, m = problem.X, problem.y, len(problem.y)
    weights = np.ones(m) if problem.sample_weight is None else problem.sample_weight
    members = one_hot(y, n_classes) * weights[:, None]
    # Starting each term at 0 keeps one such as a timestamp apart from the intercept.
    terms = np.column_stack([np.ones(m), X])
    terms[:, 1:] -= X[0]
    labels = np.column_stack([y, weights])
    return Fingerprint(members.sum(axis=0), X.T @ members, _mixed(labels), _mixed(terms))


def why_not_nested(small: Fingerprint, big: Fingerprint) -> str | None:
    if not _same(small.class_counts, big.class_counts):
        return (
            "they were fitted to different rows: their classes count "
            f"{small.class_counts} and {big.class_counts}. Fit both to the same rows; "
            "dropping missing cells can leave fewer for the model with more columns."
        )
    if all(
        any(_same(term, other) for other in big.class_sums) for term in small.class_sums
    ):
        return None
    if not _same(small.mixed_labels, big.mixed_labels):
        return (
            "they were fitted to different rows. Fit both to the same rows, in one order."
        )
    basis, terms = _unit_columns(big.mixed_terms), _unit_columns(small.mixed_terms)
    mixture, _, rank, _ = np.linalg.lstsq(basis, terms, rcond=None)
    if rank == N_SUMS:
        warn(
            f"With {N_SUMS} terms or more, it cannot be checked that the models are nested "
            "and of the same rows. Make sure of it, or give big the very columns of small."
        )
    missed = terms - basis @ mixture
    if abs(missed).max() > 1e-3:  # far more than a column loses by being saved to a file
        return (
            "they are not nested, or are of different rows: small has a term that big's "
            "cannot make. Add it to big, or compare the two by summary().aic."
        )
    return None


def _mixed(table: Array) -> Array:
    """Sums over runs of two rows or more. `table` is overwritten."""
    m = len(table)
    table *= np.cos(np.square(np.arange(m, dtype=float)))[:, None]  # arbitrary, but fixed
    n_sums = min(N_SUMS, m // 2)
    return np.add.reduceat(table, np.arange(n_sums) * m // n_sums)


def _same(one: Array, other: Array) -> bool:
    return one.shape == other.shape and bool((abs(one - other) <= 1e-12 * abs(one)).all())


def _unit_columns(table: Array) -> Array:
    """Without those of constant terms, which are 0."""
    table = table[:, table.any(axis=0)]
    return table / abs(table).max(axis=0)
