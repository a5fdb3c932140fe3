"""What if we measure the curvature, and need not guess it?

    direction = -inverse(H) @ gradient

H is the Hessian, the matrix of second derivatives. Close up, f is a quadratic bowl whose
gradient after a move d is gradient + H d, and this move makes that zero. Newton's method
takes very few steps, but for n variables each costs an n by n matrix and its inverse.

>>> valley = lambda t: (t[0] ** 2 + 100 * t[1] ** 2, t * [2, 200])
>>> steps = newton(valley, np.ones(2), lambda t: np.diag([2.0, 200.0]))
>>> [round(float(next(steps).value), 9) for _ in range(2)]
[101.0, 0.0]
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..support.aliases import Array, Hessian, Objective
from .line_search import line_search
from .step import Step

LOOSE = 0.5  # a flatness. A measured step is about right, so we seldom try a second
RIDGE = 1e-15  # curvature this far below 1 is lost in rounding


def newton(f: Objective, theta: Array, hessian: Hessian) -> Iterator[Step]:
    step, found = Step(theta, *f(theta)), True
    yield step
    while found:
        R = inverse_root(hessian(step.theta))
        old, direction = step, -(R.T @ (R @ step.gradient.ravel()))
        step, found = line_search(f, old, direction.reshape(theta.shape), 1.0, LOOSE)
        if step is not old:
            yield step


def inverse_root(H: Array) -> Array:
    """R such that R.T @ R is the inverse of H. Then a step's slope is -|R g|^2: downhill.

    Cholesky's method finds L with L @ L.T = H, and fails unless H curves upwards in every
    direction. So we add a speck to the diagonal, and on a hilltop more, until it works.
    """
    scale = np.sqrt(abs(H.diagonal()))
    scale[scale == 0] = 1
    H = H / scale / scale[:, None]  # which leaves it with no units
    for power in range(30):
        np.fill_diagonal(H, H.diagonal() + RIDGE * len(H) * 10.0**power)
        with suppress(np.linalg.LinAlgError):
            return np.linalg.inv(np.linalg.cholesky(H)) / scale  # the units put back
    return np.diag(1 / scale)
