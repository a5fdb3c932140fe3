"""Preconditioners: three approximations M to the inverse Hessian.

Multiplying the gradient by the inverse Hessian makes the cost curve equally in every
direction, so that the condition number is 1. A rough M helps too, and costs much less:

    diagonal         undoes the columns' units (the Jacobi preconditioner)
    block_diagonal   also undoes the correlation between columns, one class at a time
    full             also undoes the coupling between classes, as Newton's method does

Softmax's Hessian has a null space (see `Problem.sum_to_zero`), so it can be inverted only
after a tiny ridge is added. M then magnifies any rounding error that lies in that space.
To remove it, each M ends by applying the sum-to-zero constraint.
"""

from collections.abc import Callable

import numpy as np

from ..optimize.newton import inverse_cholesky
from ..support.aliases import Array, Mask, Operator
from .hessian import batches, diagonal_block, hessian, logit_curvatures, probabilities
from .problem import Problem

Preconditioner = Callable[[Problem, Array], Operator]  # (problem, theta) -> M

LEAST_PROBABILITY = 1e-4


def full(problem: Problem, theta: Array) -> Operator:
    R = inverse_cholesky(hessian(problem, _floored_probabilities(problem, theta)))
    return lambda g: problem.sum_to_zero(R.T.dot(R.dot(g.ravel())).reshape(g.shape))


def block_diagonal(problem: Problem, theta: Array) -> Operator:
    X, n_terms = problem.X, problem.n_terms
    all_curvatures = logit_curvatures(problem, _floored_probabilities(problem, theta))
    # A row adds (its curvature) * |x|^2 to the trace of a block. At this curvature, that
    # is as much as the penalty adds to one entry.
    negligible = problem.penalty_curvature / (1 + np.einsum("ij,ij->i", X, X))
    R = np.empty((problem.n_logits, n_terms, n_terms))  # one for each class
    for k, curvatures in enumerate(all_curvatures.T):
        rows = uncertain_rows(curvatures, negligible)
        R[k] = inverse_cholesky(diagonal_block(problem, X[rows], curvatures[rows]))

    def M(g: Array) -> Array:
        by_class = g.T.reshape(len(R), n_terms, 1)
        moves = R.transpose(0, 2, 1) @ (R @ by_class)  # R.T R g, for all classes at once
        return problem.sum_to_zero(moves.T.reshape(g.shape))

    return M


def uncertain_rows(curvatures: Array, negligible: Array) -> Mask | slice:
    """Many rows are nearly certain about a class, and add next to nothing to its block. To
    save time we skip those whose curvature is negligible, and far below the average too."""
    needed = curvatures >= np.minimum(negligible, 0.05 * curvatures.mean())
    return needed if needed.mean() < 0.5 else slice(None)  # or it is not worth a copy


def diagonal(problem: Problem, theta: Array) -> Operator:
    X = problem.X
    curvatures = logit_curvatures(problem, _floored_probabilities(problem, theta))
    in_weights = sum((X[rows] ** 2).T @ curvatures[rows] for rows in batches(len(X)))
    entries = np.vstack([curvatures.sum(axis=0), in_weights + problem.penalty_curvature])
    entries[entries == 0] = np.inf  # a constant column, whose weight stays as it is
    return lambda g: problem.sum_to_zero(g / entries.reshape(g.shape))


def _floored_probabilities(problem: Problem, theta: Array) -> Array:
    """A confidently wrong row has a large gradient and almost no curvature, so M would send
    us nearly infinitely far. A floor under its true class's probability prevents that."""
    p, true_class = probabilities(problem, theta), (np.arange(len(problem.y)), problem.y)
    p[true_class] = np.maximum(p[true_class], LEAST_PROBABILITY)
    return p
