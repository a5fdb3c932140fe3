"""What does a table carry besides its numbers? Its names, labels and weights.

A model, a score or a plot takes a Dataset wherever it takes X, or X and y.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..support.aliases import Array


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    X: Array
    y: NDArray | Any  # None if the rows have no labels
    feature_names: list[str]
    source: str
    n_dropped: int = 0  # rows left out for their missing cells
    sample_weight: Array | None = None
    recipe: Any = None  # how load_csv read it, for `like`

    def rows(self, indices: Any) -> "Dataset":
        """The rows that positions, a mask or a slice pick out, in the same columns."""
        kept = np.atleast_1d(np.arange(len(self.X))[indices])
        X, y, weights = (
            None if part is None else take_rows(part, kept)
            for part in (self.X, self.y, self.sample_weight)
        )
        return replace(self, X=X, y=y, sample_weight=weights, n_dropped=0)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        weighted = "" if self.sample_weight is None else " weighted"
        unlabelled = " unlabelled" if self.y is None else ""
        dropped = (
            f" ({self.n_dropped:,} dropped for missing cells)" if self.n_dropped else ""
        )
        rows = f"{len(self.X):,}{weighted}{unlabelled} rows{dropped}"
        return f"{self.source}: {rows} of {self.feature_names}"


def take_rows(table: Any, rows: NDArray) -> Any:
    """A DataFrame stays a DataFrame, and so keeps its column names."""
    return table.iloc[rows] if hasattr(table, "iloc") else np.asanyarray(table)[rows]
