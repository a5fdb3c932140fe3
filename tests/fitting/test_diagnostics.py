"""A fit is right, or a warning says why it may not be."""

import numpy as np
import pytest
from common import SLOPE, v, x, y
from pytest import approx

from minireg import (
    ConvergenceWarning,
    LogisticRegression,
    SeparationWarning,
    SoftmaxRegression,
    polynomial_features,
    train_validation_test_split,
)
from minireg.datasets import Dataset, load_admissions
from minireg.fitting.diagnostics import extreme_outlier, stopped_too_soon, suspected_powers
from minireg.fitting.problem import Problem


@pytest.mark.parametrize("fill", [1e12, 1e20, -1e20, 9.97e36])
@pytest.mark.parametrize("settings", [{}, {"l2": 1}, {"solver": "newton"}])
@pytest.mark.parametrize("origin", [0, 1e3])
def test_a_fill_value_is_named(fill, settings, origin):
    X = np.r_[np.c_[v, origin + x], [[0, fill]]]
    with pytest.warns(ConvergenceWarning) as caught:
        LogisticRegression(**settings).fit(X, np.r_[y, 1], feature_names=["v", "dose"])
    assert len(caught) == 1 and caught[0].filename == __file__
    assert f"'dose' has the value {fill:g}," in str(caught[0].message)


@pytest.mark.parametrize(
    "model, X, labels",
    [
        (SoftmaxRegression(1), np.r_[x, [[1e20]] * 2], np.r_[np.arange(12) % 3, 1, 1]),
        (LogisticRegression(), np.r_[np.c_[x, v], [[1e20, 1e20]]], np.r_[y, 1]),
        (LogisticRegression(degree=2), np.r_[x, [[1e9]]], np.r_[y, 1]),
        (LogisticRegression(), np.r_[x == 9, x == 0, [[1e20]]], np.r_[y, 1 - y, 1]),
        (LogisticRegression(1), np.r_[x, [[1e20]] * 30], np.r_[y, [1] * 30]),
        (LogisticRegression(1), np.r_[x, [[-1e20], [-2e20]]], np.r_[y, 0, 0]),
        (LogisticRegression(1), np.r_[x, [[1e20], [-1e30]]], np.r_[y, 1, 0]),
        (LogisticRegression(), np.r_[1e-12 * x, [[-999]]], np.r_[y, 0]),
        (LogisticRegression(1), np.r_[1.7e9 + x, [[-1e17]]], np.r_[y, 0]),
    ],
)
def test_a_fill_value_is_named_among_classes_powers_indicators_or_timestamps(
    model, X, labels
):
    with pytest.warns((ConvergenceWarning, SeparationWarning), match="fill value"):
        model.fit(X, labels)


@pytest.mark.parametrize("far", [1e3, 1e6, 1e8])
def test_a_row_that_is_merely_far_leaves_the_slope_right(far):
    assert LogisticRegression().fit(np.r_[x, [[far]]], np.r_[y, 1]).coef_ == approx(SLOPE)


def test_heavy_tails_and_zeros_with_rounding_on_them_are_no_fill_values():
    steps = np.r_[x, 10.0 ** np.c_[2:14:3]]
    assert LogisticRegression().fit(steps, np.r_[y, [1] * 4]).coef_ == approx(SLOPE)
    sparse = np.r_[np.zeros(200), 1e-17, 1, 2, 3, 20]
    labels = np.r_[np.arange(200) % 2, 0, 1, 0, 1, 1]
    assert LogisticRegression().fit(sparse, labels).result_.converged


@pytest.mark.parametrize(
    "origin, degree", [(1.7e9, 2), (2000, 4), (-2000, 5), (20200101, 2), (20200101, 3)]
)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"l2": 1},
        {"solver": "gd", "max_iter": 99},
        {"solver": "gd", "standardize": True, "max_iter": 99},
    ],
)
def test_powers_that_rounding_hides_are_named(origin, degree, settings):
    model = LogisticRegression(degree=degree, **settings)
    X, labels = np.tile(np.c_[v > 0, origin + x], (3, 1)), np.r_[y, y, 1 - y]
    with pytest.warns(ConvergenceWarning, match=f"'day'.*round number near {origin:.0f} "):
        model.fit(X, labels, feature_names=["flag", "day"])


@pytest.mark.parametrize("degree, cost", [(2, 0.4011556938), (3, 0.3314875117)])
@pytest.mark.parametrize("origin", [0, 2000])
def test_powers_that_rounding_does_not_hide_are_fitted(origin, degree, cost):
    model = LogisticRegression(degree=degree).fit(origin + x, y)
    own_cost = -model.predict_log_proba(origin + x)[range(12), y].mean()
    assert model.result_.value == approx(cost, abs=1e-10) and own_cost == approx(cost)


@pytest.mark.parametrize("l2", [0, 1])
def test_a_cubic_in_a_few_years_is_quiet_while_rounding_leaves_its_loss_alone(l2):
    years, successes = np.arange(2003, 2010), [201, 210, 197, 215, 220, 212, 231]
    model = LogisticRegression(l2, 3).fit(years, successes, trials=400)
    assert model.result_.converged


def test_a_quartic_in_thirty_years_is_warned_of():
    with pytest.warns(ConvergenceWarning, match="varies too little"):
        LogisticRegression(degree=4).fit(1990 + 3 * x, y)


@pytest.mark.parametrize("origin", [1.7e9, -20240101])
def test_a_square_of_the_users_own_that_rounding_hides_is_named(origin):
    t = origin + x
    with pytest.warns(ConvergenceWarning, match="'x3' varies too little.*its factors"):
        LogisticRegression().fit(np.c_[t, v, -(t**2)], y)
    for repeat in t, 1e20 * x, 0 * x + 1e20:
        assert LogisticRegression().fit(np.c_[t, repeat], y).coef_[0, 1] == 0


def test_powers_are_quiet_if_exactly_collinear_or_standardized_and_penalized():
    plain = LogisticRegression().fit(x > 3.5, y).result_.value
    repeated = LogisticRegression(degree=3).fit(2019 + (x > 3.5), y)
    assert repeated.result_.value == approx(plain)
    assert LogisticRegression(1, 4, True).fit(2000 + x, y).result_.converged
    with pytest.warns(ConvergenceWarning, match="varies too little"):
        LogisticRegression(degree=2).fit(1.7e9 + x % 3, y)


@pytest.mark.parametrize(
    "X, name",
    [
        (np.c_[v, 1e15 + x], "x2"),
        (np.c_[-1e13 - x, v], "x1"),
        (polynomial_features(2000 + x, 4), "x2"),
        (np.c_[x - 6, x - 6 + 1e-12 * x**2 / 9], "x[12]"),
    ],
)
@pytest.mark.parametrize("Model", [LogisticRegression, SoftmaxRegression])
def test_weights_that_cancel_to_rounding_are_named(Model, X, name):
    with pytest.warns(ConvergenceWarning, match=f"'{name}' adds about.*round number"):
        Model().fit(X, y)


def test_gradient_descent_on_nearly_collinear_columns_has_not_converged():
    X = np.c_[x, x + 1e-8 * x**2]
    with pytest.warns(ConvergenceWarning, match="nearly collinear"):
        model = LogisticRegression(solver="gd", standardize=True).fit(X, y)
    assert model.result_.status == "stuck" and model.summary().standard_errors is None
    loose = LogisticRegression(solver="gd", standardize=True, tol=0.01).fit(X, y)
    assert loose.result_.converged  # as it was asked to be


@pytest.mark.parametrize("seed", [0, 1, 3, 6])
def test_early_stopping_that_learned_next_to_nothing_says_so(seed):
    train, validation, _ = train_validation_test_split(load_admissions(), seed=seed)
    with pytest.warns(ConvergenceWarning, match="nothing: iteration.*standardize=True"):
        LogisticRegression(solver="gd").fit(train, validation=validation)


def test_early_stopping_that_learned_next_to_nothing_of_the_course_file_says_so(admissions):
    train, validation, _ = train_validation_test_split(*admissions)
    with pytest.warns(ConvergenceWarning, match="next to nothing"):
        LogisticRegression(solver="gd").fit(*train, validation)


def test_learning_the_classes_shares_alone_is_next_to_nothing():
    """The intercept does most of what can be done, and the tiny column never moves."""
    X, labels = 1e-3 * np.c_[[0, 0, 1, 1]], [0, 1, 0, 1]
    validation = Dataset(X, labels, ["x1"], "", sample_weight=np.array([1, 60, 10, 30]))
    with pytest.warns(ConvergenceWarning, match="next to nothing"):
        model = LogisticRegression(solver="gd", patience=2)
        model.fit(X, labels, validation, [1, 99, 10, 40])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("solver", ["cg", "gd", "newton"])
def test_early_stopping_that_keeps_the_start_says_so(solver, standardize):
    model = LogisticRegression(0, 1, standardize, solver, patience=2)
    with pytest.warns(ConvergenceWarning, match="kept the starting point"):
        model.fit(x - 6, y, (x - 6, 1 - y))
    assert model.result_.stopped_early and not model.coef_.any()


def test_early_stopping_that_learned_something_is_quiet():
    model = LogisticRegression(solver="gd", patience=2).fit(x - 6, y, (x[:7] - 6, y[:7]))
    assert model.result_.stopped_early and model.result_.best_iteration > 0


def test_early_stopping_does_not_hide_a_learning_rate_that_is_too_large():
    model = LogisticRegression(solver="gd", standardize=True, learning_rate=300)
    with pytest.warns(ConvergenceWarning, match="learning rate is too large"):
        assert model.fit(x, y, (x, y)).result_.stopped_early


def test_two_values_have_no_powers_to_lose():
    assert LogisticRegression(1, 2).fit(1e10 + (x > 3), y).result_.converged
    assert LogisticRegression(1, 3).fit(2000 + x % 3, y).result_.converged


def test_a_loose_tolerance_does_not_hide_a_fill_value():
    with pytest.warns(ConvergenceWarning, match="fill value"):
        model = LogisticRegression(1, tol=0.01).fit(np.r_[x, [[1e20]]], np.r_[y, 1])
    assert model.result_.converged


def test_standardizing_does_not_hide_a_fill_value_and_rounding_is_not_one():
    model = LogisticRegression(1, standardize=True)
    with pytest.warns(ConvergenceWarning, match="fill value"):
        model.fit(np.r_[x, [[1e20]]], np.r_[y, 1])
    doses = np.tile([0.3, 0.1 + 0.2, 0.6], 4)
    assert model.fit(doses, y).result_.converged


def test_a_huge_logit_in_which_nothing_cancels_is_quiet():
    X = np.r_[x, 10.0 ** np.c_[2:17]]
    assert LogisticRegression().fit(X, np.r_[y, [1] * 15]).coef_ == approx(SLOPE)


@pytest.mark.parametrize("unit, has_learned", [(1e-3, False), (1, True)])
def test_what_was_learned_is_judged_by_what_the_default_solver_learns(
    unit, has_learned, recwarn
):
    """The validation rows have more of class 0, so the intercept's first steps harm."""
    X, rows = unit * (x - 6), [0, 1, 3, 4, 6, 9, 10, 11]
    LogisticRegression(solver="gd", patience=5).fit(X, y, (X[rows], y[rows]))
    assert ["next to nothing" in str(w.message) for w in recwarn] == [True][has_learned:]


@pytest.mark.parametrize("solver", ["cg", "gd", "newton"])
@pytest.mark.parametrize("settings", [{}, {"l2": 1}, {"standardize": True}, {"degree": 2}])
def test_validation_rows_that_were_not_standardized_too_are_warned_of(solver, settings):
    train, validation, _ = train_validation_test_split(load_admissions())
    Z = (train.X - train.X.mean(axis=0)) / train.X.std(axis=0)
    model = LogisticRegression(solver=solver, **settings)
    with pytest.warns(ConvergenceWarning, match="starting point.*Pipeline"):
        model.fit(Z, train.y, (validation.X, validation.y))
    assert not model.coef_.any()


def test_a_start_that_is_itself_the_optimum_is_kept_quietly():
    X, labels = [0, 0, 1, 1], [0, 1, 0, 1]
    assert LogisticRegression().fit(X, labels, (X, labels)).result_.converged


@pytest.mark.parametrize(
    "l2, share_learned, warns", [(3000, 0.05, True), (3000, 0.6, False), (1, 0.6, False)]
)
def test_next_to_nothing_is_judged_between_the_baseline_and_what_is_reachable(
    l2, share_learned, warns
):
    problem = Problem(x, y, n_logits=1)
    result = LogisticRegression(l2).fit(x, y).result_
    kept, baseline = problem.mean_loss(result.theta), problem.mean_loss(np.log([7 / 5, 1]))
    reachable = baseline - (baseline - kept) / share_learned
    message = stopped_too_soon(problem, problem, result, reachable)
    assert (message is not None) == warns


@pytest.mark.parametrize(
    "column, is_found",
    [
        (np.r_[1e-12 * x[::-1, 0], -999], True),
        (np.r_[x[:, 0], 1e20 * np.arange(1, 6)], True),
        (np.r_[x[:, 0], -1e20 * np.arange(1, 8)], True),
        (np.r_[-6:0, 1e-10 * np.arange(8), 1:7], False),  # the jump is among the inner rows
    ],
)
def test_an_outlier_is_a_jump_in_the_outer_half_of_a_column(column, is_found):
    assert (extreme_outlier(column[:, None], ["dose"]) is not None) == is_found


def test_a_stray_rounding_error_in_an_indicator_seldom_passes_for_a_fill_value():
    indicator, strays = np.arange(400.0) % 3 // 2, 1e-12 * np.eye(400)
    alarms = [extreme_outlier((indicator + stray)[:, None], ["flag"]) for stray in strays]
    assert sum(alarm is not None for alarm in alarms) < 40


def test_a_column_of_zeros_has_no_powers_to_lose():
    assert LogisticRegression(1, degree=2).fit(np.c_[x, 0 * x], y).result_.converged


def test_a_huge_repeated_column_is_quiet_if_a_square_could_be_told_from_it():
    model = LogisticRegression().fit(np.c_[x, 1e14 + 1e9 * x], y)
    assert model.coef_.tolist() == [[approx(SLOPE), 0]]


def test_learning_nothing_is_warned_of_where_a_loss_of_zero_is_within_reach():
    problem, result = Problem(x, y, 1), LogisticRegression(l2=3000).fit(x, y).result_
    assert "next to nothing" in stopped_too_soon(problem, problem, result, reachable=0.0)


@pytest.mark.parametrize("m", range(4, 40))
def test_a_fill_value_is_found_in_a_column_of_any_length(m):
    column = np.r_[1e-12 * np.arange(m - 1), -999]
    assert "-999" in extreme_outlier(column[:, None], ["dose"])


@pytest.mark.parametrize("size, is_suspected", [(1e13, False), (1e13 + 1, True)])
def test_only_a_column_above_1e13_is_suspected_of_being_a_square(size, is_suspected):
    """docs/conventions.md states this limit."""
    assert bool(suspected_powers(np.array([[1.0], [-size]]), [0])) == is_suspected
