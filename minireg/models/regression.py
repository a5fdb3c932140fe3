"""The two models: check the input, fit, and keep the result. `fitting/fit.py` fits.

>>> hours = [[0], [1], [2], [3], [4], [5]]
>>> grades = ["fail", "fail", "pass", "fail", "pass", "pass"]
>>> model = LogisticRegression().fit(hours, grades)
>>> model.predict([[1], [4]]).tolist()
['fail', 'pass']
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..activations import log_softmax, softmax
from ..features import polynomial_names
from ..fitting.fit import Fit, fit
from ..fitting.problem import Problem, polynomial_terms
from ..fitting.settings import Settings, checked_degree
from ..inference.findings import findings
from ..inference.summary import Summary, against_reference, note_on
from ..inputs import examples, labels
from ..inputs.arrays import check_no_tiny_column
from ..inputs.dataset import Data
from ..inputs.examples import Columns, Examples, Validation
from ..objectives import logits
from ..support.aliases import Array, Optimizer
from .estimator import Estimator, require_fit, with_settings

Self = TypeVar("Self", bound="Model")


@dataclass(repr=False, eq=False)
class Model(Estimator):
    """All that the two models share. Their settings are:

    l2             lambda, the strength of the L2 penalty. scikit-learn's C is 1 / l2, but
                   2 / l2 for softmax on two classes, which share each weight
    degree         fit polynomial_features(X, degree)
    standardize    penalize the weights of standardized terms, so that units do not matter
    solver         "cg", conjugate gradient preconditioned with the Hessian; "gd", gradient
                   descent; "newton"; or a generator function, as `minimize` takes
    learning_rate  for "gd"; the default comes from the data and cannot diverge
    tol            the fit has converged when the gradient's size is no larger. For "cg"
                   and "newton", the cost can then fall by only about tol^2 / 2 of itself.
                   The default is 1e-8, or 1e-6 for other solvers and large penalized fits
    max_iter       the most steps to take
    patience       for early stopping: how many steps to wait for a lower validation loss
    keep_path      keep every theta, in `result_.history.theta`
    verbose        print progress
    """

    l2: float = 0.0
    degree: int = 1
    standardize: bool = False
    solver: str | Optimizer = "cg"
    _: KW_ONLY
    learning_rate: float | None = None
    tol: float | None = None
    max_iter: int = 10_000
    patience: int = 50
    keep_path: bool = False
    verbose: bool = False

    def fit(
        self: Self,
        X: Data,
        y: ArrayLike | None = None,
        validation: Validation | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        feature_names: Iterable[str] | None = None,
        trials: ArrayLike | None = None,
    ) -> Self:
        """X may be a Dataset, which brings its own y, weights and names.

        validation     (X, y) or a Dataset, which turns early stopping on
        sample_weight  a row of weight w counts as w rows
        feature_names  for the columns of an X that has no names of its own
        trials         a number, or one a row: y then counts the successes in so many
                       trials, and the classes are 0 and 1
        """
        settings = self._settings()
        training = examples.checked_examples(X, y, sample_weight, feature_names, trials)
        problem, classes = self._problem(training, settings)
        held_out = None
        if validation is not None:
            given = examples.checked_validation(validation, training.columns)
            numbers = labels.class_numbers(given.labels, classes, "validation y")
            terms = polynomial_terms(given.X, settings.degree, problem.n_logits)
            held_out = Problem(
                terms, numbers, problem.n_logits, sample_weight=given.weights
            )
        fitted = fit(problem, held_out, settings, training.columns.shown)
        return self._keep(fitted, classes, training.columns, had_trials=trials is not None)

    def decision_function(self, X: Data) -> Array:
        """The logits, (m, K). With two classes, (m,): the log odds of `classes_[1]`."""
        z = self._logits(X)
        return z[:, 1] - z[:, 0] if z.shape[1] == 2 else z

    def predict_proba(self, X: Data) -> Array:
        """(m, K), a column for each of `classes_`."""
        return softmax(self._logits(X))

    def predict_log_proba(self, X: Data) -> Array:
        return log_softmax(self._logits(X))

    def predict(self, X: Data, threshold: float | None = None) -> NDArray:
        """The most probable label or, given a threshold, `classes_[1]` wherever its
        probability is above that."""
        z = self._logits(X)
        if threshold is None:
            return self.classes_[z.argmax(axis=1)]
        labels.check_threshold(threshold, len(self.classes_))
        return self.classes_[(softmax(z)[:, 1] > threshold).astype(int)]

    def score(
        self,
        X: Data,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        trials: ArrayLike | None = None,
    ) -> float:
        """The accuracy: the share of rows predicted right. `trials` is as in `fit`."""
        predicted = self.predict(X).astype(object)
        truth = examples.checked_outcomes(X, y, len(predicted), sample_weight, trials)
        # Softmax may simply meet a class that its training rows lacked.
        expects_0_or_1 = self._had_trials or not self._multiclass
        if expects_0_or_1 and labels.could_be_successes(truth.labels, self.classes_):
            raise ValueError(
                "y has labels other than the classes 0 and 1. If it counts successes, pass "
                "trials, as in score(X, y, trials=n); if not, use the labels of the fit."
            )
        if set(truth.labels.tolist()).isdisjoint(self.classes_.tolist()):
            raise ValueError(
                f"y has none of the labels {self.classes_}: use those of the fit."
            )
        is_right = predicted[truth.rows] == truth.labels.astype(object)
        return float(np.average(is_right, weights=truth.weights))

    def summary(self, reference: Hashable = None, level: float = 0.95) -> Summary:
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
        terms = polynomial_names(self._columns.shown, self._degree)
        return Summary(
            f"{self._as_fitted()}: {'' if self.result_.converged else 'not '}converged.",
            ["(intercept)", *terms],
            [classes[k] for k in others],
            classes[r],
            *against_reference(theta, self._findings.covariances, shown, r),
            level,
            note_on(self._findings, terms),
            self._findings.likelihood,
        )

    def __str__(self) -> str:
        if not hasattr(self, "result_"):
            return f"{self!r}, not fitted"
        return f"{self._as_fitted()}, fitted to the classes {self.classes_}\n{self.result_}"

    @property
    def feature_names_in_(self) -> NDArray:
        if not (hasattr(self, "result_") and self._columns.names):
            raise AttributeError("The columns had no names: pass feature_names to fit.")
        return np.array(self._columns.names, dtype=object)

    @property
    def n_iter_(self) -> int:
        require_fit(self)
        return self.result_.n_iterations

    def _settings(self) -> Settings:
        given = {field.name: getattr(self, field.name) for field in fields(Settings)}
        given["degree"] = checked_degree(self.degree)
        return Settings(**given)

    def _problem(self, training: Examples, settings: Settings) -> tuple[Problem, NDArray]:
        """The problem to solve, and the labels that its classes 0, 1, ... stand for."""
        X, y, weights, _ = training
        classes = labels.checked_classes(y, weights, self._multiclass)
        n_logits = len(classes) if self._multiclass else 1
        terms = polynomial_terms(X, settings.degree, n_logits)
        if settings.standardize or not settings.l2:
            check_no_tiny_column(terms)
        numbers = classes.searchsorted(y)
        return Problem(terms, numbers, n_logits, settings.l2, weights), classes

    def _keep(
        self: Self, fitted: Fit, classes: NDArray, columns: Columns, had_trials: bool
    ) -> Self:
        self.classes_, self.result_ = classes, fitted.result
        theta = fitted.result.theta.reshape(fitted.problem.n_terms, fitted.problem.n_logits)
        self.intercept_, self.coef_ = theta[0].copy(), theta[1:].T.copy()
        self.n_features_in_, self._columns = columns.width, columns
        self._findings, self._had_trials = findings(fitted), had_trials
        # The settings may be changed after the fit, so remember what they were.
        self._params_of_fit, self._degree = self.get_params(), int(self.degree)
        return self

    def _as_fitted(self) -> str:
        return repr(with_settings(self, **self._params_of_fit))

    def _theta(self) -> Array:
        """(n + 1, K). Logistic regression is softmax with class 0's weights at zero."""
        require_fit(self)
        theta = np.vstack([self.intercept_, self.coef_.T])
        return theta if self._multiclass else np.hstack([np.zeros_like(theta), theta])

    def _logits(self, X: Data) -> Array:
        theta = self._theta()
        rows = examples.matching_matrix(X, self._columns)
        return logits(polynomial_terms(rows, self._degree, len(self.coef_)), theta)


class LogisticRegression(Model):
    """Two classes: P(classes_[1]) = sigmoid(intercept_ + coef_ . x). See `Model`."""

    _multiclass = False


class SoftmaxRegression(Model):
    """Two or more classes: P = softmax(intercept_ + coef_ @ x). See `Model`."""


def fits_along(model: Self, l2s: Iterable[float], training: Examples) -> Iterator[Self]:
    """The regularization path: a fitted copy of `model` for each l2, from the largest.

    A strong penalty makes an easy problem, and its optimum is near the next one, so each
    fit takes a warm start from those before it.
    """
    copies = [with_settings(model, l2=l2) for l2 in sorted(l2s, reverse=True)]
    all_settings = [copy._settings() for copy in copies]
    # The weakest penalty has the strictest checks.
    problem, classes = model._problem(training, all_settings[-1])
    names, earlier = training.columns.shown, list[Fit]()
    for copy, settings in zip(copies, all_settings, strict=True):
        fitted = fit(replace(problem, l2=settings.l2), None, settings, names, earlier)
        earlier = [*earlier[-2:], fitted]
        yield copy._keep(fitted, classes, training.columns, had_trials=False)
