"""From a clean problem to its weights, and to what can be said of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .conditioning import descend, easier_columns
from .conditioning.curvature import gram
from .conditioning.variables import Restore
from .features import mean_and_scale
from .inference import covariances
from .objectives import Objective, logits
from .optimize import Result, Step, minimize
from .optimize.gradient_descent import gradient_descent
from .problem import Problem
from .separation import is_separated
from .support.aliases import Array

SEPARATED = (
    "the classes are separated: some combination of the columns tells a class apart "
    "without error, in all of the rows or in some, so the loss keeps falling as the "
    "weights grow and there is no best fit. Use l2 > 0."
)


class Fit(NamedTuple):
    result: Result
    separated: bool
    covariances: Array | str  # or the reason that there are none


def solve(
    problem: Problem,
    validation: Problem | None,
    solver: str,
    standardize: bool,
    learning_rate: float | None,
    tol: float | None,
    **options: Any,
) -> Fit:
    """The result's theta is for problem.X, whatever columns the optimizer saw."""
    columns = easier_columns if solver == "cg" else as_given
    Z, restore = standardized(problem) if standardize else columns(problem)
    seen = replace(problem, X=Z)
    if validation is not None:
        options["validation_loss"] = unpenalized_loss(validation, restore)
    tol = default_tol(seen, solver) if tol is None else tol
    if solver == "cg":
        result = descend(seen, tol, **options)
    else:
        result = plain_descent(seen, learning_rate, tol=tol, **options)

    separated = False
    if problem.l2 == 0 and validation is None:
        if solver == "cg" and result.converged and tol <= 1e-8:
            separated = is_separated(seen, result.theta)
        else:  # the test needs a finished fit
            easy = replace(problem, X=easier_columns(problem)[0])
            separated = is_separated(easy, descend(easy).theta)
    if separated:
        result = replace(result, converged=False, reason="No optimum, as " + SEPARATED)
    history = result.history
    if history.theta is not None:
        history = replace(history, theta=np.array([restore(t) for t in history.theta]))
    result = replace(result, theta=restore(result.theta), history=history)

    if problem.l2 > 0:
        why_not = "the penalty biases the weights towards zero. Refit with l2=0."
    elif validation is not None:
        why_not = "early stopping biases the weights. Refit without validation."
    elif not result.converged:
        why_not = SEPARATED if separated else "the fit did not converge."
    else:
        return Fit(result, False, covariances(problem, result.theta))
    return Fit(result, separated, why_not)


def default_tol(problem: Problem, solver: str) -> float:
    """The last digits are nearly free for CG on a small table. On a large one we go
    without them, unless the test for separation needs them."""
    large = problem.X.size * problem.n_logits > 1e6
    return 1e-6 if solver == "gd" or (large and problem.l2 > 0) else 1e-8


def as_given(problem: Problem) -> tuple[Array, Restore]:
    return problem.X, np.asarray


def standardized(problem: Problem) -> tuple[Array, Restore]:
    """Unlike conditioning, this changes the problem: these are the weights penalized."""
    mean, scale = mean_and_scale(problem.X, problem.sample_weight)
    Z = problem.X - mean
    Z /= scale

    def restore(theta: Array) -> Array:
        weights = (theta[1:].T / scale).T
        return np.concatenate([[theta[0] - mean @ weights], weights])

    return Z, restore


def unpenalized_loss(rows: Problem, restore: Restore) -> Callable[[Array], float]:
    return lambda theta: rows.loss(logits(rows.X, restore(theta)), rows.y)[0]


def plain_descent(problem: Problem, learning_rate: float | None, **options: Any) -> Result:
    """Textbook gradient descent from zeros, with no conditioning."""
    rate = safe_rate(problem) if learning_rate is None else learning_rate
    mean, scale = mean_and_scale(problem.X, problem.sample_weight)
    scale = np.hypot(scale, np.sqrt(problem.l2 / problem.total_weight))

    def optimizer(f: Objective, theta: Array) -> Iterator[Step]:
        # A column in tiny units has a tiny slope, however far we are from the optimum.
        # So the tolerance applies to the slopes that standardized columns would have.
        for step in gradient_descent(f, theta, rate):
            g = step.gradient.reshape(len(theta), -1).T
            slopes = np.hstack([g[:, :1], (g[:, 1:] - g[:, :1] * mean) / scale])
            yield step._replace(gradient_size=float(abs(slopes).max()))

    return minimize(problem.objective(), problem.zeros(), optimizer, **options)


def safe_rate(problem: Problem) -> float:
    """1 / L, where the curvature never exceeds L: then every step goes down.

    In its logits a row's loss curves by at most 1/4 (logistic) or 1/2 (softmax).
    """
    X, shares = problem.X, problem.shares
    if X.shape[1] < len(X):
        moments = gram(X, shares.ravel())
    else:  # the same largest eigenvalue, from a smaller matrix
        moments = np.sqrt(shares) * (1 + X @ X.T) * np.sqrt(shares.T)
    most = np.linalg.eigvalsh(moments)[-1] / (4 if problem.n_logits == 1 else 2)
    return float(1 / (most + problem.l2 / problem.total_weight))
