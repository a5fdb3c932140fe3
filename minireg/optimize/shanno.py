"""Can conjugate gradient also tell us how far to go?

Shanno (1978) saw that the conjugate direction can be written

    direction = -M gradient

where M is a guess at 1 / curvature, as a matrix, corrected so that it explains the
last step: M (change in gradient) = (change in theta). With exact line searches that is
Hestenes-Stiefel's direction. But it comes with a length, so t = 1 is a good first trial,
and it points downhill however inexact the search was. This is `method="cg"`.

A restart forgets all steps but the newest. One is due when Powell's test says that the
surface has changed, or after n steps, which would have finished a quadratic. Until the
next, M keeps that step and the latest. Keep the last ten, and it is the method L-BFGS.

>>> f = lambda t: (t[0] ** 2 + 100 * t[1] ** 2, t * [2, 200])
>>> steps = shanno(f, np.ones(2))
>>> [round(float(next(steps).value), 2) for _ in range(4)]
[101.0, 0.98, 0.02, 0.0]
"""

from collections.abc import Iterator

import numpy as np

from ..support.aliases import Array, Objective, Operator
from .conjugate_gradient import FLATNESS, needs_restart
from .line_search import line_search
from .step import Step


def shanno(f: Objective, theta: Array) -> Iterator[Step]:
    start = Step(theta, *f(theta))
    yield start
    yield from steps_after(f, start, normalizing(start.gradient), FLATNESS)


def steps_after(
    f: Objective, step: Step, guess: Operator, flatness: float
) -> Iterator[Step]:
    """Go on from `step`, with `guess` as the first M, until no step is acceptable.

    No matrix is ever built: M is a function that multiplies a vector by it.
    """
    M, age = guess, 0  # age counts the steps since the last restart
    while True:
        old = step
        step, found = line_search(f, old, -M(old.gradient), 1.0, flatness)
        if step is not old:
            yield step
        move, change = step.theta - old.theta, step.gradient - old.gradient
        if not (found and np.vdot(move, change) > 0):
            if age == 0:
                return  # the bare guess failed too
            M, age = guess, 0  # what we remembered led nowhere, so forget all of it
        elif age in (0, move.size) or needs_restart(step.gradient, old.gradient):
            M = at_restart = corrected(resized(guess, move, change), move, change)
            age = 1
        else:
            M, age = corrected(at_restart, move, change), age + 1


def normalizing(gradient: Array) -> Operator:
    """The guess when we know nothing: it makes the first step one unit long."""
    length = np.hypot.reduce(gradient, axis=None, initial=0)  # cannot overflow
    return lambda v: v / length


def resized(M: Operator, move: Array, change: Array) -> Operator:
    """M, scaled to the curvature that the step met."""
    size = np.vdot(move, change) / np.vdot(change, M(change))
    return lambda v: size * M(v)


def corrected(M: Operator, move: Array, change: Array) -> Operator:
    """M, altered as little as possible to send `change` to `move`: the BFGS update.
    To see that it does, try v = change. Then `along` is 1, and `rest` is 0."""
    curvature = np.vdot(move, change)

    def corrected_M(v: Array) -> Array:
        along = np.vdot(move, v) / curvature  # the step explains this much of v
        rest = M(v - along * change)  # and M deals with the rest
        return (
            rest + (along - np.vdot(change, rest) / curvature) * move
        )  # M stays symmetric

    return corrected_M
