"""Is this gradient really the derivative of this value?

    dJ / dtheta_i  is about  (J(theta + h e_i) - J(theta - h e_i)) / (2 h)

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

from .activations import Array
from .objectives import Objective

EPSILON = float(np.finfo(float).eps)
STEP = EPSILON ** (1 / 3)  # balances the formula's error, h^2, and rounding's, 1 / h
AGREEMENT = 1e-6  # two slopes this close, relative to their size, are the same
LADDER = 10.0 ** np.arange(-1, -21, -1)  # steps to try where STEP does not agree

Index = tuple[int, ...]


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
    """The worst entry found. `excess` is its error over the error allowed."""

    theta: Array
    index: Index
    analytic: float
    numerical: float
    excess: float

    @property
    def ok(self) -> bool:
        return self.excess <= 1

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return (
            f"The gradient is {'right' if self.ok else 'WRONG'}. Its worst entry, "
            f"{list(self.index)}, is {self.analytic:.8g} where finite differences give "
            f"{self.numerical:.8g}, at theta =\n{np.array2string(self.theta, threshold=12)}"
        )


@np.errstate(all="ignore")  # a step may leave f's domain; such steps are passed over
def check_gradient(f: Objective, theta: ArrayLike) -> GradientReport:
    """Judge f's gradient at theta and, if it is right there, at two points nearby.

    One point is not enough: at theta = 0, a forgotten penalty has no slope to miss.
    """
    theta = np.array(theta, dtype=float)
    if not np.isfinite(f(theta)[0]):
        raise ValueError("f is not finite at theta: check it at a point where it is.")
    report = _worst_entry(f, theta)
    spread = 0.1 * np.where(theta == 0, 1, abs(theta))
    for nudge in np.random.default_rng(0).uniform(-1, 1, (2, *theta.shape)):
        point = np.asarray(theta + spread * nudge)
        if report.ok and np.isfinite(f(point)[0]):
            report = max(report, _worst_entry(f, point), key=lambda r: r.excess)
    return report


def _worst_entry(f: Objective, theta: Array) -> GradientReport:
    value, gradient = f(theta)
    gradient = np.array(gradient, dtype=float)  # a copy: f may reuse its buffer
    if gradient.shape != theta.shape:
        raise ValueError(
            f"The gradient is {gradient.shape} but theta is {theta.shape}: "
            "return one slope for each entry of theta, in theta's shape."
        )
    reports = []
    for i in np.ndindex(theta.shape):
        claimed = gradient.item(i)
        slope, allowed = _measure(f, theta, i, value, claimed)
        miss = abs(claimed - slope)
        excess = 0.0 if miss == 0 else np.nan_to_num(miss / allowed, nan=np.inf)
        reports.append(GradientReport(theta, i, claimed, slope, float(excess)))
    return max(reports, key=lambda r: r.excess)


def _measure(
    f: Objective, theta: Array, i: Index, value: float, claimed: float
) -> tuple[float, float]:
    """Entry i's slope, and how far from it a right gradient could be."""
    size, slopes, errors = abs(theta.item(i)), [], []
    ladder = LADDER * max(1, size)
    for h in [STEP * (size or 1), *ladder[ladder > 1e-13 * size]]:
        down, up, h = _either_side(f, theta, i, h)
        slope = (up - down) / (2 * h)
        if abs(slope - claimed) < AGREEMENT * abs(slope):
            return slope, AGREEMENT * abs(slope)  # too close to be luck
        # The true slope lies between the two one-sided slopes, give or take rounding.
        bend, rounding = abs(up - 2 * value + down), np.spacing(abs(value))
        slopes.append(slope)
        errors.append((bend + rounding) / h)
    # A slope is also no surer than its agreement with the step ten times as long.
    bars = 10 * (errors[2:] + abs(np.diff(slopes[1:])))
    best, allowed = np.nan, np.inf
    for slope, bar in zip(slopes[:1:-1], bars[::-1], strict=True):  # shortest step first
        if best and (bar > 5 * allowed or abs(slope - best) > allowed + bar):
            break  # from here on, steps jump over what the shorter ones saw
        if bar < allowed:
            best, allowed = slope, bar
    return best, allowed + AGREEMENT * abs(best)


def _either_side(
    f: Callable[[Array], Any], theta: Array, i: Index, h: float
) -> tuple[float, float, float]:
    """f's value h below and h above entry i, and the h that floats really allow."""
    h = (abs(theta[i]) + h) - abs(theta[i])
    values = []
    for move in (-h, h):
        point = theta.copy()
        point[i] += move
        value = f(point)
        values.append(np.float64(value[0] if isinstance(value, tuple) else value))
    return values[0], values[1], h
