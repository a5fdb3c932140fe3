"""Your own table, from a CSV file. It is read row by row, and only numbers are kept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..inputs.dataset import Dataset, abbreviated
from ..support.warning import warn
from .csv_columns import Recipe, missing_test, read_columns
from .csv_dataset import dataset_of, following, recipe_of
from .csv_layout import MISSING, CsvFile, FileError, are_row_names

Key = str | int  # a column's name, or its position counted from 0


def load_csv(
    path: str | PathLike,
    target: Key | None = -1,
    *,
    like: Dataset | None = None,
    weight: Key | None = None,
    features: Iterable[Key] | None = None,
    categorical: Iterable[Key] | Mapping[Any, Any] = (),
    drop_missing: bool = False,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip_rows: int = 0,
    missing: Iterable[Any] | Mapping[Any, Any] = MISSING,
    ignore_case: bool | None = None,
    encoding: str = "utf-8-sig",
) -> Dataset:
    """Columns are given by name, or by position from 0.

    target        the column of labels, which may be text; None if there are none
    like          an earlier Dataset, whose columns and levels this file is to have
    weight        a column of weights or counts, which the default target passes over
    features      the columns of X; by default, all the others but a first column of ids
    categorical   columns to turn into indicators, one for each level but the baseline:
                  a list (the first level in sorted order is the baseline),
                  {column: baseline}, or {column: list of all levels, baseline first}.
                  Every other feature must be a number.
    drop_missing  leave out the rows with a `missing` cell, and say how many
    missing       the codes for a missing cell: a list, in place of the usual ones, or
                  {column: list}, on top of them
    skip_rows     the number of lines above the table, if they are not found
    ignore_case   whether "Yes", "yes" and "yes." are one label

    What is left as None is worked out, or is asked for if the file leaves it in doubt.
    """
    if decimal not in (None, ".", ",") or len(delimiter or ",") != 1:
        raise ValueError("decimal must be '.' or ',', and delimiter a single character.")
    asked = Recipe(target, weight, *_tidied(features, categorical, missing), ignore_case)
    first = asked if like is None else recipe_of(like)  # the first file's, if any
    keys = [target, weight, *(asked.features or ()), *asked.categorical, *asked.missing]
    wanted = {key.strip().casefold() for key in keys if isinstance(key, str)}
    lone = target is None and len(first.categorical) == len(first.features or [0]) == 1

    def asks_for(row: list[str]) -> bool:
        names = {*row} - {""}
        return bool(names & {*first.names} or {*map(str.casefold, names)} & wanted)

    try:
        with open(path, encoding=encoding, newline="") as file:
            table = CsvFile(file, skip_rows, delimiter, lone)
            table.find_names(header, missing_test(asked, None, False), asks_for)
            full = asked if like is None else following(like, asked, table)
            recipe = _by_position(full, table)
            columns = read_columns(table, recipe, decimal, drop_missing)
        data = dataset_of(columns, recipe, without_ids=full.features is None)
    except FileError as error:
        raise ValueError(f"{path}, {error}") from None
    except UnicodeError:
        raise ValueError(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text. Save it as "
            "CSV UTF-8, or pass its encoding, such as encoding='cp1252' or 'utf-16'."
        ) from None
    if like is not None and data.feature_names != [*map(str, like.feature_names)]:
        raise ValueError(
            f"{path}, like: it has the columns {abbreviated(like.feature_names)}, but this "
            f"file gives {abbreviated(data.feature_names)}. Pass it as it was loaded, "
            "and leave out features."
        )
    if n := data.n_dropped:
        warn(f"{path}: dropped {n:,} of {n + len(data.X):,} rows for missing cells.")
    return replace(data, source=Path(path).name)


def _tidied(features: Any, categorical: Any, missing: Any) -> tuple[Any, dict, dict]:
    """These arguments, each in the one form that a Recipe holds."""
    if not isinstance(categorical, Mapping):
        categorical = dict.fromkeys(_listed(categorical))
    if not isinstance(missing, Mapping):
        missing = {} if missing is MISSING else {None: missing}
    missing = {key: _listed(codes) for key, codes in missing.items()}
    return None if features is None else _listed(features), dict(categorical), missing


def _listed(one_or_more: Any) -> list[Any]:
    return [one_or_more] if np.isscalar(one_or_more) else list(one_or_more)


def _by_position(asked: Recipe, table: CsvFile) -> Recipe:
    """The recipe with its features listed, and every column given by its position."""
    if len(table.names) < 2 and asked.target is not None:
        raise FileError(
            f"as a whole: there is only one column when split at {table.delimiter!r}. "
            "Pass the delimiter, such as delimiter=' ', or else target=None."
        )
    alike = defaultdict(list)  # a search of all names for each one would be slow
    for j, name in enumerate(table.names):
        alike[name.casefold()].append(j)

    def position(key: Key | None, advice: str = "") -> int | None:
        """A name may differ from the header's in letter case. None is no column."""
        if isinstance(key, str):
            found = alike[key.strip().casefold()]
            exact = [j for j in found if table.names[j] == key.strip()]
            found = exact or found
            if len(found) == 1:
                return found[0]
        elif key is None or -len(table.names) <= key < len(table.names):
            return key and key % len(table.names)
        raise FileError(
            f"header: {key!r} does not pick out exactly one of the columns "
            f"{abbreviated(table.names)}. Use a name that occurs once, or a position "
            f"from 0.{advice}"
        )

    weight = position(asked.weight)
    key = -2 if asked.target == -1 and weight == position(-1) else asked.target
    target = position(key, " For no labels, target=None.")
    stated = {position(key): v for key, v in asked.categorical.items()}
    missing = {position(key): codes for key, codes in asked.missing.items()}
    if asked.features is None:
        others = (j for j in range(len(table.names)) if j not in (target, weight))
        features: list = [j for j in others if _is_feature(j, table)]
    else:
        features = [position(key) for key in asked.features]
        listed = {*features, target}
        features += [j for j in stated if j not in listed]
    in_use = [*features, *stated, target]
    if not features or target in features or (weight is not None and weight in in_use):
        raise FileError("features: list some, and not the target or weight among them.")
    return Recipe(target, weight, features, stated, missing, asked.ignore_case, table.names)


def _is_feature(j: int, table: CsvFile) -> bool:
    """A column with no name is not one. It must be empty, or hold the rows' names."""
    is_empty = not any(cells[j] for _, cells in table.head)
    if table.names[j] or is_empty or (j == 0 and are_row_names(table.head)):
        return bool(table.names[j])
    raise FileError(
        f"header, column {j + 1}: it has no name, and may be mere row numbers. "
        "Name it, or list the columns that you want in features."
    )
