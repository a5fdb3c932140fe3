"""Where is the table in this file? Its delimiter is the mark that the rows share, and its
header is a row that is unlike those below. Where that leaves doubt, we refuse."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from statistics import mode
from typing import TextIO

from ..inputs.examples import default_names

Row = tuple[int, list[str]]  # a line number, and the cells there
HEAD = 50  # the layout is judged from this many rows
BLANKS = " \t"  # as a delimiter: any run of these, as np.loadtxt reads it
MISSING = ("", "NA", "N/A", "#N/A", "NaN", "null", "?")
USUAL = [*MISSING, "<NA>", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
TRUTH = {"true": 1.0, "false": 0.0}
GROUPED = r"[-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?"  # as in 1,200.5
NUMBER = re.compile(rf"{GROUPED}|[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
ID = re.compile(  # "PassengerId", "row.names" and "S.No", but not "paid" or "day number"
    r"(?i)(\b|_|(?-i:[a-z](?=I))|row|user|patient)id(\b|_)|^unnamed: 0|^#$|"
    r"^((row|row.?names|case|obs|observation|record|serial|sample|subject|patient|"
    r"s[lr]?\W*no|no|nr|num|number|index|idx)[\W_]*)+$"
)


class FileError(ValueError):
    """A fault in the file. `load_csv` puts the file's name before the message."""


class CsvFile:
    """The table in a file: its `names`, its `rows`, and the first of those in `head`."""

    def __init__(self, file: TextIO, skip: int, delimiter: str | None, lone: bool) -> None:
        """`lone` says that the caller may be asking for a lone column of text."""
        self.file = file if file.seekable() else io.StringIO(file.read(), newline="")
        self.skip = skip
        self.text = dict(enumerate(islice(self.lines(), HEAD), skip + 1))
        if hint := re.match(r'"?sep=(.)"?\1*\s*$', self.text.get(skip + 1, "")):  # Excel's
            self.skip, delimiter = skip + 1, delimiter or hint[1]
        self.delimiter = delimiter or likely_delimiter("".join(self.text.values()), lone)
        if not delimiter and self.delimiter == "\t" and has_runs_of_tabs(self.lines()):
            self.delimiter = BLANKS

    def lines(self) -> Iterator[str]:
        self.file.seek(0)
        return (line.removeprefix("\ufeff") for line in islice(self.file, self.skip, None))

    def find_names(self, header: bool | None, is_missing: Callable, asks: Callable) -> None:
        """Take the columns' names from the header, if there is one. The first row that
        has a name which the caller `asks` for is surely that."""
        head = list(islice(split(self.lines(), self.delimiter, self.skip), HEAD))
        if not head:
            raise FileError("line 1: there are no rows. Check the path, and skip_rows.")
        n_notes = 0 if header is False else self.count_notes(head, is_missing, asks)
        head, (line, top) = head[n_notes:], head[n_notes]
        width = mode(
            filled(cells) for _, cells in reversed(head)
        )  # a tie goes to the lower
        self.with_row_names = header is not False and self.has_row_names(head, header)
        is_title = filled(top) == 1 < width and not is_number(top[0])  # padded, perhaps
        if (len(top) < width or is_title) and not self.with_row_names:
            raise FileError(
                f"line {line}: the table has {width} columns, and this row has fewer. Pass "
                f"skip_rows={line} to read without it, or fill it in. Above row names, "
                "start the header with a delimiter, or pass header=True."
            )
        top = top[: max(width, filled(top), 1)]  # without empty columns at the right
        if header is None:
            header = self.with_row_names or asks(top) or has_header(head, is_missing)
        self.header, self.n_above = header, n_notes + header
        self.names = top if header else default_names(len(top))
        self.head = list(islice(self.rows(), HEAD))

    def rows(self) -> Iterator[Row]:
        width, rows = len(self.names), split(self.lines(), self.delimiter, self.skip)
        for line, cells in islice(rows, self.n_above, None):
            cells = cells[1:] if self.with_row_names else cells
            if len(cells) < width or any(cells[width:]):
                raise FileError(
                    f"line {line}, column {min(len(cells), width) + 1}: the row has "
                    f"{len(cells)} cells, and the table {width}. Look for a lost or stray "
                    "delimiter; or, if this is the header under a title, pass skip_rows."
                )
            yield line, cells

    def count_notes(self, head: list[Row], is_missing: Callable, asks: Callable) -> int:
        """The number of rows, such as a title, that stand above a sure header."""
        n_notes, width = 0, mode(filled(cells) for _, cells in reversed(head[-5:]))
        for k, ((line, note), (_, top)) in enumerate(pairwise(head), 1):
            text, table = self.text.get(line, ""), "".join([*self.text.values()][-2:])
            is_prose = text.startswith("#") or (", " in text and ", " not in table)
            if asks(note) or is_number(note[0]) or (filled(note) == width and not is_prose):
                break  # this is no note, but a row of the table
            names, data = evidence(head[k:], is_missing)
            if asks(top) or (names and not data):
                n_notes = k
        return n_notes

    def has_row_names(self, head: list[Row], header: bool | None) -> bool:
        """R's write.table gives each row but the header a name. A short first line could
        also be a title, or lack its last name, so we need R's quotes or its 1, 2, 3, ..."""
        (line, top), *rows = head
        sizes = {len(row) for _, row in rows} | {filled(row) for _, row in rows[:1]}
        if sizes != {len(top) + 1} or any(map(is_number, top)) or not are_row_names(rows):
            return False
        quoted = all(self.text.get(n, '"').startswith('"') for n, _ in rows)
        counted = all(row[0] == str(n) for n, (_, row) in enumerate(rows, 1))
        # 1, 2, 3 may be the ids that the first name speaks of, and words may be a title.
        in_doubt = ID.search(top[0]) or len(top) == 1 or " " in self.text.get(line, "")
        return header or quoted or (counted and not in_doubt)


def likely_delimiter(text: str, lone: bool) -> str:
    """The one that reaches highest from the last line, as notes may stand at the top.
    Commas lose a tie, because they may be decimal commas."""
    bare = re.sub(r'(?<![^\s;|,])("[^"]*("|\Z))+', "0", text)  # a 0 for each quoted cell
    lines = [line for line in reversed(bare.splitlines()) if line.strip(" \t;|,")]
    rows = [re.split(" +", line.strip()) for line in lines] or [[]]
    if marks := [m for m in "\t;|," if any(m in line.rstrip() for line in lines[:3])]:
        mark = max(marks, key=lambda mark: [mark in line for line in lines])
        # "1,5 0" is two numbers, and not 1 and the text "5 0".
        has_text = any(c.strip() and not is_number(c) for c in lines[0].split(mark))
        return BLANKS if has_text and all(map(is_number, sum(rows[:2], []))) else mark
    # "Group 1" above "Group 2" is one column, as the words do not form columns that vary.
    varied = all(len({*column}) > 1 for column in zip(*rows[:-1], strict=False))
    is_phrase = lone and not (varied and len({*map(len, rows)}) == 1)
    return BLANKS if rows[0][1:] and any(map(is_number, rows[0])) and not is_phrase else ","


def has_runs_of_tabs(lines: Iterator[str]) -> bool:
    """Whether the rows are equally wide only if a run of tabs counts as one."""
    rows = (row for row in map(str.strip, lines) if "\t" in row or row[:1].isdigit())
    shapes = {(len(row.split()), row.count("\t")) for row in rows}
    return len(shapes) > 1 and len({n_words for n_words, _ in shapes}) == 1


def split(lines: Iterator[str], mark: str, skipped: int) -> Iterator[Row]:
    """The rows that are not blank, split at `mark`. A space stands for any white space."""
    if mark == BLANKS:  # unlike a stated space, they start no empty cell at a line's end
        lines, mark = (line.rstrip() + "\n" for line in lines), " "
    if mark == " ":
        lines = (line.replace("\t", " ") for line in lines)
    # Strict quoting would refuse spaces after a closing quote, so we take them out.
    d = re.escape(mark)
    padded = re.compile(rf'"[^\S\r\n{d}]')
    quoted = re.compile(rf'(?<![^\s{d}])((?:"[^"]*")+)([^\S\r\n{d}]+(?![^\r\n{d}]))?')
    tidy = (quoted.sub(r"\1", s) if '"' in s and padded.search(s) else s for s in lines)
    tidy = (line.lstrip(" ") for line in tidy)  # or a line of spaces would read as ""
    reader = csv.reader(tidy, delimiter=mark, skipinitialspace=True, strict=True)
    end, width = skipped, 1
    try:
        for cells in reader:
            line, end = end + 1, skipped + reader.line_num
            if end > line and swallows_rows(cells, mark):
                raise FileError(
                    f"lines {line} to {end}: each looks like a row, but quotes join them "
                    "into one. Remove the stray quotes, or else the cell's line breaks."
                )
            # In a table of one column, "" is a missing cell and not a blank row.
            if "".join(cells).strip() or (cells == [""] and width == 1):
                width = len(cells)
                yield line, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise FileError(
            f"line {end + 1}: a quote is never closed or has text after it, or a cell is "
            f"over the limit of {csv.field_size_limit():,} characters ({error}). "
            "Correct it, or pass skip_rows if it is above the table."
        ) from None


def swallows_rows(cells: list[str], mark: str) -> bool:
    """Whether each line of a row has its width, and no word in place of its numbers."""
    lines = [line.split(mark) for line in mark.join(cells).splitlines() if line.strip()]
    if any(len(row) != len(cells) for row in lines):
        return False
    others = {row[j].strip() for row in lines for j, c in enumerate(cells) if is_number(c)}
    return all(is_number(cell) or cell in USUAL for cell in others)


def evidence(head: list[Row], is_missing: Callable) -> tuple[list[int], list[int]]:
    """The columns in which the first row looks like a name, and those where like data.
    Data is a number, or recurs below. A name is other text, above numbers or few labels."""
    names, data = [], []
    for j, cell in enumerate(head[0][1]):
        if is_missing(cell):
            continue
        below = texts_at(j, head[1:])
        values = {t for t in [cell, *below] if is_number(t) or t.casefold() in TRUTH}
        if cell in values or cell in below:
            data.append(j)
        elif 2 * len(values) > len(below) or len(head) > 3 * len(below) + 2:
            names.append(j)
    return names, data


def has_header(head: list[Row], is_missing: Callable) -> bool:
    (line, first), (names, data) = head[0], evidence(head, is_missing)
    if names and data:
        raise FileError(
            f"line {line}, column {names[0] + 1}: {first[names[0]]!r} looks like a name, "
            f"but {first[data[0]]!r} like data. Correct the typo; or pass header=True for "
            f"a header, header=False for data, or skip_rows={line} for a title."
        )
    if data and could_be_names({j: first[j] for j in data}, head[1:]):
        raise FileError(
            f"line {line}: it may be data or names. Pass header=False or header=True."
        )
    return not data


def could_be_names(top: dict[int, str], rows: list[Row]) -> bool:
    """Whether these cells of the first row are whole numbers, unlike those below: the last
    is far above its column, or they form a series where most rows do not."""
    if not rows or not all(map(str.isdecimal, top.values())):
        return False
    last, below = float(top[max(top)]), texts_at(max(top), rows)
    margin = 1 + 5 * len(below) / len(rows)  # small where the column repeats a few labels
    if last > margin * max([1, *(abs(as_float(text)) for text in below)]):
        return True
    is_rare = 2 * sum(is_series(cells) for _, cells in rows) < len(rows)
    may_be_chance = len(top) < 3 or (len(rows) < 5 and last < 10)
    is_odd = any(stands_apart(float(top[j]), texts_at(j, rows)) for j in top)
    return is_series([*top.values()]) and is_rare and (is_odd or not may_be_chance)


def is_series(cells: list[str]) -> bool:
    """Whether the numbers count from 0, rise in equal steps, or lie close together."""
    numbers = [float(cell) for cell in cells if cell.isdecimal()]
    if not numbers or len({*numbers}) < sum(map(is_number, cells)):
        return False  # they are not all whole and distinct
    steps = {b - a for a, b in pairwise(numbers)}
    is_even = len(numbers) > 2 and len(steps) == 1 and min(steps) > 0
    is_close = min(numbers) < max(numbers) < 1.1 * min(numbers)
    return is_even or is_close or numbers == [*range(len(numbers))]


def stands_apart(number: float, column: set[str]) -> bool:
    """Whether the column has no whole number that is as near as its widest gap."""
    whole = sorted(float(text) for text in column if text.isdecimal())
    gap = max((b - a for a, b in pairwise(whole)), default=1)
    return len(column) > 1 and all(abs(number - other) > gap for other in whole)


def are_row_names(rows: list[Row]) -> bool:
    """Whether the rows' first cells are distinct, and each a text or a whole number."""
    return sum(t.isdigit() or not is_number(t) for t in texts_at(0, rows)) == len(rows)


def filled(cells: list[str]) -> int:
    """The number of cells up to the last one that is not empty."""
    return max((j for j, cell in enumerate(cells, 1) if cell), default=0)


def texts_at(j: int, rows: list[Row]) -> set[str]:
    return {cells[j] for _, cells in rows if j < len(cells)}


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip()))


def as_float(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
