"""Which rows do we hold back?

A model is fitted on training rows, tuned on validation rows, and judged once on test
rows that neither step has seen. Stratifying gives every part its share of each class,
so that a rare class is not left out of one by chance.

>>> parts = train_validation_test_split(np.zeros((10, 2)), [0, 1] * 5, stratify=True)
>>> [sorted(y.tolist()) for X, y in parts]
[[0, 0, 0, 1, 1, 1], [0, 1], [0, 1]]
"""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .models.dataset import Dataset, take_rows
from .models.inputs import checked_labels, checked_weights, unpacked

SHARE = 0.2  # `is SHARE` tells a share that was left out from a 0.2 that was passed


def train_validation_test_split(
    X: Any,
    y: Any = None,
    validation: float = SHARE,
    test: float = SHARE,
    *,
    stratify: bool = False,
    seed: int = 0,
) -> tuple[Any, Any, Any]:
    """Three Datasets from a Dataset, or three (X, y) pairs from X and y.

    `validation` and `test` are shares of the rows, and may be 0. A weighted row goes
    whole into one part, so judge a table of counts by `cross_validate(counts=True)`.
    """
    if isinstance(X, Dataset) and isinstance(y, Real):
        # In split(dataset, 0.3, 0.1), each share has arrived one place early.
        if validation is not SHARE and test is not SHARE:
            raise ValueError("There are three shares: pass only validation and test.")
        y, validation, test = None, float(y), validation if test is SHARE else test
    table, y, weights, _ = unpacked(X, y)
    m = len(table)
    needs_labels = stratify or not isinstance(X, Dataset)
    labels = checked_labels(y, m) if needs_labels or y is not None else None
    parts = _three_parts(m, validation, test, labels if stratify else None, seed)
    if isinstance(X, Dataset):
        checked_weights(weights, m)
        train, validate, judge = (replace(X, y=y).rows(rows) for rows in parts)
        return train, validate, judge
    first, second, third = ((take_rows(X, rows), take_rows(y, rows)) for rows in parts)
    return first, second, third


def _three_parts(
    m: int, validation: float, test: float, strata: NDArray | None, seed: int
) -> tuple[NDArray, NDArray, NDArray]:
    if not (validation >= 0 and test >= 0 and validation + test < 1):
        raise ValueError(
            f"validation is {validation} and test is {test}: "
            "use shares of 0 or more that add up to less than 1."
        )
    n_validation, n_test = round(m * validation), round(m * test)
    n_train = m - n_validation - n_test
    if n_train < 1 or (validation and not n_validation) or (test and not n_test):
        raise ValueError(f"{m} rows leave a part empty: change the shares, or add rows.")
    order = np.random.RandomState(seed).permutation(m)
    rest, held_for_test = _take(order, n_test, strata)
    return *_take(rest, n_validation, strata), held_for_test


def stratified_folds(labels: NDArray, n_folds: int, seed: int) -> NDArray[np.intp]:
    """Each row's fold: shuffle, sort by class, and deal the rows out like cards."""
    order = np.random.RandomState(seed).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    return np.argsort(order) % n_folds


def _take(rows: NDArray, n: int, strata: NDArray | None) -> tuple[NDArray, NDArray]:
    """(the rows left, n rows taken from the end)."""
    if strata is None:
        return rows[: len(rows) - n], rows[len(rows) - n :]
    _, numbers, counts = np.unique(strata[rows], return_inverse=True, return_counts=True)
    rank = (
        np.argsort(np.argsort(numbers, kind="stable")) - (counts.cumsum() - counts)[numbers]
    )
    # Each row's claim is what is left of its class's fair share when its turn comes.
    # The last row of a class has none, so that every class is seen in training.
    claim = np.where(
        rank + 1 < counts[numbers], counts[numbers] * n / len(rows) - rank, -np.inf
    )
    taken = np.argsort(np.argsort(-claim, kind="stable")) < n
    return rows[~taken], rows[taken]
