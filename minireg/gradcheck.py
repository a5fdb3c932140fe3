"""Is this gradient really the derivative of this value?

    dJ / dtheta_i  is about  (J with entry i raised by h - J with it lowered by h) / (2 h)

The usual check fixes h and compares the two whole vectors. It misses a small
wrong entry beside a large right one, and it cries wolf at a minimum, where the
difference is all rounding. So we judge each entry against an error bar of its own.

>>> check_gradient(lambda t: (1e-9 * t @ t, 2e-9 * t), [1, 2]).ok
True
>>> check_gradient(lambda t: (1e-9 * t @ t, -2e-9 * t), [1, 2]).ok
False
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .support import checks
from .support.aliases import Array, Index, Objective

EPSILON = float(np.finfo(float).eps)
TINY = float(np.finfo(float).tiny)  # floats below this lose digits
STEP = EPSILON ** (1 / 3)  # balances the formula's error, h^2, and rounding's, 1 / h
AGREEMENT = 1e-6  # two slopes this close, relative to their size, are the same
LADDER = 10.0 ** np.arange(-20, 0)  # steps to try where STEP does not agree


def numerical_gradient(
    f: Callable[[Array], Any], theta: ArrayLike, step: float = STEP
) -> Array:
    """Central differences. f returns a value, or (value, gradient).

    h is `step`, times the entry's size where that is above 1.
    """
    theta = np.array(theta, dtype=float)
    gradient = np.empty_like(theta)
    for i in np.ndindex(theta.shape):
        down, up, h = _either_side(f, theta, i, step * max(1, abs(theta.item(i))))
        gradient[i] = (up - down) / (2 * h)
    return gradient


@dataclass(frozen=True, repr=False)
class GradientReport:
    """The worst entry found. `margin` is how far off `numerical` may be."""

    theta: Array
    index: Index
    analytic: float
    numerical: float
    margin: float

    @property
    def excess(self) -> float:
        """The disagreement, in margins."""
        miss = abs(self.analytic - self.numerical)
        return miss / max(self.margin, TINY) if np.isfinite(miss) else np.inf

    @property
    def ok(self) -> bool:
        return self.excess <= 1

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if np.isnan(self.numerical):
            return (
                f"The gradient cannot be checked: f is not finite beside the point, along "
                f"entry {list(self.index)}. Choose a point further inside f's domain."
            )
        verdict = "right, as far as can be measured" if self.ok else "WRONG"
        return (
            f"The gradient is {verdict}. Its worst entry, {list(self.index)}, is "
            f"{self.analytic:.8g} where finite differences give {self.numerical:.8g} "
            f"± {self.margin:.1g}, at theta =\n{self.theta}"
        )


@np.errstate(all="ignore")  # a step may leave f's domain; such steps are passed over
def check_gradient(f: Objective, theta: ArrayLike) -> GradientReport:
    """Judge f's gradient at theta and, if it is right there, at two points nearby.

    One point is not enough: at theta = 0, a forgotten penalty has no slope to miss.
    """
    theta = np.array(theta, dtype=float)
    checks.finite_and_repeatable(f, theta)
    report = _worst_entry(f, theta)
    spread = 0.1 * np.where(theta == 0, 1, abs(theta))
    for nudge in np.random.default_rng(0).uniform(-1, 1, (2, *theta.shape)):
        point = np.asarray(theta + spread * nudge)
        if report.ok and np.isfinite(checks.call(f, point)[0]):
            report = max(report, _worst_entry(f, point), key=lambda r: r.excess)
    return report


def _worst_entry(f: Objective, theta: Array) -> GradientReport:
    value, gradient = checks.call(f, theta)
    reports = []
    for i in np.ndindex(theta.shape):
        claimed = gradient.item(i)
        down, up, h = _either_side(f, theta, i, STEP * (abs(theta.item(i)) or 1))
        slope, margin = (up - down) / (2 * h), 0.0
        if not abs(slope - claimed) < AGREEMENT * abs(slope):
            slope, margin = _surest_slope(f, theta, i, value)
        margin += AGREEMENT * abs(slope)
        reports.append(GradientReport(theta, i, claimed, float(slope), float(margin)))
    return max(reports, key=lambda r: r.excess)


def _surest_slope(
    f: Objective, theta: Array, i: Index, value: float
) -> tuple[float, float]:
    """Entry i's slope and its margin, where the usual step disagreed with the gradient.

    The step may be at fault. One too short sees only rounding, and one too long sees the
    curve bend. So we try steps of every length, and give each an error bar with both in it.
    From short steps to long ones the bars shrink and then grow, and we keep the smallest.
    """
    size = abs(theta.item(i))
    steps = LADDER * max(1, size)
    steps = steps[steps > 1e-13 * size]  # shorter ones would hardly move the entry
    down, up, h = np.transpose([_either_side(f, theta, i, h) for h in steps])
    slopes, changes = (up - down) / (2 * h), abs(up - value)
    rounding = np.spacing(abs(value))
    if not changes.all():  # the least change shows how coarsely f rounds, even to float32
        rounding += changes[changes > 0].min(initial=1e-6 * abs(value))
    bend = abs((up - value) - (value - down))  # the true slope lies between the two sides'
    drift = abs(np.diff(slopes))  # and is no surer than its agreement with the next step
    bars = 10 * (((bend + rounding) / h)[:-1] + drift)  # tenfold, to be on the safe side
    best, margin = np.nan, np.inf
    for slope, bar in zip(slopes, bars, strict=False):
        seen = best != 0  # or else the steps have been too short to see anything
        if seen and bar > 5 * margin:
            break  # we are past the best; longer steps may jump over what these saw
        if bar < margin:
            best, margin = slope, bar
    return best, margin


def _either_side(
    f: Callable[[Array], Any], theta: Array, i: Index, h: float
) -> tuple[float, float, float]:
    """f's value h below and h above entry i, and the h that floats really allow."""
    h = (abs(theta[i]) + h) - abs(theta[i])
    below, above = theta.copy(), theta.copy()
    below[i] -= h
    above[i] += h
    return checks.value_of(f(below)), checks.value_of(f(above)), h
