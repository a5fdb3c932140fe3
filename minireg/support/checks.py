"""Checks of what callers hand to the core. Each names the cause and the remedy."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .aliases import Array, Objective


def one_logit_a_row(z: Array, y: NDArray) -> None:
    if z.shape != y.shape:  # NumPy would broadcast them, and give a wrong answer
        raise ValueError(f"z is {z.shape} and y is {y.shape}: use a flat theta and y.")


def one_logit_a_class(z: Array, y: NDArray) -> None:
    if z.ndim != 2 or y.shape != z.shape[:1] or y.max() >= z.shape[1]:
        raise ValueError("Use a flat y, and a z (or theta) with a column for each class.")


def table(
    X: ArrayLike, y: ArrayLike, l2: float, sample_weight: ArrayLike | None
) -> tuple[Array, NDArray, Array | None]:
    check_index_order(X=X, y=y, sample_weight=sample_weight)
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or y.shape[:1] != X.shape[:1] or not len(X):
        raise ValueError(
            f"X is {X.shape} and y is {y.shape}: "
            "pass X as m >= 1 rows by n columns, and one y for each row."
        )
    if not 0 <= l2 < np.inf:
        raise ValueError(f"l2 is {l2}: use 0 for no penalty, or a positive number.")
    if sample_weight is None:
        return X, y, None
    weights = np.asarray(sample_weight, dtype=float)
    are_usable = np.isfinite(weights).all() and (weights >= 0).all() and weights.any()
    if weights.shape != (len(X),) or not are_usable:
        raise ValueError("sample_weight needs a number a row: none < 0, not all 0.")
    return X, y, weights


def theta_for(X: Array, theta: ArrayLike) -> Array:
    theta = np.asarray(theta, dtype=float)
    if len(theta) != X.shape[1] + 1:
        raise ValueError(
            f"theta is {theta.shape}, but needs {X.shape[1] + 1} rows: "
            "the intercept, then one for each column of X (add no column of ones)."
        )
    return theta


def classes(y: ArrayLike, n_classes: float = np.inf) -> NDArray[np.intp]:
    """y as flat integers. Labels such as -1 would give a wrong cost and no error."""
    y = np.ravel(y)
    numeric = y.dtype.kind in "biuf"
    if not (numeric and np.all((0 <= y) & (y < n_classes) & (y == np.floor(y)))):
        raise ValueError(how_to_number(y, n_classes))
    return y.astype(np.intp)


def how_to_number(y: NDArray, n_classes: float = np.inf) -> str:
    """The message for a flat y whose labels are not 0, 1, ..., n_classes - 1."""
    labels = list(dict.fromkeys(map(repr, y.tolist())))
    shown = ", ".join(labels[:5]) + (", ..." if len(labels) > 5 else "")
    usual = {2: "0 and 1", np.inf: "0, 1, ..."}
    numbers = usual.get(n_classes, f"from 0 to {n_classes - 1}")
    fault = f"y must number the classes {numbers}, but it holds {shown:.200}."
    if {"nan", "None", "<NA>"} & set(labels):
        return f"{fault} Drop the rows whose label is missing."
    remedy = "classes, y = np.unique(y, return_inverse=True)"
    if len(labels) > n_classes:
        fault += (
            f" These are {len(labels):,} classes, so allow for that many (with over two, "
            "use softmax regression)."
        )
    return f"{fault} This line numbers them:\n\n    {remedy}"


def call(f: Objective, theta: Array) -> tuple[float, Array]:
    """f(theta), for an f that we did not write.

    Copies go in and come out, as f may write to theta, or reuse its gradient's array.
    """
    answer = f(np.array(theta))
    if isinstance(answer, tuple | list) and len(answer) == 2:
        value, gradient = np.asarray(answer[0]), np.array(answer[1], dtype=float)
        if value.size == 1 and gradient.shape == np.shape(theta):
            return float(value.item()), gradient
    raise ValueError(
        f"f must return (one value, a gradient in theta's shape {np.shape(theta)}), "
        f"but it returned {answer!r:.200}."
    )


def check_index_order(**parts: Any) -> None:
    """pandas pairs rows by their index labels, and we pair them by position. The same
    labels in another order are the sign of a table that was sorted on its own."""
    indexes = {name: part.index for name, part in parts.items() if hasattr(part, "iloc")}
    for (first, one), (second, other) in combinations(indexes.items(), 2):
        if len(one) != len(other) or one.equals(other):
            continue
        labels, others = list(one.dropna()), list(other.dropna())  # NaN equals nothing
        if set(labels) == set(others) and labels != others:
            raise ValueError(
                f"{first} and {second} have the same index labels in a different order, "
                "so it is unclear which rows belong together. To pair them by label, pass "
                f"{second}.loc[{first}.index]; to pair them by position, "
                f"{second}.to_numpy()."
            )
