"""Which of a second file's columns are those of an earlier Dataset?

They are found by name, so their order does not matter. Only a file without a header is
taken by position.
"""

import re

from ..models.dataset import Dataset, Recipe
from .csv_layout import Column, FileError


def recipe_of(like: Dataset) -> Recipe:
    """Its own recipe or, if load_csv left it none, as much as its feature names tell."""
    if not isinstance(like, Dataset):
        raise ValueError("like must be a Dataset, such as the one that you trained on.")
    if like.recipe:
        return like.recipe
    features: list[str] = []
    levels: dict[str, list[str]] = {}
    for name in map(str, like.feature_names):
        if indicator := re.fullmatch(r"(.*?)=(.*) \(vs (.*)\)", name):
            name, level, baseline = indicator.groups()
            levels.setdefault(name, [baseline]).append(level)
        features.append(name)
    features = list(dict.fromkeys(features))
    return Recipe([*features, ""], features, levels, None if like.y is None else "")


def same_names(first: Recipe, names: list[str], header: bool) -> list[str]:
    """This file's columns, spelled as the first file's were."""
    if header:
        spelled = {name.casefold(): name for name in first.columns}
        return [n if n in first.columns else spelled.get(n.casefold(), n) for n in names]
    for columns in first.columns, [n for n in first.columns if n != first.target]:
        if len(columns) == len(names):
            return columns
    raise FileError(
        f"like: the file has no header and {len(names)} columns, but the first file had "
        f"{len(first.columns)}. Give both a header, or the same columns."
    )


def same_target(first: Recipe, names: list[str]) -> Column | None:
    """The first file's target or, if its name is not known, the one column left over."""
    if first.target != "":
        return first.target
    spare = [j for j, name in enumerate(names) if name not in first.features]
    if len(spare) != 1:
        raise FileError(
            f"like: it does not say which of {names} holds the labels. Pass target by "
            "name, or target=None if there are none."
        )
    return spare[0]


def require_same_columns(like: Dataset, feature_names: list[str]) -> None:
    if feature_names != [str(name) for name in like.feature_names]:
        raise FileError(
            f"like: it has the columns {like.feature_names}, but this file gives "
            f"{feature_names}. Pass it as it was loaded, and leave out features."
        )
