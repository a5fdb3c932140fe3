"""How well does a fit explain its labels, and is that more than luck?

The log-likelihood is the log of the chance that the model gives to the labels: minus the
sum of the rows' losses. More coefficients always raise it, if only by fitting noise. Near
the optimum it is a bowl, and each useless coefficient lands about z standard errors from
0, where z is standard normal, and so adds z^2 / 2. With df useless coefficients,

    statistic = 2 (log-likelihood with them - log-likelihood without them)

is a sum of df squared normals, which is the chi-square distribution (Wilks's theorem).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..fitting.problem import Problem
from ..tables import Report, Table, p_value_text
from .fingerprint import Fingerprint, fingerprint
from .training import Fit


def chi_square_tail(statistic: float, df: int) -> float:
    """The chance that a sum of df squared standard normals passes `statistic`.

    With h = statistic / 2, integrating the density by parts takes 2 from df:

        tail(df) = tail(df - 2) + h^a exp(-h) / gamma(a + 1),   where a = df / 2 - 1

    That ends at tail(0) = 0, or at a single normal's tail(1) = erfc(sqrt(h)). The terms
    are positive, so a tiny tail keeps its digits, and in logs none of them overflows.

    >>> round(chi_square_tail(1.96**2, 1), 4)
    0.05
    """
    h = statistic / 2
    if not h:
        return 1.0
    powers = (k / 2 for k in range(df % 2, df, 2))
    terms = (math.exp(a * math.log(h) - h - math.lgamma(a + 1)) for a in powers)
    return min(1.0, sum(terms, df % 2 * math.erfc(math.sqrt(h))))


@dataclass(frozen=True, repr=False)
class LikelihoodRatio(Report):
    statistic: float
    df: int  # the coefficients that the bigger model adds

    @property
    def p_value(self) -> float:
        return chi_square_tail(self.statistic, self.df)

    def _blocks(self) -> Iterator[str | Table]:
        yield "Likelihood-ratio test. A small p-value says that the added terms matter."
        yield [
            ["", "statistic", "df", "p-value"],
            [
                "chi-square",
                f"{self.statistic:.4g}",
                str(self.df),
                p_value_text(self.p_value),
            ],
        ]


def likelihood_ratio(small: float, big: float, df: int) -> LikelihoodRatio:
    """From two log-likelihoods. Where they are equal, rounding may put `big` below."""
    return LikelihoodRatio(max(0.0, 2 * (big - small)), df)


@dataclass(frozen=True, eq=False)
class Likelihood:
    """What a model keeps, in place of its rows, so that it can be compared."""

    log: float
    n_rows: float  # the sum of the weights
    n_coefficients: int  # the free ones: not the reference class's, nor a redundant term's
    rows: Fingerprint | str  # or why this is not the greatest likelihood, as tests assume

    @property
    def aic(self) -> float | None:
        """Akaike's estimate of -2 log-likelihood on fresh labels, so lower is better.
        Each coefficient gains about 1 by fitting noise here, and loses 1 by it there."""
        return None if isinstance(self.rows, str) else 2 * (self.n_coefficients - self.log)

    @property
    def against_intercept(self) -> LikelihoodRatio | None:
        """The intercept alone gives every row the classes' shares as its probabilities."""
        if isinstance(self.rows, str):
            return None
        counts = self.rows.class_counts
        df = self.n_coefficients - (len(counts) - 1)
        alone = float(counts @ np.log(counts / self.n_rows))
        return likelihood_ratio(alone, self.log, df) if df else None


def likelihood_of(fit: Fit, problem: Problem, n_classes: int, watched: bool) -> Likelihood:
    """`watched` says that validation rows chose the iteration."""
    rows: Fingerprint | str
    if problem.l2:
        rows = "it is penalized. Refit with l2=0."
    elif watched:
        rows = (
            "it was stopped early, at its best validation loss. Refit without validation."
        )
    elif fit.result.status == "separated":
        rows = "its classes are separated. Drop or merge the columns that separate them."
    elif not fit.result.converged:
        rows = "it did not converge. Refit with the default solver, tol and max_iter."
    else:
        rows = fingerprint(problem, n_classes)
    n_kept = len(fit.result.theta) - len(fit.redundant)
    return Likelihood(
        float(fit.log_likelihood),
        float(problem.total_weight),
        n_kept * (n_classes - 1),
        rows,
    )
