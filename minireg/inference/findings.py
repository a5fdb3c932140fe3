"""What may be inferred from a fit? A model keeps this, in place of its rows.

Standard errors, the AIC and likelihood-ratio tests all assume the maximum likelihood
estimate. So there is one rule: a fit that is not at that optimum gets none of them.
Nor does one that is too large for us to check that, or whose weights are not counts.
They need the rows, which a model does not keep, so they are computed as part of the fit.
"""

from dataclasses import dataclass

import numpy as np

from ..fitting import separation
from ..fitting.collinearity import MAX_COLUMNS, orthogonalized
from ..fitting.fit import Fit
from ..fitting.problem import Problem, class_covariances
from ..fitting.transforms import Transformed, sizes_before_centring
from ..support.aliases import Array, Mask
from .covariance import covariance_root
from .fingerprint import fingerprint
from .likelihood import Likelihood

MAX_COEFFICIENTS = 1000  # with standard errors
CLOSE_ENOUGH = 0.005  # standard errors from the optimum


@dataclass(frozen=True, eq=False)
class Findings:
    covariances: Array | None  # (n + 1, K, K)
    why_no_covariances: str | None
    collinear: list[int]  # the columns that are combinations of earlier ones
    likelihood: Likelihood | None
    unbounded: Mask | None = None  # (n + 1, K, K): the weights that separation lets grow


def findings(problem: Problem, fit: Fit) -> Findings:
    """`problem` has the user's columns."""
    # These are the fit's own, unless the diagnosis had to refit by the default solver.
    transformed, optimum = fit.diagnosis.transformed, fit.diagnosis.optimum
    separated, unbounded = fit.diagnosis.separation, fit.diagnosis.unbounded
    m, n_terms = float(problem.total_weight), len(fit.result.theta)
    reason = why_not_maximum_likelihood(problem, fit)
    collinear = transformed.collinear or []
    if not reason and transformed.collinear is None:
        collinear = _collinear_terms(transformed)
    not_counts = why_not_counts(problem.sample_weight)
    reason, counts_rows = reason or not_counts, not_counts is None

    w = fit.solved.theta[1:]
    mean_loss = fit.solved.value - problem.penalty_curvature / 2 * float(np.vdot(w, w))
    n_free = (n_terms - len(collinear)) * (problem.n_classes - 1)
    rows = None if reason else fingerprint(problem, transformed)
    likelihood = Likelihood(-m * mean_loss, m, n_free, rows, reason, counts_rows)

    if not reason and n_terms * (problem.n_classes - 1) > MAX_COEFFICIENTS:
        reason = f"they are computed for at most {MAX_COEFFICIENTS:,} coefficients."
    if not reason and collinear and fit.transformed.collinear is None:  # not held at 0
        reason = "some columns are collinear, and share their weights: drop the repeats."
    if reason:
        return Findings(None, reason, collinear, likelihood, unbounded)

    directions = separated.directions if separated else None
    measurable = directions.measurable if directions else None
    root = covariance_root(transformed.problem, optimum.theta, measurable)
    if root is None:
        reason = "the data hold some combination of the weights too loosely to measure."
        return Findings(None, reason, collinear, likelihood, unbounded)
    # To restore a theta is to multiply it by a matrix A. That turns the covariance R.T @ R
    # into A @ R.T @ R @ A.T, so we restore each row of R as if it were a theta.
    by_term = class_covariances(transformed.restore_each(root))
    by_term[1:][collinear] = np.nan
    return Findings(by_term, None, collinear, likelihood, unbounded)


def why_not_maximum_likelihood(problem: Problem, fit: Fit) -> str | None:
    """Under quasi-complete separation some weights have no best value. But the likelihood
    and the other weights settle down to limits, and the solver reaches those."""
    solved, optimum, separated = fit.solved, fit.diagnosis.optimum, fit.diagnosis.separation
    if problem.l2:
        return "the fit is penalized, and a penalty biases the weights. Refit with l2=0."
    if solved.history.validation_loss is not None:
        return (
            "the fit was stopped early, and early stopping biases the weights. Refit "
            "without validation."
        )
    has_converged = solved.converged and optimum.converged
    if separated and (separated.directions is None or not has_converged):
        return "the classes are separated, so there is no best fit. Use l2 > 0."
    if not has_converged:
        return "the fit did not converge. Refit with the default solver, tol and max_iter."
    # Weights that are d standard errors from the optimum have a cost d^2 / 2m above it.
    allowed = CLOSE_ENOUGH**2 / (2 * problem.total_weight)
    rounding = 1e-14 * optimum.value
    if solved.value - optimum.value > allowed + rounding:
        return (
            "the fit stopped short of the optimum. Refit with the default solver and tol."
        )
    if len(fit.result.theta) - 1 > MAX_COLUMNS:
        return f"collinear terms are looked for among at most {MAX_COLUMNS:,}."
    if optimum.theta.size > separation.MAX_PARAMETERS:
        return (
            f"separation is looked for among at most {separation.MAX_PARAMETERS:,} "
            "coefficients."
        )
    return None


def why_not_counts(weights: Array | None) -> str | None:
    """How sure we can be depends on the number of rows, which only counts can tell."""
    if weights is None or np.allclose(weights, weights.round(), rtol=1e-12, atol=0):
        return None
    return (
        "the weights are not whole numbers, so they do not count rows. Survey weights need "
        "the survey's design, or a bootstrap."
    )


def _collinear_terms(transformed: Transformed) -> list[int]:
    """For a table with no more rows than terms, whose fit does not look for them."""
    sizes = sizes_before_centring(
        transformed.term_sizes, transformed.centre, transformed.degree
    )
    return orthogonalized(transformed.terms, sizes).dropped
