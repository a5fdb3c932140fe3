"""What does a model say of these rows?

To be judged or drawn, a model need only give probabilities. It may be one of ours, anything
with `predict_proba`, or a plain function of X. This is the one place that tells them apart.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..activations import log_softmax, softmax
from ..models import Model, inputs
from ..models.dataset import Dataset
from ..models.targets import counted_rows
from ..support.aliases import Array

ROUNDING = 1e-4  # how far probabilities may miss 0, 1 or a sum of 1: float32 passes


class Forecast(NamedTuple):
    """A row for each row of X and, but for the last, a column for each class."""

    p: Array
    log_p: Array
    scores: Array  # in the order of p, and still apart where p has rounded to 0 or 1
    likeliest: NDArray[np.intp]


class Predictions(NamedTuple):
    """A forecast beside the truth."""

    forecast: Forecast
    classes: NDArray
    true: NDArray[np.intp]  # each row's place among the classes
    weights: NDArray  # all above 0

    @property
    def present(self) -> list[int]:
        return np.unique(self.true).tolist()

    @property
    def asked(self) -> list[int]:
        """The classes to set against the rest. Of two, the first mirrors the second."""
        return [1] if len(self.classes) == 2 else self.present

    def chosen(self, threshold: float | None) -> NDArray[np.intp]:
        """The class that each row is put in, by the rule of a model's `predict`."""
        if threshold is None:
            return self.forecast.likeliest
        inputs.check_threshold(threshold, len(self.classes))
        return (self.forecast.p[:, 1] > threshold).astype(np.intp)


def predictions(
    model: Any, X: Any, y: Any, sample_weight: Any, classes: Any, trials: Any = None
) -> Predictions:
    said = forecast(model, X)
    _, y, sample_weight, _ = inputs.unpacked(X, y, sample_weight, trials=trials)
    m, K = said.p.shape
    labels, weights = inputs.checked_labels(y, m), inputs.checked_weights(sample_weight, m)
    weights = np.ones(m, dtype=int) if weights is None else weights
    rows = np.arange(m)
    if trials is not None:
        stacked, labels, weights = counted_rows(rows, labels, trials, weights)
        rows = stacked.ravel()
    kept = np.flatnonzero(weights)  # a row of weight 0 is no row
    classes = _classes(model, classes, labels[kept], K)
    true = inputs.class_numbers(labels[kept], classes)
    said = Forecast._make(part[rows[kept]] for part in said)
    return Predictions(said, classes, true, weights[kept])


@np.errstate(divide="ignore", under="ignore")
def forecast(model: Any, X: Any) -> Forecast:
    if not isinstance(model, Model):
        p = _checked_probabilities(*_answer(model, X))
        return Forecast(p, np.log(p), p, p.argmax(axis=1))
    # Our own models give logits, which lose nothing however sure they are.
    z = model.decision_function(X)
    binary = len(model.classes_) == 2
    logits = np.column_stack([np.zeros_like(z), z]) if binary else z
    log_p = log_softmax(logits)
    scores = np.column_stack([-z, z]) if binary else log_p
    return Forecast(softmax(logits), log_p, scores, logits.argmax(axis=1))


def _answer(model: Any, X: Any) -> tuple[Any, int]:
    """(what it returns, how many rows it was asked of). X is handed over as it came, as a
    pipeline may pick a DataFrame's columns by name, or encode its text."""
    function = getattr(model, "predict_proba", model)
    if isinstance(model, type) or not callable(function):
        raise ValueError(
            f"The model is a {type(model).__name__}: pass a fitted model that has "
            "predict_proba, or a function from X to probabilities."
        )
    if isinstance(X, Dataset):
        names = [str(name) for name in getattr(model, "feature_names_in_", [])]
        X = inputs.matching_matrix(X, names, len(names or X.feature_names))
    X = X if hasattr(X, "shape") else np.asarray(X)
    if not X.shape or not X.shape[0]:
        raise ValueError("X has no rows: pass a table of at least one row.")
    if function is model and isinstance(X, np.ndarray) and X.ndim < 2:
        X = X[:, None]  # a flat x is one column, as for our models
    return function(X), X.shape[0]


def _checked_probabilities(answer: Any, m: int) -> Array:
    """(m, K), of an answer that may also be (m,) or (m, 1): the second of two classes."""
    wanted = f"return probabilities, as ({m},) for two classes or as ({m}, classes)."
    try:
        p = np.asarray(answer)
        p = p.astype(float, casting="unsafe" if p.dtype.hasobject else "same_kind")
    except (TypeError, ValueError):
        raise ValueError(f"The model returned {answer!r:.60}: {wanted}") from None
    if p.ndim > 2 or p.shape[:1] != (m,) or not p.size:
        raise ValueError(f"The model returned shape {p.shape} for {m} rows: {wanted}")
    p = p.reshape(m, -1)
    for i, k in np.argwhere(~((-ROUNDING <= p) & (p <= 1 + ROUNDING))):
        remedy = (
            "Look for a missing value in X, or an overflow such as inf / inf."
            if np.isnan(p[i, k])
            else "If these are logits, apply sigmoid or softmax to them."
        )
        value = f"{p[i, k]:g}".replace("nan", "NaN")
        raise ValueError(
            f"The model returned {value} at row {i}, where a probability from 0 to 1 is "
            f"needed. {remedy}"
        )
    if p.shape[1] < 2:
        p = np.hstack([1 - p, p])
    for i in np.flatnonzero(abs(p.sum(axis=1) - 1) > ROUNDING):
        raise ValueError(
            f"The model's probabilities sum to {p[i].sum():g} at row {i}, and not to 1: "
            "apply softmax to each row, or divide each row by its sum."
        )
    return p.clip(0, 1)


def _classes(model: Any, given: Any, labels: NDArray, K: int) -> NDArray:
    """The label of each column of probabilities. A plain function does not say, so we take
    the labels in sorted order or, if these rows lack some, the numbers 0 to K - 1."""
    own = getattr(model, "classes_", given)
    if given is not None and not np.array_equal(own, given):
        raise ValueError(f"The model has its own classes, {own}: leave classes out.")
    classes = np.unique(labels) if own is None else np.ravel(own)
    if own is None and set(classes.tolist()) < set(range(K)):
        return np.arange(K)
    if not len(classes) == len(set(classes.tolist())) == K:
        raise ValueError(
            f"The model gives probabilities of {K} classes, but the labels are {classes}. "
            "Return a column for each class, and name them in order with classes=[...]."
        )
    return classes
