"""Shanno's conjugate gradient, or memoryless BFGS. This is `method="cg"`.

conjugate_gradient.py explains conjugate directions. Shanno (1978) wrote them in the form of
a quasi-Newton method, which is Newton's method with an estimate in place of the Hessian:

    direction = -M gradient

M approximates the inverse Hessian, and is improved from how the gradient has changed. That
takes the place of the usual beta. The BFGS update, named after Broyden, Fletcher, Goldfarb
and Shanno, makes M fit the last step:

    M (change in gradient) = (move in theta)         the secant equation

With exact line searches, that is the Hestenes-Stiefel direction. But it comes with a
length, so t = 1 is a good first trial, and it is downhill however inexact the search was.

BFGS applies the update of every step so far, and L-BFGS those of the last few. Shanno's
method applies two: that of the last restart, and that of the latest step. It restarts by
Powell's test, or after as many steps as would have finished a quadratic.

>>> f = lambda t: (t[0] ** 2 + 100 * t[1] ** 2, t * [2, 200])
>>> steps = shanno(f, np.ones(2))
>>> [round(float(next(steps).value), 2) for _ in range(4)]
[101.0, 0.98, 0.02, 0.0]
"""

from collections.abc import Iterator

import numpy as np

from ..support.aliases import Array, Objective, Operator
from .conjugate_gradient import STRICT_C2, needs_restart
from .line_search import line_search
from .step import Step


def shanno(f: Objective, theta: Array) -> Iterator[Step]:
    start = Step(theta, *f(theta))
    yield start
    # We know nothing of the Hessian yet, so the first M makes a step of length 1.
    length = np.hypot.reduce(start.gradient, axis=None, initial=0)  # cannot overflow
    yield from steps_after(f, start, lambda v: v / length, STRICT_C2)


def steps_after(
    f: Objective, step: Step, guess: Operator, flatness: float
) -> Iterator[Step]:
    """Continue from `step`, until the line search (whose c2 is `flatness`) fails.

    No matrix is ever built here: M is a function that multiplies a vector by it. `guess`
    is the first M, which textbooks call the preconditioner.
    """
    M, steps_since_restart = guess, 0
    while True:
        old = step
        step, found = line_search(f, old, -M(old.gradient), 1.0, flatness)
        if step is not old:
            yield step
        move, change = step.theta - old.theta, step.gradient - old.gradient

        # The update keeps M positive definite only if the step met positive curvature.
        if not (found and np.vdot(move, change) > 0):
            if M is guess:
                return
            M, steps_since_restart = guess, 0  # try once more, without the updates
            continue

        is_first_update = steps_since_restart == 0
        has_used_every_dimension = steps_since_restart == move.size
        is_due = is_first_update or has_used_every_dimension
        if is_due or needs_restart(step.gradient, old.gradient):
            M_at_restart = bfgs_update(scaled(guess, move, change), move, change)
            M, steps_since_restart = M_at_restart, 1
        else:
            M = bfgs_update(M_at_restart, move, change)
            steps_since_restart += 1


def scaled(M: Operator, move: Array, change: Array) -> Operator:
    """M, times the factor that makes it agree with the curvature that the step met."""
    factor = np.vdot(move, change) / np.vdot(change, M(change))
    return lambda v: factor * M(v)


def bfgs_update(M: Operator, move: Array, change: Array) -> Operator:
    """M, corrected so that it satisfies the secant equation and is still symmetric.
    Textbooks write s for the move, y for the change in gradient, and c for s @ y:

        new M = (I - outer(s, y) / c) @ M @ (I - outer(y, s) / c) + outer(s, s) / c

    To check the secant equation, try v = change. Then `along` is 1, `rest` is 0, and the
    result is `move`.
    """
    curvature = np.vdot(move, change)

    def updated_M(v: Array) -> Array:
        along = np.vdot(move, v) / curvature  # how much of `change` there is in v
        rest = M(v - along * change)  # the old M deals with the remainder of v
        correction = np.vdot(change, rest) / curvature  # keeps the new M symmetric
        return rest + (along - correction) * move

    return updated_M
