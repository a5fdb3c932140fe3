"""Nothing is inferred from a fit that is not the maximum likelihood estimate."""

import numpy as np
import pytest
from common import SLOPE, fit, hessian, model_for, table, weights, x, y
from numpy.testing import assert_allclose
from pytest import approx

from minireg import (
    LogisticRegression,
    SeparationWarning,
    SoftmaxRegression,
    likelihood_ratio_test,
)
from minireg.datasets import load_admissions, load_iris


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize(
    "settings", [{"tol": 1e-5}, {"solver": "gd"}, {"solver": "newton"}]
)
def test_every_solver_gets_the_standard_errors_of_the_optimum(K, settings):
    X, labels = table(0, K=K)
    right = model_for(labels).fit(X, labels).summary().standard_errors
    model = model_for(labels, **settings).fit(X, labels)
    assert model.summary().standard_errors == approx(right)


def test_collinear_columns_are_not_looked_for_among_more_than_1000():
    summary = fit(np.tile(x, 1001)).summary()
    assert "x2" not in summary.note and "at most 1,000" in summary.note
    assert summary.aic is summary.likelihood_ratio is None  # as df would be wrong


@pytest.mark.parametrize("n, K, are_given", [(99, 11, True), (90, 12, False)])
def test_standard_errors_are_given_for_at_most_1000_coefficients(n, K, are_given):
    """There are (n + 1) (K - 1) of them. Each row occurs once in each class."""
    X, labels = np.tile(np.eye(n + 1, n), (K, 1)), np.repeat(range(K), n + 1)
    summary = SoftmaxRegression().fit(X, labels).summary()
    assert (summary.standard_errors is not None) == are_given
    assert are_given or "at most 1,000" in summary.note


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("solver", ["cg", "newton"])
def test_the_square_of_an_indicator_is_named_and_costs_no_other_figure(K, solver):
    X, labels = table(0, m=200, n=2, K=K)
    X[:, 0] = X[:, 0] > 0
    model = model_for(labels, degree=2, solver=solver)
    summary = model.fit(X, labels, feature_names=["smokes", "age"]).summary()
    without = model_for(labels).fit(np.c_[X, X * X[:, [1]]], labels).summary()
    for figure in "standard_errors", "z_values", "p_values", "odds_ratio_intervals":
        values = getattr(summary, figure)
        assert np.isnan(values[3]).all()
        assert_allclose(np.delete(values, 3, axis=0), getattr(without, figure), 1e-5)
    assert summary.aic == approx(without.aic) and summary.likelihood_ratio.df == 4 * (K - 1)
    lines = [line.split() for line in str(summary).splitlines()]
    assert ["smokes^2", "0", *"-----"] in lines
    assert "Collinear with earlier terms: smokes^2. Held at 0" in str(summary)
    assert without.note == "Intervals and p-values use a normal approximation."


def test_collinear_terms_are_named_when_gradient_descent_shares_their_weight():
    model = LogisticRegression(standardize=True, solver="gd").fit(np.c_[x, x], y)
    summary = model.summary()
    assert summary.standard_errors is None and summary.aic == approx(14.0181521074)
    assert summary.note.endswith("Collinear with earlier terms: x2.")


@pytest.mark.parametrize(
    "l2, validation, reason", [(0.5, None, "penalty"), (0, (x, y), "early stopping")]
)
def test_the_summary_says_why_it_has_no_errors(l2, validation, reason):
    model = LogisticRegression(l2).fit(x, y, validation)
    summary = model.summary()
    assert summary.standard_errors is summary.p_values is summary.intervals is None
    assert summary.z_values is summary.odds_ratio_intervals is None
    assert summary.aic is summary.likelihood_ratio is None
    assert summary.log_likelihood == approx(model.predict_log_proba(x)[range(12), y].sum())
    assert "Collinear" not in summary.note
    assert reason in str(summary) and "AIC" not in str(summary)
    slope = model.coef_.item()
    assert ["x1", f"{slope:.4g}", f"{np.exp(slope):.4g}"] in [
        line.split() for line in str(summary).splitlines()
    ]


@pytest.mark.parametrize("solver", ["cg", "newton", "gd"])
@pytest.mark.parametrize("tol", [None, 1e-6, 1e-4, 1e-2, 1])
def test_whatever_the_tolerance_inference_is_the_optimums_or_is_withheld(solver, tol):
    exams = load_admissions()
    small = fit(exams.X[:, 0], exams.y)
    model = LogisticRegression(standardize=True, solver=solver, tol=tol).fit(exams)
    summary = model.summary()
    assert tol is not None or summary.aic is not None
    assert (solver, tol) != ("gd", 1e-2) or summary.aic is None
    if summary.aic is None:
        assert summary.standard_errors is summary.likelihood_ratio is None
        assert "short of the optimum" in summary.note
        with pytest.raises(ValueError, match="big .* short of the optimum"):
            likelihood_ratio_test(small, model)
    else:
        assert summary.aic == approx(31.58239, abs=1e-4)
        assert summary.z_values == approx(fit(exams, None).summary().z_values, abs=0.005)
        assert summary.p_values[1] == approx(0.00103, abs=2e-5)


@pytest.mark.parametrize("distance, is_close", [(0.0049, True), (0.0051, False)])
@pytest.mark.parametrize("count", [1, 1e6])
def test_inference_needs_a_fit_within_0_005_standard_errors(distance, is_close, count):
    counts = np.full(12, count)
    optimum = weights(fit(x, sample_weight=counts))
    information = 12 * count * hessian(x, optimum)

    def stops_nearby(f, theta):
        theta = optimum + [0, distance / np.sqrt(information[1, 1])]
        yield theta, *f(theta)

    model = LogisticRegression(solver=stops_nearby, tol=0.01).fit(x, y, None, counts)
    assert model.result_.converged and (model.summary().aic is not None) == is_close


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("solver", ["cg", "newton", "gd"])
@pytest.mark.parametrize("n_copies", [1, 2, 11, 12, 24, 25, 60])
def test_collinear_columns_get_errors_only_if_they_are_held_at_0(
    n_copies, solver, standardize
):
    """Gradient descent, and any solver on a wide table, shares the weight among them."""
    model = LogisticRegression(standardize=standardize, solver=solver)
    summary = model.fit(np.tile((x - 6) / 4, n_copies), y).summary()
    assert model.coef_.sum() == approx(4 * SLOPE, rel=1e-4)
    assert summary.aic == approx(14.0181521074) and summary.likelihood_ratio.df == 1
    if n_copies > 1 and (solver == "gd" or n_copies >= 12):
        assert summary.standard_errors is None and "collinear" in summary.note
    else:
        assert summary.z_values[1] == approx(1.83953321, rel=1e-4)
        assert not model.coef_[0, 1:].any() and np.isnan(summary.z_values[2:]).all()


def test_rounding_in_the_cost_of_a_huge_count_withholds_nothing():
    """Here 0.005 standard errors change the cost by less than its last digit."""
    counts = np.full(12, 1e13)
    assert fit(x, sample_weight=counts).summary().z_values[1] == approx(
        1.83953321 * 1e13**0.5
    )


def test_a_fit_too_large_to_be_searched_for_separation_gets_no_figures(monkeypatch):
    monkeypatch.setattr("minireg.fitting.separation.MAX_PARAMETERS", 2)
    summary = fit(np.c_[x, x + (x == 3)]).summary()
    assert summary.aic is summary.likelihood_ratio is summary.standard_errors is None
    assert "separation is looked for among at most 2" in summary.note


@pytest.mark.parametrize("weights", [np.linspace(500, 3000, 12), np.full(12, 1 / 12)])
def test_weights_that_are_not_whole_give_no_errors_tests_or_aic(weights):
    model = fit(x, sample_weight=weights)
    summary = model.summary()
    assert summary.standard_errors is summary.aic is summary.likelihood_ratio is None
    assert "not whole" in summary.note and "The weights sum to" in str(summary)
    with pytest.raises(ValueError, match="not whole"):
        likelihood_ratio_test(model, fit(np.c_[x, x**2], sample_weight=weights))


def test_counts_that_rounding_has_touched_are_still_counts():
    touched = fit(x, sample_weight=np.full(12, (0.1 + 0.2) * 10)).summary()
    assert touched.z_values == approx(
        fit(x, sample_weight=np.full(12, 3)).summary().z_values
    )


@pytest.mark.parametrize("solver", ["cg", "newton"])
@pytest.mark.parametrize("unit", [1, 1e-6, 1e6])
@pytest.mark.parametrize("K", [2, 3])
def test_beside_a_rare_level_that_separates_the_other_terms_keep_their_errors(
    K, unit, solver
):
    X, labels = table(0, m=500, n=2, K=K)
    X, is_rare = X + [2000, 0], np.arange(len(X)) < 3
    labels[is_rare] = 0
    with pytest.warns(SeparationWarning, match="separate: 'x2'"):
        model = model_for(labels, solver=solver)
        model.fit(np.c_[X[:, 0], unit * is_rare, X[:, 1]], labels)
    summary, without = model.summary(), model_for(labels).fit(X[3:], labels[3:]).summary()
    for figure in "coefficients", "standard_errors", "p_values":
        others = np.delete(getattr(summary, figure), 2, axis=0)
        assert_allclose(others, getattr(without, figure), 1e-5)
    assert np.isnan(summary.standard_errors[2]).all() and "value: x2." in str(summary)

    small = model_for(labels).fit(X, labels)
    test = likelihood_ratio_test(small, model)
    gain = without.log_likelihood - small.summary().log_likelihood
    assert test.statistic == approx(2 * gain) and test.df == K - 1


def test_a_rare_baseline_level_takes_the_errors_of_the_intercept_and_the_other_levels():
    X, labels = table(0, m=200, n=1)
    level = np.where(np.arange(len(X)) < 3, 0, 1 + np.arange(len(X)) % 2)
    labels[:3] = 0
    with pytest.warns(SeparationWarning, match="'x2', 'x3'"):
        errors = fit(np.c_[X, level == 1, level == 2], labels).summary().standard_errors
    without = fit(np.c_[X, level == 2][3:], labels[3:]).summary().standard_errors
    assert errors == approx([np.nan, without[1], np.nan, np.nan], nan_ok=True)


def test_two_classes_that_overlap_keep_their_errors_beside_a_third_that_is_separated():
    iris = load_iris()
    with pytest.warns(SeparationWarning):
        model = SoftmaxRegression().fit(iris)
    assert model.summary().standard_errors is None
    assert "Another reference class" in model.summary().note
    errors = model.summary("versicolor").standard_errors
    without = fit(iris.X[50:], iris.y[50:]).summary().standard_errors
    assert np.isnan(errors[:, 0]).all() and errors[:, 1] == approx(without, rel=1e-5)


@pytest.mark.parametrize("shift", range(3))
def test_standard_errors_beside_two_far_rows_do_not_depend_on_the_classes_order(shift):
    random = np.random.default_rng(0)
    z = random.normal(size=300)
    labels = (np.outer(z, [0, 1, -1]) + random.gumbel(size=(300, 3))).argmax(axis=1)
    z[:2], labels[:2] = 99_999_999, [1, 2]
    model = SoftmaxRegression().fit(z, (labels + shift) % 3)
    errors = model.summary(reference=shift).standard_errors
    assert sorted(errors.ravel()) == approx([0.12856, 0.12856, 0.14716, 0.14830], abs=1e-5)
