"""From the cells of a column to an array. Nothing is guessed from a cell that fails."""

import math
import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ..support.aliases import Array
from .csv_layout import FileError, is_number

MAX_LEVELS = 1000


def missing_test(codes: list[Any], among_words: bool = False) -> Callable[[str], bool]:
    """Numbers match as numbers, and texts in any case, but for sodium and the name Nan."""
    texts = {"", *(str(code).strip().casefold() for code in codes)}
    numbers = {_float(text) for text in texts if is_number(text)}
    words = {"Na", "Nan"}.difference(codes) if among_words else set()

    def is_missing(cell: str) -> bool:
        if cell.casefold() in texts:
            return cell not in words
        return bool(numbers) and _float(cell) in numbers

    return is_missing


def _float(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


class DecimalMark:
    """Point or comma, one for the whole file: the first that appears, unless given."""

    def __init__(self, given: str | None, delimiter: str) -> None:
        self.mark, self.certain = given, given is not None
        self.delimiter, self.first_seen = delimiter, ""
        self.marked: set[str] = set()  # the columns with a cell such as 1,200
        self.hundreds: set[str] = set()  # and with one such as 950

    def number(self, cell: str, line: int, name: str) -> float:
        mark = "." if "." in cell else "," if "," in cell else None
        number = _float(cell)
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


class Categories:
    """Each distinct text is stored once, and each row holds its code."""

    def __init__(self, ignore_case: bool | None, known: list[str]) -> None:
        self.ignore_case, self.known = ignore_case, known  # from an earlier file
        self.codes = {text: code for code, text in enumerate(self.known)}
        self.folded = {_plain(text): text for text in self.known}  # the first spellings
        self.places: dict[str, tuple[int, str]] = {}  # where each other text first stood

    def code(self, cell: str, line: int, name: str) -> int:
        if cell not in self.codes:
            where = f"line {line}, {name}"
            twin = self.folded.setdefault(_plain(cell), cell)
            # 1 and 1.0 are the same unless we are told otherwise, as is an accent
            # that Unicode can spell in two ways.
            same = is_number(cell) or normalize("NFC", cell) == normalize("NFC", twin)
            merge = self.ignore_case is not False if same else self.ignore_case
            if twin != cell and merge is None:
                raise FileError(
                    f"{where}: {cell!r} and {twin!r} differ only in letter case, a full "
                    "stop or the like. Pass ignore_case=True if they are the same, or "
                    "ignore_case=False if not."
                )
            if "\n" in cell or "\r" in cell:
                raise FileError(f"{where}: the cell spans lines. Look for a stray quote.")
            if len(self.codes) >= MAX_LEVELS:
                raise FileError(
                    f"{where}: over {MAX_LEVELS:,} distinct values, which is the limit for "
                    "classes and categories. Group them, or choose another column."
                )
            self.codes[cell] = self.codes.get(twin if merge else cell, len(self.codes))
            self.places[cell] = line, name
        return self.codes[cell]

    def levels(self, codes: Array, name: str, baseline: Any) -> dict[str, int]:
        """The known levels, or else the kept rows' texts, baseline first, with codes."""
        texts = list(self.codes)
        found = sorted(texts[int(code)] for code in np.unique(codes))
        if self.known and (unseen := [text for text in found if text in self.places]):
            raise FileError(
                f"line {self.places[unseen[0]][0]}, {name}: the Dataset in like has the "
                f"levels {self.known}, and not {unseen}. Mend or remove those rows."
            )
        baseline = found[0] if baseline is None else str(baseline)
        if not self.known and baseline not in found:
            raise FileError(f"{name}: no baseline {baseline!r}. Use one of {found}.")
        return {text: self.codes[text] for text in self.known or [baseline, *found]}

    def labels(self, decimal: DecimalMark, as_text: bool, earlier: NDArray) -> NDArray:
        """The label of each code: of the `earlier` labels' type, if there are any, and
        otherwise numbers if they are written as numbers."""
        new: Any = list(self.places)
        if earlier.size:
            as_text = isinstance(earlier[0], str)
        if not as_text and (earlier.size or any(map(is_number, new))):
            new = np.array([decimal.number(text, *at) for text, at in self.places.items()])
            new = new.astype(int) if ((new % 1 == 0) & (abs(new) < 2**53)).all() else new
        return np.array([*earlier, *new])


def _plain(cell: str) -> str:
    if is_number(cell):
        return re.sub(r"[.,]0*$", "", cell)
    return normalize("NFKC", cell).casefold().rstrip(".")
