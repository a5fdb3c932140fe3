"""Is this gradient descent, a line search, or Newton's method?

Any optimizer reaches the bottom in the end, so we look at the way each step points.
"""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from ..support.aliases import Array
from .faults import Fault, call, close, shown
from .search import Property
from .valleys import Valley, square_valley, valleys
from .walking import along, moves, rationed, walk


def _first_moves(fn: Callable[..., Any], valley: Valley) -> Iterator[tuple[Array, Array]]:
    """Yield the first three moves, then see that the rest reach the bottom."""
    points = walk(fn, valley.objective, valley.theta0, valley.bottom)
    yield from islice(moves(points, valley.theta0), 3)
    for _ in points:
        pass


def _is_gradient_descent(fn: Callable[..., Any], valley: Valley) -> None:
    rate = inspect.signature(fn).parameters.get("learning_rate")
    if rate and rate.default is rate.empty:
        fn = partial(fn, learning_rate=0.1)
    for theta, move in _first_moves(fn, valley):
        downhill = -valley.objective(theta)[1]
        if not along(move, downhill, 1e-6):
            mistake = "another direction: step against the gradient at the current theta."
            if along(-move, downhill, 1e-6):
                mistake = "the sign. The gradient points uphill, so subtract it."
            expected = f"a move from {shown(theta)} along {shown(downhill)}"
            raise Fault(expected, f"the move {shown(move)}", mistake)
    if rate is None:
        return
    for theta, move in _first_moves(partial(fn, learning_rate=0.75), valley):
        expected_move = -0.75 * valley.objective(theta)[1]
        if not close(move, expected_move, 1e-12):
            raise Fault(
                f"at learning_rate=0.75, the move {shown(expected_move)}",
                f"the move {shown(move)}",
                "a step that is not learning_rate times the gradient.",
            )


def _is_newton(fn: Callable[..., Any], valley: Valley) -> None:
    """A step may have any length, so that damping passes. The slack allows for a ridge."""
    for theta, move in _first_moves(fn, valley):
        gradient, H = valley.objective(theta)[1].ravel(), valley.hessian(theta)
        right = -np.linalg.solve(H, gradient)
        if along(move.ravel(), right, 0.02):
            continue
        slips = {
            "the sign: solve H direction = -gradient.": -right,
            "this is gradient descent. Solve H direction = -gradient.": -gradient,
            "multiplying by the Hessian, where you should solve with it.": -H @ gradient,
            "only the Hessian's diagonal. Use the whole matrix.": -gradient / H.diagonal(),
            "the Hessian at theta0 is kept. Measure it again at each step.": (
                -np.linalg.solve(valley.hessian(valley.theta0), gradient)
            ),
        }
        made = (slip for slip, way in slips.items() if along(move.ravel(), way, 1e-4))
        raise Fault(
            f"a move from {shown(theta)} along {shown(right.reshape(move.shape))}",
            f"the move {shown(move)}",
            next(made, "the Hessian. Its column j is the gradient's slope along entry j."),
        )


# Where t = 1 lands, if the lowest point on the line is at 1. Just short of 2, the value has
# gone down, but by too little. At the last, no t gains as much as 1e-4 * slope.
REACHES = [3, 1, 1.999999, 0.01, 1000, 100_000]


class Line(NamedTuple):
    A: Array
    bend: float
    bottom: Array
    theta: Array
    direction: Array

    def legend(self) -> str:
        return Valley(*self[:4]).legend()


@st.composite
def _lines(draw: st.DrawFn) -> Line:
    valley = draw(valleys(1, 10) | valleys(1, 10, 1) | valleys(100, 10_000))
    theta, gradient = valley.theta0, valley.objective(valley.theta0)[1]
    way = draw(st.sampled_from([-gradient, -np.sign(gradient), valley.bottom - theta]))
    lowest = -np.vdot(gradient, way) / np.vdot(way, valley.hessian(theta) @ way.ravel())
    return Line(*valley, draw(st.sampled_from(REACHES)) * lowest * way)


def _goes_down_enough(fn: Callable[..., Any], line: Line) -> None:
    valley, theta, direction = Valley(*line[:4]), line.theta, line.direction
    never = (
        "a loop that never ends. Shorten t, and call f at the new point, each time. "
        "The decrease that you ask for, 1e-4 * t * slope, must shrink with t too."
    )
    f = rationed(valley.objective, theta.shape, never)
    t, _ = call(partial(fn, f), theta=theta, direction=direction)
    if isinstance(t, tuple | list) or np.ndim(t):
        raise Fault("one number, t", shown(t), "returning the new point, or more than t.")
    value, gradient = valley.objective(theta)
    slope, reached = (
        np.vdot(gradient, direction),
        valley.objective(theta + t * direction)[0],
    )
    lowest = -slope / np.vdot(direction, valley.hessian(theta) @ direction.ravel())
    if not t >= min(1, float(lowest)) / 100:
        raise Fault(
            f"a t that gets somewhere: the line is lowest near t = {lowest:.3g}",
            f"t = {t}",
            "a test that is the wrong way round, or too tiny a first t. Start at 1, and "
            "take the slope as np.vdot(gradient, direction).",
        )
    # Books differ on the constant, so we ask for less than the workbook's 1e-4.
    if not reached <= value + 1e-6 * t * slope:
        mistake = "a step that is too long. Halve t for as long as the test fails."
        if reached <= value - 1e-4 * t * slope:
            mistake = (
                "taking any value that is no higher, or the slope's sign. "
                "Ask for value + 1e-4 * t * slope, where the slope is negative."
            )
        raise Fault(
            f"a t where f is at most {value} + 1e-4 * t * {slope}",
            f"t = {t}, where f is {reached}",
            mistake,
        )


GRADIENT_DESCENT = Property(
    _is_gradient_descent, valleys(0.5, 1.5), 10, [square_valley(0.25, 0)]
)
LINE_SEARCH = Property(
    _goes_down_enough,
    _lines(),
    edges=[Line(np.eye(1), 0, np.zeros(1), np.ones(1), -r * np.ones(1)) for r in REACHES],
)
NEWTON = Property(_is_newton, valleys(100, 1000, 100), 20, [square_valley(100, 100)])
