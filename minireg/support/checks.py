"""Checks of what callers hand to the core. Each names the cause and the remedy."""

import math
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .aliases import Array, Hessian, Objective

LEARNING_RATE = 0.1  # minimize's default


def one_logit_a_row(z: Array, y: NDArray) -> None:
    if z.shape != y.shape:  # NumPy would broadcast them, and give a wrong answer
        raise ValueError(f"z is {z.shape} and y is {y.shape}: use a flat theta and y.")


def one_logit_a_class(z: Array, y: NDArray) -> None:
    if z.ndim != 2 or y.shape != z.shape[:1] or y.max() >= z.shape[1]:
        raise ValueError("Use a flat y, and a z (or theta) with a column for each class.")


def table(
    X: ArrayLike, y: ArrayLike, l2: float, sample_weight: ArrayLike | None
) -> tuple[Array, NDArray, Array | None]:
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
    if weights.shape != (len(X),) or not (weights.min() >= 0 < weights.max() < np.inf):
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
        raise ValueError(
            "y must number the classes 0, 1, ... (0 and 1 only for logistic regression). "
            "For other labels, use LogisticRegression or SoftmaxRegression."
        )
    return y.astype(np.intp)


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


def value_of(answer: Any) -> float:
    """Of a function that returns a value, or (value, gradient)."""
    return np.asarray(answer[0] if isinstance(answer, tuple | list) else answer).item()


def finite_and_repeatable(f: Objective, theta: Array) -> None:
    value, again = call(f, theta)[0], call(f, theta)[0]
    if not math.isfinite(value):
        raise ValueError("f is not finite at theta: check it at a point where it is.")
    if not math.isclose(value, again, rel_tol=1e-12):
        raise ValueError("f gives two values at one theta: hold its randomness fixed.")


def call_hessian(hessian: Hessian, theta: Array) -> Array:
    H = np.array(hessian(theta.copy()), dtype=float, ndmin=2)
    if H.shape != (theta.size, theta.size) or not np.isfinite(H).all():
        raise ValueError(
            f"hessian must return a finite matrix of shape {(theta.size, theta.size)}, "
            f"ordered as theta.ravel() is, but it returned {H!r:.200}."
        )
    return H


def yielded(steps: Any, theta0: Array) -> Iterator[tuple[Any, ...]]:
    """An optimizer's steps. Each theta is a copy, as the optimizer may work in place."""
    for step in steps if isinstance(steps, Iterable) else [steps]:
        whole = isinstance(step, tuple | list) and len(step) > 2
        if not whole or np.shape(step[0]) != theta0.shape:
            raise ValueError(
                "An optimizer must yield (theta, value, gradient) at each step, but this "
                f"one gave {step!r:.200}. Does it return where it should yield?"
            )
        yield np.array(step[0], dtype=float), float(step[1]), *step[2:]


def limits(tol: float, max_iter: int, patience: int) -> None:
    settings = ("tol", tol, 0), ("max_iter", max_iter, 0), ("patience", patience, 1)
    for name, value, least in settings:
        if not (isinstance(value, int | float | np.number) and value >= least):
            raise ValueError(f"{name} is {value!r}: use a number, {least} or more.")


def method(
    method: Any, learning_rate: float, rule: Any, hessian: Any, rules: Iterable[str]
) -> None:
    """The method is known, and has its own settings and no other's."""
    if rule is not None and method != "cg":
        raise ValueError("A rule is for method='cg' alone: leave it out.")
    if not (callable(method) or method in ("cg", "gd", "newton")):
        raise ValueError(
            f"Unknown method {method!r}: use 'cg', 'gd', 'newton' or a generator function."
        )
    if not (rule is None or callable(rule) or rule in rules):
        raise ValueError(f"Unknown rule {rule!r}: use a function or one of {[*rules]}.")
    if not (callable(hessian) if method == "newton" else hessian is None):
        raise ValueError(
            "method='newton' and hessian, a function of theta, go together: "
            "pass both or neither."
        )
    if method == "gd":
        if not 0 < learning_rate < math.inf:
            raise ValueError(f"learning_rate is {learning_rate}: use a positive number.")
    elif learning_rate is not LEARNING_RATE:  # `is`, so that a 0.1 of the caller's counts
        warnings.warn(IGNORED_RATE, stacklevel=4)


IGNORED_RATE = (
    "learning_rate is ignored, as it is for 'gd' alone. Choose 'gd', or leave it out; to "
    "give your own optimizer a rate, use functools.partial(optimizer, learning_rate=...)."
)
