"""How do we follow an optimizer that may lie, go astray, or never end?"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..support.aliases import Array, Objective
from .faults import Fault, close, shown

MAX_EVALUATIONS = 20_000
NEAR = 1e-4
SLOW = "steps that are too short, that swing for ever, or that are never yielded."
ASTRAY = "steps that go uphill or are too long, or a division by 0."
IN_PLACE = "changing the caller's array: write theta = theta - ..., not -=."


def rationed(objective: Objective, shape: tuple[int, ...], mistake: str) -> Objective:
    """The objective, for points of this shape only, and not for ever."""
    calls = 0

    def f(theta: Array) -> tuple[float, Array]:
        nonlocal calls
        if np.shape(theta) != shape:
            raise Fault(
                f"f to be called with theta's shape, {shape}",
                f"shape {np.shape(theta)}",
                "theta may be a matrix. Use np.vdot for dot products, and give whatever "
                "you ravel its shape back.",
            )
        if (calls := calls + 1) > MAX_EVALUATIONS:
            got = f"still at {shown(theta)}"
            raise Fault(f"an end within {MAX_EVALUATIONS:,} evaluations", got, mistake)
        return objective(theta)

    return f


def walk(
    fn: Callable[..., Any], objective: Objective, theta0: Array, bottom: NDArray
) -> Iterator[Array]:
    """The points that fn yields, until one is near the bottom. Anything else is a Fault."""
    goal, distance = f"steps that reach {shown(bottom)}", abs(theta0 - bottom).max()
    if distance <= NEAR:
        return
    f = rationed(objective, theta0.shape, SLOW)
    theta = start = theta0.copy()
    steps, kept = fn(f, start), theta0
    if not isinstance(steps, Iterator):
        raise Fault("a generator", shown(steps), "return where it should yield each step.")
    for number, step in enumerate(steps):
        # A slip shows in the first steps, and a slow walk takes thousands.
        audited = number < 100 or number % 100 == 0
        if audited:
            _require_unchanged(theta, kept)
            _require_unchanged(start, theta0)
        if not isinstance(step, tuple | list) or len(step) < 3:
            raise Fault("(theta, value, gradient)", shown(step), "not yielding all three.")
        theta, kept = step[0], np.array(step[0])
        if kept.shape != theta0.shape:
            mistake = "yielding in another order, or a theta of another shape."
            raise Fault("(theta, value, gradient)", shown(step), mistake)
        away = abs(kept - bottom).max()
        if not away < 1e6 * (1 + distance):
            raise Fault(goal, shown(theta), ASTRAY)
        if audited or away <= NEAR:
            _require_honest(step, *objective(kept))
        yield kept
        if away <= NEAR:
            return
        if number > MAX_EVALUATIONS:
            mistake = "steps that go nowhere: theta is not updated inside the loop."
            raise Fault(goal, f"{shown(theta)} after {number:,} steps", mistake)
    mistake = "stopping too soon, or before yielding the last point. Leave it to minimize."
    raise Fault(goal, f"an end at {shown(theta)}", mistake)


def moves(points: Iterator[Array], theta0: Array) -> Iterator[tuple[Array, Array]]:
    """(where from, how far) for each step, whether or not the start is among the points."""
    for theta in points:
        if (theta != theta0).any():
            yield theta0, theta - theta0
        theta0 = theta


def along(move: Array, direction: NDArray, slack: float) -> bool:
    """Whether the two point the same way, to within an angle of about `slack`."""
    length = np.linalg.norm
    return bool(length(move / length(move) - direction / length(direction)) <= slack)


def _require_unchanged(theta: Array, kept: Array) -> None:
    if not np.array_equal(theta, kept):
        raise Fault(f"an earlier theta to stay {shown(kept)}", shown(theta), IN_PLACE)


def _require_honest(step: Any, value: float, gradient: Array) -> None:
    if not (close(step[1], value, 1e-9) and close(step[2], gradient, 1e-9)):
        raise Fault(
            f"f at {shown(step[0])}: {value}, {shown(gradient)}",
            f"{shown(step[1])}, {shown(step[2])}",
            "yielding one step's theta with another step's value or gradient.",
        )
