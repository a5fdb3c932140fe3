"""Which inputs can be fitted, and yet are probably not what was meant?

pandas objects are recognized by their attributes, so that pandas is never imported.
"""

import inspect
import warnings
from itertools import combinations
from typing import Any


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """A warning that points at the user's line, however deep in minireg we are."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("minireg."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_of_index_order(**parts: Any) -> None:
    """pandas pairs rows by their index labels, and we pair them by position. The same
    labels in another order are the sign of a table that was sorted on its own."""
    indexes = {name: part.index for name, part in parts.items() if hasattr(part, "iloc")}
    for (first, one), (second, other) in combinations(indexes.items(), 2):
        if not one.equals(other) and set(one) == set(other):
            return warn(
                f"{first} and {second} have the same index labels in a different order, "
                "but rows are paired by position. To pair them by label, pass "
                f"{second}.loc[{first}.index]; if position is right, {second}.to_numpy()."
            )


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
