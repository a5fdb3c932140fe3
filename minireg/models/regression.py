"""The two models: check the input once, solve, keep the result.

>>> hours = [[0], [1], [2], [3], [4], [5]]
>>> grades = ["fail", "fail", "pass", "fail", "pass", "pass"]
>>> model = LogisticRegression().fit(hours, grades)
>>> model.predict([[1], [4]]).tolist()
['fail', 'pass']
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..activations import log_softmax, softmax
from ..features import polynomial_names
from ..objectives import logits
from ..support.aliases import Array
from . import inputs
from .coefficients import Summary, against_reference, note_on
from .estimator import Estimator, require_fit, with_settings
from .likelihood import likelihood_of
from .preparation import Prepared, checked_settings, expanded, prepared
from .training import Fit, train

Self = TypeVar("Self", bound="Model")


@dataclass(repr=False, eq=False)
class Model(Estimator):
    """All that the two models share. Their settings are:

    l2             the strength of the penalty. scikit-learn's C is 1 / l2, but 2 / l2 for
                   softmax on two classes, which shares each weight between the two
    degree         fit polynomial_features(X, degree)
    standardize    penalize the weights of standardized terms, so that units do not matter
    solver         "cg", preconditioned conjugate gradient; "gd", plain gradient descent;
                   "newton"; or a generator function of your own, as `minimize` takes
    learning_rate  for "gd"; the default comes from the data and cannot diverge
    tol            on the gradient's size, measured free of units; see docs/conventions.md

    The others are those of `minimize`.
    """

    l2: float = 0.0
    degree: int = 1
    standardize: bool = False
    solver: str | Callable[..., Iterator[Any]] = "cg"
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
        y: Any = None,
        validation: Any = None,
        sample_weight: Any = None,
        *,
        feature_names: Any = None,
        trials: Any = None,
    ) -> Self:
        """X may be a Dataset, which brings its own y, weights and names.

        validation     (X, y) or a Dataset, which turns early stopping on
        sample_weight  a row of weight w counts as w rows
        feature_names  for the columns of an X that has no names of its own
        trials         a number, or one a row: y then counts the successes in so many
                       trials, and the classes are 0 and 1
        """
        settings = checked_settings(self.get_params())
        given = X, y, validation, sample_weight, feature_names, trials
        data = prepared(settings, self._multiclass, *given)
        fit = train(data.problem, data.validation, settings, data.columns.shown)
        return self._keep(fit, data)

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
        inputs.check_threshold(threshold, len(self.classes_))
        return self.classes_[(softmax(z)[:, 1] > threshold).astype(int)]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share of rows predicted right."""
        predicted = self.predict(X).astype(object)
        _, y, sample_weight, _ = inputs.unpacked(X, y, sample_weight)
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
        names = self._names or inputs.default_names(self.n_features_in_)
        terms = ["(intercept)", *polynomial_names(names, int(self._degree))]
        # A model pickled by release 0.1.0 has neither of these.
        redundant = getattr(self, "_redundant", [])
        likelihood = getattr(self, "_likelihood", None)
        return Summary(
            f"{self!r}: {'' if self.result_.converged else 'not '}converged.",
            terms,
            [classes[k] for k in others],
            classes[r],
            *against_reference(theta, self._covariances, shown, r),
            level,
            note_on(self._covariances, [terms[j] for j in redundant]),
            likelihood,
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

    @property
    def n_iter_(self) -> int:
        require_fit(self)
        return self.result_.n_iterations

    def _keep(self: Self, fit: Fit, data: Prepared) -> Self:
        self.classes_, self.result_ = data.classes, fit.result
        self.n_features_in_, self._names = data.columns
        theta = fit.result.theta.reshape(len(fit.result.theta), data.problem.n_logits)
        self.intercept_, self.coef_ = theta[0].copy(), theta[1:].T.copy()
        self._degree, self._covariances = int(self.degree), fit.covariances
        self._redundant = fit.redundant
        watched = data.validation is not None
        self._likelihood = likelihood_of(fit, data.problem, len(data.classes), watched)
        return self

    def _theta(self) -> Array:
        """(n + 1, K). Logistic regression is softmax with class 0's weights at zero."""
        require_fit(self)
        theta = np.vstack([self.intercept_, self.coef_.T])
        return theta if self._multiclass else np.hstack([np.zeros_like(theta), theta])

    def _logits(self, X: Any) -> Array:
        theta = self._theta()
        rows = inputs.matching_matrix(X, self._names, self.n_features_in_)
        return logits(expanded(rows, self._degree, len(self.coef_)), theta)


class LogisticRegression(Model):
    """Two classes: P(classes_[1]) = sigmoid(intercept_ + coef_ . x). See `Model`."""

    _multiclass = False


class SoftmaxRegression(Model):
    """Two or more classes: P = softmax(intercept_ + coef_ @ x). See `Model`."""


def fits_along(
    model: Self,
    l2s: Iterable[float],
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    feature_names: Any = None,
) -> Iterator[Self]:
    """A fitted copy of `model` for each of `l2s`, from the largest l2 to the smallest.

    The input is checked and expanded once. A strong penalty makes an easy problem, and
    its optimum is near the next one, so each fit sets out from the last.
    """
    copies = [with_settings(model, l2=l2) for l2 in sorted(l2s, reverse=True)]
    settings = [checked_settings(copy.get_params()) for copy in copies]
    # The weakest penalty asks the most of the input.
    data = prepared(
        settings[-1], model._multiclass, X, y, None, sample_weight, feature_names
    )
    names, fit = data.columns.shown, None
    for copy, own in zip(copies, settings, strict=True):
        fit = train(replace(data.problem, l2=copy.l2), None, own, names, fit)
        yield copy._keep(fit, data)
