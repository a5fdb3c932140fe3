"""Your own table, from a CSV file. It is read in one pass, and only numbers are kept."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..features import MAX_ENTRIES
from ..models.inputs import default_names
from ..support.aliases import Array
from . import csv_layout as layout
from .csv_columns import Categories, DecimalMark, Numbers
from .csv_layout import Column, FileError, Row, position
from .dataset import Dataset

MISSING = ("", "NA", "N/A", "#N/A", "NaN", "null", "?")
HEAD = 50  # the layout is judged from this many lines

Readers = dict[int, Numbers | Categories]


def load_csv(
    path: str | PathLike,
    target: Column = -1,
    *,
    features: Iterable[Column] | None = None,
    categorical: Iterable[Column] | Mapping[Any, Any] = (),
    drop_missing: bool = False,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip_rows: int = 0,
    missing: Iterable[str] = MISSING,
    ignore_case: bool | None = None,
    encoding: str = "utf-8-sig",
) -> Dataset:
    """Columns are given by name, or by position from 0.

    target        the column of labels, which may be text
    features      the columns of X; by default, all the others
    categorical   columns to turn into indicators, one for each level but the baseline:
                  a list (the first level in sorted order is the baseline), or
                  {column: baseline}. Every other feature must be a number.
    drop_missing  leave out the rows with a `missing` cell, and say how many
    missing       the texts that mean a missing cell, in place of the usual ones
    skip_rows     the number of lines above the table
    ignore_case   whether "Yes", "yes" and "yes." are one label

    What is left as None is worked out, or is asked for if the file leaves it in doubt.
    """
    if decimal not in (None, ".", ",") or len(delimiter or ",") != 1:
        raise ValueError("decimal must be '.' or ',', and delimiter a single character.")
    given = dict(categorical) if isinstance(categorical, Mapping) else None
    given = given or dict.fromkeys(_listed(categorical))
    wanted = None if features is None else _listed(features)
    blanks = {"", *(str(text).strip().casefold() for text in _listed(missing))}
    # A code such as -999 is written -999.0 or -999.00 in a column of decimals.
    blanks |= {
        f"{t}{m}{'0' * k}"
        for t in blanks
        if layout.is_number(t)
        for m in ".,"
        for k in range(1, 10)
    }
    try:
        with open(path, encoding=encoding, newline="") as file:
            lines = list(islice(file, skip_rows, skip_rows + HEAD))
            delimiter = delimiter or layout.likely_delimiter(lines)
            rows = layout.numbered_rows(chain(lines, file), delimiter, skip_rows)
            head = list(islice(rows, HEAD))
            width = layout.table_width(head, delimiter)
            if header is None:
                by_name = any(isinstance(c, str) for c in [target, *given, *(wanted or ())])
                header = by_name or layout.has_header(head, blanks)
            names = default_names(width)
            if header:
                names = [cell.strip() for cell in head.pop(0)[1][:width]]

            label = position(target, names)
            baselines = {position(column, names): level for column, level in given.items()}
            chosen = _feature_positions(wanted, label, baselines, names, head)
            mark, readers = DecimalMark(decimal, delimiter), Readers()
            for j in sorted([*chosen, label]):
                name = f"column {j + 1}" + (f" ({names[j]!r})" if header else "")
                is_text = j == label or j in baselines
                readers[j] = (
                    Categories(name, ignore_case) if is_text else Numbers(name, mark)
                )
            n_dropped = _read(chain(head, rows), readers, width, blanks, drop_missing)

        labels = readers[label]
        assert isinstance(labels, Categories)
        y = labels.labels(mark, as_text=label in baselines)
        mark.check()
        X, feature_names = _matrix(
            [(names[j], readers[j], baselines.get(j)) for j in chosen]
        )
    except FileError as error:
        raise ValueError(f"{path}, {error}") from None
    except UnicodeError:
        raise ValueError(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text. Save it as "
            "CSV UTF-8, or pass its encoding, such as encoding='cp1252' or 'utf-16'."
        ) from None
    if n_dropped:
        count = f"{n_dropped:,} of {n_dropped + len(y):,}"
        warnings.warn(f"{path}: dropped {count} rows for missing cells.", stacklevel=2)
    return Dataset(X, y, feature_names, Path(path).name, n_dropped)


def _listed(columns: Any) -> list[Any]:
    return [columns] if isinstance(columns, str | int) else list(columns)


def _feature_positions(
    wanted: list[Column] | None,
    label: int,
    categorical: Iterable[int],
    names: list[str],
    head: list[Row],
) -> list[int]:
    if wanted is None:
        for j in (j for j, name in enumerate(names) if not name and j != label):
            if any("".join(cells[j : j + 1]).strip() for _, cells in head):
                raise FileError(
                    f"header, column {j + 1}: it has no name, and may be mere row numbers. "
                    "Name it, or list the columns that you want in features."
                )
        chosen = [j for j, name in enumerate(names) if name and j != label]
    else:
        chosen = [position(column, names) for column in wanted]
        chosen += [j for j in categorical if j not in chosen and j != label]
    if not chosen or label in chosen:
        raise FileError(
            "features: list at least one column, and not the target among them."
        )
    return chosen


def _read(
    rows: Iterator[Row], readers: Readers, width: int, blanks: set[str], drop_missing: bool
) -> int:
    """Fill the readers. Return the number of rows dropped."""
    n_kept = n_dropped = 0
    for line, cells in rows:
        if len(cells) < width or any(map(str.strip, cells[width:])):
            raise FileError(
                f"line {line}, column {min(len(cells), width) + 1}: the row has "
                f"{len(cells)} cells, and the table {width}. Look for a lost or stray "
                "delimiter; or, if this is the header under a title, pass skip_rows."
            )
        values = []
        for j, reader in readers.items():
            cell = cells[j].strip()
            if cell.casefold() not in blanks:
                values.append(reader.read(cell, line))  # a typo counts in a dropped row too
            elif not drop_missing:
                raise FileError(
                    f"line {line}, {reader.name}: the cell is missing ({cell!r}). "
                    "Fill it in, or pass drop_missing=True to leave out such rows."
                )
        if len(values) < len(readers):
            n_dropped += 1
            continue
        n_kept += 1
        if n_kept * len(readers) > MAX_ENTRIES:
            raise FileError(
                f"line {line}: past the limit of {MAX_ENTRIES:,} cells. Use fewer."
            )
        for reader, value in zip(readers.values(), values, strict=True):
            reader.values.append(value)  # type: ignore[arg-type]
    if not n_kept:
        fault = "every row has a missing cell" if n_dropped else "there are no data rows"
        raise FileError(f"as a whole: {fault}. Check the columns and the header.")
    return n_dropped


def _matrix(
    columns: list[tuple[str, Numbers | Categories, Any]],
) -> tuple[Array, list[str]]:
    """X and its names, from each feature's name, cells and baseline."""
    parts: list[tuple[str, Any, int | None]] = []  # a name, values, and the code to mark
    for name, reader, baseline in columns:
        if isinstance(reader, Numbers):
            parts.append((name, reader.values, None))
            continue
        levels = reader.levels()
        baseline = next(iter(levels)) if baseline is None else str(baseline)
        if baseline not in levels:
            raise FileError(
                f"{reader.name}: no baseline {baseline!r}. Use one of {[*levels]}."
            )
        del levels[baseline]
        parts += [
            (f"{name}={t} (vs {baseline})", reader.values, c) for t, c in levels.items()
        ]
    m = len(columns[0][1].values)
    if m * len(parts) > MAX_ENTRIES:
        raise FileError(
            f"categorical: {m:,} rows of {len(parts):,} columns pass the limit of "
            f"{MAX_ENTRIES:,} entries. Group the rare levels."
        )
    X = np.empty((m, len(parts)), order="F")
    for j, (_, values, code) in enumerate(parts):
        X[:, j] = np.asarray(values) if code is None else np.asarray(values) == code
    return X, [name for name, _, _ in parts]
