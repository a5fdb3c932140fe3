"""Which columns do we refuse at once, because 16 digits cannot give their right answer?

Each check raises a ValueError with the cause and the remedy, or does nothing. An ordinary
table meets none of them, so a first reading can skip this file.
"""

import numpy as np

from ..support.aliases import Array
from .problem import Problem
from .settings import Settings

JUMP = 1e10  # from one value of a column to the next, which no measurement makes
MOST_DIGITS_LOST = 12  # by taking powers


def check_no_fill_value(
    problem: Problem, sizes: Array, settings: Settings, names: list[str]
) -> None:
    """A file may mark a missing cell with 1e20. That row then supplies all the curvature
    along its column, and hides the slope of the others. Powers widen any such jump.
    They do no harm under a penalty on standardized terms, which bounds every curvature.

    `sizes` are root mean squares, which clear most columns at once.
    """
    X, degree, jump = problem.X, settings.degree, JUMP
    if not (problem.l2 and settings.standardize):
        jump = min(JUMP, 10 ** (MOST_DIGITS_LOST / degree))
    for j in np.flatnonzero(sizes[: X.shape[1]] > jump / 2 / np.sqrt(len(X))).tolist():
        # From a stray 1e-12 to 1 is no jump, so we count distances from 1 up.
        row = row_beyond_a_jump(X[:, j], jump, least_distance=1)
        if row is not None:
            raise far_cell(problem, row, X[row, j], names[j], degree)


def row_beyond_a_jump(column: Array, jump: float, least_distance: float) -> np.intp | None:
    """The furthest row, if an outer value is `jump` times as far out as the one before."""
    values = np.unique(column)
    middle = values[len(values) // 2]
    outer = np.sort(abs(values - middle))[len(values) // 2 :]  # where a jump does harm
    outer = outer[outer > 1e-12 * abs(middle)]  # 0.1 + 0.2 is no distance from 0.3
    has_jump = (outer[1:] > jump * np.maximum(outer[:-1], least_distance)).any()
    return abs(column - middle).argmax() if has_jump else None


def check_powers_keep_their_digits(X: Array, degree: int, names: list[str]) -> None:
    """Under a penalty we cannot centre a column before its powers are taken."""
    for name, column in zip(names, X.T, strict=True):
        low, high = column.min(), column.max()
        digits = np.log10(max(-low, high) / (high - low)) if high > low else 0
        if digits * degree > MOST_DIGITS_LOST:
            power = min(degree, len(np.unique(column)) - 1)  # higher ones add nothing
            if power > 1 and digits * power > MOST_DIGITS_LOST:
                raise ValueError(
                    f"Column {name!r} varies too little for its size, so rounding erases "
                    f"what its powers add. Subtract a round number near {low:.10g} from it "
                    "first, or use standardize=True, or l2=0."
                )


def check_no_power_in_doubt(in_doubt: list[int], names: list[str]) -> None:
    if in_doubt:
        raise ValueError(
            f"Column {names[in_doubt[0]]!r} is so large that rounding hides whether it "
            "adds anything to the other columns. If it repeats them, drop it. If it is a "
            "power or a product, subtract a round number from its factors first, or pass "
            "the plain columns and set degree."
        )


def far_cell(
    problem: Problem, row: np.intp, value: float, name: str, degree: int
) -> ValueError:
    number = row if problem.row_numbers is None else problem.row_numbers[row]
    lower_degree = ", or lower the degree" if degree > 1 else ""
    return ValueError(
        f"Column {name!r} has the value {value:g} at row {number}, so far from its "
        "others that rounding would hide their slope. If that is a fill value for a "
        "missing cell, or a mistake, drop or correct the row. If not, take logs or clip "
        f"the column{lower_degree}."
    )
