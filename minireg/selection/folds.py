"""Which rows does each fold hold out?

We deal *cards*, class by class, so that every fold gets its share of each class. A row is
usually one card, whatever its weight. But in a table of counts, a row stands for many
people. Held out whole, it leaves the fit with nobody like them, and the strongest penalty
wins. So with `counts=True` a row of weight w is w cards, which go their separate ways.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..losses import logistic_loss, softmax_loss
from ..models import Model, SoftmaxRegression, inputs
from ..models.cautions import warn, warn_of_categories
from ..models.counts import (
    MAX_LISTED,
    Cards,
    checked_cards,
    could_be_counts,
    drawn_by_class,
)
from ..models.preparation import expanded
from ..models.targets import USE_TRIALS, checked_classes, counted_rows
from ..objectives import logits
from ..splitting import stratified_folds
from ..support.aliases import Array


class Deck(NamedTuple):
    """The checked rows. Any part of them is given as so many cards of each row."""

    X: Array
    numbers: NDArray[np.intp]  # of the rows' classes
    classes: NDArray
    names: list[str] | None
    cards: Cards
    card_weights: Array

    def per_class(self, cards: Cards) -> Cards:
        return np.bincount(self.numbers, cards).astype(np.int64)

    @property
    def alone(self) -> NDArray[np.bool_]:
        """The classes of one card. Were that held out, the fit would not know the class."""
        return self.per_class(self.cards) == 1

    def folds(self, n_folds: int, seed: int) -> Iterator[Cards]:
        """The cards that each fold holds out."""
        free = np.where(self.alone[self.numbers], 0, self.cards)
        self._check(n_folds, int(free.sum()))
        if free.sum() <= max(MAX_LISTED, len(free)):
            row_of_card = np.repeat(np.arange(len(free)), free)
            fold = stratified_folds(self.numbers[row_of_card], n_folds, seed)
            for k in range(n_folds):
                yield np.bincount(row_of_card[fold == k], minlength=len(free))
        else:  # the same deal: in the pile sorted by class, a fold gets every n-th card
            edges = np.r_[0, self.per_class(free).cumsum()]
            random = np.random.RandomState(seed)
            for k in range(n_folds):
                quotas = np.diff((edges + k) // n_folds)
                held = drawn_by_class(free, self.numbers, quotas, random)
                free = free - held
                yield held

    def rows(self, cards: Cards) -> tuple[Array, NDArray, Array | None]:
        """(X, y, sample_weight). Weights of 1 would only slow the fit."""
        kept = np.flatnonzero(cards)
        weights = cards[kept] * self.card_weights[kept]
        labels = self.classes[self.numbers[kept]]
        return self.X[kept], labels, None if (weights == 1).all() else weights

    def weight(self, cards: Cards) -> float:
        return float(cards @ self.card_weights)

    def judge(self, cards: Cards, degree: int) -> Callable[[Model], float]:
        """fit -> its log loss on these cards, whose terms are made only once."""
        rows, _, weights = self.rows(cards)
        terms = expanded(rows, degree, len(self.classes))
        numbers = self.numbers[cards.nonzero()]

        def log_loss(fit: Model) -> float:
            z = logits(terms, fit.result_.theta)
            loss = softmax_loss if isinstance(fit, SoftmaxRegression) else logistic_loss
            return loss(z, numbers, weights)[0]

        return log_loss

    def _check(self, n_folds: int, n_free: int) -> None:
        if not (isinstance(n_folds, int | np.integer) and n_folds >= 2):
            raise ValueError(f"folds is {n_folds!r}: use an integer, 2 or more.")
        if n_folds <= n_free:
            return
        if self.alone.sum() > n_free:
            raise ValueError(
                f"The target y has {self.alone.sum()} values that occur only once, like a "
                f"continuous measurement or an ID. Group them into classes. {USE_TRIALS}"
            )
        raise ValueError(f"folds is {n_folds}: use an integer from 2 to {n_free}.")


def standard_errors(fold_losses: Array) -> Array:
    """Of the mean of each row, from the spread between the folds in its columns."""
    return fold_losses.std(axis=1, ddof=1) / np.sqrt(fold_losses.shape[1])


def checked_deck(
    X: Any, y: Any, sample_weight: Any, counts: bool | None, trials: Any = None
) -> Deck:
    X, y, sample_weight, names = inputs.unpacked(X, y, sample_weight, trials=trials)
    rows = inputs.checked_matrix(X)
    warn_of_categories(X)
    names = inputs.checked_names(X, names, rows.shape[1])
    weights = inputs.checked_weights(sample_weight, len(rows))
    if trials is not None and y is not None:
        rows, y, weights = counted_rows(rows, y, trials, weights)
        counts = True if counts is None else counts
    labels = inputs.checked_labels(y, len(rows))
    weights = np.ones(len(rows)) if weights is None else weights
    cards = checked_cards(weights, counts)
    if counts is None and could_be_counts(weights):
        warn(
            "The weights are whole numbers, and each row is held out whole. If they count "
            "repeated rows, pass counts=True to deal them among the folds; if they do "
            "not, pass counts=False."
        )
    if not cards.all():  # a row of weight 0 is no row
        kept = np.flatnonzero(cards)
        rows, labels, weights, cards = rows[kept], labels[kept], weights[kept], cards[kept]
    classes = checked_classes(labels, weights, multiclass=True)
    numbers = classes.searchsorted(labels)
    return Deck(rows, numbers, classes, names, cards, weights / cards)
