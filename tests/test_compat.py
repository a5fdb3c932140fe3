"""Old module paths still import, and migrated objects work beside new ones."""

from importlib import import_module

import numpy as np
import pytest
from common import released, x, y
from numpy.testing import assert_equal
from pytest import approx

import minireg
from minireg import datasets


def old(name):
    return released(name, "314a46a")


def test_a_module_that_has_gone_is_still_imported_and_is_an_attribute_of_its_package():
    assert import_module("minireg.splitting") is minireg.splitting
    assert (
        minireg.splitting.train_validation_test_split is minireg.train_validation_test_split
    )
    assert minireg.models.LogisticRegression is minireg.LogisticRegression


def test_a_result_that_stored_no_status_has_the_one_that_its_flags_tell():
    names = "logistic", "stopped early", "out of steps"
    statuses = [released(f"result, {name}").status for name in names]
    assert statuses == ["converged", "stopped_early", "not_converged"]


@pytest.mark.parametrize(
    "small, big, test",
    [
        ("line", "logistic", "test"),
        ("softmax", "softmax, cubic", "test, softmax"),
        ("trials", "trials, curved", "test, trials"),
    ],
)
def test_stored_models_can_still_be_compared_with_each_other(small, big, test):
    today = minireg.likelihood_ratio_test(old(small), old(big))
    assert (today.statistic, today.df) == (approx(old(test).statistic), old(test).df)


@pytest.mark.parametrize("columns", [np.c_[x, x**2], np.c_[x + x**2, x - x**2]])
def test_a_stored_model_can_be_compared_with_a_new_one(columns):
    today = minireg.LogisticRegression().fit(columns, y)
    test = minireg.likelihood_ratio_test(old("line"), today)
    assert test.statistic == approx(old("test").statistic)


@pytest.mark.parametrize(
    "name, reason",
    [("penalized", "penalized"), ("separated", "separated"), ("stopped early", "early")],
)
def test_a_stored_model_still_says_why_it_cannot_be_compared(name, reason):
    with pytest.raises(ValueError, match=reason):
        minireg.likelihood_ratio_test(old("line"), old(name))


@pytest.mark.parametrize("name", ["penguins", "weighted penguins"])
def test_a_stored_dataset_still_serves_to_read_a_file_like_it(name):
    with pytest.warns(UserWarning, match="dropped"):
        again = datasets.load_csv(datasets.PENGUINS_CSV, like=old(name), drop_missing=True)
    for member in "X", "y", "feature_names", "sample_weight":
        assert_equal(getattr(again, member), getattr(old(name), member))


def test_a_stored_model_still_names_its_collinear_term():
    assert "Collinear with earlier terms: x1^2." in old("repeated term").summary().note


def test_a_stored_model_is_known_to_be_nested_in_a_fit_to_the_rows_in_another_order():
    reversed_rows = minireg.LogisticRegression(degree=2).fit(x[::-1], y[::-1])
    assert minireg.likelihood_ratio_test(old("line"), reversed_rows).df == 1


@pytest.mark.parametrize("name, n_columns", [("line", 1), ("softmax", 1), ("logistic", 2)])
def test_a_stored_fingerprint_gains_a_bound_on_rounding_for_each_term(name, n_columns):
    assert old(name).summary().likelihood.rows.absolute_sums.shape == (n_columns,)
