"""Properties of an optimizer: its steps are honest, and they reach the bottom of a bowl."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..optimize.stopping import Optimizer
from ..support.aliases import Array
from .search import Fault, call, close, search, shown
from .strategies import Quadratic, quadratics

MAX_EVALUATIONS = 20_000
NEAR = 1e-4


def check_optimizer(fn: Optimizer, *, examples: int = 30, seed: int = 0) -> None:
    """fn(f, theta0) is a generator of (theta, value, gradient), as `minimize` takes.

    The bowls are gentle: gradient descent passes with any rate from 0.002 to 1.
    """
    __tracebackhide__ = True
    search(
        lambda bowl: call(partial(_follow, fn, bowl), theta0=bowl.theta0)[0],
        quadratics(),
        examples,
        seed,
    )


def _follow(fn: Optimizer, bowl: Quadratic, theta0: Array) -> None:
    bottom, calls, theta = np.linalg.solve(bowl.A, bowl.b), 0, theta0
    goal, distance = f"steps that reach {shown(bottom)}", abs(theta0 - bottom).max()

    def f(point: Array) -> tuple[float, Array]:
        nonlocal calls
        if (calls := calls + 1) > MAX_EVALUATIONS:
            got = f"{shown(theta)} after {MAX_EVALUATIONS:,} evaluations"
            raise Fault(goal, got, "steps that are too short, or that swing for ever.")
        return bowl.objective(point)

    if distance <= NEAR:
        return
    steps, kept = fn(f, theta0), theta0.copy()
    if not isinstance(steps, Iterator):
        raise Fault("a generator", shown(steps), "return where it should yield each step.")
    for number, step in enumerate(steps):
        if not np.array_equal(theta, kept):
            mistake = "changing the caller's array: write theta = theta - ..., not -=."
            raise Fault(f"an earlier theta to stay {shown(kept)}", shown(theta), mistake)
        if not isinstance(step, tuple | list) or len(step) < 3:
            raise Fault("(theta, value, gradient)", shown(step), "not yielding all three.")
        theta, kept, (value, gradient) = step[0], np.copy(step[0]), bowl.objective(step[0])
        away = abs(theta - bottom).max()
        if not away < 1e6 * (1 + distance):
            raise Fault(goal, shown(theta), "steps that go uphill, or that are too long.")
        if not (close(step[1], value, 1e-9) and close(step[2], gradient, 1e-9)):
            raise Fault(
                f"f at {shown(theta)}: {value}, {shown(gradient)}",
                f"{step[1]}, {shown(step[2])}",
                "yielding one step's theta with another step's value or gradient.",
            )
        if away <= NEAR:
            return
        if number > MAX_EVALUATIONS:
            break
    raise Fault(
        goal, f"an end at {shown(theta)}", "stopping too soon. Leave it to minimize."
    )
