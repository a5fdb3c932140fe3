"""Answers to judge by, found without minireg: the optimal cost, and whether one exists."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import log_softmax


def cost(X, y, l2, intercept, coef):
    """J for scikit-learn's shapes of intercept and coef, in extended precision."""
    coef = np.atleast_2d(coef).astype(np.longdouble)
    z = X.astype(np.longdouble) @ coef.T + np.asarray(intercept, dtype=np.longdouble)
    if z.shape[1] == 1:
        z = np.hstack([0 * z, z])
    loss = -log_softmax(z.astype(float), axis=1)[np.arange(len(y)), y].mean()
    return float(loss + l2 / (2 * len(y)) * (coef**2).sum())


def optimal_cost(X, y, l2):
    """Damped Newton in an orthonormal basis of the columns."""
    m, K = len(y), y.max() + 1
    Z = X - X[0]
    Z -= Z.mean(axis=0)
    scale = np.sqrt((Z**2).sum(axis=0) + l2)
    scale[scale == 0] = 1
    stacked = np.vstack([Z, np.sqrt(l2) * np.eye(Z.shape[1])]) / scale
    U, singular, _ = np.linalg.svd(stacked, full_matrices=False)
    U = U[:, singular > 1e-13 * singular[0]]
    A = np.column_stack([np.full(m, m**-0.5), U[:m]])
    n = A.shape[1]
    penalty = np.zeros((n, n))
    penalty[1:, 1:] = U[m:].T @ U[m:]
    mix = np.eye(K - 1) - (K > 2) / K  # softmax penalizes weights that sum to zero
    penalty = np.kron(mix, penalty)

    def total(theta):
        z = np.column_stack([np.zeros(m), A @ theta.reshape(K - 1, n).T])
        log_p = log_softmax(z, axis=1)
        return -log_p[np.arange(m), y].sum() + theta @ penalty @ theta / 2, np.exp(log_p)

    theta = np.zeros((K - 1) * n)
    value, p = total(theta)
    for _ in range(300):
        gradient = (A.T @ (p - np.eye(K)[y])[:, 1:]).T.ravel() + penalty @ theta
        H = penalty + np.block(
            [
                [A.T @ (A * (p[:, [j]] * ((j == k) - p[:, [k]]))) for k in range(1, K)]
                for j in range(1, K)
            ]
        )
        step = np.linalg.lstsq(H, gradient, rcond=1e-15)[0]
        for t in 0.5 ** np.arange(50):
            lower, q = total(theta - t * step)
            if lower < value:
                theta, value, p = theta - t * step, lower, q
                break
        else:
            break
    return value / m


def separated(X, y):
    """Is there a direction that widens some true class's lead, and narrows none?

    A linear program counts the leads that can be made 1 with none negative. Its columns
    are centred on their medians and scaled, as the solver's tolerances are absolute.
    """
    m, K = len(y), y.max() + 1
    Z = X - np.median(X, axis=0)
    typical = [np.median(abs(z[z != 0])) if z.any() else 1 for z in Z.T]
    Z = np.column_stack([np.ones(m), Z / typical])
    rows, wrong = np.nonzero(np.arange(K) != y[:, None])
    signs = np.eye(K)[y[rows]] - np.eye(K)[wrong]
    leads = sparse.hstack([sparse.csr_array(signs[:, [k]] * Z[rows]) for k in range(1, K)])
    pairs, free = leads.shape
    answer = linprog(
        np.r_[np.zeros(free), -np.ones(pairs)],
        A_ub=sparse.hstack([-leads, sparse.eye_array(pairs)]),
        b_ub=np.zeros(pairs),
        bounds=[(None, None)] * free + [(0, 1)] * pairs,
        options={"time_limit": 30},
    )
    return -answer.fun > 0.5 if answer.success else None
