"""A shift of a column changes no unpenalized model, of any degree."""

import numpy as np
import pytest
from common import SLOPE, both_models, model_for, table, v, x, y
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from strategies import numbers

from minireg import (
    LogisticRegression,
    cross_validate,
    evaluate,
    learning_curve,
    likelihood_ratio_test,
    polynomial_features,
    sigmoid,
)
from minireg.fitting.centring import uncentred
from minireg.objectives import logits


@given(st.integers(1, 3), st.integers(1, 4), st.sampled_from([(), (3,)]), st.data())
def test_uncentring_gives_the_same_polynomial(n, degree, K, data):
    X, centre = data.draw(numbers((5, n))), data.draw(numbers(n, -3, 3))
    terms = polynomial_features(X - centre, degree)
    theta = data.draw(numbers((terms.shape[1] + 1, *K)))
    z = logits(polynomial_features(X, degree), uncentred(theta, centre, degree))
    assert_allclose(z, logits(terms, theta), atol=1e-9)


def years():
    random = np.random.default_rng(0)
    year = random.integers(2015, 2025, 2000)
    rates = np.array([0.2, 0.5, 0.3, 0.2, 0.3, 0.7, 0.6, 0.3, 0.2, 0.5])
    return year, random.random(2000) < rates[year - 2015]


@both_models
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("origin, unit", [(0, 1), (1.7e9, 1), (1.7e9, 3600), (-2e7, 1)])
def test_years_and_timestamps_are_fitted_at_a_high_degree(Model, standardize, origin, unit):
    year, labels = years()
    model = Model(0, 5, standardize).fit(origin + unit * year, labels)
    assert evaluate(model, origin + unit * year, labels).log_loss == approx(0.6039872951)
    plain = Model(0, 5).fit(year - 2020, labels)
    assert model.coef_[:, -1] * unit**5 == approx(plain.coef_[:, -1])
    assert model.summary().z_values[-1] == approx(plain.summary().z_values[-1])


@pytest.mark.parametrize("degree, cost", [(3, 0.6670023247), (5, 0.6667759649)])
def test_powers_of_years_under_a_penalty_have_their_known_cost(degree, cost):
    """The costs are from Newton's method in 200-digit arithmetic."""
    assert LogisticRegression(1, degree).fit(*years()).result_.value == approx(cost, 1e-8)


def test_searches_tests_and_early_stopping_use_the_centred_form_too():
    year, labels = years()

    def figures(X):
        model = LogisticRegression(degree=5)
        small = LogisticRegression(degree=4).fit(X, labels)
        stopped = LogisticRegression(degree=5).fit(
            X[500:], labels[500:], (X[:500], labels[:500])
        )
        return [
            *cross_validate(model, X, labels, [0]).log_loss,
            *learning_curve(model, X, labels, [800]).validation_loss,
            likelihood_ratio_test(small, model.fit(X, labels)).statistic,
            stopped.result_.history.validation_loss.min(),
        ]

    assert figures(year) == approx(figures(year - 2020))


@pytest.mark.parametrize("K", [2, 3])
def test_the_weights_their_errors_and_the_path_are_in_the_users_units(K):
    X, labels = table(0, m=200, n=2, K=K)
    X += [5, -3]
    ours = model_for(labels, degree=3, keep_path=True).fit(X, labels)
    by_hand = model_for(labels).fit(polynomial_features(X, 3), labels)
    assert_allclose(ours.coef_, by_hand.coef_, rtol=1e-5)
    assert_allclose(ours.summary().standard_errors, by_hand.summary().standard_errors, 1e-6)
    assert_allclose(ours.result_.history.theta[-1], ours.result_.theta)


@both_models
@pytest.mark.parametrize("origin", [1e15, -1e13])
def test_a_column_that_varies_only_in_its_last_digits_predicts_well(Model, origin):
    model, plain = Model().fit(np.c_[v, origin + x], y), Model().fit(np.c_[v, x], y)
    p = model.predict_proba(np.c_[v, origin + x])
    assert_allclose(p, plain.predict_proba(np.c_[v, x]), atol=1e-9)


@pytest.mark.parametrize("size", [1, 100, -1e20])
@pytest.mark.parametrize(
    "settings",
    [{}, {"l2": 1, "standardize": True}, {"solver": "gd"}, {"degree": 2}],
    ids=str,
)
def test_a_column_that_is_constant_but_for_rounding_is_constant(settings, size):
    random = np.random.default_rng(0)
    a, b, c = random.dirichlet([1, 1, 1], 300).T
    total, z = size * (a + b + c), random.normal(size=300)
    labels = random.random(300) < sigmoid(z)
    assert len(set(total)) > 1
    model = LogisticRegression(**settings).fit(np.c_[z, total], labels)
    without = LogisticRegression(**settings).fit(z, labels)
    assert model.coef_[0, 1] == 0
    assert_allclose(model.predict_proba(np.c_[z, total]), without.predict_proba(z), 1e-5)


@pytest.mark.parametrize("settings", [{}, {"l2": 1, "standardize": True}], ids=str)
@pytest.mark.parametrize("n_shares", [3, 20])
@pytest.mark.parametrize(
    "make",
    [
        lambda shares: 1 - shares.sum(axis=1),
        lambda shares: shares.astype(np.float32).sum(axis=1),
        lambda shares: (100 * shares).astype(np.float32).sum(axis=1),
    ],
)
def test_so_is_what_is_left_of_1_and_a_sum_in_float32(make, n_shares, settings):
    random = np.random.default_rng(0)
    column, z = make(random.dirichlet([1] * n_shares, 300)), random.normal(size=300)
    labels = random.random(300) < sigmoid(z)
    assert len(set(column)) > 1
    model = LogisticRegression(**settings).fit(np.c_[z, column], labels)
    without = LogisticRegression(**settings).fit(z, labels)
    assert_allclose(model.coef_[0], [without.coef_[0, 0], 0], 1e-6)


def test_a_rounding_error_in_one_row_of_zeros_is_no_rare_level():
    model = LogisticRegression().fit(
        np.c_[np.tile(x, (9, 1)), np.eye(108)[5] * 2**-53], np.tile(y, 9)
    )
    assert model.coef_[0] == approx([SLOPE, 0])


def test_what_is_left_of_1_has_no_part_in_a_product_either():
    noise = np.resize([2**-53, 0, -(2**-52)], len(x))
    model = LogisticRegression(1, 3, standardize=True).fit(np.c_[x, noise], y)
    without = LogisticRegression(1, 3, standardize=True).fit(x, y)
    assert_allclose(model.predict_proba(np.c_[x, noise]), without.predict_proba(x), 1e-6)


@pytest.mark.parametrize("origin, unit", [(0, 1e-17), (1, 1e-8), (2**23, 1), (0, 2**-40)])
def test_small_differences_that_rounding_did_not_make_are_data(origin, unit):
    model = LogisticRegression().fit(origin + unit * x, y)
    assert model.coef_ * unit == approx(SLOPE)


def test_weights_that_the_user_puts_in_a_model_are_the_ones_that_it_predicts_from():
    model = LogisticRegression().fit(100 + x, y)
    assert model.coef_ == approx(SLOPE)
    model.coef_[:], model.intercept_ = 2, np.array([-1.0])
    assert model.decision_function([0, 3]).tolist() == [-1, 5]
