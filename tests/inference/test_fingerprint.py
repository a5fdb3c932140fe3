"""Without their rows, we can still tell whether two models are nested."""

import pickle

import numpy as np
import pytest
from common import fit, table, v, x, xv, y
from pytest import approx

from minireg import likelihood_ratio_test


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_nesting_does_not_depend_on_units(unit):
    test = likelihood_ratio_test(fit(x), fit(np.c_[unit * x, v]))
    assert test.statistic == approx(6.31167526e-4)
    with pytest.raises(ValueError, match="big's cannot make"):
        likelihood_ratio_test(fit(unit * x**2), fit(xv))


def test_a_column_rounded_in_a_file_is_still_that_column_but_a_near_copy_is_not():
    rounded = fit((x / 7).round(4))
    assert likelihood_ratio_test(rounded, fit(xv)).p_value == approx(0.98, abs=0.01)
    with pytest.raises(ValueError, match="big's cannot make"):
        likelihood_ratio_test(fit(x + x**2 / 200), fit(xv))


@pytest.mark.parametrize("width", [31, 120])
def test_a_wide_model_must_contain_the_small_one_too(width):
    X, labels = np.random.default_rng(1).normal(size=(600, 121)), np.arange(600) % 2
    big = fit(X[:, :width], labels)
    assert likelihood_ratio_test(fit(X[:, 0] - X[:, 1], labels), big).df == width - 1
    with pytest.raises(ValueError, match="big's cannot make"):
        likelihood_ratio_test(fit(X[:, -1], labels), big)


def test_a_model_too_wide_for_its_fingerprint_needs_the_very_columns():
    X, labels = np.random.default_rng(1).normal(size=(900, 192)), np.arange(900) % 2
    big = fit(X[:, 1:], labels)
    assert likelihood_ratio_test(fit(X[:, 1], labels), big).df == 190
    with pytest.raises(ValueError, match="192 terms or more.*very columns"):
        likelihood_ratio_test(fit(X[:, 0], labels), big)


def test_a_model_keeps_nothing_that_grows_with_its_rows():
    kept = [fit(*table(0, m=m)).summary() for m in (300, 5000)]
    assert len(pickle.dumps(kept[0])) == len(pickle.dumps(kept[1]))
    rows = fit(x).summary().likelihood.rows
    assert len(rows.term_sketch) <= 0.75 * len(x)  # too few sums to give the rows back


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_a_term_whose_sums_are_0_in_each_class_is_found_in_reordered_rows(unit):
    X, labels = table(0, n=2)
    for k in range(2):
        X[labels == k, 0] -= X[labels == k, 0].mean()
    small, big = fit(unit * X[:, 0], labels), fit(unit * X[::-1], labels[::-1])
    assert likelihood_ratio_test(small, big).df == 1


def test_a_column_of_zeros_is_found_in_reordered_rows():
    small, big = fit(np.c_[x, 0 * x]), fit(np.c_[0 * x, xv][::-1], y[::-1])
    assert likelihood_ratio_test(small, big).df == 1


def test_indicators_with_equal_sums_in_each_class_are_not_taken_for_each_other():
    random = np.random.default_rng(272)
    B, labels = random.random((40, 4)) < 0.5, random.random(40) < 0.5
    with pytest.raises(ValueError, match="not nested"):
        likelihood_ratio_test(fit(B[:, 0], labels), fit(B[:, 1:], labels))


def test_a_missing_term_is_noticed_in_a_model_with_half_as_many_terms_as_rows():
    X = np.tile(np.random.default_rng(0).normal(size=(6, 6)), (2, 1))
    X[:6, 5] = 0
    labels = np.r_[0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0]
    with pytest.raises(ValueError, match="big's cannot make"):
        likelihood_ratio_test(fit(X[:, 5], labels), fit(X[:, :5], labels))


def test_measurements_may_be_shuffled_within_their_classes():
    X, labels = table(0, n=2)
    order = np.arange(len(labels))
    order[labels == 0] = order[labels == 0][::-1]
    assert likelihood_ratio_test(fit(X[:, 0], labels), fit(X[order], labels)).df == 1


def test_ages_in_whole_years_may_be_shuffled_within_their_classes_too():
    random = np.random.default_rng(0)
    X, labels = random.integers(20, 70, (300, 2)), np.arange(300) // 150
    order = np.r_[random.permutation(150), 150 + random.permutation(150)]
    assert likelihood_ratio_test(fit(X[:, 0], labels), fit(X[order], labels)).df == 1


@pytest.mark.parametrize("fill", [-9999, 999_999, 999_999_999])
@pytest.mark.parametrize("rows", [slice(4), slice(7, 9), slice(0, None, 3)], ids=str)
def test_columns_with_fill_values_in_the_same_rows_are_told_apart(fill, rows):
    X, labels = np.random.default_rng(0).normal(30, 5, (500, 3)), np.arange(500) % 2
    X[rows] = fill
    big = fit(X[:, 1:], labels)
    assert likelihood_ratio_test(fit(X[:, 1:].mean(axis=1), labels), big).df == 1
    with pytest.raises(ValueError, match="not nested"):
        likelihood_ratio_test(fit(X[:, 0], labels), big)


@pytest.mark.parametrize("first", [0, 40, 2000])
def test_rare_levels_in_neighbouring_rows_are_told_apart(first):
    labels, level = np.arange(5000) % 2, np.zeros(5000)
    level[first : first + 12] = np.repeat([1, 2, 3], [3, 4, 5])
    big = fit(np.c_[level == 2, level == 3], labels)
    assert likelihood_ratio_test(fit(level > 1, labels), big).df == 1
    with pytest.raises(ValueError, match="not nested"):
        likelihood_ratio_test(fit(level == 1, labels), big)
