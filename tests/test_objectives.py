"""The losses, and the objectives built on them."""

import numpy as np
import pytest
from common import seeds, x, y
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

from minireg import (
    check_gradient,
    linear_objective,
    logistic_objective,
    minimize,
    polynomial_features,
    softmax_objective,
)
from minireg.losses import logistic_loss, softmax_loss
from minireg.testing import check_logistic_objective, check_softmax_objective
from minireg.testing.strategies import logistic_cases, logit_matrices, softmax_cases

cases = logistic_cases(10) | softmax_cases(10)


def objective_of(case, **changes):
    build = logistic_objective if case.theta.ndim == 1 else softmax_objective
    return build(**{"X": case.X, "y": case.y, "l2": case.l2} | changes)


def test_the_checks_for_learners_pass(effort):
    assert check_logistic_objective(logistic_objective, **effort) is None
    assert check_softmax_objective(softmax_objective, **effort) is None


@given(cases, st.integers(-6, 6))
def test_each_gradient_matches_finite_differences_at_any_scale(case, power):
    theta = case.theta.copy()
    theta[1:] /= 10.0**power
    report = check_gradient(objective_of(case, X=case.X * 10.0**power), theta)
    assert report.ok, report


@given(logit_matrices(), seeds)
def test_each_loss_gradient_matches_finite_differences(z, seed):
    random = np.random.default_rng(seed)
    labels, w = random.integers(z.shape[1], size=len(z)), random.uniform(0.1, 5, len(z))
    assert check_gradient(lambda z: softmax_loss(z, labels, w), z).ok
    assert check_gradient(lambda z: logistic_loss(z, labels % 2, w), z[:, 0]).ok


@given(cases, seeds)
def test_the_cost_is_convex(case, seed):
    f, other = objective_of(case), np.random.default_rng(seed).normal(size=case.theta.shape)
    value, gradient = f(case.theta)
    assert f(other)[0] >= value + np.vdot(gradient, other - case.theta) - 1e-12 * (
        1 + value
    )


@given(cases, seeds)
def test_an_integer_weight_equals_repeating_the_row(case, seed):
    counts = np.r_[1, np.random.default_rng(seed).integers(0, 4, len(case.y) - 1)]
    weighted = objective_of(case, sample_weight=counts)(case.theta)
    repeated = objective_of(case, X=case.X.repeat(counts, 0), y=case.y.repeat(counts))
    for got, right in zip(weighted, repeated(case.theta), strict=True):
        assert_allclose(got, right, 1e-11, 1e-12)


@given(logistic_cases(10))
def test_two_class_softmax_is_logistic_regression_at_half_the_penalty(case):
    theta = np.c_[-case.theta, case.theta] / 2
    value, _ = softmax_objective(case.X, case.y, 2 * case.l2)(theta)
    assert value == approx(objective_of(case)(case.theta)[0], rel=1e-12, abs=0)


def test_confident_rows_keep_their_digits():
    tiny, z = 2.86251858055e-20, np.array([45.0])
    assert logistic_loss(z, np.array([0]))[0] == 45
    assert_allclose(np.hstack(logistic_loss(z, np.array([1]))), [tiny, -tiny], 1e-10)
    value, gradient = softmax_loss(np.array([[0, 45.0]]), np.array([1]))
    assert_allclose([value, *gradient[0]], [tiny, tiny, -tiny], 1e-10)
    assert softmax_loss(np.array([[1, -np.inf, 1]]), np.array([0]))[0] == approx(np.log(2))
    with np.errstate(all="raise"):
        assert logistic_loss(20 * z, np.array([1]))[0] == 0
        assert 0 < logistic_loss(np.full(3, 720.0), np.ones(3))[0] < 1e-312
        assert softmax_loss(np.array([[0, 900.0]]), np.array([1]))[0] == 0


def test_a_loss_of_the_users_own_gives_least_squares():
    f = linear_objective(lambda z, y: (np.mean((z - y) ** 2), 2 * (z - y) / len(y)), x, y)
    assert minimize(f, [0, 0]).theta == approx(np.polyfit(x[:, 0], y, 1)[::-1])
    both = linear_objective(
        lambda z, y: (((z - y) ** 2).sum(), 2 * (z - y)), x, np.c_[y, x]
    )
    assert minimize(both, np.zeros((2, 2))).theta[:, 1] == approx([0, 1], abs=1e-8)


@pytest.mark.parametrize("build, K", [(logistic_objective, ()), (softmax_objective, (2,))])
def test_there_is_no_hidden_penalty_and_y_may_be_a_column_of_any_type(build, K):
    theta = np.ones((2, *K), dtype=int)
    for labels in y[:, None], y == 1, y.astype(float), y.astype(np.uint8):
        assert_allclose(build(x, labels)(theta)[1], build(x, y, 0)(1.0 * theta)[1])


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: logistic_objective(x, 2 * y - 1), "0 and 1"),
        (lambda: logistic_objective(x, y + 1), "0 and 1"),
        (lambda: logistic_objective(x, 3 * y), "0 and 1"),
        (lambda: softmax_objective(x, y + 0.5), "number the classes"),
        (lambda: softmax_objective(x, y.astype(str)), "number the classes"),
        (lambda: logistic_objective(x.ravel(), y), "rows by n columns"),
        (lambda: logistic_objective(x[:, :, None], y), "rows by n columns"),
        (lambda: logistic_objective(x, y[1:]), "one y for each row"),
        (lambda: logistic_objective(x[1:], y), "one y for each row"),
        (lambda: logistic_objective(x[:0], y[:0]), "m >= 1"),
        (lambda: logistic_objective(x, y, -0.1), "l2 is -0.1"),
        (lambda: logistic_objective(x, y, np.inf), "l2 is inf"),
        (lambda: logistic_objective(x, y)(np.zeros(1)), "needs 2 rows"),
        (lambda: logistic_objective(x, y)(np.zeros(3)), "needs 2 rows"),
        (lambda: logistic_objective(x, y)(np.zeros((2, 1))), "flat theta"),
        (lambda: softmax_objective(x, y)(np.zeros(2)), "column for each class"),
        (lambda: logistic_objective(x, y, 0, -np.ones(12)), "sample_weight"),
        (lambda: logistic_objective(x, y, 0, np.zeros(12)), "sample_weight"),
        (lambda: logistic_objective(x, y, 0, y - 0.5), "sample_weight"),
        (lambda: logistic_objective(x, y, 0, np.full(12, np.inf)), "sample_weight"),
        (lambda: logistic_objective(x, y, 0, np.ones(13)), "sample_weight"),
        (
            lambda: linear_objective(logistic_loss, x, y[:, None])([0, 0]),
            "flat theta and y",
        ),
        (lambda: softmax_objective(x, y)(np.zeros((2, 1))), "column for each class"),
        (lambda: softmax_objective(x, 3 * y)(np.zeros((2, 2))), "column for each class"),
        (lambda: softmax_loss(np.zeros((12, 2, 2)), y), "column for each class"),
        (lambda: softmax_loss(np.zeros((12, 2)), y[:, None]), "flat y"),
        (lambda: softmax_loss(np.zeros((12, 2)), y[:1]), "flat y"),
        (lambda: logistic_objective(x, y, 0, [1.0]), "sample_weight"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_admissions_at_zero(admissions):
    value, gradient = logistic_objective(*admissions)(np.zeros(3))
    assert [value, *gradient] == approx([np.log(2), -0.1, -12.00921659, -11.26284221], 1e-9)


def test_microchips_at_one(microchips):
    X, labels = microchips
    value, gradient = logistic_objective(polynomial_features(X, 6), labels, 1)(np.ones(28))
    right = [2.1348483147, 0.34604507, 0.08508073, 0.11852457, 0.15059160, 0.01591449]
    assert [value, *gradient[:5]] == approx(right, abs=1e-8)
