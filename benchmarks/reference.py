"""Answers to judge by, found without minireg: the optimal cost, and whether one exists."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

HAS_ALPHA = "alpha" in LogisticRegression().get_params()  # asked once, outside any timing


def sklearn_model(l2, **options):
    """scikit-learn's model of the same cost. Version 1.10 replaced its C with alpha."""
    if HAS_ALPHA:
        return LogisticRegression(alpha=l2, **options)
    return LogisticRegression(C=1 / l2 if l2 else np.inf, **options)


def log_softmax(z):
    """Over rows. scipy's rounds away the tiny losses of a nearly separated fit."""
    z = z - z.max(axis=1, keepdims=True)
    return z - np.log1p(np.sort(np.exp(z), axis=1)[:, :-1].sum(axis=1, keepdims=True))


def cost(X, y, l2, intercept, coef):
    """J for scikit-learn's shapes of intercept and coef, in extended precision."""
    coef = np.atleast_2d(coef).astype(np.longdouble)
    z = X.astype(np.longdouble) @ coef.T + np.asarray(intercept, dtype=np.longdouble)
    if z.shape[1] == 1:
        z = np.hstack([0 * z, z])
    loss = -log_softmax(z.astype(float))[np.arange(len(y)), y].mean()
    return float(loss + l2 / (2 * len(y)) * (coef**2).sum())


def optimal_cost(X, y, l2):
    """Damped Newton in an orthonormal basis of the columns."""
    m, K = len(y), y.max() + 1
    Z = X - X[0]
    Z -= Z.mean(axis=0)
    scale = np.sqrt((Z**2).sum(axis=0) + l2)
    scale[scale == 0] = 1
    stacked = np.vstack([Z, np.sqrt(l2) * np.eye(Z.shape[1])]) / scale
    _, singular, V = np.linalg.svd(stacked, full_matrices=False)
    kept = singular > 1e-13 * singular[0]
    basis = V[kept].T / singular[kept] / scale[:, None]
    A = np.column_stack([np.full(m, m**-0.5), Z @ basis])
    n = A.shape[1]
    mix = np.eye(K)[:, 1:] - (K > 2) / K  # softmax penalizes weights that sum to zero
    root = np.sqrt(l2) * np.kron(mix, np.pad(basis, [(0, 0), (1, 0)]))
    penalty = root.T @ root

    def total(theta):
        log_p = log_softmax(np.column_stack([np.zeros(m), A @ theta.reshape(K - 1, n).T]))
        return ((root @ theta) ** 2).sum() / 2 - log_p[np.arange(m), y].sum(), np.exp(log_p)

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
