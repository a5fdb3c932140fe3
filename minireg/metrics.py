"""Is the model any good? Ask on rows that it has not seen, and ask more than one way.

Accuracy flatters when a class is rare, so it stands beside the baseline: the accuracy of
always naming the commonest class. Log loss judges the probabilities themselves.

    precision = of the rows predicted to be in a class, the share that are
    recall    = of the rows in a class, the share predicted to be
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .models import Model
from .models.inputs import checked_labels, checked_weights, class_numbers
from .support.aliases import Array
from .tables import Report, Table


def evaluate(
    model: Model,
    X: Any,
    y: Any,
    *,
    threshold: float | None = None,
    sample_weight: Any = None,
) -> "Evaluation":
    """Judge a fitted model on these rows. `threshold` is that of `model.predict`."""
    log_p = model.predict_log_proba(X)
    labels = model.predict(X) if threshold is None else model.predict(X, threshold)
    classes, (m, K) = model.classes_, log_p.shape
    true = class_numbers(checked_labels(y, m), classes)
    predicted = classes.searchsorted(labels)
    weights = checked_weights(sample_weight, m)
    confusion = np.bincount(true * K + predicted, weights, K * K).reshape(K, K)
    log_loss = -np.average(log_p[np.arange(m), true], weights=weights)
    return Evaluation(classes, confusion, float(log_loss), threshold)


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Report):
    """`confusion[i, j]` counts the rows of `classes[i]` predicted as `classes[j]`.

    Precision and recall have an entry a class, which is NaN for a share of no rows.
    """

    classes: NDArray
    confusion: NDArray
    log_loss: float
    threshold: float | None

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def baseline(self) -> float:
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())

    @property
    def precision(self) -> Array:
        return self._share_right(axis=0)

    @property
    def recall(self) -> Array:
        return self._share_right(axis=1)

    def _share_right(self, axis: int) -> Array:
        totals = self.confusion.sum(axis)
        return self.confusion.diagonal() / np.where(totals > 0, totals, np.nan)

    def _blocks(self) -> Iterator[str | Table]:
        yield (
            f"Accuracy {self.accuracy:.1%}, against {self.baseline:.1%} for always naming "
            f"the commonest class. Log loss {self.log_loss:.4g}."
        )
        if self.threshold is not None:
            yield f"Predicts {self.classes[1]} above a probability of {self.threshold:g}."
        table = [
            ["true class", *(f"predicted {c}" for c in self.classes), "precision", "recall"]
        ]
        columns = self.classes, self.confusion, self.precision, self.recall
        for label, counts, *shares in zip(*columns, strict=True):
            percents = ("-" if np.isnan(share) else f"{share:.1%}" for share in shares)
            table.append([str(label), *(f"{count:.7g}" for count in counts), *percents])
        yield table
