"""The front door. Whatever users pass leaves here as clean arrays, or as a clear error.

Rows and columns in messages count from 0, as indexing does. A few messages hold a stock
phrase, such as "Reshape your data", by which scikit-learn's checks recognize them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..support.aliases import Array
from .cautions import warn_of_index_order
from .dataset import Dataset

LARGEST = 1e100  # curvature is made of squares, and those must stay within floats
SMALLEST = 1e-100


class Columns(NamedTuple):
    """What a model remembers of its training table, to check new rows against."""

    width: int
    names: list[str] | None

    @property
    def shown(self) -> list[str]:
        return self.names or default_names(self.width)


def unpacked(
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    feature_names: Any = None,
    trials: Any = None,
) -> tuple[Any, Any, Any, Any]:
    """(X, y, sample_weight, feature_names), still unchecked, out of a Dataset if X is one.

    As the parts meet here, so does the warning of pandas indexes that are out of step.
    """
    if isinstance(y, Dataset):
        raise ValueError(
            "y is a Dataset. A Dataset stands for both X and y, so pass the arguments "
            "after it by name, as in fit(train, validation=held_out)."
        )
    warn_of_index_order(X=X, y=y, sample_weight=sample_weight, trials=trials)
    if not isinstance(X, Dataset):
        return X, y, sample_weight, feature_names

    def either(name: str, given: Any) -> Any:
        own = getattr(X, name, None)
        if own is not None and given is not None and not np.array_equal(own, given):
            raise ValueError(
                f"The Dataset has its own {name}, and another was given. Leave that out "
                "and pass later arguments by name, or pass dataset.X for the Dataset."
            )
        return given if own is None else own

    return (
        X.X,
        either("y", y),
        either("sample_weight", sample_weight),
        either("feature_names", feature_names),
    )


def checked_matrix(X: Any, name: str = "X") -> Array:
    """Finite floats, rows by columns. A flat sequence is one column."""
    if hasattr(X, "toarray"):
        raise ValueError(
            f"{name} is sparse, which is not supported: pass {name}.toarray()."
        )
    try:
        cells = np.asarray(_unmasked(X))
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length: even them up.") from None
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
    try:
        numbers = cells.astype(float, copy=False)
    except (TypeError, ValueError):
        numbers = np.vectorize(_number_or_nan, otypes=[float])(cells)
    flat = numbers.ravel("K")
    if not np.sqrt(np.vdot(flat, flat)) < LARGEST:  # one quick pass clears most tables
        for i, j in np.argwhere(~(abs(numbers) <= LARGEST)):
            names = column_names(X)
            raise ValueError(
                f"{name} has {str(cells[i, j]).replace('nan', 'NaN')!r} at row {i}, column "
                f"{repr(names[j]) if names else j}, where a finite number within "
                f"±{LARGEST:g} is needed. Drop or fill missing cells, rescale huge "
                "columns, and turn text into indicator columns (load_csv can)."
            )
    return numbers


def refuse_tiny_columns(X: Array) -> None:
    for j in np.flatnonzero(abs(X[0]) < SMALLEST):
        if X[:, j].any() and abs(X[:, j]).max() < SMALLEST:
            raise ValueError(f"Column {j} is below {SMALLEST:g} throughout: rescale it.")


def column_names(X: Any) -> list[str] | None:
    """A Dataset's names, or a DataFrame's, found without importing pandas."""
    if isinstance(X, Dataset):
        return [str(name) for name in X.feature_names]
    return [str(name) for name in X.columns] if hasattr(X, "columns") else None


def default_names(n_columns: int) -> list[str]:
    return [f"x{j + 1}" for j in range(n_columns)]


def checked_names(X: Any, given: Any, n_columns: int) -> list[str] | None:
    own = column_names(X)
    if given is None:
        return own
    names = [str(name) for name in given]
    if isinstance(given, str) or len(names) != n_columns or own not in (None, names):
        raise ValueError(
            f"feature_names must list the {n_columns} columns of X. "
            "Leave it out for a DataFrame, which has its own."
        )
    return names


def matching_matrix(
    X: Any, names: list[str] | None, n_columns: int, name: str = "X"
) -> Array:
    """New rows, which must have the columns of the training rows, in the same order."""
    own, remedy = column_names(X), "Select those, in that order."
    if isinstance(X, Dataset):
        X, remedy = X.X, "Read the file with load_csv(path, like=the training Dataset)."
    if own and (own != names if names else len(own) != n_columns):
        raise ValueError(
            f"{name} has the columns {own}, but the fit had "
            f"{names or f'{n_columns} column(s)'}. {remedy}"
        )
    rows = checked_matrix(X, name)
    if rows.shape[1] != n_columns:
        raise ValueError(
            f"{name} has {rows.shape[1]} column(s), but the fit had {n_columns}. "
            "Reshape your data to those columns; a single row is written [[a, b, ...]]."
        )
    return rows


def checked_labels(y: Any, n_rows: int, name: str = "y") -> NDArray:
    """One label a row, none of them missing."""
    if y is None:
        raise ValueError(
            f"This requires {name} to be passed, but the target {name} is None. "
            "Pass the labels, or a Dataset that was loaded with a target."
        )
    labels = cells = np.asarray(_unmasked(y))
    if labels.shape not in [(n_rows,), (n_rows, 1)]:
        raise ValueError(
            f"The lengths differ: X has {n_rows} rows but {name} has shape {labels.shape}. "
            "Pass one label for each row (of one-hot rows, take the argmax)."
        )
    if labels.dtype.kind in "US" and not isinstance(y, np.ndarray):
        cells = np.asarray(y, dtype=object)  # NumPy has turned any NaN or 1 into text
    if cells.dtype.hasobject:
        missing = np.array([_is_missing(label) for label in cells.flat])
    else:
        missing = cells == "" if cells.dtype.kind == "U" else cells != cells
    if missing.any():
        row = missing.argmax()
        raise ValueError(
            f"{name} has a missing label at row {row}: drop or label that row."
        )
    if cells.dtype.hasobject:
        is_text = [isinstance(label, str | bytes) for label in set(cells.flat)]
        if any(is_text) and not all(is_text):
            raise ValueError(
                f"{name} mixes text with numbers: make the labels all one kind."
            )
    # NumPy 1.24.0 can store True as a byte other than 1, which sorts as a third class.
    return labels.ravel() != 0 if labels.dtype == bool else labels.ravel()


def class_numbers(labels: NDArray, classes: NDArray, name: str = "y") -> NDArray[np.intp]:
    """Each label's position among the classes of the training rows."""
    position = {label: k for k, label in enumerate(classes.tolist())}
    try:
        return np.array([position[label] for label in labels.tolist()], dtype=np.intp)
    except KeyError as unseen:
        counted = list(position) == [0, 1] and labels.dtype.kind in "iuf"
        raise ValueError(
            f"{name} has the label {unseen}, which the training rows never had (theirs are "
            f"{classes}). Mend it, or split with stratify=True."
            + " If it counts successes, use evaluate(..., trials=n)."
            * counted
        ) from None


def checked_validation(
    validation: Any, columns: Columns
) -> tuple[Array, NDArray, Array | None]:
    """Its rows, which must match the training rows, its labels and its weights."""
    if isinstance(validation, Dataset):
        validation = validation, None
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise ValueError("validation must be a Dataset or a pair: pass validation=(X, y).")
    _, y, weights, _ = unpacked(*validation)
    rows = matching_matrix(validation[0], columns.names, columns.width, "validation X")
    labels = checked_labels(y, len(rows), "validation y")
    return rows, labels, checked_weights(weights, len(rows))


def checked_weights(sample_weight: Any, n_rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights = checked_matrix(sample_weight, "sample_weight")
    if weights.shape != (n_rows, 1) or weights.min() < 0 or weights.max() < SMALLEST:
        raise ValueError(
            f"sample_weight must be {n_rows} numbers, one a row: none < 0, not all zero."
        )
    return weights.ravel()


def check_threshold(threshold: float, n_classes: int) -> None:
    if n_classes != 2 or not 0 <= threshold <= 1:
        raise ValueError("A threshold needs two classes, and must be from 0 to 1.")


def _unmasked(values: Any) -> Any:
    """np.asarray would drop a mask, and use the values under it."""
    masked = hasattr(values, "filled") and np.ma.is_masked(values)
    return values.astype(object).filled(np.nan) if masked else values


def _number_or_nan(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan


def _is_missing(label: Any) -> bool:
    """None, blank text, or anything that does not equal itself (NaN, pandas' NA)."""
    if isinstance(label, str):
        return not label.strip()
    return label is None or str(label == label) != "True"
