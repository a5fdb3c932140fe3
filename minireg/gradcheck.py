"""Is this gradient really the derivative of this value? Central differences tell:

    dJ / dtheta_j  is about  (J(theta + h e_j) - J(theta - h e_j)) / (2 h)

The usual check compares the two gradients as whole vectors:

    |analytic - numerical| / |analytic + numerical| < 1e-7

So it misses a small wrong entry beside a large right one. And it fails at a minimum, where
both vectors are only error. Here each entry gets an error bar of its own:

    margin = 5 * noise / h  +  1e-6 * |numerical|

The first term is rounding error: J is off by some `noise`, and we divide it by h. The 5 is
for safety. The second leaves room for truncation error, as the curve bends within a step.

>>> check_gradient(lambda t: (1e-9 * t @ t, 2e-9 * t), [1, 2]).status
'right'
>>> check_gradient(lambda t: (1e-9 * t @ t, -2e-9 * t), [1, 2]).status
'wrong'
>>> check_gradient(lambda t: (1e20 + t @ t, -2 * t), [1, 2]).status  # rounding hides t @ t
'inconclusive'

This file holds the whole ordinary case. It leaves three jobs to support/: to choose the
points and the steps, to measure again in hard cases, and to sample a very large theta.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .support import groups, hard_cases
from .support.aliases import Array, Index, Objective
from .support.finite_differences import AGREEMENT, PRECISION, SAFETY, STEP, TINY, neighbours
from .support.points import Point, keeping_type, other_points, starting_point
from .support.progress import Progress


def _central_difference(
    J: Callable[[Array], float], theta: Array, j: int, h: float
) -> float:
    below, above, exact_h = neighbours(theta, j, h)  # theta - h e_j, and theta + h e_j
    return float((J(above) - J(below)) / (2 * exact_h))


def _compare(point: Point, j: int) -> "GradientReport":
    """Entry j of the gradient, beside a central difference and its error bar.

    A `Point` is one theta, with f's gradient and noise there, and a step for each entry.
    """
    h = point.steps.item(j)
    numerical = _central_difference(point.J, point.theta, j, h)
    margin = SAFETY * point.noise / h + AGREEMENT * abs(numerical)
    return GradientReport(point.theta, point.index(j), point.analytic(j), numerical, margin)


@dataclass(frozen=True)
class GradientReport:
    """The verdict on one entry at one theta. Its true slope is `numerical` ± `margin`."""

    theta: Array
    index: Index
    analytic: float
    numerical: float
    margin: float
    confirmed: bool = False  # other measurements make up for a wide margin here
    checked: str = ""  # what was checked, in words

    def miss(self) -> float:
        """How far the two slopes differ, in margins. Up to 1, they agree."""
        gap = abs(self.analytic - self.numerical)
        return gap / max(self.margin, TINY) if math.isfinite(gap) else math.inf

    @property
    def ok(self) -> bool:
        return self.miss() <= 1

    @property
    def status(self) -> Literal["right", "wrong", "inconclusive"]:
        if not self.ok:
            return "inconclusive" if math.isnan(self.numerical) else "wrong"
        # Agreement proves little, unless the margin is narrow: about five digits.
        is_narrow = self.margin < PRECISION * abs(self.numerical)
        return "right" if is_narrow or self.confirmed else "inconclusive"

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
            "inconclusive": "The check is inconclusive: no mistake shows, but rounding "
            "error hides a slope.\nCompute f in float64, leave out any large constant, or "
            "choose a point where f is steeper.",
        }[self.status]
        return (
            f"{verdict}\nIts worst entry, {list(self.index)}, is {self.analytic:.8g} where "
            f"finite differences give {self.numerical:.8g} ± {self.margin:.2g}.\n"
            f"{self.checked}"
        ).rstrip()


def _measure(point: Point, entries: list[int], progress: Progress) -> list[GradientReport]:
    """A report on each entry. If any are wrong, a report on the worst of them alone."""
    entries = entries + groups.blamed_entry(point)  # adds none to 1,000 entries or fewer
    reports = {j: _compare(point, j) for j in progress.next_point(entries)}
    for j in sorted(entries, key=lambda j: reports[j].miss(), reverse=True):
        # Before we blame the gradient: the step may be too long, or f may have a kink.
        if not reports[j].ok:
            numerical, margin = hard_cases.second_look(point, j, reports[j].numerical)
            reports[j] = replace(reports[j], numerical=numerical, margin=margin)
        if reports[j].status == "wrong":
            return [reports[j]]
    return list(reports.values())


def _judge(start: Point, progress: Progress) -> GradientReport:
    """Report on a wrong entry, or else on one whose slope is hidden by rounding. If there
    is neither, each entry was confirmed at some point, and we report the worst at theta."""
    entries = groups.sample(start)  # every entry, unless there are over 1,000
    worst = max(_measure(start, entries, progress), key=GradientReport.miss)
    if not worst.ok:
        return worst

    points = other_points(start)  # two nearby, and a spare one for slopes hidden there
    unconfirmed = entries
    for point in points:
        wanted = unconfirmed if point.is_spare else entries
        reports = _measure(point, wanted, progress) if wanted and point.is_finite else []
        if wrong := [report for report in reports if report.status == "wrong"]:
            return wrong[0]
        confirmed = {report.index for report in reports if report.status == "right"}
        unconfirmed = [j for j in unconfirmed if point.index(j) not in confirmed]

    # These entries had a wide margin at every point, but a longer step may narrow it.
    for look in hard_cases.longer_looks(start, points, unconfirmed):
        report = GradientReport(*look)
        if report.status != "right":
            return report
    return replace(worst, confirmed=True)


@np.errstate(all="ignore")  # a step may leave f's domain; such steps are passed over
def check_gradient(f: Objective, theta: ArrayLike) -> GradientReport:
    """Judge f's gradient at theta and at points nearby, and report on its worst entry.

    It is wrong if any entry is outside its margin at any point. It is right if, besides,
    each entry had a narrow margin at a point other than theta. Theta alone proves little:
    at 0 a forgotten penalty has no slope to miss, and at a minimum nothing has.
    """
    with Progress("Checking the gradient") as progress:  # it shows only if f is slow
        start = starting_point(progress.counting(keeping_type(f, theta)), theta)
        report = _judge(start, progress)
    checked = groups.what_was_checked(start, report.theta, report.ok)
    return replace(report, checked=checked)


def numerical_gradient(
    f: Callable[[Array], ArrayLike | tuple[float, Array]],
    theta: ArrayLike,
    step: float = STEP,
) -> Array:
    """The central differences alone. f returns a value, or (value, gradient).

    h is `step`, times the entry's size where that is above 1.
    """
    f, theta = keeping_type(f, theta), np.array(theta, dtype=float)

    def J(point: Array) -> float:
        answer = f(point)
        return np.asarray(answer[0] if isinstance(answer, tuple | list) else answer).item()

    gradient = np.empty_like(theta)
    for j in range(theta.size):
        h = step * max(1, abs(theta.item(j)))
        gradient.flat[j] = _central_difference(J, theta, j, h)
    return gradient
