"""What a model's settings ask of the solver, and the limits that the manual states."""

import numpy as np
import pytest
from common import newton, table, v, x, y
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from minireg import ConvergenceWarning, LogisticRegression, SoftmaxRegression
from minireg.fitting import rounds
from minireg.fitting.inference import covariances
from minireg.fitting.problem import Problem
from minireg.models import examination, fits_along, solvers
from minireg.models.warm_start import further_along
from minireg.optimize import Step

SETTINGS = LogisticRegression().get_params()


def ones(m, n, K=1, l2=0.0):
    """A table that takes no memory."""
    return Problem(np.broadcast_to(1.0, (m, n)), np.arange(m) % 2, K, l2)


@pytest.mark.parametrize(
    "problem, tol",
    [
        (ones(1000, 1000, l2=0.5), 1e-8),
        (ones(9901, 101, l2=0.5), 1e-6),
        (ones(1000, 501, 2, l2=0.5), 1e-6),
        (ones(1000, 2000), 1e-8),
    ],
)
def test_the_default_tolerance_is_looser_only_on_a_large_penalized_table(
    problem, tol, monkeypatch
):
    monkeypatch.setattr(rounds, "in_rounds", scripted(1, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9))
    result = solvers.run_in_rounds(problem, problem.zeros(), SETTINGS)
    assert result.history.gradient_size[-1] == tol


def scripted(*sizes):
    """In place of `in_rounds`: steps whose gradients have these sizes."""
    return lambda *given: (Step(given[-1], 0.5, given[-1], size) for size in sizes)


@pytest.mark.parametrize("size, status", [(0.9e-5, "converged"), (1.1e-5, "stuck")])
def test_a_stall_counts_as_converged_only_very_near_the_optimum(size, status, monkeypatch):
    monkeypatch.setattr(rounds, "in_rounds", scripted(1, size))
    result = solvers.run_in_rounds(ones(2, 1), np.zeros(2), SETTINGS)
    assert result.status == status and "rounding" in result.reason


def test_newton_takes_5000_coefficients(monkeypatch):
    monkeypatch.setattr(rounds, "in_rounds", scripted(0))
    settings = SETTINGS | {"solver": "newton"}
    assert solvers.run_in_rounds(ones(2, 4999), np.zeros(5000), settings).converged
    with pytest.raises(ValueError, match="at most 5,000"):
        solvers.run_in_rounds(ones(2, 5000), np.zeros(5001), settings)


@pytest.mark.parametrize("n, seen", [(8, 8), (9, 4), (11, 4)])
def test_a_table_over_twice_as_wide_as_tall_is_solved_in_few_columns(n, seen):
    X = np.random.default_rng(0).normal(size=(4, n))
    solution = solvers.solve(Problem(X, np.arange(4) % 2, 1, 1.0), None, SETTINGS)
    assert solution.problem.X.shape == (4, seen)


def repeats(n, m=12):
    return np.tile(x[:m], n), y[:m]


def test_repeats_are_looked_for_up_to_the_limit(monkeypatch):
    assert solvers.MAX_UNTANGLED == examination.MAX_COEFFICIENTS == 1000  # as documented
    monkeypatch.setattr(solvers, "MAX_UNTANGLED", 3)
    monkeypatch.setattr(examination, "MAX_UNTANGLED", 3)
    model = LogisticRegression().fit(*repeats(3))
    assert np.count_nonzero(model.coef_) == 1 and "x2, x3" in model.summary().note
    for n in 4, 5:
        model.fit(*repeats(n))
        assert model.coef_.all() and "at most 1,000" in model.summary().note


@pytest.mark.parametrize("n, shared", [(5, False), (6, True), (7, True)])
def test_with_no_more_rows_than_columns_repeats_share_their_weight(n, shared):
    model = LogisticRegression().fit(*repeats(n, m=6))
    summary = model.summary()
    assert model.coef_.all() == shared and (summary.standard_errors is None) == shared
    assert summary.likelihood_ratio.df == 1 and "collinear" in summary.note.lower()


@pytest.mark.parametrize("K, n", [(2, 4), (4, 2)])
def test_standard_errors_are_given_up_to_the_limit(K, n, monkeypatch):
    X, labels = table(0, n=n, K=K)
    Model, count = LogisticRegression if K == 2 else SoftmaxRegression, (n + 1) * (K - 1)
    for limit, given in (count, True), (count - 1, False), (count - 2, False):
        monkeypatch.setattr(examination, "MAX_COEFFICIENTS", limit)
        assert (Model().fit(X, labels).summary().standard_errors is not None) == given


def test_covariances_have_a_place_for_each_class():
    for K in 1, 2:
        problem = Problem(x, y, K)
        assert covariances(problem, problem.zeros(), np.asarray).shape == (2, 2, 2)


@pytest.mark.parametrize("settings", [{"solver": "gd"}, {"tol": 1e-3}])
def test_the_fit_that_checks_another_prints_nothing(settings, capsys):
    LogisticRegression(standardize=True, verbose=True, **settings).fit(x, y)
    assert capsys.readouterr().out.count("iteration      0") == 1


@pytest.mark.parametrize("tol", [1e-8, 1e-9])
def test_a_tight_fit_is_not_made_twice(tol, monkeypatch):
    monkeypatch.setattr(examination, "solve", None)
    assert LogisticRegression(tol=tol).fit(x, y).summary().standard_errors is not None


def test_each_fit_along_the_penalties_starts_near_its_optimum_and_reaches_it():
    X, l2s = np.c_[x, x, v], [4, 2, 1, 0.5, 0]
    fits = list(fits_along(LogisticRegression(), l2s, X, y))
    for l2, fit in zip(l2s, fits, strict=True):
        values = fit.result_.history.value
        assert values[-1] == approx(newton(X, y, l2)[1], rel=1e-12)
        assert (values[0] < 1.02 * values[-1]) == (l2 not in (4, 0))
    assert fits[-1].coef_[0, 1] == 0


def test_gradient_descent_always_starts_from_zero():
    with pytest.warns(ConvergenceWarning):
        fits = list(fits_along(LogisticRegression(solver="gd", max_iter=3), [2, 1], x, y))
    assert fits[1].result_.history.value[0] == approx(np.log(2))


def test_the_start_lies_on_the_parabola_through_the_last_three_optima():
    def path(l2):
        return np.array([np.log(l2) ** 2, 3 - np.log(l2)])

    optima = {500: np.full(2, 99.0)} | {l2: path(l2) for l2 in (80, 20, 5)}
    assert_allclose(further_along(optima, 2), path(2))
    assert_allclose(further_along(optima, 1.25), path(1.25))
    assert_array_equal(further_along(optima, 0.95), path(5))  # too far to guess
    assert_array_equal(further_along({3: path(3)}, 0.01), path(3))
