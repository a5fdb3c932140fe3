"""The line search finds a step that meets the strong Wolfe conditions."""

import math

import numpy as np
import pytest
from common import rosenbrock
from hypothesis import assume, example, given
from hypothesis import strategies as st
from pytest import approx
from strategies import numbers, tables

from minireg import logistic_objective
from minireg.optimize import Step
from minireg.optimize.line_search import (
    C1,
    NOISE,
    Trial,
    cubic_minimizer,
    extrapolate,
    interpolate,
    line_search,
)

first_trials = st.floats(-8, 4).map(lambda power: 10**power)


@given(
    st.none() | tables([1], [2]),
    numbers(2),
    first_trials,
    st.sampled_from([0.01, 0.1, 0.9]),
)
def test_the_step_found_meets_the_strong_wolfe_conditions(data, theta, t, c2):
    f = rosenbrock if data is None else logistic_objective(*data, 0.1)
    start = Step(theta, *f(theta))
    assume(abs(start.gradient).max() > 1e-6)  # at a minimum there is no step to find
    direction = -start.gradient * [1, 3]
    step, found = line_search(f, start, direction, t, c2)
    move = step.theta - theta
    assert found and step.value == f(step.theta)[0]
    assert move / np.linalg.norm(move) == approx(direction / np.linalg.norm(direction))
    assert step.value <= start.value * (1 + NOISE) + C1 * start.gradient @ move
    assert abs(step.gradient @ move) <= c2 * abs(start.gradient @ move) * (1 + 1e-9)


@given(st.floats(0.1, 3), st.floats(0.1, 3), st.floats(0.01, 2), st.floats(0.1, 5))
def test_interpolation_is_exact_on_a_cubic(minimum, top, start, width):
    """The slope of this cubic is (u - minimum) (u + top), at u = t - start."""

    def trial(u):
        value = u**3 / 3 + (top - minimum) * u**2 / 2 - minimum * top * u
        return Trial(start + u, 7 + value, (u - minimum) * (u + top))

    assert width * cubic_minimizer(trial(0), trial(width), -1) == approx(minimum)


def test_interpolation_knows_when_there_is_no_minimum():
    for b in (
        Trial(1, -1, -1),
        Trial(1, -2, -4),
        Trial(1, -1.5, -2),
        Trial(1, -2.1, -3.3),
        Trial(1, np.nan, 0),
    ):
        assert math.isnan(cubic_minimizer(Trial(0, 0, -1), b, 0))


@given(st.floats(-5, 5).map(lambda power: 10**power))
@example(0.9999)
def test_the_next_trial_is_the_minimum_kept_within_safe_bounds(minimum):
    """In units where the last two trials are at 0 and 1."""
    a, b = (Trial(3 + 2 * u, (u - minimum) ** 2, u - minimum) for u in (0, 1))
    u = ((interpolate if minimum < 1 else extrapolate)(a, b, 0) - 3) / 2
    assert 1e-3 < u < 0.999 if minimum < 1 else 1.001 < u < 1e4
    if 0.2 < minimum < 0.8 or 2 < minimum < 10:
        assert u == approx(minimum)


def test_with_no_minimum_to_go_by_the_search_still_moves_on():
    start = Trial(3, 0, -1)
    assert 3 < interpolate(start, Trial(5, np.nan, np.nan), 0) <= 4
    for value in -2, -0.1:  # a straight line, and a cubic whose minimum is behind us
        assert 7 <= extrapolate(start, Trial(5, value, -1), 0) < 100


def search(value, slope, t, c2=0.1):
    """Search a curve from 0. Return the t chosen, the verdict, and each t tried."""
    tried = []

    def f(theta):
        tried.append(theta[0])
        return value(theta[0]), np.array([slope(theta[0])])

    step, found = line_search(f, Step(np.zeros(1), *f(np.zeros(1))), np.ones(1), t, c2)
    return step.theta[0], found, tried[1:]


@given(st.floats(0.02, 0.8) | st.floats(1.2, 90), st.sampled_from([0, 1e18, -1e18]))
def test_a_parabola_takes_two_trials_even_when_its_values_are_all_rounding(minimum, height):
    t, found, tried = search(
        lambda t: height + (t - minimum) ** 2, lambda t: 2 * (t - minimum), 1
    )
    assert found and t == approx(minimum) and len(tried) == 2


@pytest.mark.parametrize("height", [1e-9, 1, -1e9])
def test_a_rise_that_is_only_noise_is_accepted_and_a_real_one_is_not(height):
    for rise, accepted in (NOISE / 2, True), (2 * NOISE, False):
        _, found, _ = search(
            lambda t, rise=rise: height + abs(height) * rise * (t > 0),
            lambda t: abs(height) * 1e-15 * (t - 1),
            1,
        )
        assert found == accepted


def test_a_flat_point_that_fails_the_armijo_condition_is_refused():
    """This curve falls by 3 in all, so the condition holds up to t = 1 / C1."""
    curve = lambda t: 3 * math.expm1(-t), lambda t: -3 * math.exp(-t)
    t, found, _ = search(*curve, 1.5 / C1)
    assert found and t <= 1 / C1
    assert search(*curve, 0.9 / C1)[0] == 0.9 / C1


@pytest.mark.parametrize("beyond_the_edge", [np.nan, np.inf, -np.inf])
def test_a_value_or_slope_that_is_not_finite_means_too_long(beyond_the_edge):
    def cut(g):
        return lambda t: g(t) if t < 2 else beyond_the_edge

    assert search(cut(lambda t: (t - 1) ** 2), lambda t: 2 * (t - 1), 1e6)[:2] == (1, True)
    assert search(lambda t: -min(t, 1), cut(lambda t: min(t - 1, 0)), 1e6)[:2] == (1, True)


def test_a_failed_search_returns_the_lowest_point_it_saw():
    t, found, tried = search(lambda t: abs(t - 0.3), lambda t: 1 if t > 0.3 else -1, 1.0)
    assert not found and t == min(tried, key=lambda t: abs(t - 0.3)) == approx(0.3)
    assert len(set(tried)) == len(tried)
    assert search(lambda t: t, lambda t: -1, 1.0)[:2] == (0, False)
    assert search(lambda t: 0, lambda t: -1, 1.0)[:2] == (0, False)
    assert search(lambda t: -t, lambda t: -1, 1.0)[1] is False


def test_a_trial_just_on_the_edge_of_a_condition_is_accepted():
    assert search(lambda t: (t - 1) ** 2, lambda t: 2 * (t - 1), 0.5, 0.5)[2] == [0.5]
    assert search(lambda t: -C1 * t, lambda t: t - 1, 1.0) == (1, True, [1])


@pytest.mark.parametrize("slope, t", [(0.5, 1), (0, 1), (np.nan, 1), (-1, 0), (-1, -0.5)])
def test_nothing_is_tried_unless_the_way_is_downhill(slope, t):
    assert search(lambda t: 0, lambda t: slope, t) == (0, False, [])


def test_a_huge_value_with_a_huge_slope_is_still_finite():
    t, found, _ = search(lambda t: 1e200 * (t - 1) ** 2, lambda t: 2e200 * (t - 1), 0.95)
    assert found and t == 0.95


def test_values_that_have_all_underflowed_to_zero_leave_the_slopes_to_go_by():
    assert cubic_minimizer(Trial(0, 0, -1), Trial(1, 0, 3), noise=0) == approx(0.25)


@pytest.mark.parametrize("kink", [0.1, 0.3, 0.7, 1 / 3])
def test_a_bracket_with_no_floats_left_in_it_ends_the_search(kink):
    """The slope jumps at the kink, so no step meets the curvature condition."""
    start = kink * (1 - 1e-12)
    *_, tried = search(lambda t: abs(t - kink), lambda t: 1 if t > kink else -1, start)
    assert len(set(tried)) == len(tried)
