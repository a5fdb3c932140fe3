"""How is this file laid out? We judge by its first rows, and refuse if in doubt."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

Column = str | int  # a name, or a position counted from 0
Row = tuple[int, list[str]]  # a line number, and the cells there


class FileError(ValueError):
    """A fault in the file. `load_csv` puts the file's name before the message."""


def numbered_rows(lines: Iterable[str], delimiter: str, skipped: int) -> Iterator[Row]:
    """The rows that are not blank."""
    # A blank line is added, which ends the file unless an open quote swallows it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    line = end = skipped
    try:
        for cells in reader:
            line, end = end + 1, skipped + reader.line_num
            if any(map(str.strip, cells)):
                yield line, cells
    except csv.Error as error:
        raise FileError(f"line {end + 1}: {error}. Look for a quote left open.") from None
    if cells:
        raise FileError(f"line {line}: a quote is never closed. Close or remove it.")


def likely_delimiter(lines: list[str]) -> str:
    """The one found in most lines. Commas lose a tie, as they may be decimal commas."""
    bare = re.sub(r'"[^"]*"', '""', "".join(lines)).splitlines()
    filled = [line.rstrip() for line in bare if line.strip(" \t;|,")]
    counts = {mark: sum(mark in line for line in filled) for mark in "\t;|,"}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ","


def table_width(head: list[Row], delimiter: str) -> int:
    """The number of columns, not counting empty ones at the right."""
    if not head:
        raise FileError("line 1: there are no rows. Check the path, and skip_rows.")
    widths = [max(j + 1 for j, c in enumerate(cells) if c.strip()) for _, cells in head]
    usual = Counter(widths[::-1]).most_common(1)[0][0]
    width = max(usual, widths[0])
    if width == 1:
        raise FileError(
            f"line {head[0][0]}: there is only one column when split at {delimiter!r}. "
            "Pass the delimiter, such as delimiter=' '."
        )
    line, first = head[0]
    texts = [cell for cell in first if cell.strip()]
    if len(first) < width or (widths[0] == len(texts) == 1 and not is_number(texts[0])):
        start = next(n for (n, _), w in zip(head, widths, strict=True) if w >= usual)
        raise FileError(
            f"line {line}: the table has {width} columns, and this row has fewer. If it "
            f"is a title above the table, pass skip_rows={start - 1}; if not, fill it in."
        )
    return width


def has_header(head: list[Row], missing: set[str]) -> bool:
    """Text above numbers is a name. A number, or text that recurs below, is data."""
    (line, first), names, data = head[0], [], []
    # pandas names columns 0, 1, 2, ..., and a lone text above labels may be a name too.
    in_doubt = len(head) > 5 and first == [str(j) for j in range(max(3, len(first)))]
    for j, cell in enumerate(map(str.strip, first)):
        below = {cells[j].strip() for _, cells in head[1:] if j < len(cells)}
        if cell.casefold() in missing:
            continue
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
    if in_doubt and data:
        raise FileError(
            f"line {line}: {first} could be data, or columns named by number or by year. "
            "Pass header=False or header=True."
        )
    return not data


def position(column: Column, names: list[str]) -> int:
    """A name may differ from the header's in letter case."""
    if isinstance(column, str):
        wanted = column.strip()
        found = [j for j, name in enumerate(names) if name == wanted]
        found = found or [
            j for j, n in enumerate(names) if n.casefold() == wanted.casefold()
        ]
        if len(found) == 1:
            return found[0]
    elif -len(names) <= column < len(names):
        return column % len(names)
    raise FileError(
        f"header: {column!r} does not pick out exactly one of the columns {names}. Use a "
        f"name that occurs once, or a position from 0 to {len(names) - 1}."
    )


def is_number(cell: str) -> bool:
    return (
        re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", cell.strip()) is not None
    )
