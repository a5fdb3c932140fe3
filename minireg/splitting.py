"""Which rows do we hold back?

A model is fitted on training rows, tuned on validation rows, and judged once on test
rows that neither step has seen. Stratifying gives every part its share of each class,
so that a rare class is not left out of one by chance.

>>> parts = train_validation_test_split(np.zeros((10, 2)), [0, 1] * 5, stratify=True)
>>> [sorted(y.tolist()) for X, y in parts]
[[0, 0, 0, 1, 1, 1], [0, 1], [0, 1]]
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .models.inputs import checked_labels, take_rows

Part = tuple[Any, Any]


def train_validation_test_split(
    X: Any,
    y: Any,
    validation: float = 0.2,
    test: float = 0.2,
    *,
    stratify: bool = False,
    seed: int = 0,
) -> tuple[Part, Part, Part]:
    """Three (X, y) pairs. `validation` and `test` are shares of the rows, and may be 0."""
    m = len(X)
    labels = checked_labels(y, m)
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
    rest, held_for_test = _take(order, n_test, labels, stratify)
    parts = *_take(rest, n_validation, labels, stratify), held_for_test
    train, validate, judge = ((take_rows(X, rows), take_rows(y, rows)) for rows in parts)
    return train, validate, judge


def stratified_folds(labels: NDArray, n_folds: int, seed: int) -> NDArray[np.intp]:
    """Each row's fold: shuffle, sort by class, and deal the rows out like cards."""
    order = np.random.RandomState(seed).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    return np.argsort(order) % n_folds


def _take(
    rows: NDArray, n: int, labels: NDArray, stratify: bool
) -> tuple[NDArray, NDArray]:
    """(the rows left, n rows taken from the end)."""
    if not stratify:
        return rows[: len(rows) - n], rows[len(rows) - n :]
    _, numbers, counts = np.unique(labels[rows], return_inverse=True, return_counts=True)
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
