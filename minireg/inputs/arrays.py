"""Tables of numbers, and the rows' weights: checked, and turned into floats."""

from datetime import date, time, timedelta

import numpy as np
from numpy.typing import NDArray

from ..features import MAX_ENTRIES
from ..support.aliases import Array, Integers
from .frames import DATE_TYPES, column_names, columns_of_type

LARGEST = 1e100  # the Hessian is made of squares, and those must stay within floats
SMALLEST = 1e-100
DATES = (np.datetime64, np.timedelta64, date, time, timedelta)  # pandas' derive from these


def checked_matrix(X: object, name: str = "X") -> Array:
    """Finite floats, rows by columns. A flat sequence is one column."""
    if hasattr(X, "toarray"):
        raise ValueError(
            f"{name} is sparse, which is not supported: pass {name}.toarray()."
        )
    if hasattr(X, "to_arrow") or hasattr(X, "column_names"):  # polars or pyarrow
        # polars would hand over its dates as plain integers.
        _check_no_dates(X, name, columns_of_type(X, DATE_TYPES))
    try:
        cells = unmasked(X)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length: even them up.") from None
    except TypeError:
        raise ValueError(f"{name} mixes dates with numbers: convert the dates.") from None
    if cells.ndim == 1:
        cells = cells[:, None]
    if cells.ndim != 2 or not len(cells):
        fault = "has no rows" if cells.shape[:1] == (0,) else f"has shape {cells.shape}"
        raise ValueError(f"{name} {fault}: pass a table of rows by columns.")
    if not cells.size:
        raise ValueError(
            f"{name} has 0 feature(s) (shape={cells.shape}) while a minimum of 1 is "
            "required: pass at least one column."
        )
    if cells.dtype.kind in "cmMV":
        raise ValueError(
            f"{name} holds {cells.dtype} values. Complex data not supported, nor dates: "
            "convert them to real numbers."
        )
    if cells.dtype.hasobject:  # and so would NumPy, for dates that are mixed with numbers
        is_date = [isinstance(cell, DATES) for cell in cells[0]]
        _check_no_dates(X, name, np.flatnonzero(is_date).tolist())
    try:
        numbers = cells.astype(float, copy=False)
    except (TypeError, ValueError):
        numbers = np.vectorize(_number_or_nan, otypes=[float])(cells)
    flat = numbers.ravel("K")
    if not np.sqrt(np.vdot(flat, flat)) < LARGEST:  # one quick pass clears most tables
        is_bad = ~(abs(numbers) <= LARGEST)
        if is_bad.any():
            (i, j), names = np.argwhere(is_bad)[0], column_names(X)
            raise ValueError(
                f"{name} has {str(cells[i, j]).replace('nan', 'NaN')!r} at row {i}, column "
                f"{repr(names[j]) if names else j}, where a finite number within "
                f"±{LARGEST:g} is needed. Drop or fill missing cells, rescale huge "
                "columns, and turn text into indicator columns (load_csv can)."
            )
    return numbers


def _check_no_dates(X: object, name: str, dates: list[int]) -> None:
    if dates:
        j, names = dates[0], column_names(X)
        raise ValueError(
            f"{name} has dates, times or durations in column "
            f"{repr(names[j]) if names else j}. Convert them to numbers in a unit of your "
            "choice, such as days since the first date."
        )


def first_equal_row(X: Array) -> Integers:
    """For each row, the position of the first row that is equal to it.

    >>> first_equal_row(np.array([[5, 1], [7, 1], [5, 1]])).tolist()
    [0, 1, 0]
    """
    first: dict[bytes, int] = {}
    rows = X + 0.0  # which turns -0.0 into 0.0, so that equal numbers have equal bytes
    return np.array([first.setdefault(row.tobytes(), i) for i, row in enumerate(rows)])


def check_no_tiny_column(X: Array) -> None:
    for j in np.flatnonzero(abs(X[0]) < SMALLEST):
        if X[:, j].any() and abs(X[:, j]).max() < SMALLEST:
            raise ValueError(f"Column {j} is below {SMALLEST:g} throughout: rescale it.")


def check_number_of_logits(n_rows: int, n_classes: int) -> None:
    if n_rows * n_classes > MAX_ENTRIES:
        raise ValueError(
            f"{n_rows:,} rows in {n_classes:,} classes pass the limit of {MAX_ENTRIES:,} "
            "entries in a table: use fewer classes, or fewer rows at a time."
        )


def checked_weights(sample_weight: object, n_rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights = checked_matrix(sample_weight, "sample_weight")
    if weights.shape != (n_rows, 1) or weights.min() < 0 or weights.max() < SMALLEST:
        raise ValueError(
            f"sample_weight must be {n_rows} numbers, one a row: none < 0, not all zero "
            f"or below {SMALLEST:g}."
        )
    return weights.ravel()


def unmasked(values: object) -> NDArray:
    """An array with NaN in any masked cell. np.asarray would use the value under it."""
    if hasattr(values, "filled") and np.ma.is_masked(values):
        return np.ma.filled(np.ma.array(values, dtype=object), np.nan)
    return np.asarray(values)


def _number_or_nan(cell: str | float) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan
