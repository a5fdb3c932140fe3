"""What do the weights mean?

A coefficient is the change in the log odds of a class, against the reference class, for
one more unit of its term. So exp(coefficient) is an odds ratio: it multiplies the odds.

    interval = coefficient ± 1.96 standard errors      (at 95%)
    p-value  = the chance of one so far from 0, if the truth were 0
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from ..support.aliases import Array
from ..tables import Report, Table


@dataclass(frozen=True, repr=False, eq=False)
class Summary(Report):
    """Arrays have a row for each of `terms`, the intercept first. For softmax they have a
    column for each of `classes`. Without standard errors, `note` says why."""

    title: str
    terms: list[str]
    classes: list[Any]  # all but the reference
    reference: Any
    coefficients: Array
    standard_errors: Array | None
    level: float
    note: str

    @property
    def odds_ratios(self) -> Array:
        with np.errstate(over="ignore", under="ignore"):
            return np.exp(self.coefficients)

    @property
    def intervals(self) -> Array | None:
        """For the coefficients. The last axis is (low, high)."""
        if self.standard_errors is None:
            return None
        reach = NormalDist().inv_cdf((1 + self.level) / 2) * self.standard_errors
        return np.stack([self.coefficients - reach, self.coefficients + reach], axis=-1)

    @property
    def p_values(self) -> Array | None:
        if self.standard_errors is None:
            return None
        z = abs(self.coefficients) / self.standard_errors
        return np.reshape([math.erfc(each / math.sqrt(2)) for each in z.flat], z.shape)

    def _blocks(self) -> Iterator[str | Table]:
        columns: dict[str, Any] = {
            "coefficient": self.coefficients,
            "odds ratio": self.odds_ratios,
        }
        if (intervals := self.intervals) is not None:
            columns["std. error"] = self.standard_errors
            columns[f"{100 * self.level:g}% low"] = intervals[..., 0]
            columns[f"{100 * self.level:g}% high"] = intervals[..., 1]
            columns["p-value"] = self.p_values
        numbers = np.stack(list(columns.values()), axis=-1)
        numbers = numbers.reshape(len(self.terms), len(self.classes), -1)
        yield self.title
        reference = f"the reference class {self.reference}"
        for k, label in enumerate(self.classes):
            role = "the positive class" if self.coefficients.ndim == 1 else "class"
            yield f"Log odds of {role} {label} against {reference}:"
            rows = zip(self.terms, numbers[:, k], strict=True)
            yield [
                ["", *columns],
                *([term, *(f"{x:.4g}" for x in row)] for term, row in rows),
            ]
        yield self.note
