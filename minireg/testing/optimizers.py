"""Are this optimizer's steps honest, and do they reach the bottom of a bowl?"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..optimize import minimize
from ..support.aliases import Array, Objective
from .search import Property, check
from .strategies import Quadratic, quadratics
from .walking import walk

Optimizer = Callable[[Objective, Array], Iterator[Any]]


def check_optimizer(fn: str | Optimizer, *, examples: int = 30, seed: int = 0) -> None:
    """fn is a `method` of `minimize`: a name such as "cg", or a generator function
    (f, theta0) that yields (theta, value, gradient).

    The bowls are gentle: gradient descent passes with any rate from 0.002 to 1.
    """
    __tracebackhide__ = True
    if isinstance(fn, str):
        fn = named(fn)
        next(
            fn(lambda t: (float(t @ t), 2 * t), np.ones(1))
        )  # minimize refuses an unknown name
    check(OPTIMIZER, fn, examples, seed)


def named(method: str) -> Optimizer:
    """One of `minimize`'s own methods, as a generator of the points that it passes."""

    def steps(f: Objective, theta0: Array) -> Iterator[Any]:
        def hessian(theta: Array, h: float = 1e-5) -> Array:
            nudges = h * np.eye(theta.size).reshape(-1, *theta.shape)
            changes = [np.ravel(f(theta + e)[1] - f(theta - e)[1]) for e in nudges]
            return np.array(changes) / (2 * h)

        options: dict[str, Any] = {"hessian": hessian} if method == "newton" else {}
        path = minimize(f, theta0, method, keep_path=True, **options).history.theta
        assert path is not None
        for theta in path:
            yield theta, *f(theta)

    return steps


@np.errstate(all="ignore")  # a trial step may overflow
def _reaches_the_bottom(fn: Optimizer, bowl: Quadratic) -> None:
    for _ in walk(fn, bowl.objective, bowl.theta0, np.linalg.solve(bowl.A, bowl.b)):
        pass


OPTIMIZER = Property(_reaches_the_bottom, quadratics(), 30)
