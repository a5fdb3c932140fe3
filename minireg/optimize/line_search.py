"""How far should we go along a downhill direction?

On the line theta + t * direction, the objective is a curve in one variable, t.
We accept any t that meets the strong Wolfe conditions:

    value(t) <= value(0) + DECREASE * t * slope(0)     it went down enough
    |slope(t)| <= flatness * |slope(0)|                and has levelled off

Near a minimum, two values differ by rounding alone while slopes are still good,
so the first test fails at random and a strict search gives up. We allow the value
a little NOISE and trust the slopes there, an idea of Hager and Zhang (2005).

>>> f = lambda t: (float((t - 3) @ (t - 3)), 2 * (t - 3))
>>> start = Step(np.zeros(1), *f(np.zeros(1)))
>>> step, found = line_search(f, start, np.ones(1), t=1.0, flatness=0.1)
>>> step.theta.round(6), found
(array([3.]), True)
"""

import math
from typing import NamedTuple

import numpy as np

from ..support.aliases import Array, Objective
from .step import Step

DECREASE = 1e-4
NOISE = 1e-10  # relative to the value
MAX_TRIALS = 60


class Trial(NamedTuple):
    t: float
    value: float
    slope: float


def line_search(
    f: Objective, start: Step, direction: Array, t: float, flatness: float
) -> tuple[Step, bool]:
    """Try t first. Return (a Wolfe step, True), or (the lowest point seen, False)."""
    origin = Trial(0.0, float(start.value), float(np.vdot(start.gradient, direction)))
    if not (origin.slope < 0 < t):
        return start, False
    noise = NOISE * abs(origin.value)
    # A minimum lies beyond `short` and, once we have overshot, before `long`.
    short, long, lowest = origin, None, start
    for _ in range(MAX_TRIALS):
        theta = start.theta + t * direction
        step = Step(theta, *f(theta))
        trial = Trial(t, float(step.value), float(np.vdot(step.gradient, direction)))
        finite = math.isfinite(trial.value + trial.slope)  # if not, t is too long
        ceiling = origin.value + DECREASE * t * origin.slope + noise
        went_down = finite and trial.value <= ceiling
        if went_down and abs(trial.slope) <= flatness * -origin.slope:
            return step, True
        if finite and step.value < lowest.value:
            lowest = step
        if went_down and trial.slope < 0:
            shorter, short = short, trial
        else:
            long = trial
        t = between(short, long, noise) if long else beyond(shorter, short, noise)
        if not short.t < t < (long.t if long else math.inf):
            break  # we have run out of floats
    return lowest, False


def beyond(a: Trial, b: Trial, noise: float) -> float:
    """The next t while the curve still falls at b: further on, but not wildly."""
    guess = lowest_point(a, b, noise)
    return a.t + (b.t - a.t) * (min(max(guess, 1.1), 100) if guess > 1 else 5)


def between(a: Trial, b: Trial, noise: float) -> float:
    """The next t once b has overshot: off both ends, so that the interval shrinks."""
    guess = lowest_point(a, b, noise)
    return a.t + (b.t - a.t) * (min(max(guess, 0.01), 0.9) if guess > 0 else 0.1)


def lowest_point(a: Trial, b: Trial, noise: float) -> float:
    """The minimum of the cubic that matches both trials, or NaN if it has none.

    In units where a is at 0 with slope -1 and b is at 1, the cubic is -u + c2 u^2 + c3 u^3.
    Its rise and slope at b fix c2 and c3. The quadratic formula says where its slope is 0.
    """
    end_slope = b.slope / -a.slope
    rise = (b.value - a.value) / (b.t - a.t) / -a.slope
    if abs(b.value - a.value) <= noise:
        rise = (end_slope - 1) / 2  # mere rounding: infer the rise from the slopes
    c3 = end_slope - 1 - 2 * rise
    c2 = rise + 1 - c3
    discriminant = c2 * c2 + 3 * c3
    denominator = c2 + math.sqrt(discriminant) if discriminant >= 0 else 0
    return 1 / denominator if denominator > 0 else math.nan  # a form that is safe at c3 = 0
