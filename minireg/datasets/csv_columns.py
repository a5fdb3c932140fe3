"""From the cells of a column to an array. Nothing is guessed from a cell that fails."""

import math
import re
from array import array
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ..support.aliases import Array
from .csv_layout import FileError, is_number

MAX_LEVELS = 1000


class DecimalMark:
    """Point or comma, one for the whole file: the first that appears, unless given."""

    def __init__(self, given: str | None, delimiter: str) -> None:
        self.mark, self.certain = given, given is not None
        self.delimiter, self.first_seen = delimiter, ""
        self.marked: set[str] = set()  # the columns with a cell such as 1,200
        self.hundreds: set[str] = set()  # and with one such as 950

    def number(self, cell: str, line: int, name: str) -> float:
        mark = "," if "," in cell else "." if "." in cell else None
        try:
            number = float(cell.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number) or "_" in cell:  # float() takes "inf" and "1_0"
            raise FileError(
                f"line {line}, {name}: {cell!r} is not a plain finite number. Mend it; "
                "or, if the column is not numeric, list it in categorical or leave it out "
                "of features."
            )
        if mark and not (self.certain and mark == self.mark):
            if self.mark is None:
                self.mark, self.first_seen = mark, f"line {line}, {name}: {cell!r}"
            if mark != self.mark:
                raise FileError(
                    f"line {line}, {name}: {cell!r} has {mark!r}, but the decimal mark is "
                    f"{self.mark!r}. Use one mark throughout, and no thousands separators."
                )
            self.certain = not re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell)
            self.marked.add(name)
        elif not self.certain and 100 <= abs(number) < 1000:
            self.hundreds.add(name)
        return number

    def check(self) -> None:
        """1,200 is a decimal only if that mark is usual here, and no 950 is beside it."""
        usual = self.mark == ("," if self.delimiter == ";" else ".")
        mixed = self.delimiter != "," and self.marked & self.hundreds
        if self.mark and not self.certain and (mixed or not usual):
            raise FileError(
                f"{self.first_seen} could be a decimal or a number of thousands. "
                f"Pass decimal={self.mark!r}, or remove the thousands separators."
            )


class Numbers:
    def __init__(self, name: str, decimal: DecimalMark) -> None:
        self.name, self.decimal, self.values = name, decimal, array("d")

    def read(self, cell: str, line: int) -> float:
        return self.decimal.number(cell, line, self.name)


class Categories:
    """Each distinct text is stored once, and each row holds its code."""

    def __init__(self, name: str, ignore_case: bool | None) -> None:
        self.name, self.ignore_case, self.values = name, ignore_case, array("i")
        self.codes: dict[str, int] = {}
        self.folded: dict[str, str] = {}  # the first spelling of each text
        self.first_lines: dict[str, int] = {}

    def read(self, cell: str, line: int) -> int:
        if cell not in self.codes:
            where = f"line {line}, {self.name}"
            plain = normalize("NFKC", cell).casefold().rstrip(".")
            merge = self.ignore_case
            if is_number(cell):  # 1 and 1.0 are the same, unless we are told otherwise
                plain, merge = re.sub(r"[.,]0*$", "", cell), merge is not False
            twin = self.folded.setdefault(plain, cell)
            if twin != cell and merge is None:
                raise FileError(
                    f"{where}: {cell!r} and {twin!r} differ only in letter case, a full "
                    "stop or the like. Pass ignore_case=True if they are the same, or "
                    "ignore_case=False if not."
                )
            if "\n" in cell or "\r" in cell:
                raise FileError(f"{where}: the cell spans lines. Look for a stray quote.")
            if len(self.codes) == MAX_LEVELS:
                raise FileError(
                    f"{where}: over {MAX_LEVELS:,} distinct values, which is the limit for "
                    "classes and categories. Group them, or choose another column."
                )
            self.codes[cell] = self.codes.get(twin if merge else cell, len(self.codes))
            self.first_lines[cell] = line
        return self.codes[cell]

    def levels(self) -> dict[str, int]:
        """The texts of the rows that were kept, in sorted order, and their codes."""
        texts = list(self.codes)
        return dict(sorted((texts[code], code) for code in set(self.values)))

    def labels(self, decimal: DecimalMark, as_text: bool) -> NDArray:
        """Numbers if they are written as numbers, and otherwise text."""
        numeric = [text for text in self.codes if is_number(text)]
        if as_text or not numeric:
            return np.array(list(self.codes))[np.asarray(self.values)]
        values: Array = np.array(
            [
                decimal.number(text, line, self.name)
                for text, line in self.first_lines.items()
            ]
        )
        whole = (values == values.round()).all() and abs(values).max() < 2**53
        return values.astype(int if whole else float)[np.asarray(self.values)]
