"""Your own table, from a CSV file. It is read in one pass, and only numbers are kept."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..features import MAX_ENTRIES
from ..models.cautions import warn
from ..models.dataset import Dataset, Recipe
from ..models.inputs import default_names
from ..support.aliases import Array
from . import csv_layout as layout
from .csv_columns import Categories, DecimalMark, missing_test
from .csv_layout import Column, FileError, Row, is_number, position
from .like import recipe_of, require_same_columns, same_names, same_target

MISSING = ("", "NA", "N/A", "#N/A", "NaN", "null", "?")
FAILED = ("<NA>", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")  # also usual

# A column's position, its name in messages, its test for a missing cell, and its parser
Reader = tuple[int, str, Callable[[str], bool], Callable[[str, int, str], float]]


def load_csv(
    path: str | PathLike,
    target: Column | None = -1,
    *,
    like: Dataset | None = None,
    weight: Column | None = None,
    features: Iterable[Column] | None = None,
    categorical: Iterable[Column] | Mapping[Any, Any] = (),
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
    weight        a column of weights or counts, for `sample_weight`
    features      the columns of X; by default, all the others
    categorical   columns to turn into indicators, one for each level but the baseline:
                  a list (the first level in sorted order is the baseline), or
                  {column: baseline}. Every other feature must be a number.
    drop_missing  leave out the rows with a `missing` cell, and say how many
    missing       the codes for a missing cell: a list, in place of the usual ones, or
                  {column: list}, on top of them
    skip_rows     the number of lines above the table
    ignore_case   whether "Yes", "yes" and "yes." are one label

    What is left as None is worked out, or is asked for if the file leaves it in doubt.
    """
    if decimal not in (None, ".", ",") or len(delimiter or ",") != 1:
        raise ValueError("decimal must be '.' or ',', and delimiter a single character.")
    first = Recipe([], [], {}) if like is None else recipe_of(like)
    ignore_case = first.ignore_case if ignore_case is None else ignore_case
    wanted = None if features is None else _listed(features)
    if not isinstance(categorical, Mapping):
        categorical = dict.fromkeys(_listed(categorical))
    by_column = missing if isinstance(missing, Mapping) else {}
    codes, inherited = [*MISSING, *FAILED], first.missing
    if missing is not MISSING and missing is not by_column:
        codes, inherited = _listed(missing), {}
    named = [target, weight, *categorical, *by_column, *(wanted or ())]
    if header is None and any(isinstance(column, str) for column in named):
        header = True

    with layout.opened(path, encoding) as file:
        head, rest, delimiter, header = layout.split_rows(
            file, delimiter, skip_rows, header
        )
        names, head, header = _names(head, header, codes, first.features)
        if len(names) == 1 and target is not None:
            raise FileError(
                f"as a whole: there is only one column when split at {delimiter!r}. "
                "Pass the delimiter, such as delimiter=' ', or else target=None."
            )
        if like is not None:
            names = same_names(first, names, header)
            wanted = wanted or [*first.features]
            target = same_target(first, names) if target == -1 else target
            weight = first.weight if weight is None and first.weight in names else weight

        # Which columns are read, and how?
        label, count = (c if c is None else position(c, names) for c in (target, weight))
        baselines = {position(column, names): b for column, b in categorical.items()}
        baselines |= {position(name, names): None for name in first.levels}
        chosen = _feature_positions(wanted, label, count, baselines, names, head)
        used = sorted({j for j in [*chosen, label, count] if j is not None})
        added = {position(c, names): _listed(more) for c, more in by_column.items()}
        absent = {j: inherited.get(names[j], codes) + added.get(j, []) for j in used}
        texts = {
            j: Categories(ignore_case, first.levels.get(names[j], [])) for j in baselines
        }
        earlier = np.unique([] if like is None or like.y is None else like.y)
        if label is not None:
            texts[label] = Categories(ignore_case, [str(known) for known in earlier])
        mark, readers = DecimalMark(decimal, delimiter), list[Reader]()
        for j in used:
            place = f"column {j + 1}" + (f" ({names[j]!r})" if header else "")
            words = j in texts and not any(map(is_number, layout.texts_at(j, head)))
            parse = texts[j].code if j in texts else mark.number
            readers.append((j, place, missing_test(absent[j], words), parse))
        values, n_dropped = _read(chain(head, rest), readers, len(names), drop_missing)

        # From what was read to arrays.
        y = None
        if label is not None:
            labels = texts[label].labels(mark, label in baselines, earlier)
            y = labels[values[label].astype(int)]
        mark.check()
        weights = None if count is None else values[count].copy()
        if weights is not None and weights.min() < 0:
            raise FileError(f"weight: {weight!r} holds {weights.min():g}. Use 0 or more.")
        levels = {
            j: texts[j].levels(values[j], names[j], baselines[j])
            for j in chosen
            if j in texts
        }
        X, feature_names = _matrix([(names[j], values[j], levels.get(j)) for j in chosen])
        if like is not None:
            require_same_columns(like, feature_names)

    if n_dropped:
        n_rows = n_dropped + len(X)
        warn(f"{path}: dropped {n_dropped:,} of {n_rows:,} rows for missing cells.")
    recipe = Recipe(
        columns=names,
        features=[names[j] for j in chosen],
        levels={names[j]: list(levels[j]) for j in levels},
        target=None if label is None else names[label],
        weight=None if count is None else names[count],
        missing={names[j]: absent[j] for j in used},
        ignore_case=ignore_case,
    )
    return Dataset(X, y, feature_names, Path(path).name, n_dropped, weights, recipe)


def _listed(columns: Any) -> list[Any]:
    return [columns] if np.isscalar(columns) else list(columns)


def _names(
    head: list[Row], header: bool | None, codes: list[Any], expected: list[str]
) -> tuple[list[str], list[Row], bool]:
    """The columns' names, the first rows of data, and whether there is a header."""
    top = [cell.strip() for cell in head[0][1][: layout.table_width(head)]]
    if header is None:
        header = bool({*top} & {*expected}) or layout.has_header(head, missing_test(codes))
    return (top, head[1:], True) if header else (default_names(len(top)), head, False)


def _feature_positions(
    wanted: list[Column] | None,
    label: int | None,
    count: int | None,
    categorical: Iterable[int],
    names: list[str],
    head: list[Row],
) -> list[int]:
    others = [label, count]
    if count is not None and count in [label, *categorical]:
        raise FileError(
            "weight: it is also categorical, or the target. Pass the target by name."
        )
    if wanted is None:
        for j in (j for j, name in enumerate(names) if not name and j not in others):
            if any(layout.texts_at(j, head)) and (j or not layout.start_with_names(head)):
                raise FileError(
                    f"header, column {j + 1}: it has no name, and may be mere row numbers. "
                    "Name it, or list the columns that you want in features."
                )
        chosen = [j for j, name in enumerate(names) if name and j not in others]
    else:
        chosen = [position(column, names) for column in wanted]
        chosen += [j for j in categorical if j not in chosen + others]
    if not chosen or {*others} & {*chosen}:
        raise FileError(
            "features: list at least one column, and not the target or weight among them."
        )
    return chosen


def _read(
    rows: Iterator[Row], readers: list[Reader], width: int, drop_missing: bool
) -> tuple[dict[int, Array], int]:
    """The numbers or codes in each column that is read, and the number of rows dropped."""
    kept, n_dropped = array("d"), 0
    for line, cells in rows:
        if len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
            raise FileError(
                f"line {line}, column {min(len(cells), width) + 1}: the row has "
                f"{len(cells)} cells, and the table {width}. Look for a lost or stray "
                "delimiter; or, if this is the header under a title, pass skip_rows."
            )
        values = []
        for j, name, is_missing, parse in readers:
            if not is_missing(cell := cells[j].strip()):
                values.append(parse(cell, line, name))  # a typo counts in a dropped row too
            elif not drop_missing:
                raise FileError(
                    f"line {line}, {name}: the cell is missing ({cell!r}). "
                    "Fill it in, or pass drop_missing=True to leave out such rows."
                )
        if len(values) == len(readers):
            kept.fromlist(values)
        else:
            n_dropped += 1
        if len(kept) > MAX_ENTRIES:
            raise FileError(
                f"line {line}: over {MAX_ENTRIES:,} cells, the limit. Use fewer."
            )
    if not kept:
        fault = "every row has a missing cell" if n_dropped else "there are no data rows"
        raise FileError(f"as a whole: {fault}. Check the columns and the header.")
    table = np.reshape(kept, (-1, len(readers)))
    return {j: table[:, k] for k, (j, *_) in enumerate(readers)}, n_dropped


def _matrix(
    columns: list[tuple[str, Array, dict[str, int] | None]],
) -> tuple[Array, list[str]]:
    """X and its names, from each feature's name, values and levels."""
    parts: list[tuple[str, Array, int | None]] = []  # a name, values, and the code to mark
    for name, values, levels in columns:
        if levels is None:
            parts.append((name, values, None))
            continue
        baseline, *others = levels
        parts += [(f"{name}={t} (vs {baseline})", values, levels[t]) for t in others]
    m = len(columns[0][1])
    if m * len(parts) > MAX_ENTRIES:
        raise FileError(
            f"categorical: {m:,} rows of {len(parts):,} columns pass the limit of "
            f"{MAX_ENTRIES:,} entries. Group the rare levels."
        )
    X = np.empty((m, len(parts)), order="F")
    for j, (_, values, code) in enumerate(parts):
        X[:, j] = values if code is None else values == code
    return X, [name for name, _, _ in parts]
