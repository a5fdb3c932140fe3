"""Columns that 16 digits cannot fit are refused at once, and others are fitted quietly."""

import numpy as np
import pytest
from common import SLOPE, v, x, y
from pytest import approx

from minireg import (
    LogisticRegression,
    SoftmaxRegression,
    cross_validate,
    polynomial_features,
)

SETTINGS = [
    {},
    {"l2": 1},
    {"solver": "newton"},
    {"solver": "gd"},
    {"l2": 1, "tol": 0.01},
    {"l2": 1, "standardize": True},
]


@pytest.mark.parametrize("fill", [1e12, 1e20, -1e20, 9.97e36])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("origin", [0, 1e3])
def test_a_fill_value_is_refused_by_its_cell(fill, settings, origin):
    X = np.r_[np.c_[v, origin + x], [[0, fill]]]
    with pytest.raises(ValueError) as error:
        LogisticRegression(**settings).fit(X, np.r_[y, 1], feature_names=["v", "dose"])
    assert f"'dose' has the value {fill:g} at row 12," in str(error.value)


@pytest.mark.parametrize(
    "model, X, labels",
    [
        (SoftmaxRegression(1), np.r_[x, [[1e20]] * 2], np.r_[np.arange(12) % 3, 1, 1]),
        (SoftmaxRegression(), np.r_[x, [[1e12], [9e12]]], np.r_[np.arange(12) % 3, 1, 2]),
        (LogisticRegression(), np.r_[np.c_[x, v], [[1e20, 1e20]] * 2], np.r_[y, 0, 1]),
        (LogisticRegression(degree=2), np.r_[x, [[1e9]]], np.r_[y, 1]),
        (LogisticRegression(), np.r_[x == 9, x == 0, [[1e20]]], np.r_[y, 1 - y, 1]),
        (LogisticRegression(1), np.r_[x, [[1e20]] * 30], np.r_[y, [1] * 30]),
        (LogisticRegression(1), np.r_[x, [[-1e20], [-2e20]]], np.r_[y, 0, 0]),
        (LogisticRegression(1), np.r_[x, [[1e20], [-1e30]]], np.r_[y, 1, 0]),
        (LogisticRegression(1), np.r_[1.7e9 + x, [[-1e17]]], np.r_[y, 0]),
    ],
)
def test_a_fill_value_is_refused_among_classes_powers_indicators_or_timestamps(
    model, X, labels
):
    with pytest.raises(ValueError, match="at row.*fill value"):
        model.fit(X, labels)


def test_a_fill_value_is_found_in_a_long_column_and_by_a_search():
    X, labels = np.tile(x, (4000, 1)), np.tile(y, 4000)
    X[31_337] = 1e20
    with pytest.raises(ValueError, match="1e\\+20 at row 31337"):
        LogisticRegression().fit(X, labels)
    with pytest.raises(ValueError, match="1e\\+20 at row 31337"):
        cross_validate(LogisticRegression(), X, labels)


def test_the_row_that_is_named_counts_rows_of_weight_0_and_rows_of_trials():
    X = np.r_[x, [[1e20]]]
    with pytest.raises(ValueError, match="at row 12,"):
        LogisticRegression().fit(X, np.r_[y, 1], sample_weight=np.r_[0, np.ones(12)])
    with pytest.raises(ValueError, match="at row 12,"):
        LogisticRegression().fit(X, np.r_[y, 3], trials=3)


@pytest.mark.parametrize("far", [1e3, 1e6, 1e8, 999_999_999])
def test_a_row_that_is_merely_far_leaves_the_slope_right(far):
    assert LogisticRegression().fit(np.r_[x, [[far]]], np.r_[y, 1]).coef_ == approx(SLOPE)


@pytest.mark.parametrize("tail", [10.0 ** np.c_[2:14:3], 10.0 ** np.c_[2:17]])
def test_heavy_tails_are_no_fill_values(tail):
    model = LogisticRegression().fit(np.r_[x, tail], np.r_[y, [1] * len(tail)])
    assert model.coef_ == approx(SLOPE)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("row", range(12))
def test_an_indicator_with_a_stray_rounding_error_is_fitted_as_without_it(settings, row):
    flags = (x[:, 0] > 3) * 1.0
    clean = LogisticRegression(**settings).fit(flags, y)
    flags[row] += 1e-12
    assert LogisticRegression(**settings).fit(flags, y).coef_ == approx(clean.coef_)


def test_values_that_differ_only_by_rounding_make_no_jump():
    doses = 1e20 * np.tile([0.3, 0.1 + 0.2, 0.6], 4)
    assert LogisticRegression(1, standardize=True).fit(doses, y).result_.converged


@pytest.mark.parametrize("origin, degree", [(1.7e9, 2), (-2000, 6), (20200101, 3)])
def test_under_a_penalty_powers_that_rounding_erases_are_refused(origin, degree):
    X, names = np.c_[v > 0, origin + x], ["flag", "day"]
    with pytest.raises(ValueError, match=f"'day'.*round number near {origin:.0f} "):
        LogisticRegression(1, degree).fit(X, y, feature_names=names)
    assert LogisticRegression(1, degree, standardize=True).fit(X, y).result_.converged


def test_few_values_have_no_powers_to_lose():
    assert LogisticRegression(1, 2).fit(1e10 + (x > 3), y).result_.converged
    assert LogisticRegression(1, 6).fit(2000 + x % 3, y).result_.converged
    assert LogisticRegression(1, 2).fit(np.c_[x, 0 * x], y).result_.converged


@pytest.mark.parametrize(
    "X",
    [
        polynomial_features(1.7e9 + x, 2),
        polynomial_features(x - 20240101, 2),
        polynomial_features(2015 + x, 5),
    ],
)
def test_a_power_of_the_users_own_that_rounding_has_erased_is_refused(X):
    with pytest.raises(ValueError, match=f"'x{X.shape[1]}' is so large.*its factors"):
        LogisticRegression().fit(X, y)


@pytest.mark.parametrize("repeat", [x, 1e20 * x, 0 * x + 1e20, 1e14 + 1e9 * x])
def test_a_huge_column_that_plainly_repeats_another_is_only_dropped(repeat):
    model = LogisticRegression().fit(np.c_[x, repeat], y)
    assert model.coef_.tolist() == [[approx(SLOPE), 0]]


def test_penalized_standardized_powers_take_a_year_that_is_coded_as_0():
    random = np.random.default_rng(0)
    year = random.integers(2015, 2024, 500)
    labels, year[:25] = random.random(500) < (year - 2014) / 10, 0
    powers = np.vander(year / 2000, 6)[:, :-1]
    right = LogisticRegression(1).fit((powers - powers.mean(0)) / powers.std(0), labels)
    model = LogisticRegression(1, 5, standardize=True).fit(year, labels)
    assert model.result_.value == approx(right.result_.value, 1e-10)
