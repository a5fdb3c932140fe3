"""The two models: check the input once, solve, keep the result.

>>> hours = [[0], [1], [2], [3], [4], [5]]
>>> grades = ["fail", "fail", "pass", "fail", "pass", "pass"]
>>> model = LogisticRegression().fit(hours, grades)
>>> model.predict([[1], [4]]).tolist()
['fail', 'pass']
"""

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..activations import log_softmax, softmax
from ..features import polynomial_features, polynomial_names
from ..objectives import logits
from ..support.aliases import Array
from . import inputs
from .coefficients import Summary
from .estimator import Estimator, NotFittedError
from .training import Problem, train

MAX_CLASSES = 1000

Self = TypeVar("Self", bound="Model")


@dataclass(repr=False, eq=False)
class Model(Estimator):
    """All that the two models share. Their settings are:

    l2             the strength of the penalty; scikit-learn's C is 1 / l2
    degree         fit polynomial_features(X, degree)
    standardize    penalize the weights of standardized terms, so that units do not matter
    solver         "cg", conditioned conjugate gradient, or "gd", plain gradient descent
    learning_rate  for "gd"; the default comes from the data and cannot diverge
    tol            on the gradient's size, measured free of units; see `fitting.default_tol`

    The others are those of `minimize`.
    """

    l2: float = 0.0
    degree: int = 1
    standardize: bool = False
    solver: str = "cg"
    _: KW_ONLY
    learning_rate: float | None = None
    tol: float | None = None
    max_iter: int = 10_000
    patience: int = 50
    keep_path: bool = False
    verbose: bool = False

    def fit(
        self: Self,
        X: Any,
        y: Any,
        validation: tuple[Any, Any] | None = None,
        sample_weight: Any = None,
        *,
        feature_names: Any = None,
    ) -> Self:
        """`validation` is (X, y), and turns early stopping on. A row of weight w counts as
        w rows. `feature_names` names the columns of an X that is not a DataFrame."""
        self._check_settings()
        rows = inputs.checked_matrix(X)
        names = inputs.checked_names(X, feature_names, rows.shape[1])
        labels = inputs.checked_labels(y, len(rows))
        weights = inputs.checked_weights(sample_weight, len(rows))
        if weights is not None and not weights.all():
            rows, labels, weights = (part[weights > 0] for part in (rows, labels, weights))
        classes = np.unique(labels)
        self._check_classes(classes, len(labels))
        terms = _expanded(rows, self.degree)
        if self.l2 == 0 or self.standardize:
            inputs.refuse_tiny_columns(terms)
        n_logits = len(classes) if self._multiclass else 1
        problem = Problem(terms, classes.searchsorted(labels), n_logits, self.l2, weights)
        held_out = None
        if validation is not None:
            other, numbers = inputs.checked_pair(validation, names, rows.shape[1], classes)
            held_out = Problem(_expanded(other, self.degree), numbers, n_logits)

        shown = names or inputs.default_names(rows.shape[1])
        fit = train(problem, held_out, self.get_params(), shown)

        self.classes_, self.result_ = classes, fit.result
        self.n_features_in_ = rows.shape[1]
        theta = fit.result.theta.reshape(-1, n_logits)
        self.intercept_, self.coef_ = theta[0].copy(), theta[1:].T.copy()
        self._names, self._degree, self._covariances = names, self.degree, fit.covariances
        return self

    def decision_function(self, X: Any) -> Array:
        """The logits, (m, K). With two classes, (m,): the log odds of `classes_[1]`."""
        z = self._logits(X)
        return z[:, 1] - z[:, 0] if z.shape[1] == 2 else z

    def predict_proba(self, X: Any) -> Array:
        """(m, K), a column for each of `classes_`."""
        return softmax(self._logits(X))

    def predict_log_proba(self, X: Any) -> Array:
        return log_softmax(self._logits(X))

    def predict(self, X: Any, threshold: float | None = None) -> NDArray:
        """The likeliest label or, given a threshold, `classes_[1]` wherever its
        probability is above that."""
        z = self._logits(X)
        if threshold is None:
            return self.classes_[z.argmax(axis=1)]
        if z.shape[1] != 2 or not 0 <= threshold <= 1:
            raise ValueError("A threshold needs two classes, and must be from 0 to 1.")
        return self.classes_[(softmax(z)[:, 1] > threshold).astype(int)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted right."""
        predicted = self.predict(X).astype(object)
        labels = inputs.checked_labels(y, len(predicted))
        if set(labels.tolist()).isdisjoint(self.classes_.tolist()):
            raise ValueError(
                f"y has none of the labels {self.classes_}: use those of the fit."
            )
        weights = inputs.checked_weights(sample_weight, len(predicted))
        return float(np.average(predicted == labels.astype(object), weights=weights))

    def summary(self, reference: Any = None, level: float = 0.95) -> Summary:
        """Each class against the `reference` class, which is `classes_[0]` unless given."""
        theta, classes = self._theta(), self.classes_.tolist()
        if reference is not None and reference not in classes:
            raise ValueError(
                f"The reference {reference!r} is no class: use one of {classes}."
            )
        if not 0 < level < 1:
            raise ValueError(
                f"level is {level}: use a share between 0 and 1, such as 0.95."
            )
        r = 0 if reference is None else classes.index(reference)
        others = [k for k in range(len(classes)) if k != r]
        shown = others if self._multiclass else others[0]
        C, errors = self._covariances, None
        if isinstance(C, str):
            note = f"No standard errors, intervals or p-values: {C}"
        else:  # the variance of a difference
            errors = np.sqrt(C[:, shown, shown].T + C[:, r, r] - 2 * C[:, shown, r].T).T
            note = "Intervals (of coefficients) and p-values use a normal approximation."
        return Summary(
            f"{self!r}: {'' if self.result_.converged else 'not '}converged.",
            ["(intercept)", *polynomial_names(self._column_names(), self._degree)],
            [classes[k] for k in others],
            classes[r],
            (theta - theta[:, [r]])[:, shown],
            errors,
            level,
            note,
        )

    def __str__(self) -> str:
        if not hasattr(self, "result_"):
            return f"{self!r}, not fitted"
        return f"{self!r}, fitted to the classes {self.classes_}\n{self.result_}"

    @property
    def feature_names_in_(self) -> NDArray:
        if not getattr(self, "_names", None):
            raise AttributeError("The columns had no names: pass feature_names to fit.")
        return np.array(self._names, dtype=object)

    def _column_names(self) -> list[str]:
        return self._names or inputs.default_names(self.n_features_in_)

    def _require_fit(self) -> None:
        if not hasattr(self, "result_"):
            raise NotFittedError(f"{self!r} is not fitted yet: call fit(X, y) first.")

    def _theta(self) -> Array:
        """(n + 1, K). Logistic regression is softmax with class 0's weights at zero."""
        self._require_fit()
        theta = np.vstack([self.intercept_, self.coef_.T])
        return theta if self._multiclass else np.hstack([np.zeros_like(theta), theta])

    def _rows(self, X: Any) -> Array:
        self._require_fit()
        return inputs.matching_matrix(X, self._names, self.n_features_in_)

    def _terms(self, X: Any) -> Array:
        return _expanded(self._rows(X), self._degree)

    def _logits(self, X: Any) -> Array:
        return logits(self._terms(X), self._theta())

    def _check_settings(self) -> None:
        l2, rate = (x if isinstance(x, Real) else -1 for x in (self.l2, self.learning_rate))
        rate_is_valid = self.learning_rate is None or 0 < float(rate) < math.inf
        for name, valid, remedy in [
            ("l2", 0 <= float(l2) < math.inf, "a number, 0 or more"),
            ("solver", self.solver in ("cg", "gd"), "'cg' or 'gd'"),
            ("standardize", self.standardize in (True, False), "True or False"),
            ("learning_rate", rate_is_valid, "a positive number, or None"),
        ]:
            if not valid:
                raise ValueError(f"{name} is {getattr(self, name)!r}: use {remedy}.")

    def _check_classes(self, classes: NDArray, n_rows: int) -> None:
        K = len(classes)
        if K == 1:
            raise ValueError(f"y has only one class, {classes}: a fit needs at least two.")
        fractional = classes.dtype.kind == "f" and (classes != classes.round()).any()
        if K > MAX_CLASSES or (fractional and K > max(10, n_rows / 2)):
            raise ValueError(
                f"y has {K:,} distinct values, like a continuous measurement or an ID. "
                f"Group them into classes; the limit is {MAX_CLASSES:,}."
            )
        if K > 2 and not self._multiclass:
            raise ValueError(
                f"y has {K} classes, {classes}, not two: use SoftmaxRegression."
            )


class LogisticRegression(Model):
    """Two classes: P(classes_[1]) = sigmoid(intercept_ + coef_ . x). See `Model`."""

    _multiclass = False


class SoftmaxRegression(Model):
    """Two or more classes: P = softmax(intercept_ + coef_ @ x). See `Model`."""


def _expanded(rows: Array, degree: int) -> Array:
    if degree == 1:
        return rows
    with np.errstate(all="ignore"):
        terms = polynomial_features(rows, degree)
    return inputs.checked_matrix(terms, f"X raised to degree {degree}")
