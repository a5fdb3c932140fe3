"""How strong should the penalty be?

The training loss always prefers none, so we ask rows that the fit has not seen. Cut the
rows into k folds; hold out each in turn, fit on the rest, and average the held-out log
loss. The whole model is refitted each time, standardizing included, so nothing about the
held-out rows can leak in.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .metrics import evaluate
from .models import Model
from .models.estimator import with_settings
from .models.inputs import checked_labels, checked_matrix, checked_weights
from .splitting import stratified_folds
from .support.aliases import Array
from .tables import Report, Table


def cross_validate(
    model: Model,
    X: Any,
    y: Any,
    l2s: ArrayLike | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    sample_weight: Any = None,
) -> "CrossValidation":
    """Try `model`, which is left as it is, with each of `l2s`: by default 0.001 to 1000."""
    X, l2s = checked_matrix(X), checked_l2s(l2s)
    y, weights = checked_labels(y, len(X)), checked_weights(sample_weight, len(X))
    weights = np.ones(len(X)) if weights is None else weights
    if not weights.all():
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
    classes, numbers, counts = np.unique(y, return_inverse=True, return_counts=True)
    # The only row of a class cannot be held out: the fit would not know the class.
    fold, can_leave = np.full(len(y), -1), counts[numbers] > 1
    if not (isinstance(folds, int | np.integer) and 2 <= folds <= can_leave.sum()):
        raise ValueError(f"folds is {folds!r}: use an integer from 2 to {can_leave.sum()}.")
    fold[can_leave] = stratified_folds(numbers[can_leave], folds, seed)
    losses = np.empty((len(l2s), folds))
    for k in range(folds):
        out = fold == k
        X_in, y_in, X_out, y_out = X[~out], y[~out], X[out], y[out]
        for i, l2 in enumerate(l2s):
            fitted = with_settings(model, l2=l2).fit(
                X_in, y_in, sample_weight=weights[~out]
            )
            losses[i, k] = evaluate(
                fitted, X_out, y_out, sample_weight=weights[out]
            ).log_loss
    mean = np.average(
        losses, axis=1, weights=np.bincount(fold[can_leave], weights[can_leave])
    )
    return CrossValidation(l2s, mean, losses, classes[counts == 1].tolist())


def checked_l2s(l2s: ArrayLike | None) -> Array:
    values = np.logspace(-3, 3, 13) if l2s is None else checked_matrix(np.ravel(l2s), "l2s")
    return np.unique(values)


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Report):
    l2s: Array  # in rising order
    log_loss: Array  # over all the held-out rows, for each l2
    fold_losses: Array  # a row for each l2, a column for each fold
    never_held_out: list[Any]  # the classes that have a single row

    @property
    def best_l2(self) -> float:
        return float(self.l2s[self.log_loss.argmin()])

    @property
    def standard_errors(self) -> Array:
        """Of `log_loss`, from the spread between the folds."""
        return self.fold_losses.std(axis=1, ddof=1) / np.sqrt(self.fold_losses.shape[1])

    def _blocks(self) -> Iterator[str | Table]:
        yield f"Best l2 over {self.fold_losses.shape[1]} folds: {self.best_l2:.4g}"
        rows = np.column_stack([self.l2s, self.log_loss, self.standard_errors])
        yield [
            ["l2", "log loss", "std. error"],
            *([f"{x:.4g}" for x in row] for row in rows),
        ]
        if self.best_l2 > 0 and self.best_l2 in self.l2s[[0, -1]]:
            yield "The best is at an end of the range: try l2s beyond it."
        if self.never_held_out:
            yield f"Never held out, having one row each: the classes {self.never_held_out}."
