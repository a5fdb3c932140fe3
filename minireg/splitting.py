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

from .models.cautions import warn
from .models.counts import (
    MAX_LISTED,
    Cards,
    checked_cards,
    could_be_counts,
    drawn_by_class,
    shares,
)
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
    counts: bool | None = None,
) -> tuple[Any, Any, Any]:
    """Three Datasets from a Dataset, or three (X, y) pairs from X and y.

    `validation` and `test` are shares of the rows, and may be 0. A weighted row goes
    whole into one part, unless `counts` says that its weight counts repeated rows: those
    go their separate ways.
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
    strata = labels if stratify else None
    if (weights := checked_weights(weights, m)) is not None:
        cards = checked_cards(weights, counts)
        if counts:
            dealt = _dealt(cards, validation, test, strata, seed)
            first, second, third = (
                replace(X, y=y, sample_weight=part.astype(float)).rows(np.flatnonzero(part))
                for part in dealt
            )
            return first, second, third
        if counts is None and could_be_counts(weights) and _labels_disagree(table, labels):
            warn(
                "This looks like a table of counts, yet each row goes whole into one part. "
                "If the weights count repeated rows, pass counts=True to deal them among "
                "the parts; if they do not, pass counts=False."
            )
    first, second, third = (
        replace(X, y=y).rows(rows)
        if isinstance(X, Dataset)
        else (take_rows(X, rows), take_rows(y, rows))
        for rows in _three_parts(m, validation, test, strata, seed)
    )
    return first, second, third


def _labels_disagree(X: Any, labels: NDArray | None) -> bool:
    """Whether some row occurs with two labels, as in a table that counts each outcome."""
    if labels is None:
        return False
    first: dict[bytes, Any] = {}  # the label that each row was first seen with
    return any(
        first.setdefault(row.tobytes(), labels[i]) != labels[i]
        for i, row in enumerate(np.asarray(X, dtype=float))
    )


def _sizes(m: int, validation: float, test: float) -> tuple[int, int]:
    if not (validation >= 0 and test >= 0 and validation + test < 1):
        raise ValueError(
            f"validation is {validation} and test is {test}: "
            "use shares of 0 or more that add up to less than 1."
        )
    n_validation, n_test = round(m * validation), round(m * test)
    n_train = m - n_validation - n_test
    if n_train < 1 or (validation and not n_validation) or (test and not n_test):
        raise ValueError(f"{m} rows leave a part empty: change the shares, or add rows.")
    return n_validation, n_test


def _three_parts(
    m: int, validation: float, test: float, strata: NDArray | None, seed: int
) -> tuple[NDArray, NDArray, NDArray]:
    n_validation, n_test = _sizes(m, validation, test)
    order = np.random.RandomState(seed).permutation(m)
    rest, held_for_test = _take(order, n_test, strata)
    return *_take(rest, n_validation, strata), held_for_test


def _dealt(
    cards: Cards, validation: float, test: float, strata: NDArray | None, seed: int
) -> list[Cards]:
    """How much of each row's count goes to each part."""
    m, total = len(cards), int(cards.sum())
    if total <= MAX_LISTED:
        row_of_card = np.repeat(np.arange(m), cards)
        strata = None if strata is None else strata[row_of_card]
        parts = _three_parts(total, validation, test, strata, seed)
        return [np.bincount(row_of_card[part], minlength=m) for part in parts]
    strata = np.zeros(m) if strata is None else strata
    _, numbers = np.unique(strata, return_inverse=True)
    random, held = np.random.RandomState(seed), []
    for n in _sizes(total, validation, test):
        left = np.bincount(numbers, cards).astype(np.int64)
        quotas = np.minimum(shares(left, n), (left - 1).clip(0))  # one stays for training
        held.append(drawn_by_class(cards, numbers, quotas, random))
        cards = cards - held[-1]
    return [cards, *held]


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
