"""DataFrames and Series, of pandas, polars or pyarrow.

They are recognized by their attributes, so that none of those packages is imported. That
is also why their type is `Any`.
"""

from itertools import combinations
from typing import Any

import numpy as np

from ..support.aliases import Array, Integers
from ..support.warning import warn


def column_names(X: Any) -> list[str] | None:
    """A DataFrame's. pyarrow's `columns` are the values, so it has `column_names` too."""
    names = getattr(X, "column_names", getattr(X, "columns", None))
    return None if names is None else [str(name) for name in names]


def series_name(X: Any) -> str | None:
    name = None if hasattr(X, "columns") else getattr(X, "name", None)
    return name if name and isinstance(name, str) else None


def take_rows(table: Any, rows: Integers) -> Any:
    """A DataFrame stays a DataFrame, and so keeps its column names."""
    if hasattr(table, "iloc"):  # pandas
        return table.iloc[rows]
    if hasattr(table, "column_names"):  # pyarrow
        return table.take(rows)
    if hasattr(table, "to_arrow"):  # polars
        return table[rows]
    return np.asanyarray(table)[rows]


def in_the_form_of(X: Any, rows: Array) -> Any:
    """Made-up rows in the same kind of table as X, which is what its model expects."""
    if hasattr(X, "column_names"):
        return type(X).from_arrays(list(rows.T), X.column_names)
    if hasattr(X, "columns"):
        frame = type(X)(rows)
        frame.columns = X.columns
        return frame
    if hasattr(X, "iloc"):
        return type(X)(rows.ravel(), name=X.name)
    return rows.ravel() if np.ndim(X) == 1 else rows


def warn_of_index_order(**parts: Any) -> None:
    """pandas pairs rows by their index labels, and we pair them by position. The same
    labels in another order are the sign of a table that was sorted on its own."""
    indexes = {name: part.index for name, part in parts.items() if hasattr(part, "iloc")}
    for (first, one), (second, other) in combinations(indexes.items(), 2):
        if not one.equals(other) and set(one) == set(other):
            warn(
                f"{first} and {second} have the same index labels in a different order, "
                "but rows are paired by position. To pair them by label, pass "
                f"{second}.loc[{first}.index]; if position is right, {second}.to_numpy()."
            )
            return


def warn_of_categories(X: Any) -> None:
    """A category of 1, 2, 3 would get one slope. With two levels, that is right."""
    if not hasattr(X, "iloc"):
        return
    kinds = X.dtypes.items() if hasattr(X, "columns") else [(X.name or "X", X.dtype)]
    if names := [name for name, kind in kinds if len(getattr(kind, "categories", ())) > 2]:
        warn(
            f"The category column(s) {names} are read as numbers, with one slope each. "
            "For a weight for each level, use pandas.get_dummies(X, drop_first=True); "
            "if the slope is meant, astype(float)."
        )
