"""How large is the error of a finite difference? Readers of gradcheck.py can skip this.

It is needed only where the usual step disagrees with a gradient. Before we blame the
gradient, we try steps of every size, and estimate three errors for each:

    rounding error     which grows as the step shrinks
    truncation error   which grows with the step, because f is curved
    a kink             a corner, as abs has at 0, where any slope in a range is right
"""

import math
from functools import cache

import numpy as np

from . import checks
from .aliases import Array, Index, Objective

EPSILON = float(np.finfo(float).eps)
SAFETY = 5  # errors are only estimated, so a margin allows this many times as much


def _values_at_many_steps(f: Objective, theta: Array, j: Index) -> Array:
    """A row for each step along entry j, from the shortest to the longest. It holds h, the
    values below and above theta, and the mean of the analytic slopes at those points."""
    step = 3 * max(abs(theta.item(j)), 1)
    shortest = math.ulp(theta.item(j)) if theta.item(j) else 1e-30
    rows: list[tuple[float, float, float, float]] = []
    while step >= shortest:
        below, above, h = neighbours(theta, j, step)
        (down, gradient_down), (up, gradient_up) = probe(f, below), probe(f, above)
        mean_analytic = float(np.mean([gradient_down[j], gradient_up[j]]))
        rows.insert(0, (h, down, up, mean_analytic))
        step /= math.pi  # irrational, so that no two steps are rounded alike
    return np.array(rows)


def best_difference(
    f: Objective, theta: Array, j: Index, value: float, noise: float
) -> tuple[float, float]:
    """The central difference whose error is smallest, and its margin."""
    h, down, up, mean_analytic = _values_at_many_steps(f, theta, j).T
    forward, backward = (up - value) / h, (value - down) / h
    central = (forward + backward) / 2

    # Rounding error is (the error in J) / h. That is the noise measured at theta, plus
    # float64's rounding of J at the step's ends, and of theta_j on its way into J.
    sizes = np.maximum(abs(up), abs(down)) + abs(theta.item(j) * central)
    rounding = SAFETY * (noise + EPSILON * sizes) / h

    # At a kink, any slope between the backward and the forward one is right. Half their
    # gap is kink + h J'' / 2, so a line through two steps gives the kink at h = 0.
    half_gap = (forward - backward) / 2
    kink = half_gap[:-1] - h[:-1] * np.diff(half_gap) / np.diff(h)

    # Truncation error shows as a change from one step to the next, beyond what rounding
    # explains. The analytic gradient shows it even where rounding hides it in J.
    # Each comparison of neighbours loses an entry, so from here on the arrays lack the two
    # longest steps.
    rounding = rounding[:-2]
    change = abs(np.diff(central[:-1])) + abs(np.diff(kink)) - rounding
    analytic_change = np.nan_to_num(abs(np.diff(mean_analytic[:-1])))
    # It only grows with h. A long step that seems better has jumped over something.
    truncation = SAFETY * np.maximum.accumulate(np.maximum(change, analytic_change))

    errors = rounding + truncation
    if not np.isfinite(errors).any():
        return math.nan, math.inf
    best = np.nanargmin(errors)
    return float(central[best]), float(errors[best] + abs(kink[best]))


def rounding_noise(f: Objective, theta: Array, value: float) -> float:
    """How far f's values are off: about 1e-16 of their size in float64 and 1e-7 in float32,
    but more after cancellation. So we measure it, as the size of the jumps in f."""
    noise = 0.0
    for width in np.logspace(-1, -29, 15):
        reach = width * outwards(theta)
        ends = theta - reach, theta + reach
        change = np.max([abs(probe(f, end)[0] - value) for end in ends])
        if math.isfinite(change):
            # Rounding is on both sides of theta, whereas a singularity is on one.
            jumps = [_rounding_jump(f, theta, end) for end in ends]
            noise = min((jump for jump in jumps if jump > 0), default=noise)
            # Closer to theta the jumps may be smaller, so look closer: unless they are
            # float64's own, or so few that a narrower interval might hold none.
            is_float64s_own = noise and noise <= 4 * EPSILON * abs(value)
            if is_float64s_own or change <= 1e6 * noise:
                break
    return noise or 1e-7 * max(abs(value), 1)  # f never changed, so assume float32


def _rounding_jump(f: Objective, start: Array, end: Array) -> float:
    """Seen closely enough, a computed f is a staircase. We zoom in on the least smooth part
    of a line until curves and kinks have faded, and return the stair's height there."""
    value_at = cache(lambda t: probe(f, start + t / 6 * (end - start))[0])
    left, spacing = 0.0, 1.0
    for _ in range(50):
        # A third difference is 0 for a parabola. Keep the four points where it is largest.
        roughness = abs(np.diff([value_at(left + k * spacing) for k in range(7)], 3))
        left += spacing * int(roughness.argmax())
        spacing /= 2
    return float(roughness.max()) / 2  # a jump counts up to twice in a third difference


def outwards(theta: Array) -> Array:
    """A direction away from 0. Its entries are about as large as theta's, or about 1."""
    uneven = np.random.default_rng(1).uniform(0.5, 1, theta.shape)
    return uneven * np.copysign(np.maximum(abs(theta), 1), theta)


def neighbours(theta: Array, j: Index, h: float) -> tuple[Array, Array, float]:
    """theta - h e_j, theta + h e_j, and the h that floats really allow."""
    size = abs(theta.item(j))
    h = max((size + h) - size, math.ulp(size))
    below, above = theta.copy(), theta.copy()
    below[j] -= h
    above[j] += h
    return below, above, h


def probe(f: Objective, point: Array) -> tuple[float, Array]:
    """f at a point of our choosing. Outside a domain, `math` raises in place of NaN."""
    try:
        return checks.call(f, point)
    except (ArithmeticError, ValueError):
        return math.nan, np.full_like(point, math.nan)
