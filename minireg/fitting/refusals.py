"""Which answers do we refuse to give, because rounding has spoiled them?

Each refusal is a ValueError with the cause and the remedy. An ordinary table meets none of
them, so a first reading can skip this file.
"""

from dataclasses import replace

import numpy as np

from ..features import polynomial_names
from ..objectives import logits
from ..optimize import Result
from ..optimize.newton import inverse_cholesky
from ..support.aliases import Array, Integers
from .extremes import far_cell, row_beyond_a_jump
from .hessian import hessian, logit_curvatures, probabilities
from .problem import Problem
from .separation import MAX_PARAMETERS
from .solver import NEGLIGIBLE_COST, default_tol
from .transforms import Transformed

NEGLIGIBLE_PROBABILITY = 1e-5  # times the mean loss

ROUNDING_HIDES_THE_OPTIMUM = (
    "Rounding hides the optimum, as some columns are very nearly collinear, or span too "
    "many powers of ten. Drop a column that nearly repeats others, take logs of one with "
    "huge values, or use a lower degree or a larger l2. Before you compute powers of a "
    "column such as years, subtract a round number from it."
)


@np.errstate(all="ignore")
def check_same_probabilities(
    transformed: Transformed, theta: Array, names: list[str]
) -> None:
    """The solver may have seen other columns than the model will predict from. In those,
    huge terms may cancel, and leave a logit with few of its digits."""
    if transformed.problem.X is transformed.terms:
        return  # the usual case
    centred_theta = transformed.to_centred(theta)
    largest_weights = abs(centred_theta).reshape(len(centred_theta), -1).max(axis=1)
    largest_terms = transformed.term_sizes * largest_weights[1:]
    if not largest_terms.max() > 1e6:
        return  # a logit keeps most of its decimals
    centred = replace(transformed.problem, X=transformed.terms)
    solved = probabilities(transformed.problem, theta)
    if abs(probabilities(centred, centred_theta) - solved).max() > 1e-5:
        name = polynomial_names(names, transformed.degree)[largest_terms.argmax()]
        raise ValueError(
            f"Column {name!r} adds about {largest_terms.max():.0e} to a logit, and other "
            f"terms take it away again. {ROUNDING_HIDES_THE_OPTIMUM}"
        )


@np.errstate(all="ignore")
def check_no_row_hides_a_slope(
    transformed: Transformed, theta: Array, names: list[str]
) -> None:
    """A row that lies far out along a term has a huge curvature there, even once it is
    surely right. The Newton decrement is then tiny, though the cost could still fall."""
    if not transformed.may_have_a_far_row():
        return  # the usual case
    problem = transformed.problem
    if not problem.l2:  # a far row may also have made a term look collinear, so we take all
        problem = replace(problem, X=transformed.terms)
        theta = transformed.to_centred(theta)
    hidden = _columns_with_a_slope(problem, theta)
    if len(hidden):
        row = abs(problem.X[:, hidden[0]]).argmax()
        columns = transformed.terms[:, : len(names)]
        j = np.nanargmax(abs(columns[row]) / np.median(abs(columns), axis=0))
        value = columns[row, j] + transformed.centre[j]
        raise far_cell(problem, row, value, names[j], transformed.degree)


def _columns_with_a_slope(problem: Problem, theta: Array) -> Integers:
    """Those whose weight could still lower the cost, if we judge by the curvature of the
    rows that are in doubt, and not of those that are surely right."""
    X, penalty = problem.X, problem.penalty_curvature
    loss, errors = problem.loss(logits(X, theta), problem.y, problem.sample_weight)
    errors, w = errors.reshape(len(X), -1), theta.reshape(len(theta), -1)[1:]
    in_doubt = logit_curvatures(problem, _probabilities_in_doubt(problem, theta, loss))
    slopes = X.T @ errors + penalty * w
    curvatures = (X**2).T @ in_doubt
    could_fall = slopes**2 > 1e-7 * loss * (curvatures + penalty)
    could_fall &= (curvatures > 0) & (loss > NEGLIGIBLE_COST)  # or no row is left in doubt
    # At an optimum the rows' parts of a slope cancel, however large each of them is.
    is_unbalanced = abs(slopes) > 1e-3 * (abs(X).T @ abs(errors) + penalty * abs(w))
    return np.flatnonzero((could_fall & is_unbalanced).any(axis=1))


@np.errstate(all="ignore")
def may_have_stalled_early(transformed: Transformed, run: Result) -> bool:
    """A run that rounding stopped counts as converged if its Newton decrement is small. A
    far row can make it so along any direction, and not only along one term. So we ask for
    a small decrement by the curvature of the rows in doubt, too."""
    problem = transformed.problem
    has_stalled = run.converged and run.history.gradient_size[-1] > default_tol(problem)
    if not has_stalled or run.value < NEGLIGIBLE_COST or run.theta.size > MAX_PARAMETERS:
        return False
    if not transformed.may_have_a_far_row():
        return False
    if not problem.l2:
        return True  # with no penalty, the optimum may be any distance away
    cost, gradient = problem.objective()(run.theta)
    p = _probabilities_in_doubt(problem, run.theta, cost)
    R = inverse_cholesky(hessian(problem, p))
    return bool(((R @ gradient.ravel()) ** 2).sum() > 1e-5 * cost)


def _probabilities_in_doubt(problem: Problem, theta: Array, loss: float) -> Array:
    p = probabilities(problem, theta)
    return np.where(p < NEGLIGIBLE_PROBABILITY * loss, 0, p)


def why_it_stalled(problem: Problem, degree: int, names: list[str]) -> ValueError:
    """The error for a default solver that found no further step. A far row is to blame if
    there is one: the Hessian squares a jump of 1e6, which leaves the others four digits."""
    for name, column in zip(names, problem.X.T, strict=True):
        row = row_beyond_a_jump(column, 1e6 ** (1 / degree), least_distance=0)
        if row is not None:
            return far_cell(problem, row, column[row], name, degree)
    return ValueError(ROUNDING_HIDES_THE_OPTIMUM)


def check_validation_is_alike(training: Array, validation: Array, names: list[str]) -> None:
    """For when no step at all lowered the validation loss. That can be the truth about
    useless columns. But it is a mistake if the validation rows are on another scale."""
    low, high, middle = training.min(0), training.max(0), np.median(validation, axis=0)
    is_far = (np.maximum(low - middle, middle - high) > 5 * (high - low)) & (low < high)
    if is_far.any():
        j = is_far.argmax()
        raise ValueError(
            f"Column {names[j]!r} runs from {low[j]:.3g} to {high[j]:.3g} in the training "
            f"rows, but is near {middle[j]:.3g} in the validation rows, and no step "
            "lowered their loss. Prepare both in the same way. A scikit-learn Pipeline "
            "does not transform validation rows, so use standardize=True in place of its "
            "scaler."
        )
