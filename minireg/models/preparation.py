"""How do the arguments of `fit` become a problem that the mathematics can take?"""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..features import MAX_DEGREE, polynomial_features
from ..fitting.problem import Problem
from ..support.aliases import Array
from . import inputs, targets
from .cautions import warn_of_categories


class Prepared(NamedTuple):
    problem: Problem
    validation: Problem | None
    classes: NDArray
    columns: inputs.Columns


def prepared(
    settings: dict[str, Any],
    multiclass: bool,
    X: Any,
    y: Any,
    validation: Any = None,
    sample_weight: Any = None,
    feature_names: Any = None,
    trials: Any = None,
) -> Prepared:
    X, y, sample_weight, feature_names = inputs.unpacked(
        X, y, sample_weight, feature_names, trials=trials
    )
    rows = inputs.checked_matrix(X)
    warn_of_categories(X)
    columns = inputs.Columns(
        rows.shape[1], inputs.checked_names(X, feature_names, rows.shape[1])
    )
    weights = inputs.checked_weights(sample_weight, len(rows))
    if trials is not None and y is not None:
        rows, y, weights = targets.counted_rows(rows, y, trials, weights)
    rows, labels, weights = _counting(rows, inputs.checked_labels(y, len(rows)), weights)
    classes = targets.checked_classes(labels, weights, multiclass)
    n_logits, degree = len(classes) if multiclass else 1, settings["degree"]
    terms = expanded(rows, degree, n_logits)
    if settings["standardize"] or not settings["l2"]:
        inputs.refuse_tiny_columns(terms)
    problem = Problem(
        terms, classes.searchsorted(labels), n_logits, settings["l2"], weights
    )
    held_out = None
    if validation is not None:
        rows, labels, weights = _counting(*inputs.checked_validation(validation, columns))
        numbers = inputs.class_numbers(labels, classes, "validation y")
        terms = expanded(rows, degree, n_logits)
        held_out = Problem(terms, numbers, n_logits, sample_weight=weights)
    return Prepared(problem, held_out, classes, columns)


def expanded(rows: Array, degree: int, n_logits: int) -> Array:
    """The terms, provided that they, and their logits, are within the limits."""
    targets.refuse_too_many_logits(len(rows), n_logits)
    if degree == 1:
        return rows
    with np.errstate(all="ignore"):
        terms = polynomial_features(rows, degree)
    return inputs.checked_matrix(terms, f"X raised to degree {degree}")


def checked_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """With a degree such as 2.0 made an integer. `minimize` checks its own settings."""
    l2, rate, degree = (
        float(value) if isinstance(value, Real) else math.nan
        for value in (settings["l2"], settings["learning_rate"], settings["degree"])
    )
    solver = settings["solver"]
    rate_is_valid = settings["learning_rate"] is None or (math.isfinite(rate) and rate > 0)
    for name, valid, remedy in [
        ("l2", math.isfinite(l2) and l2 >= 0, "a number, 0 or more"),
        (
            "degree",
            degree.is_integer() and 1 <= degree <= MAX_DEGREE,
            f"an integer from 1 to {MAX_DEGREE}",
        ),
        (
            "solver",
            callable(solver) or solver in ("cg", "gd", "newton"),
            "'cg', 'gd', 'newton' or a generator function",
        ),
        ("standardize", settings["standardize"] in (True, False), "True or False"),
        ("learning_rate", rate_is_valid, "a positive number, or None"),
    ]:
        if not valid:
            raise ValueError(f"{name} is {settings[name]!r}: use {remedy}.")
    return settings | {"degree": int(degree)}


def _counting(
    rows: Array, labels: NDArray, weights: Array | None
) -> tuple[Array, NDArray, Array | None]:
    """A row of weight 0 is no row: not even its label is kept."""
    if weights is None or weights.all():
        return rows, labels, weights
    kept = np.flatnonzero(weights)
    return rows[kept], labels[kept], weights[kept]
