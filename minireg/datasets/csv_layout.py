"""How is this file laid out? We judge by its first rows, and refuse if in doubt."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from os import PathLike

from ..models.cautions import warn

Column = str | int  # a name, or a position counted from 0
Row = tuple[int, list[str]]  # a line number, and the cells there
HEAD = 50  # the layout is judged from this many lines
YEAR = re.compile(r"(1[89]|20)\d\d")


class FileError(ValueError):
    """A fault in the file. `opened` puts the file's name before the message."""


@contextmanager
def opened(path: str | PathLike, encoding: str) -> Iterator[Iterable[str]]:
    limit = csv.field_size_limit(2**31 - 1)  # on a cell's length; global, so put back
    try:
        with open(path, encoding=encoding, newline="") as file:
            yield file
    except FileError as error:
        raise ValueError(f"{path}, {error}") from None
    except UnicodeError:
        raise ValueError(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text. Save it as "
            "CSV UTF-8, or pass its encoding, such as encoding='cp1252' or 'utf-16'."
        ) from None
    finally:
        csv.field_size_limit(limit)


def split_rows(
    file: Iterable[str], delimiter: str | None, skip: int, header: bool | None
) -> tuple[list[Row], Iterator[Row], str, bool | None]:
    """The first rows, the rest, and the delimiter and `header` as far as they are known."""
    lines = list(islice(file, skip, skip + HEAD))
    delimiter = delimiter or likely_delimiter("".join(lines))
    rest = numbered_rows(chain(lines, file), delimiter, skip)
    head = list(islice(rest, HEAD))
    if not head:
        raise FileError("line 1: there are no rows. Check the path, and skip_rows.")
    quoted = all(line.startswith('"') for line in lines[:2])
    if header is not False and has_unheaded_row_names(head, quoted):
        header, head[1:] = True, [(line, cells[1:]) for line, cells in head[1:]]
        rest = ((line, cells[1:]) for line, cells in rest)
    return head, rest, delimiter, header


def numbered_rows(lines: Iterable[str], mark: str, skipped: int) -> Iterator[Row]:
    """The rows that are not blank, split at `mark`."""
    # Strict quoting would refuse spaces after a closing quote, so we take them out.
    # The pattern passes over "", which is a quote inside a cell.
    d = re.escape(mark)
    padding = re.compile(rf'"(?<![^" {d}]"")[^\S\r\n{d}]+(?=[\r\n{d}]|$)')
    tidy = (padding.sub('"', line) if '"' in line else line for line in lines)
    reader = csv.reader(tidy, delimiter=mark, skipinitialspace=True, strict=True)
    end = skipped
    try:
        for cells in reader:
            line, end = end + 1, skipped + reader.line_num
            if end > line and spans_rows(cells, mark):
                warn(f"Lines {line} to {end} are read as one row. Look for stray quotes.")
            if any(map(str.strip, cells)):
                yield line, cells
    except csv.Error as error:
        raise FileError(
            f"line {end + 1}: a quote is never closed, or text follows it ({error}). "
            'Close or remove it; inside quotes, write a quote as "".'
        ) from None


def spans_rows(cells: list[str], mark: str) -> bool:
    """Whether each line of a row would pass for a row, as between two ditto marks."""
    lines = [line.split(mark) for line in mark.join(cells).splitlines()]
    shapes = {(len(row), is_number(row[0])) for row in lines}
    return shapes == {(len(cells), is_number(cells[0]))}


def likely_delimiter(text: str) -> str:
    """The one found in most lines. Commas lose a tie, as they may be decimal commas."""
    bare = re.sub(r'(?<![^\s;|,])("[^"]*("|\Z))+', '""', text)
    filled = [line.rstrip() for line in bare.splitlines() if line.strip(" \t;|,")]
    counts = {mark: sum(mark in line for line in filled) for mark in "\t;|,"}
    otherwise = " " if bare.startswith('"" ""') else ","  # R's write.table uses spaces
    return max(counts, key=counts.__getitem__) if any(counts.values()) else otherwise


def texts_at(j: int, rows: list[Row]) -> set[str]:
    return {cells[j].strip() for _, cells in rows if j < len(cells)}


def start_with_names(rows: list[Row]) -> bool:
    """Whether the rows' first cells are distinct, and each a text or a whole number."""
    return sum(t.isdigit() or not is_number(t) for t in texts_at(0, rows)) == len(rows)


def has_unheaded_row_names(head: list[Row], quoted: bool) -> bool:
    """R's write.table starts each row but the header with a name. A title is short too,
    but the row below it is a header, with no numbers where the other rows have some."""
    if {len(cells) - 1 for _, cells in head[1:]} != {len(head[0][1])}:
        return False
    top, *below = (any(map(is_number, cells)) for _, cells in head)
    name, *_, last = map(str.strip, head[1][1])
    likely = last and (quoted or (not top and (name == "1" or not is_number(name))))
    return bool(likely) and len(set(below)) == 1 and start_with_names(head[1:])


def table_width(head: list[Row]) -> int:
    """The number of columns, not counting empty ones at the right."""
    widths = [max(j + 1 for j, c in enumerate(cells) if c.strip()) for _, cells in head]
    usual = Counter(widths[::-1]).most_common(1)[0][0]
    (line, first), width = head[0], max(usual, widths[0])
    if len(first) < width or (widths[0] == 1 < width and not is_number(first[0])):
        start = next(n for (n, _), w in zip(head, widths, strict=True) if w >= usual)
        raise FileError(
            f"line {line}: the table has {width} columns, and this row has fewer. If it "
            f"is a title above the table, pass skip_rows={start - 1}; if not, fill it in."
        )
    return width


def has_header(head: list[Row], is_missing: Callable[[str], bool]) -> bool:
    """Text above numbers is a name. A number, or text that recurs below, is data."""
    (line, first), names, data = head[0], [], []
    n_years = 0
    # pandas names columns 0, 1, 2, ..., and a lone text above labels may be a name too.
    in_doubt = len(head) > 5 and first == [str(j) for j in range(max(3, len(first)))]
    for j, cell in enumerate(map(str.strip, first)):
        below = texts_at(j, head[1:])
        if is_missing(cell):
            continue
        if YEAR.fullmatch(cell) and below and not any(map(YEAR.fullmatch, below)):
            n_years += 1
        if is_number(cell) or cell in below:
            data.append(j)
        elif 2 * sum(map(is_number, below)) > len(below):
            names.append(j)
        elif len(head) > 3 * len(below) + 2:
            in_doubt = True
    if names and data:
        raise FileError(
            f"line {line}, column {names[0] + 1}: {first[names[0]]!r} looks like a name, "
            f"but {first[data[0]]!r} like data. Mend the typo; or pass header=True for a "
            f"header, or skip_rows={line} for a title."
        )
    doubt = (
        f"line {line}: {first} could be data, or columns named by number or by year. "
        "Pass header=False or header=True."
    )
    if in_doubt and data:
        raise FileError(doubt)
    # Doses or waves, say: rising whole numbers, the last above nothing but 1s and 0s.
    steps = [int(cell) for cell in first if cell.isdecimal()]
    rising = len(steps) == len(first) > 2 and steps == sorted({*steps})
    if n_years > 1 or (rising and below == {"0", "1"} and len(head) > 3):
        warn(f"Taken as data, {doubt}")
    return not data


def position(column: Column, names: list[str]) -> int:
    """A name may differ from the header's in letter case."""
    if isinstance(column, str):
        found = [j for j, name in enumerate(names) if name == column.strip()]
        folded = column.strip().casefold()
        found = found or [j for j, name in enumerate(names) if name.casefold() == folded]
        if len(found) == 1:
            return found[0]
    elif -len(names) <= column < len(names):
        return column % len(names)
    raise FileError(
        f"header: {column!r} does not pick out exactly one of the columns {names}. Use a "
        f"name that occurs once, or a position from 0 to {len(names) - 1}. If the file "
        "has no labels, pass target=None."
    )


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", cell.strip()))
