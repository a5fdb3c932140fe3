"""Step 2: measure the curvature, so that the optimizer can divide it out.

The Hessian has a block for each pair of classes j and k. With x = (1, a row of X) as a
column, and x' its transpose,

    H[j, k] = mean over the rows of  p_j (1[j = k] - p_k) x x'   + the penalty

Logistic regression has one block, the mean of p (1 - p) x x'. Multiplying a gradient
by the inverse of H makes every direction equally steep, whatever the columns' units
and however they overlap. It need not be exact to help, so there are three grades:

    diagonal   undoes the columns' units
    by class   also undoes their overlap, one block H[k, k] at a time
    whole      also undoes the overlap between classes

>>> X = np.array([[-1000.0], [1000.0]])
>>> gram(X, np.full(2, 0.25)).diagonal().tolist()
[0.5, 500000.0]
"""

from contextlib import suppress
from itertools import combinations

import numpy as np

from ..objectives import logits
from ..optimize.shanno import Operator
from ..problem import Problem
from ..support.aliases import Array

RIDGE = 1e-15  # curvature this far below the largest is lost in rounding


def diagonal(problem: Problem, theta: Array) -> Operator:
    _, spread = _row_curvatures(problem, theta)
    squares = sum(problem.X[rows].T ** 2 @ spread[rows] for rows in _batches(problem.X))
    d = np.vstack([spread.sum(axis=0), squares]) + _penalty(problem)[:, None]
    d += RIDGE * d.max(axis=1, keepdims=True)
    d[d == 0] = np.inf  # a constant column, whose weight stays at 0
    return _balanced(lambda g: g / d.reshape(g.shape), problem)


def by_class(problem: Problem, theta: Array) -> Operator:
    _, spread = _row_curvatures(problem, theta)
    blocks = np.array([gram(problem.X, column) for column in spread.T])
    diagonals = np.einsum("kii->ki", blocks)  # a view: writing to it writes to blocks
    diagonals += _penalty(problem) + RIDGE * diagonals.max(axis=0)
    for block in blocks:
        block[:] = inverse_root(block)

    def divide(g: Array) -> Array:
        columns = g.T.reshape(len(blocks), -1, 1)
        return (blocks.transpose(0, 2, 1) @ (blocks @ columns)).T.reshape(g.shape)

    return _balanced(divide, problem)


def whole(problem: Problem, theta: Array) -> Operator:
    K, size = problem.n_logits, len(theta)
    p, spread = _row_curvatures(problem, theta)
    if K == 1:
        root = inverse_root(gram(problem.X, spread[:, 0]) + np.diag(_penalty(problem)))
    else:
        # Adding the same to every class changes no probability, so H has no inverse.
        # Hold class 0 still and it has one; then share each move out to sum to zero.
        share_out = np.eye(K)[1:] - 1 / K
        H = hessian(problem.X, p[:, 1:] * np.sqrt(problem.shares), spread[:, 1:])
        diagonals = np.einsum("jiki->jki", H.reshape(K - 1, size, K - 1, size))
        diagonals += share_out[:, 1:, None] * _penalty(problem)
        # A separated class has no curvature left, and would magnify the others' rounding.
        diagonals += RIDGE * np.eye(K - 1)[:, :, None] * diagonals.max(axis=(0, 1))
        root = inverse_root(H).reshape(-1, K - 1, size).transpose(0, 2, 1) @ share_out
        root = root.reshape(len(H), -1)
    return lambda g: root.dot(g.ravel()).dot(root).reshape(g.shape)


def gram(X: Array, weights: Array) -> Array:
    """The sum over the rows of weight * x x', where x = (1, the row)."""
    total = np.zeros((X.shape[1] + 1, X.shape[1] + 1))
    for rows in _batches(X):
        root = np.sqrt(weights[rows, None])
        x = np.concatenate([root, root * X[rows]], axis=1)
        total += x.T @ x
    return total


def hessian(X: Array, p: Array, spread: Array) -> Array:
    """One matrix of blocks: gram(spread_k) on the diagonal, and -gram(p_j p_k) off it."""
    K, size = p.shape[1], X.shape[1] + 1
    H = np.empty((K, size, K, size))
    for k in range(K):
        H[k, :, k] = gram(X, spread[:, k])
    for j, k in combinations(range(K), 2):
        H[j, :, k] = H[k, :, j] = -gram(X, p[:, j] * p[:, k])
    return H.reshape(K * size, -1)


def inverse_root(H: Array) -> Array:
    """R such that R' R is the inverse of H, which is overwritten.

    Duplicate columns leave H with no inverse, so we add the least ridge that works.
    """
    size = unit_diagonal(H)
    for power in range(16):
        np.fill_diagonal(H, 1 + RIDGE * len(H) * 10**power)
        with suppress(np.linalg.LinAlgError):
            return np.linalg.inv(np.linalg.cholesky(H)) / size
    return np.diag(1 / size)


def unit_diagonal(H: Array) -> Array:
    """Rescale H in place so that it has no units. Return each variable's scale."""
    size = np.sqrt(H.diagonal())
    size[size == 0] = np.inf
    H /= size
    H /= size[:, None]
    return size


def _batches(X: Array) -> list[slice]:
    """Slices of rows that fit in the processor's cache, so that X is never copied whole."""
    size = max(500, 50_000 // (X.shape[1] + 1))
    return [slice(start, start + size) for start in range(0, len(X), size)]


def _row_curvatures(problem: Problem, theta: Array) -> tuple[Array, Array]:
    """p, and each row's share of p (1 - p). Both are (m, n_logits)."""
    m = len(problem.y)
    # The loss's gradient is (p - true class) / m, and is accurate even for p near 1.
    error = m * problem.loss(logits(problem.X, theta), problem.y)[1].reshape(m, -1)
    miss = abs(error)
    # A row that is confidently wrong has a slope but no curvature. Lend it some.
    spread = problem.shares * miss * np.maximum(1 - miss, 1e-3)
    return np.where(error < 0, abs(1 + error), error), spread


def _penalty(problem: Problem) -> Array:
    """The penalty's curvature along the intercept and each weight."""
    curvature = np.full(problem.X.shape[1] + 1, problem.l2 / problem.total_weight)
    curvature[0] = 0
    return curvature


def _balanced(divide: Operator, problem: Problem) -> Operator:
    """Keep softmax weights summing to zero over the classes, as they do at the optimum."""
    K = problem.n_logits

    def centred(v: Array) -> Array:
        return v - v.sum(axis=1, keepdims=True) / K

    return divide if K == 1 else lambda g: centred(divide(centred(g)))
