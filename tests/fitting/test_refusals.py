"""An answer that rounding has spoiled is refused."""

import numpy as np
import pytest
from common import SLOPE, both_models, table, x, y
from pytest import approx

from minireg import LogisticRegression, SoftmaxRegression, train_validation_test_split
from minireg.datasets import load_admissions


@both_models
def test_weights_that_cancel_to_rounding_are_refused(Model):
    with pytest.raises(ValueError, match="'x[12]' adds about.*nearly collinear"):
        Model().fit(np.c_[x - 6, x - 6 + 1e-12 * x**2 / 9], y)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("difference", [1e-3, 1e-11])
def test_powers_of_nearly_collinear_columns_are_right_or_refused(seed, difference):
    random = np.random.RandomState(seed)
    a, b = random.normal(size=(2, 100))
    labels = (a + 2 * random.logistic(size=100) > 0).astype(int)
    best = LogisticRegression(degree=2).fit(np.c_[a, b], labels).result_.value
    try:
        model = LogisticRegression(degree=2).fit(np.c_[a, a + difference * b], labels)
    except ValueError as error:
        assert difference < 1e-5 and "nearly collinear" in str(error)
    else:
        assert model.result_.value == approx(best) or "x2^2" in model.summary().note


@pytest.mark.parametrize("unit", 10.0 ** -np.arange(6, 30, 2))
def test_a_fill_value_among_tiny_entries_is_passed_or_refused_but_hides_no_slope(unit):
    try:
        model = LogisticRegression().fit(np.r_[unit * x, [[-999]]], np.r_[y, 0])
    except ValueError as error:
        assert unit < 1e-8 and "-999 at row 12" in str(error)
    else:
        assert model.coef_ * unit == approx(SLOPE)


def test_a_far_row_on_the_wrong_side_rightly_flattens_the_slope():
    model = LogisticRegression().fit(np.r_[x, [[1e9]]], np.r_[y, 0])
    assert model.predict_proba(x)[:, 1] == approx([7 / 12] * 12, abs=1e-6)


@pytest.mark.parametrize("solver", ["cg", "gd", "newton"])
@pytest.mark.parametrize("settings", [{}, {"l2": 1}, {"standardize": True}, {"degree": 2}])
def test_validation_rows_that_were_not_standardized_too_are_refused(solver, settings):
    train, validation, _ = train_validation_test_split(load_admissions())
    Z = (train.X - train.X.mean(axis=0)) / train.X.std(axis=0)
    model = LogisticRegression(solver=solver, **settings)
    with pytest.raises(ValueError, match="'x1' runs from.*Pipeline"):
        model.fit(Z, train.y, (validation.X, validation.y))


@pytest.mark.parametrize("seed", range(40))
def test_a_fill_value_among_tiny_entries_never_passes_for_separation(seed):
    X, labels = table(seed, n=2, K=3)
    X[:, 0] *= 10.0 ** -(4 + seed % 12)
    X[10 : 11 + seed % 3, 0] = -999
    try:
        assert SoftmaxRegression().fit(X, labels).result_.converged
    except ValueError as error:
        assert "-999 at row 10" in str(error)


def fit_to_a_long_tail(seed):
    """Raw powers of a skewed column, and a third class of three rows."""
    random = np.random.RandomState(seed)
    size = random.lognormal(random.choice([3, 6]), random.choice([0.5, 1, 1.5, 2]), 50)
    labels = random.randint(2, size=50)
    ranks = random.choice(random.choice([10, 25, 50]), 3, replace=False)
    labels[np.argsort(size)[ranks]] = 2
    l2, degree = int(random.choice([1, 1, 0])), int(random.choice([3, 4, 5]))
    return SoftmaxRegression(l2, degree).fit(size, labels).result_


@pytest.mark.parametrize(
    "seed, optimum",  # by Newton's method in 200 digits
    [
        (18, 0.6412698626),
        (24, 0.6967471228),
        (83, 0.5343310857),
        (192, 0.6687432078),
        (351, 0.7115812856),
        (646, 0.5863719698),
        (655, 0.7709364625),
        (681, 0.5871250125),
        (1235, 0.6320966500),
    ],
)
def test_a_run_that_stalls_on_a_long_tail_is_right_or_refused(seed, optimum):
    try:
        assert fit_to_a_long_tail(seed).value == approx(optimum, abs=1e-6)
    except ValueError as error:
        assert "take logs" in str(error)


@pytest.mark.parametrize("seed, optimum", [(2, 0.367624257168), (4, 0.352454835675)])
def test_a_class_that_no_row_leaves_in_doubt_hides_no_slope(seed, optimum):
    """Class 2 has one row, and the powers rule it out in every other."""
    random = np.random.RandomState(seed)
    damage, labels = random.lognormal(7, 2, 90), 1 * (random.rand(90) < 0.1)
    damage[0], labels[0] = 9000, 2
    assert SoftmaxRegression(1, 4).fit(damage, labels).result_.value == approx(optimum)
