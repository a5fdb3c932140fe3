"""From cells to numbers. Nothing is guessed from a cell that fails."""

import math
import re
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from unicodedata import normalize

import numpy as np

from ..features import MAX_ENTRIES
from .csv_layout import GROUPED, HEAD, TRUTH, USUAL, CsvFile, FileError, as_float, is_number

MAX_LEVELS = 1000
IN_DOUBT = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,200 may be 1.2 or 1200


@dataclass(frozen=True)
class Recipe:
    """The arguments of `load_csv` that choose columns, and say what their cells mean."""

    target: Any
    weight: Any
    features: Any
    categorical: dict
    missing: dict  # under None, codes in place of the usual ones
    ignore_case: bool | None
    names: list[str] = field(default_factory=list)  # of all the file's columns


class Column:
    """A column that is read. Its `values` are its numbers or, if it `is_text`, codes:
    each distinct text is stored once, the `known` ones first."""

    def __init__(self, j: int, table: CsvFile, recipe: Recipe) -> None:
        self.name = table.names[j]
        self.place = f"column {j + 1}" + (f" ({self.name!r})" if table.header else "")
        numbers = [cells[j] for _, cells in table.head if is_number(cells[j])]
        self.is_text = j == recipe.target or j in recipe.categorical
        self.is_missing = missing_test(recipe, j, self.is_text and not numbers)
        if self.is_text and j not in recipe.categorical:  # labels may be numbers
            labels = (row[j] for _, row in table.rows() if not self.is_missing(row[j]))
            self.is_text = not any(map(is_number, islice(labels, HEAD)))
        self.takes_truth = all(as_float(cell) in (0, 1) for cell in numbers)
        self.values: Any = array("d")
        stated, self.ignore_case = recipe.categorical.get(j), recipe.ignore_case
        self.known = list(map(str, stated)) if isinstance(stated, list) else []
        self.codes = {text: code for code, text in enumerate(self.known)}
        # The first spelling that was seen of each text.
        self.spellings = {_normalized(text): text for text in self.known}
        self.lines: dict[str, int] = {}  # where each other text first stood

    def at(self, line: int, cell: str) -> str:
        return f"line {line}, {self.place}: {cell!r}"

    def code(self, cell: str, line: int) -> int:
        if cell not in self.codes:
            at = self.at(line, cell)
            twin = self.spellings.setdefault(_normalized(cell), cell)
            # 1 and 1.0 need no asking, nor do Unicode's two spellings of an accent.
            same = is_number(cell) or normalize("NFC", cell) == normalize("NFC", twin)
            if not same and self.ignore_case is None:
                raise FileError(
                    f"{at} and {twin!r} differ only in letter case or the like. "
                    "Pass ignore_case=True if they are one, else False."
                )
            if "\n" in cell or "\r" in cell:
                raise FileError(f"{at} spans lines. Correct the quotes.")
            if len(self.codes) >= MAX_LEVELS:
                raise FileError(
                    f"{at} is over the limit of {MAX_LEVELS:,} classes or levels. Group "
                    "them, or choose another column as the target or category."
                )
            spelling = cell if self.ignore_case is False else twin
            self.codes[cell] = self.codes.get(spelling, len(self.codes))
            self.lines[cell] = line
        return self.codes[cell]


class Numbers:
    """Reads a file's numbers. Its one decimal mark is the first that leaves no doubt.
    A cell such as 1,200 is read as 1.2 for now, and `settle` decides on it at the end."""

    def __init__(self, decimal: str | None, delimiter: str) -> None:
        self.mark, self.delimiter, self.has_thousands = decimal, delimiter, bool(decimal)
        # For a column and a mark: the first such cell, and the positions of all.
        self.in_doubt: dict[tuple[Column, str], tuple[str, array]] = {}

    def read(self, cell: str, line: int, column: Column) -> float:
        mark = "." if "." in cell else "," if "," in cell else None
        number = as_float(cell)
        is_plain = math.isfinite(number) and "_" not in cell  # float() takes "inf", "1_0"
        if is_plain and mark in (None, self.mark):
            return number
        if mark and IN_DOUBT.fullmatch(cell):
            if (column, mark) not in self.in_doubt:
                self.in_doubt[column, mark] = column.at(line, cell), array("q")
            self.in_doubt[column, mark][1].append(len(column.values))
            return number
        if column.takes_truth and cell.casefold() in TRUTH:
            return TRUTH[cell.casefold()]
        at = column.at(line, cell)
        if grouped := re.fullmatch(GROUPED, cell):
            number, self.has_thousands = as_float(cell.replace(grouped[1], "")), True
            mark = {".": ",", ",": "."}.get(grouped[1], mark)
        elif not is_plain:
            raise FileError(
                f"{at} is not an ordinary finite number. Correct it, list the column in "
                "categorical, or leave it out of features. To skip a title, pass skip_rows."
            )
        self.mark = self.mark or mark
        if mark not in (None, self.mark):
            raise FileError(
                f"{at} needs {mark!r}, but the decimal mark is {self.mark!r}. Use one mark."
            )
        return number

    def settle(self) -> None:
        for (column, mark), (at, positions) in self.in_doubt.items():
            others = abs(np.delete(column.values, positions))
            if self.mark is None:  # a decimal needs the usual mark, and no 950 beside it
                hundreds = np.any((100 <= others) & (others < 1000))
                usual = mark == ("," if self.delimiter == ";" else ".")
                is_clear = usual and (self.delimiter[0] in ", " or not hundreds)
            elif mark != self.mark:  # thousands, unless it may be a slip among decimals
                is_clear = self.has_thousands or not np.any(others % 1 > 0)
                for i in positions:
                    column.values[i] = round(1000 * column.values[i])
            if mark != self.mark and not is_clear:
                raise FileError(
                    f"{at} could be a decimal or a number of thousands. Pass the file's "
                    "decimal mark, as decimal='.' or decimal=','."
                )


def read_columns(
    table: CsvFile, recipe: Recipe, decimal: str | None, drop_missing: bool
) -> dict[int, Column]:
    """The recipe's columns by position, filled in. A missing cell becomes NaN."""
    used = {*recipe.features, recipe.target, recipe.weight} - {None}
    lines = filter(str.strip, table.lines())  # far quicker to count than cells are to read
    if any(islice(lines, table.n_above + MAX_ENTRIES // len(used), None)):
        raise FileError(f"as a whole: over the limit of {MAX_ENTRIES:,} cells. Use fewer.")
    columns = {j: Column(j, table, recipe) for j in sorted(used)}
    numbers = Numbers(decimal, table.delimiter)
    for line, cells in table.rows():
        for j, column in columns.items():
            if column.is_missing(cell := cells[j]):
                if not drop_missing:
                    raise FileError(
                        f"line {line}, {column.place}: the cell is missing ({cell!r}). "
                        "Fill it in, or pass drop_missing=True to leave out such rows."
                    )
                column.values.append(math.nan)
            elif column.is_text:
                column.values.append(column.code(cell, line))
            else:
                column.values.append(numbers.read(cell, line, column))
    numbers.settle()
    return columns


def missing_test(recipe: Recipe, j: int | None, among_words: bool) -> Callable[[str], bool]:
    """Numbers match as numbers, and texts in any case. But among words, an abbreviation
    such as NA does not match when it is spelled as a name, Na."""
    codes = recipe.missing.get(None, USUAL) + recipe.missing.get(j, [])
    texts = {"", *(str(code).strip().casefold() for code in codes)}
    numbers = {as_float(text) for text in texts if is_number(text)}
    names = {code.title() for code in USUAL if code.isalpha() and not code.islower()}
    words = names.difference(codes) if among_words else set()

    def is_missing(cell: str) -> bool:
        if cell.casefold() in texts:
            return cell not in words
        return bool(numbers) and as_float(cell) in numbers

    return is_missing


def _normalized(cell: str) -> str:
    if is_number(cell):
        return re.sub(r"[.,]0*$", "", cell)
    return normalize("NFKC", cell).casefold().rstrip(".")
