from dataclasses import FrozenInstanceError, replace
from itertools import cycle

import numpy as np
import pytest
from common import rosenbrock, seeds, x, y
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from minireg import check_gradient, logistic_objective, minimize, numerical_gradient

powers = st.integers(-9, 9).map(lambda power: 10.0**power)


def wave(unit, height, factors=1.0, offset=0.0):
    return lambda t: (
        height * (offset + np.sin(t / unit).sum()),
        height * np.cos(t / unit) / unit * factors,
    )


@given(seeds, powers, powers, st.sampled_from([0, 1, 1e3, 1e9]))
@example(0, 1e-5, 1, 1e9)  # long steps jump over the wave, and look level
@example(1, 1e-6, 1, 1e9)
@example(1, 1e-6, 1e-9, 1e9)
def test_a_right_gradient_is_right_at_any_scale(seed, unit, height, offset):
    theta = np.random.default_rng(seed).choice([0, 0.3, -1, np.pi / 2, 40], (2, 2))
    assert check_gradient(wave(unit, height, offset=offset), unit * theta).ok


@given(seeds, powers, powers, st.sampled_from([-1, 0, 2, 1.0001, 0.9999, np.nan]))
def test_one_wrong_entry_is_named_at_any_scale(seed, unit, height, factor):
    random, factors = np.random.default_rng(seed), np.ones((2, 3))
    index = (random.integers(2), random.integers(3))
    factors[index], theta = factor, unit * random.uniform(-1, 1, (2, 3))
    report = check_gradient(wave(unit, height, factors), theta)
    assert not report and report.index == index and report.margin > 0
    right = wave(unit, height)(report.theta)[1][index]
    assert report.numerical == pytest.approx(right, 1e-5, 0)


@given(seeds, powers)
def test_numerical_gradient_is_good_to_nine_digits(seed, size):
    theta = max(size, 1) * np.random.default_rng(seed).uniform(1, 2, 3) * [1, -1, 1]
    assert_allclose(numerical_gradient(lambda t: (t**3).sum(), theta), 3 * theta**2, 1e-9)


def test_numerical_gradient_takes_integers_pairs_and_a_step():
    assert_allclose(numerical_gradient(lambda t: (t @ t, None), [1, 2]), [2, 4])
    # For t^3 the error of a central difference is exactly h^2.
    cubes = numerical_gradient(lambda t: (t**3).sum(), [0, 0.5, -4], step=0.25)
    assert_allclose(cubes, [0.25**2, 0.75 + 0.25**2, 48 + 1])


def test_known_verdicts():
    assert not check_gradient(lambda t: (1e-9 * t @ t, -2e-9 * t), [1, 2]).ok
    assert check_gradient(lambda t: (1e9 * t @ t, 2e9 * t), [np.pi, np.e]).ok
    assert check_gradient(rosenbrock, [1, 1]).ok
    assert check_gradient(lambda t: (0.0, 0 * t), [1, 0]).ok
    assert check_gradient(lambda t: (t * t, 2 * t), 3).ok
    f = logistic_objective(x, y, 1)
    assert check_gradient(f, minimize(f, [0, 0], tol=1e-13).theta).ok


def test_a_forgotten_penalty_is_found_from_zero():
    f, bare = logistic_objective(x, y, 1), logistic_objective(x, y)
    report = check_gradient(lambda t: (f(t)[0], bare(t)[1]), [0, 0])
    assert not report.ok and report.index == (1,) and 0 < abs(report.theta).max() <= 0.1


def test_a_small_wrong_entry_beside_a_large_right_one_is_named():
    scales = np.array([1e4, 1e-3])
    report = check_gradient(lambda t: (scales @ t**2, scales * t * [2, 3]), [1, 2])
    assert "WRONG" in str(report) and "[1], is 0.006 where" in str(report)
    assert report.numerical == pytest.approx(0.004) and report.theta.tolist() == [1, 2]
    assert repr(report) == str(report) and repr(report).startswith("The gradient")
    assert "right" in str(check_gradient(rosenbrock, [0, 0]))


def test_the_edge_of_the_domain_is_no_fault():
    assert check_gradient(lambda t: (np.log(t).sum(), 1 / t), [1e-9, 2]).ok
    assert check_gradient(lambda t: (np.log(1 - t).sum(), 1 / (t - 1)), [1 - 1e-7] * 4).ok
    assert not check_gradient(lambda t: (np.log(1 - t).sum(), 2 / (t - 1)), [1 - 1e-7]).ok


@given(seeds, st.sampled_from([np.float32, lambda v: round(v, 8), lambda v: v + 1e8 - 1e8]))
def test_coarsely_rounded_values_still_give_the_right_verdict(seed, rounded):
    f, theta = logistic_objective(x, y, 1), np.random.default_rng(seed).normal(size=2)
    assert check_gradient(lambda t: (rounded(f(t)[0]), f(t)[1]), theta).ok
    assert not check_gradient(lambda t: (rounded(f(t)[0]), 2 * f(t)[1]), theta).ok


@pytest.mark.parametrize("theta", [-3, -1e-3, 1e-3, 1e7])
def test_either_side_of_a_kink(theta):
    def ramp(slope):
        return lambda t: [np.maximum(t, 0), slope(t)]

    assert check_gradient(ramp(lambda t: t > 0), [theta]).ok
    assert not check_gradient(ramp(lambda t: t < 0), [theta]).ok


def test_a_gradient_that_agrees_at_once_costs_two_calls_an_entry():
    for theta in 1e-4, 0, 1e4:
        calls = []
        check_gradient(
            lambda t, c=calls: c.append(t) or ((t**3 + t).sum(), 3 * t**2 + 1), [theta] * 10
        )
        assert len(calls) <= 3 * (2 * 10 + 3)


def test_the_verdict_is_whether_the_miss_is_within_the_margin():
    report = check_gradient(lambda t: (t @ t, 2 * t), [3])
    assert report.margin == pytest.approx(1e-6 * report.numerical)
    for miss, ok in (0.5, True), (0.501, False):
        assert replace(report, analytic=1 + miss, numerical=1, margin=0.5).ok == ok
    with pytest.raises(FrozenInstanceError):
        report.margin = 1


def test_the_other_points_are_on_either_side_and_within_a_tenth():
    for side in -1, 1:
        assert not check_gradient(lambda t, s=side: (t.sum(), 1 + (s * t > 0)), [0])
    theta, seen = np.tile([-1e-3, 0, 1e-3], 20), []
    check_gradient(lambda t: seen.append(t) or (t.sum(), 1 + 0 * t), theta)
    reach = abs(seen - theta).max(axis=0).reshape(20, 3).max(axis=0) / [1e-3, 1, 1e-3]
    assert_allclose(reach, 0.09, atol=0.0101)


@pytest.mark.parametrize("height", [1e-9, 1])
def test_a_plateau_is_not_mistaken_for_coarse_rounding(height):
    def f(t):
        return height * (1 + np.maximum(t - 1.15, 0)), height * 0.01 + 0 * t

    assert check_gradient(f, [1.1]).theta == 1.1 and not check_gradient(f, [1.1])


def test_a_value_may_vary_in_its_last_digit():
    wobble = cycle([1, 1 + 2e-16, 1])  # as a sum over several threads can
    assert check_gradient(lambda t: (t @ t * next(wobble), 2 * t), [1, 2]).ok


def test_a_small_value_may_be_coarsely_rounded_too():
    assert check_gradient(lambda t: (np.round(t / 3, 7), 0 * t + 1 / 3), [1e-3]).ok


def test_f_may_reuse_its_buffer():
    buffer = np.empty(2)
    assert check_gradient(lambda t: (t @ t, np.multiply(2, t, out=buffer)), [1, 2]).ok


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="not finite"):
        check_gradient(lambda t: (np.nan, t), [1.0])
    values = iter([1, 1 + 1e-9])
    with pytest.raises(ValueError, match="randomness"):
        check_gradient(lambda t: (next(values), t), [1.0])
    for answer in 1.0, (1.0,), (1.0, [1, 1], 1), ([1, 1], [1, 1]), ([], [1, 1]):
        with pytest.raises(ValueError, match="must return"):
            check_gradient(lambda t, answer=answer: answer, [1, 2])
    for size in 1, 3:
        with pytest.raises(ValueError, match="theta's shape"):
            check_gradient(lambda t, size=size: (t @ t, np.ones(size)), [1, 2])


def test_f_may_write_to_theta():
    def f(theta):
        value, gradient = logistic_objective(x, y)(theta)
        reg = theta
        reg[0] = 0
        return value + reg @ reg / 2, gradient + reg

    def shifted(t):
        t -= 3
        return t @ t, 2 * t

    assert check_gradient(f, [1, 2]).ok and check_gradient(shifted, [0, 0]).ok
    assert_allclose(numerical_gradient(shifted, [0, 1]), [-6, -4])


@pytest.mark.parametrize("outside", [np.nan, np.inf])
def test_a_point_on_the_very_edge_of_the_domain_cannot_be_checked(outside):
    def f(t):
        return (t**1.5).sum() if t.min() >= 0 else outside, 1.5 * t**0.5

    report = check_gradient(f, [2, 0])
    assert not report.ok and "WRONG" not in str(report)
    assert "not finite beside the point, along entry [1]" in str(report)
