"""Nothing is inferred from a fit that is not the maximum likelihood estimate."""

from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from common import SLOPE, fit, hessian, model_for, table, weights, x, y
from numpy.testing import assert_allclose
from pytest import approx

from minireg import (
    ConvergenceWarning,
    LogisticRegression,
    SoftmaxRegression,
    likelihood_ratio_test,
)
from minireg.datasets import load_admissions
from minireg.fitting.fit import fit as whole_fit
from minireg.fitting.problem import Problem
from minireg.fitting.settings import Settings
from minireg.inference.findings import findings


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


@pytest.mark.parametrize(
    "degree, X, labels",
    [
        (1, np.r_[x, [[1e20]]], np.r_[y, 1]),
        (2, 1.7e9 + x, y),
        (1, np.c_[1.7e9 + x, (1.7e9 + x) ** 2], y),
    ],
)
def test_a_fit_that_may_have_missed_its_optimum_gets_no_inference(degree, X, labels):
    with pytest.warns(ConvergenceWarning):
        summary = LogisticRegression(degree=degree).fit(X, labels).summary()
    assert summary.standard_errors is summary.aic is summary.likelihood_ratio is None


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


def test_what_a_model_keeps_for_inference_is_read_only_and_can_be_a_key():
    found = findings(whole_fit(Problem(x, y, 1), None, Settings(), ["x"]))
    for part in found, found.likelihood, found.likelihood.against_intercept:
        assert part in {part}
        with pytest.raises(FrozenInstanceError):
            part.note = "changed"
