"""How sharply does the cost curve?

The slope of p_j in the logit z_k is p_j (1 - p_j) if j = k, and -p_j p_k if not. So with
x = (1, a row of X), the Hessian H has a block for each pair of classes:

    block [j, k] = mean over the rows of  that slope * outer(x, x)  + the penalty's

Logistic regression has just one block. Dividing a gradient by H makes every direction
equally steep. A rough H helps too, so there are three grades of "divide by H":

    diagonal   undoes the columns' units
    by_class   also undoes their overlap, one block [k, k] at a time
    whole      also undoes the overlap between classes

Softmax's H is flat along its spare degree of freedom, so dividing blows up any rounding
that lies along it. Each grade ends with `balanced`, which takes that part out.
"""

import numpy as np

from ..activations import shift_and_exp
from ..optimize.newton import inverse_root
from ..support.aliases import Array, Operator
from .columns import batches
from .problem import Problem


def hessian(problem: Problem, theta: Array) -> Array:
    """In the order of theta.ravel(): term by term, and class by class within a term."""
    return hessian_given(problem, _probabilities(problem, theta))


def hessian_given(problem: Problem, p: Array) -> Array:
    """H depends on theta only through the probabilities p, which are (m, K)."""
    n, K = problem.X.shape[1] + 1, problem.n_logits
    if K == 1:
        return _block(problem, problem.X, _own_slopes(problem, p).ravel())
    H = -gram(problem.X, np.sqrt(problem.shares) * p)  # right wherever j is not k
    blocks, penalty = H.reshape(n, K, n, K), np.diag(problem.penalty)  # a view of H
    for k in range(K):  # 1 - p_k is the sum of the other p_j, so [k, k] is minus the others
        blocks[:, k, :, k] = 0
        blocks[:, k, :, k] = penalty - blocks[:, k].sum(axis=-1)
    return H


def whole(problem: Problem, theta: Array) -> Operator:
    R = inverse_root(hessian(problem, theta))
    return lambda g: problem.balanced(R.T.dot(R.dot(g.ravel())).reshape(g.shape))


def by_class(problem: Problem, theta: Array) -> Operator:
    X, roots = problem.X, []
    # Many rows are all but sure about a class. We skip one if it adds less to that block
    # than the penalty does, and its slope is far below the other rows'.
    least = problem.penalty.max() / (1 + np.einsum("ij,ij->i", X, X))
    for slopes in _own_slopes(problem, _probabilities(problem, theta)).T:
        kept = slopes >= np.minimum(least, slopes.mean() / 20)
        rows = kept if kept.mean() < 0.5 else slice(None)  # or it is not worth a copy
        roots.append(inverse_root(_block(problem, X[rows], slopes[rows])))

    def divide(g: Array) -> Array:
        pairs = zip(roots, g.reshape(len(g), -1).T, strict=True)
        moves = np.transpose([R.T.dot(R.dot(column)) for R, column in pairs])
        return problem.balanced(moves.reshape(g.shape))

    return divide


def diagonal(problem: Problem, theta: Array) -> Operator:
    slopes = _own_slopes(problem, _probabilities(problem, theta))
    entries = sum((x**2).T @ slopes[rows] for rows, x in batches(problem.X))
    entries = (entries + problem.penalty[:, None]).reshape(theta.shape)
    entries[entries == 0] = np.inf  # a constant column, whose weight stays as it is
    return lambda g: problem.balanced(g / entries)


def gram(X: Array, factors: Array) -> Array:
    """The sum over the rows of outer(v, v), where v is x times each of its factors."""
    total = np.zeros(((X.shape[1] + 1) * factors.shape[1],) * 2)
    for rows, x in batches(X):
        v = (x[:, :, None] * factors[rows, None, :]).reshape(len(x), -1)
        total += v.T @ v
    return total


def _block(problem: Problem, X: Array, slopes: Array) -> Array:
    return gram(X, np.sqrt(slopes)[:, None]) + np.diag(problem.penalty)


def _probabilities(problem: Problem, theta: Array) -> Array:
    _, exps = shift_and_exp(problem.class_logits(theta))
    return exps / exps.sum(axis=1, keepdims=True)


def _own_slopes(problem: Problem, p: Array) -> Array:
    """Each row's share of p (1 - p), for each logit."""
    others = p @ (1 - np.eye(p.shape[1]))  # 1 - p, with all its digits where p is near 1
    return (problem.shares * p * others)[:, -problem.n_logits :]
