"""From a clean problem and a model's settings to a fit, with a warning if one is due."""

import warnings
from typing import Any, NamedTuple

from ..fitting import solve
from ..objectives import logits
from ..optimize import Result
from ..optimize.logbook import UPHILL
from ..problem import Problem
from ..support.aliases import Array

__all__ = ["ConvergenceWarning", "Fit", "Problem", "SeparationWarning", "train"]


class ConvergenceWarning(UserWarning):
    """The optimizer stopped short of the optimum."""


class SeparationWarning(UserWarning):
    """Without a penalty, these rows have no optimum."""


class Fit(NamedTuple):
    result: Result  # its theta is for the problem's own columns
    separated: bool
    covariances: Array | str  # (n + 1, K, K), or the reason that there are none
    redundant: list[int]  # rows of theta whose terms repeat earlier ones, and are held at 0
    log_likelihood: float


def train(
    problem: Problem,
    validation: Problem | None,
    settings: dict[str, Any],
    names: list[str],
    start: Fit | None = None,
) -> Fit:
    """`settings` is a model's `get_params()`, and `names` are those of its raw columns.

    `start` is a fit to the same rows with another l2, from which to set out.
    """
    options = {k: v for k, v in settings.items() if k not in ("l2", "degree")}
    result, separated, covariances = solve(problem, validation, **options)
    if separated:
        warnings.warn(result.reason, SeparationWarning, stacklevel=3)
    elif not (result.converged or result.stopped_early) or UPHILL in result.reason:
        warnings.warn(result.reason, ConvergenceWarning, stacklevel=3)
    z = logits(problem.X, result.theta)
    loss = problem.loss(z, problem.y, problem.sample_weight)[0]
    return Fit(result, separated, covariances, [], -loss * problem.total_weight)
