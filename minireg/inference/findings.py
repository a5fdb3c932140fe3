"""What may be inferred from a fit? A model keeps this, in place of its rows.

Standard errors, the AIC and likelihood-ratio tests all assume the maximum likelihood
estimate. So there is one rule: a fit that is not at that optimum gets none of them.
They need the rows, which a model does not keep, so they are computed as part of the fit.
"""

from dataclasses import dataclass

import numpy as np

from ..fitting.fit import Fit
from ..support.aliases import Array
from .covariance import covariances
from .fingerprint import fingerprint
from .likelihood import Likelihood

MAX_COEFFICIENTS = 1000  # with standard errors; keep it within MAX_ORTHOGONALIZED
CLOSE_ENOUGH = 0.005  # standard errors from the optimum


@dataclass(frozen=True, eq=False)
class Findings:
    covariances: Array | None  # (n + 1, K, K)
    why_no_covariances: str | None
    collinear: list[int]  # the columns that are combinations of earlier ones
    likelihood: Likelihood | None


def findings(fit: Fit) -> Findings:
    problem, m = fit.problem, float(fit.problem.total_weight)
    n_free = (problem.n_terms - len(fit.collinear)) * (problem.n_classes - 1)
    reason = why_not_maximum_likelihood(fit)
    rows = None if reason else fingerprint(problem)
    likelihood = Likelihood(-m * fit.solution.mean_loss, m, n_free, rows, reason)

    if not reason and problem.n_terms * (problem.n_classes - 1) > MAX_COEFFICIENTS:
        reason = f"they are computed for at most {MAX_COEFFICIENTS:,} coefficients."
    kept_every_column = fit.solution.problem.X.shape[1] >= min(problem.X.shape)
    if not reason and fit.collinear and kept_every_column:  # so they share their weights
        reason = "some columns are collinear: drop the repeats."
    if reason:
        return Findings(None, reason, fit.collinear, likelihood)

    transformed, restore, optimum = fit.by_default
    by_term = covariances(transformed, optimum.theta, restore)
    by_term[1:][fit.collinear] = np.nan
    return Findings(by_term, None, fit.collinear, likelihood)


def why_not_maximum_likelihood(fit: Fit) -> str | None:
    result, optimum = fit.result, fit.by_default.result
    if fit.problem.l2:
        return "the fit is penalized, and a penalty biases the weights. Refit with l2=0."
    if result.history.validation_loss is not None:
        return (
            "the fit was stopped early, and early stopping biases the weights. Refit "
            "without validation."
        )
    if result.status == "separated":
        return (
            "the classes are separated, so there is no best fit. Use l2 > 0, or drop or "
            "merge the columns that separate them."
        )
    if not (result.converged and optimum.converged):
        return "the fit did not converge. Refit with the default solver, tol and max_iter."
    # Weights that are d standard errors from the optimum have a cost d^2 / 2m above it.
    allowed = CLOSE_ENOUGH**2 / (2 * fit.problem.total_weight)
    rounding = 1e-14 * optimum.value
    if result.value - optimum.value > allowed + rounding:
        return (
            "the fit stopped short of the optimum. Refit with the default solver and tol."
        )
    if fit.column_fault:
        return f"the fit may not be at the optimum. {fit.column_fault}"
    return None
