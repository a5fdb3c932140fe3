"""How do a file's columns become a Dataset, and a second file's one just like it?

A Dataset keeps the recipe that it was read by, and `like` makes that the default.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..features import MAX_ENTRIES
from ..inputs.dataset import Dataset, abbreviated
from .csv_columns import Column, Recipe
from .csv_layout import ID, CsvFile, FileError, as_float, is_number


def dataset_of(columns: dict[int, Column], recipe: Recipe, without_ids: bool) -> Dataset:
    """The rows that have no missing cell."""
    kept = ~np.any([np.isnan(column.values) for column in columns.values()], axis=0)
    if not kept.any():
        fault = "every row has a missing cell" if len(kept) else "there are no data rows"
        raise FileError(f"as a whole: {fault}. Check the columns and the header.")
    for column in columns.values():
        column.values = np.asarray(column.values)[kept]
    features, ids, stated = list(recipe.features), [], recipe.categorical
    while without_ids and _is_id(columns[features[0]], len(kept)):
        ids.append(recipe.names[features.pop(0)])
        if not features:
            raise FileError(f"features: there are only the ids {ids}. List the features.")
    y, y_column, weights = None, None, None
    if recipe.target is not None:
        y, y_column = _labels(columns[recipe.target]), columns[recipe.target].place
    if recipe.weight is not None and (weights := columns[recipe.weight].values).min() < 0:
        raise FileError(f"{columns[recipe.weight].place}: use weights of 0 or more.")
    levels = {j: _levels(columns[j], stated[j]) for j in features if j in stated}
    recipe = replace(recipe, features=features, categorical=levels)
    X, names = _matrix(columns, recipe)
    return Dataset(X, y, names, "", int((~kept).sum()), weights, recipe, y_column, (*ids,))


def _labels(column: Column) -> NDArray:
    if column.is_text:
        return np.array(list(column.codes))[column.values.astype(int)]
    is_whole = not (column.values % 1).any() and abs(column.values).max() < 2**53
    return column.values.astype(int if is_whole else float)


def _is_id(column: Column, n_rows: int) -> bool:
    """Whether it is named as an id, and counts the rows: in order, or with few gaps."""
    values = column.values
    if column.is_text or not ID.search(column.name) or (values % 1).any():
        return False
    is_distinct = len(np.unique(values)) > 0.9 * len(values)
    return is_distinct and (
        np.diff(values).min(initial=0) >= 0 or np.ptp(values) < 2 * n_rows
    )


def _levels(column: Column, baseline: Any) -> list[str]:
    """The known levels, or else those of the rows that were kept, the baseline first."""
    texts = list(column.codes)
    found = sorted(texts[int(code)] for code in np.unique(column.values))
    found.sort(key=lambda text: as_float(text) if is_number(text) else np.inf)
    if column.known:
        if unseen := [text for text in found if text not in column.known]:
            raise FileError(
                f"line {column.lines[unseen[0]]}, {column.place}: the levels are "
                f"{abbreviated(column.known)}, and not {abbreviated(unseen)}. "
                "Correct or remove those rows."
            )
        return column.known
    baseline = found[0] if baseline is None else str(baseline)
    if baseline not in found:
        raise FileError(f"{column.place}: no baseline {baseline!r}. Use one of {found}.")
    return [baseline, *(text for text in found if text != baseline)]


def _matrix(columns: dict[int, Column], recipe: Recipe) -> tuple[NDArray, list[str]]:
    """X and its names. Each level but the baseline gets a column of 1s and 0s."""
    parts: list[tuple[str, Column, str | None]] = []  # a name, a source, a level to mark
    for j in recipe.features:
        name, column = recipe.names[j], columns[j]
        if j in recipe.categorical:
            baseline, *others = recipe.categorical[j]
            parts += [(f"{name}={text} (vs {baseline})", column, text) for text in others]
        else:
            parts.append((name, column, None))
    if len(column.values) * len(parts) > MAX_ENTRIES:
        raise FileError(f"X: over the limit of {MAX_ENTRIES:,} entries. Group rare levels.")
    X = np.empty((len(column.values), len(parts)), order="F")
    for k, (_, column, text) in enumerate(parts):
        X[:, k] = column.values if text is None else column.values == column.codes[text]
    return X, [name for name, _, _ in parts]


def recipe_of(like: Dataset) -> Recipe:
    """Its own recipe, or else that of a file of its features and then unnamed labels."""
    if not isinstance(like, Dataset):
        raise ValueError("like must be a Dataset, such as the one that you trained on.")
    if isinstance(like.recipe, Recipe):
        return like.recipe
    found: dict[str, list[str]] = {}  # each column's levels, as far as the names tell
    for feature in map(str, like.feature_names):
        if indicator := re.fullmatch(r"(.*?)=(.*) \(vs (.*)\)", feature):
            found.setdefault(indicator[1], [indicator[3]]).append(indicator[2])
        else:
            found[feature] = []
    levels = {j: known for j, known in enumerate(found.values()) if known}
    target, names = (None, [*found]) if like.y is None else (len(found), [*found, ""])
    return Recipe(target, None, range(len(found)), levels, {}, None, names)


def following(like: Dataset, asked: Recipe, table: CsvFile) -> Recipe:
    """What was `asked`, and for the rest the first file's recipe, matched by name."""
    first = recipe_of(like)
    table.names = _same_names(first, table)
    here, there = {None, *table.names}, {*first.names}
    name: dict = {None: None} | dict(enumerate(first.names))
    target, weight = asked.target, asked.weight
    if target == -1:
        target = name[first.target]
    if target == "" and table.header:  # labels of no known name: the column left over
        spare = [other for other in table.names if other not in there]
        if len(spare) != 1:
            raise FileError("like: its labels have no name. Pass target by name, or None.")
        [target] = spare
    if weight is None and name[first.weight] in here:
        weight = name[first.weight]
    levels = {name[j]: known for j, known in first.categorical.items()}
    classes = () if like.y is None else np.unique(like.y)
    labels = [label for label in classes if isinstance(label, str)]
    if labels and target is not None:
        levels[target] = labels  # so that "1" stays text, and "YES" may be "yes"
    codes = {name[j]: c for j, c in first.missing.items() if name[j] in here}
    features = asked.features or [name[j] for j in first.features]
    case = first.ignore_case if asked.ignore_case is None else asked.ignore_case
    return Recipe(
        target, weight, features, asked.categorical | levels, codes | asked.missing, case
    )


def _same_names(first: Recipe, table: CsvFile) -> list[str]:
    """The columns as the first file spelled them. With no header, they go by position."""
    if table.header:
        spelled = {n.casefold(): n for n in first.names} | {n: n for n in first.names}
        return [spelled.get(n) or spelled.get(n.casefold(), n) for n in table.names]
    for names in first.names, [n for j, n in enumerate(first.names) if j != first.target]:
        if len(names) == len(table.names):
            return names
    raise FileError(
        f"like: this file has no header and {len(table.names)} columns, but the first had "
        f"{len(first.names)}. Give both a header, or the same columns."
    )
