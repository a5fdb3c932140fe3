"""How sharply does the cost curve?

The slope of p_j in the logit z_k is p_j (1 - p_j) if j = k, and -p_j p_k if not. So with
x = (1, a row of X), the Hessian has a block for each pair of classes:

    H[j, k] = mean over the rows of  that slope * outer(x, x)   + the penalty's curvature

Logistic regression has just one block. Dividing a gradient by H makes every direction
equally steep. A rough H helps too, so there are three grades of "divide by H":

    diagonal   undoes the columns' units
    by_class   also undoes their overlap, one block H[k, k] at a time
    whole      also undoes the overlap between classes

>>> hessian(Problem(np.array([[0.0], [8.0]]), np.array([0, 1]), 1), np.zeros(2))
array([[0.25, 1.  ],
       [1.  , 8.  ]])
"""

from collections.abc import Iterator

import numpy as np

from ..activations import shift_and_exp
from ..optimize.newton import RIDGE, inverse_root
from ..support.aliases import Array, Operator
from .columns import batches
from .problem import Problem


def hessian(problem: Problem, theta: Array) -> Array:
    """Its rows and columns are in the order of theta.ravel()."""
    return hessian_given(problem, _probabilities(problem, theta))


def hessian_given(problem: Problem, p: Array) -> Array:
    """H depends on theta only through the probabilities p, which are (m, K)."""
    K, blocks = problem.n_logits, list(_blocks(problem, p))
    if K == 1:
        return blocks[0]
    H = -gram(problem.X, np.sqrt(problem.shares) * p)  # right wherever j is not k
    for k, block in enumerate(blocks):
        H[k::K, k::K] = block
    return H


def whole(problem: Problem, theta: Array) -> Operator:
    H = hessian(problem, theta)
    np.fill_diagonal(H, _floored(H.diagonal().reshape(len(theta), -1)))
    R = inverse_root(H)
    return lambda g: (R.T @ (R @ g.ravel())).reshape(g.shape)


def by_class(problem: Problem, theta: Array) -> Operator:
    blocks = list(_blocks(problem, _probabilities(problem, theta)))
    diagonals = _floored(np.transpose([block.diagonal() for block in blocks]))
    for block, entries in zip(blocks, diagonals.T, strict=True):
        np.fill_diagonal(block, entries)
        block[:] = inverse_root(block)

    def divide(g: Array) -> Array:
        pairs = zip(blocks, g.reshape(len(g), -1).T, strict=True)
        return np.transpose([R.T @ (R @ column) for R, column in pairs]).reshape(g.shape)

    return divide


def diagonal(problem: Problem, theta: Array) -> Operator:
    slopes = _own_slopes(problem, _probabilities(problem, theta))
    entries = sum((x**2).T @ slopes[rows] for rows, x in batches(problem.X))
    entries = _floored(entries + _penalty(problem)[:, None]).reshape(theta.shape)
    return lambda g: g / np.where(entries > 0, entries, 1)  # 0 for a constant column


def gram(X: Array, factors: Array) -> Array:
    """The sum over the rows of outer(v, v), where v is x times each of the row's factors."""
    total = np.zeros(((X.shape[1] + 1) * factors.shape[1],) * 2)
    for rows, x in batches(X, factors.shape[1]):
        v = (x[:, :, None] * factors[rows, None, :]).reshape(len(x), -1)
        total += v.T @ v
    return total


def _blocks(problem: Problem, p: Array) -> Iterator[Array]:
    penalty = np.diag(_penalty(problem))
    for slopes in _own_slopes(problem, p).T:
        yield gram(problem.X, np.sqrt(slopes)[:, None]) + penalty


def _probabilities(problem: Problem, theta: Array) -> Array:
    _, exps = shift_and_exp(problem.class_logits(theta))
    return exps / exps.sum(axis=1, keepdims=True)


def _own_slopes(problem: Problem, p: Array) -> Array:
    """Each row's share of p (1 - p), for each logit."""
    others = p @ (1 - np.eye(p.shape[1]))  # 1 - p, with all its digits where p is near 1
    return (problem.shares * p * others)[:, -problem.n_logits :]


def _penalty(problem: Problem) -> Array:
    """The penalty's curvature: none along the intercept, and l2 / m along each weight."""
    return np.append(0, np.full(problem.X.shape[1], problem.l2 / problem.total_weight))


def _floored(diagonals: Array) -> Array:
    """A separated class has no curvature left, and would magnify the others' rounding."""
    return diagonals + RIDGE * diagonals.max(axis=1, keepdims=True)
