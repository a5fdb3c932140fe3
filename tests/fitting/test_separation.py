import numpy as np
import pytest
from common import model_for, seeds, tables, x, y
from hypothesis import given
from hypothesis import strategies as st

from minireg import LogisticRegression, SeparationWarning, SoftmaxRegression
from minireg.datasets import load_iris


def fit_separated(model, X, labels):
    with pytest.warns(SeparationWarning, match="l2 > 0") as caught:
        model.fit(X, labels)
    assert len(caught) == 1 and caught[0].filename == __file__
    assert np.isfinite(model.coef_).all() and not model.result_.converged
    assert model.summary().standard_errors is None and "separated" in model.summary().note
    return model


@pytest.mark.parametrize("Model", [LogisticRegression, SoftmaxRegression])
@pytest.mark.parametrize("solver", ["cg", "gd"])
def test_both_kinds(Model, solver):
    assert fit_separated(Model(solver=solver, max_iter=900), x, x > 5).score(x, x > 5) == 1
    fit_separated(
        Model(solver=solver, max_iter=900), [0, 0, 0, 0, 1, 1], [0, 1, 0, 1, 1, 1]
    )


def test_one_class_of_three():
    iris = load_iris()
    assert (
        fit_separated(SoftmaxRegression(), iris.X, iris.y).score(iris.X, iris.y)
        == 148 / 150
    )


@given(seeds, st.integers(1, 30), st.integers(2, 4))
def test_labels_made_by_a_linear_rule_are_separated(seed, n, K):
    random = np.random.default_rng(seed)
    X = random.normal(size=(10, n))
    X = np.r_[X, -X]  # so that there are at least two classes
    labels = (X @ random.normal(size=(n, K))).argmax(axis=1)
    X = (X + 3) * 10 ** random.uniform(-5, 5, n)
    assert fit_separated(model_for(labels), X, labels).score(X, labels) == 1


@given(tables, seeds)
def test_a_category_that_lacks_a_class_is_separated_however_the_columns_are_mixed(
    data, seed
):
    (X, labels), random = data, np.random.default_rng(seed)
    extra = random.integers(labels.max(), size=random.integers(1, 4))
    X = np.block([[X, 0 * X[:, :1]], [X[: len(extra)], np.ones((len(extra), 1))]])
    turn = np.linalg.qr(random.normal(size=(X.shape[1],) * 2))[0]
    fit_separated(model_for(labels), X @ turn * 100 + 7, np.r_[labels, extra])


@given(tables, st.sampled_from([30, 1e3, 1e6]))
def test_a_row_far_from_the_boundary_is_no_separation(data, distance):
    X, labels = data
    far = distance * X[:1]
    model = model_for(labels).fit(X, labels)
    assert model.fit(np.r_[X, far], np.r_[labels, model.predict(far)]).result_.converged


def test_a_narrow_overlap_or_a_penalty_is_no_separation():
    assert (
        LogisticRegression()
        .fit(np.r_[x, [[5 - 1e-4]]], [0] * 6 + [1] * 7)
        .result_.converged
    )
    assert LogisticRegression(1e-6).fit(x, x > 5).result_.converged
    assert LogisticRegression().fit(x, y).result_.converged
