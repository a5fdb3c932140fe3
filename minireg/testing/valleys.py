"""On what do we try a line search, conjugate gradient or Newton's method?

On a valley whose bottom and Hessian we know. It is sharper in some directions than in
others, theta may be a matrix, and unless `bend` is 0 it is not a quadratic.
"""

import math
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from ..support.aliases import Array


class Valley(NamedTuple):
    A: Array
    bend: float
    bottom: Array
    theta0: Array

    def legend(self) -> str:
        return "f = u . A u / 2 + bend * sum(u ** 4) / 4, and u = (theta - bottom).ravel()"

    def objective(self, theta: Array) -> tuple[float, Array]:
        u = (theta - self.bottom).ravel()
        pull, cubes = self.A @ u, self.bend * u**3
        return float(u @ (pull / 2 + cubes / 4)), (pull + cubes).reshape(self.bottom.shape)

    def hessian(self, theta: Array) -> Array:
        return self.A + np.diag(3 * self.bend * (theta - self.bottom).ravel() ** 2)


@st.composite
def valleys(draw: st.DrawFn, gentlest: float, sharpest: float, bend: float = 0) -> Valley:
    """A's curvatures run evenly from the gentlest to the sharpest."""
    shape = draw(st.sampled_from([(2,), (3,), (2, 2), (3, 2)]))
    n = math.prod(shape)

    def entries(*choices: float) -> Array:
        return np.array([draw(st.sampled_from(choices)) for _ in range(n)], dtype=float)

    mirror = entries(0, 1, -2, 3)  # a reflection turns the valley away from the axes
    turn = np.eye(n) - 2 * np.outer(mirror, mirror) / (mirror @ mirror or 1)
    A = (turn * np.linspace(gentlest, sharpest, n) @ turn.T).round(2)
    bottom, offset = entries(0, 1, -2), entries(1, -1.1, 2.3, -2.9)
    return Valley(
        (A + A.T) / 2,
        draw(st.sampled_from([0, bend])),
        bottom.reshape(shape),
        (bottom + offset).reshape(shape),
    )


def square_valley(sharpness: float, bend: float) -> Valley:
    """One that is sure to have a matrix for theta, and an A that is not diagonal."""
    A = sharpness * (np.diag([2.0, 3.0, 4.0, 5.0]) + 0.5)
    return Valley(A, bend, np.eye(2), np.array([[2.0, -1.1], [2.3, -1.9]]))
