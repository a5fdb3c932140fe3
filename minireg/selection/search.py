"""How strong should the penalty be, and how high the degree?

Cut the rows into k folds; hold out each in turn, fit on the rest, and average the held-out
log loss. The whole model is refitted each time, standardizing included. Within a fold, each
fit sets out from that of the next stronger penalty, which saves most of its steps. No fit
sets out from another fold's, so nothing about the held-out rows can leak in.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..models import Model, fits_along, inputs
from ..models.dataset import Dataset
from ..models.estimator import with_settings
from ..models.preparation import checked_settings
from ..support.aliases import Array
from ..tables import Report, Table
from .folds import Deck, checked_deck, standard_errors


def cross_validate(
    model: Model,
    X: Any,
    y: Any = None,
    l2s: ArrayLike | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    sample_weight: Any = None,
    counts: bool | None = None,
    trials: Any = None,
    degrees: ArrayLike | None = None,
    verbose: bool = False,
) -> "CrossValidation":
    """Try `model`, which is left as it is, with each of `l2s`: by default 0.001 to 1000.

    counts   whether the weights count repeated rows, which may go to different folds
    trials   as in `fit`: y counts successes, and `counts` is True unless given
    degrees  try every l2 at each of these, on the same folds, and not at the model's own
    verbose  print a line as each fold is done
    """
    y, l2s = after_dataset(X, y, l2s)
    l2s, copies = checked_l2s(l2s), _by_degree(model, degrees)
    deck = checked_deck(X, y, sample_weight, counts, trials)
    searches = [_search(copy, deck, l2s, folds, seed, verbose) for copy in copies]
    lowest = np.array([search.log_loss.min() for search in searches])
    # Losses that agree to within a fit's accuracy tie, and the lower degree wins.
    best = searches[np.isclose(lowest, lowest.min(), rtol=1e-7, atol=0).argmax()]
    return replace(best, rivals=tuple(search for search in searches if search is not best))


def _search(
    model: Model, deck: Deck, l2s: Array, folds: int, seed: int, verbose: bool
) -> "CrossValidation":
    columns, weights = [], []
    for number, held in enumerate(deck.folds(folds, seed), 1):
        fits = fits_along(model, l2s.tolist(), *deck.rows(deck.cards - held), deck.names)
        judge = deck.judge(held, model.degree)
        losses = [judge(fit) for fit in fits][::-1]  # they came strongest first
        columns.append(losses)
        weights.append(deck.weight(held))
        if verbose:
            print(
                f"Degree {model.degree}, fold {number} of {folds}: lowest log loss "
                f"{min(losses):.4g}, at l2 = {l2s[np.argmin(losses)]:.4g}",
                flush=True,
            )
    mean, alone = np.average(columns, axis=0, weights=weights), deck.classes[deck.alone]
    return CrossValidation(l2s, mean, np.transpose(columns), alone.tolist(), model.degree)


def _by_degree(model: Model, degrees: ArrayLike | None) -> list[Model]:
    """A copy for each, from the lowest."""
    settings = with_settings(model, l2=0).get_params()  # its own l2 is never used
    listed = [model.degree] if degrees is None else np.ravel(degrees).tolist()
    if not listed:
        raise ValueError("degrees is empty: list some, such as [1, 2, 6], or leave it out.")
    checked = {checked_settings(settings | {"degree": d})["degree"] for d in listed}
    return [with_settings(model, degree=degree) for degree in sorted(checked)]


def after_dataset(X: Any, y: Any, following: Any) -> tuple[Any, Any]:
    """(y, the argument that follows it). A Dataset fills the places of both X and y, so in
    f(model, dataset, [1, 10]) the list is not the labels."""
    if isinstance(X, Dataset) and X.y is not None and following is None:
        if not np.array_equal(X.y, y):
            return None, y
    return y, following


def checked_l2s(l2s: ArrayLike | None) -> Array:
    if l2s is None:
        return np.logspace(-3, 3, 13)
    return np.unique(inputs.checked_matrix(np.ravel(l2s), "l2s"))


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Report):
    """The figures are those of `best_degree`. `by_degree` has such a report for each."""

    l2s: Array  # in rising order
    log_loss: Array  # over all the held-out rows, for each l2
    fold_losses: Array  # a row for each l2, a column for each fold
    never_held_out: list[Any]  # the classes that have a single row
    best_degree: int | None = None  # None in a pickle of release 0.1.0
    rivals: tuple["CrossValidation", ...] = ()  # the searches at the other degrees

    @property
    def best_l2(self) -> float:
        return float(self.l2s[self.log_loss.argmin()])

    @property
    def standard_errors(self) -> Array:
        """Of `log_loss`, from the spread between the folds."""
        return standard_errors(self.fold_losses)

    @property
    def by_degree(self) -> dict[Any, "CrossValidation"]:
        searches = {s.best_degree: s for s in (replace(self, rivals=()), *self.rivals)}
        return dict(sorted(searches.items()))

    @property
    def degrees(self) -> list[Any]:
        return list(self.by_degree)

    def _blocks(self) -> Iterator[str | Table]:
        folds = self.fold_losses.shape[1]
        if self.rivals:
            yield f"Best degree over {folds} folds: {self.best_degree}"
            table = [["degree", "best l2", "log loss", "std. error"]]
            for degree, search in self.by_degree.items():
                table.append([str(degree), *search._rows()[search.log_loss.argmin()]])
            yield table
        where = f"at degree {self.best_degree}" if self.rivals else f"over {folds} folds"
        yield f"Best l2 {where}: {self.best_l2:.4g}"
        yield [["l2", "log loss", "std. error"], *self._rows()]
        if self.best_l2 and self.best_l2 in self.l2s[[0, -1]]:
            yield "The best is at an end of the range: try l2s beyond it."
        if self.never_held_out:
            yield f"Never held out, having one row each: the classes {self.never_held_out}."

    def _rows(self) -> Table:
        rows = np.column_stack([self.l2s, self.log_loss, self.standard_errors])
        return [[f"{x:.4g}" for x in row] for row in rows]
