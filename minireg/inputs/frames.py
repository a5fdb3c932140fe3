"""DataFrames and Series, of pandas, polars or pyarrow.

They are recognized by their attributes, so that none of those packages is imported. That
is also why their type is `Any`.
"""

from numbers import Integral
from typing import Any

import numpy as np

from ..support.aliases import Array, Integers

# How the three packages begin the names of these types of column, in lower case.
DATE_TYPES = ("date", "time", "duration")
CATEGORY_TYPES = ("categor", "enum", "dictionary")


def column_names(X: Any) -> list[str] | None:
    """A DataFrame's. pyarrow's `columns` are the values, so it has `column_names` too."""
    names = getattr(X, "column_names", getattr(X, "columns", None))
    return None if names is None else [str(name) for name in names]


def series_name(X: Any) -> str | int | None:
    """The name of a lone column, or the number that pandas gives to one without a name."""
    name = None if hasattr(X, "columns") else getattr(X, "name", None)
    if hasattr(X, "iloc"):
        if X.shape[1:] == (1,):
            name = X.columns[0]
        # A Series of one entry may be a row, and then its number is that of the row.
        if isinstance(name, Integral) and X.shape != (1,):
            return int(name)
    return name if name and isinstance(name, str) else None


def columns_of_type(X: Any, types: tuple[str, ...]) -> list[int]:
    """Their positions. A Series is one column, and an array or a list has none."""
    if hasattr(X, "column_names"):  # pyarrow
        declared = X.schema.types
    elif hasattr(X, "columns"):
        declared = getattr(X, "dtypes", [])
    elif hasattr(X, "dtype") and not isinstance(X, np.ndarray):
        declared = [X.dtype]
    else:
        declared = [X.type] if hasattr(X, "to_pylist") else []
    wanted = {each for each in set(declared) if str(each).lower().startswith(types)}
    return [j for j, each in enumerate(declared) if each in wanted] if wanted else []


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
