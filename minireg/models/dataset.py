"""What every loader returns."""

from dataclasses import dataclass

from numpy.typing import NDArray

from ..support.aliases import Array


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    X: Array
    y: NDArray
    feature_names: list[str]
    source: str
    n_dropped: int = 0  # rows left out for their missing cells

    def __repr__(self) -> str:
        dropped = (
            f" ({self.n_dropped:,} dropped for missing cells)" if self.n_dropped else ""
        )
        return f"{self.source}: {len(self.y):,} rows{dropped} of {self.feature_names}"
