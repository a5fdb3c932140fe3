"""Is this gradient really the derivative of this value? Central differences tell:

    dJ / dtheta_j  is about  (J(theta + h e_j) - J(theta - h e_j)) / (2 h)

A long step h feels the curve bend (truncation error). A short one magnifies the rounding
error in J. The usual check fixes h, and compares the two gradients as whole vectors:

    |analytic - numerical| / |analytic + numerical| < 1e-7

So it misses a small wrong entry beside a large right one. And it fails at a minimum, where
both vectors are only error. Here each entry gets a margin of error of its own.

>>> check_gradient(lambda t: (1e-9 * t @ t, 2e-9 * t), [1, 2]).status
'right'
>>> check_gradient(lambda t: (1e-9 * t @ t, -2e-9 * t), [1, 2]).status
'wrong'
>>> check_gradient(lambda t: (1e20 + t @ t, -2 * t), [1, 2]).status  # rounding hides t @ t
'inconclusive'
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .support import checks
from .support.aliases import Array, Index, Objective
from .support.finite_differences import (
    EPSILON,
    best_difference,
    neighbours,
    outwards,
    probe,
    rounding_noise,
)

TINY = float(np.finfo(float).tiny)  # floats below this lose digits
STEP = EPSILON ** (1 / 3)  # balances truncation error, h^2, and rounding error, 1 / h
AGREEMENT = 1e-6  # two slopes this close, relative to their size, are the same
PRECISION = 2e-5  # a margin wider than this share of the slope confirms nothing

Answer = TypeVar("Answer")


def numerical_gradient(
    f: Callable[[Array], ArrayLike | tuple[float, Array]],
    theta: ArrayLike,
    step: float = STEP,
) -> Array:
    """Central differences. f returns a value, or (value, gradient).

    h is `step`, times the entry's size where that is above 1.
    """
    f, theta = _keeping_type(f, theta), np.array(theta, dtype=float)

    def value(point: Array) -> float:
        answer = f(point)
        return np.asarray(answer[0] if isinstance(answer, tuple | list) else answer).item()

    gradient = np.empty_like(theta)
    for j in np.ndindex(theta.shape):
        below, above, h = neighbours(theta, j, step * max(1, abs(theta.item(j))))
        gradient[j] = (value(above) - value(below)) / (2 * h)
    return gradient


@dataclass(frozen=True)
class GradientReport:
    """The worst entry found. The true slope is within `margin` of `numerical`."""

    theta: Array
    index: Index
    analytic: float
    numerical: float
    margin: float
    confirmed: bool = False  # other measurements make up for a wide margin here

    @property
    def excess(self) -> float:
        """How far the two slopes differ, in margins."""
        miss = abs(self.analytic - self.numerical)
        return miss / max(self.margin, TINY) if math.isfinite(miss) else math.inf

    @property
    def ok(self) -> bool:
        return self.excess <= 1

    @property
    def precise(self) -> bool:
        return self.margin < PRECISION * abs(self.numerical)

    @property
    def status(self) -> Literal["right", "wrong", "inconclusive"]:
        if not self.ok:
            return "inconclusive" if math.isnan(self.numerical) else "wrong"
        return "right" if self.precise or self.confirmed else "inconclusive"

    def __bool__(self) -> bool:
        """An inconclusive report is also true. To insist on more, test `status`."""
        return self.ok

    def __repr__(self) -> str:
        if math.isnan(self.numerical):
            return (
                "The gradient cannot be checked: f is not finite beside the point, along "
                f"entry {list(self.index)}. Choose a point further inside f's domain."
            )
        verdict = {
            "right": "The gradient is right, as far as can be measured.",
            "wrong": "The gradient is WRONG.",
            "inconclusive": "The check is inconclusive: rounding error hides the slope. "
            "Compute f in float64, leave out any large constant, or choose a point where "
            "f is steeper.",
        }[self.status]
        return (
            f"{verdict} Its worst entry, {list(self.index)}, is {self.analytic:.8g} where "
            f"finite differences give {self.numerical:.8g} ± {self.margin:.2g}, "
            f"at theta =\n{self.theta}"
        )


@np.errstate(all="ignore")  # a step may leave f's domain; such steps are passed over
def check_gradient(f: Objective, theta: ArrayLike) -> GradientReport:
    """Judge f's gradient at theta and at points nearby.

    It is wrong if any entry is outside its margin at any point. It is right if, besides,
    each entry was measured precisely at a point nearby. Theta alone proves little: at 0 a
    forgotten penalty has no slope to miss, and at a minimum nothing has.
    """
    f, theta = _keeping_type(f, theta), np.array(theta, dtype=float)
    value, again = checks.call(f, theta)[0], checks.call(f, theta)[0]
    if not math.isfinite(value):
        raise ValueError("f is not finite at theta: check it at a point where it is.")
    if not math.isclose(value, again, rel_tol=1e-12):
        raise ValueError("f gives two values at one theta: hold its randomness fixed.")

    at_theta = _measure(f, theta)
    worst = max(at_theta, key=lambda report: report.excess)
    if not worst.ok:
        return worst
    nearby: list[list[GradientReport]] = []
    for point in _points_near(f, theta):
        reports = _measure(f, point)
        nearby.append(reports)
        if wrong := [report for report in reports if report.status == "wrong"]:
            return max(wrong, key=lambda report: report.excess)
        if len(nearby) == 2 and all(report.precise for report in reports):
            break  # the third point is not needed
    for one_entry in zip(*(nearby or [at_theta]), strict=True):
        if all(report.status != "right" for report in one_entry):
            return min(one_entry, key=lambda report: report.margin)
    return replace(worst, confirmed=True)


def _points_near(f: Objective, theta: Array) -> Iterator[Array]:
    """Two points within a tenth of theta, and a third in case theta is almost 0."""
    shares = np.random.default_rng(0).uniform(0.03, 0.1, theta.shape)
    move = shares * np.where(theta == 0, 1, theta)
    for point in theta + move, theta - move, theta + shares * outwards(theta):
        value, gradient = probe(f, point)
        if math.isfinite(value) and np.isfinite(gradient).all():
            yield np.asarray(point)


def _measure(f: Objective, theta: Array) -> list[GradientReport]:
    """A report on each entry at one point."""
    value, gradient = checks.call(f, theta)
    noise = cache(lambda: rounding_noise(f, theta, value))  # measured once, if at all
    reports = []
    for j in np.ndindex(theta.shape):
        analytic = gradient.item(j)
        below, above, h = neighbours(theta, j, STEP * (abs(theta.item(j)) or 1))
        slope, error = (probe(f, above)[0] - probe(f, below)[0]) / (2 * h), 0.0
        miss = abs(slope - analytic) + EPSILON * abs(value) / h
        agrees = math.isfinite(miss) and miss <= AGREEMENT * abs(slope)
        if not agrees:  # the usual step may be at fault
            slope, error = best_difference(f, theta, j, value, noise())
        # Where f does not depend on an entry, the other entries say what a small error is.
        unused = analytic == slope == 0 and error <= PRECISION * abs(gradient).max()
        margin = error + AGREEMENT * abs(slope)
        reports.append(GradientReport(theta, j, analytic, slope, margin, bool(unused)))
    return reports


def _keeping_type(
    f: Callable[[Array], Answer], theta: ArrayLike
) -> Callable[[Array], Answer]:
    """An f that is checked at a np.matrix gets matrices, as its `*` is a matrix product."""
    return (lambda point: f(point.view(np.matrix))) if isinstance(theta, np.matrix) else f
