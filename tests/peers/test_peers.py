"""minireg against, and inside, the real packages. These need the `peers` extra."""

import warnings

import numpy as np
import pytest
from common import model_for, seeds, table, weights
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from minireg import LogisticRegression, SeparationWarning, SoftmaxRegression, plots
from minireg import train_validation_test_split as split
from minireg.testing import check_sigmoid, check_softmax

for package in "pandas", "scipy", "sklearn", "statsmodels":
    pytest.importorskip(package, reason="install the 'peers' extra")

import matplotlib.pyplot as plt  # noqa: E402
import pandas as pd  # noqa: E402
import statsmodels.api as sm  # noqa: E402
from scipy import special  # noqa: E402
from sklearn import base, inspection, model_selection, pipeline  # noqa: E402
from sklearn.preprocessing import StandardScaler  # noqa: E402

from benchmarks.reference import separated, sklearn_model  # noqa: E402

either_model = pytest.mark.parametrize("K", [2, 3])


def test_scipys_activations_pass_the_checks(effort):
    assert check_sigmoid(special.expit, **effort) is None
    assert check_softmax(lambda z: special.softmax(z, axis=1), **effort) is None


@either_model
def test_l2_is_scikit_learns_penalty(K):
    X, y = table(0, K=K)
    peer = sklearn_model(4, solver="newton-cg", tol=1e-10).fit(X, y)
    model = model_for(y, l2=4).fit(X, y)
    assert_allclose(weights(model), weights(peer), atol=1e-7)
    assert (model.coef_.shape, model.intercept_.shape) == (
        peer.coef_.shape,
        peer.intercept_.shape,
    )


@given(seeds, st.integers(2, 4))
def test_inference_agrees_with_statsmodels(seed, K):
    X, y = table(seed, m=100, K=K)
    X = X * [1, 30, 0.01] + [0, 100, 0]
    peer = (sm.Logit if K == 2 else sm.MNLogit)(y, sm.add_constant(X)).fit(disp=0)
    summary = model_for(y).fit(X, y).summary()
    assert_allclose(summary.standard_errors, peer.bse, 1e-5)
    assert_allclose(summary.p_values, peer.pvalues, 1e-5)
    intervals = peer.conf_int() if K == 2 else peer.conf_int().swapaxes(0, 1)
    assert_allclose(summary.intervals, intervals, 1e-5, 1e-5)


@given(seeds, st.integers(6, 30), st.integers(1, 4), st.integers(2, 4))
def test_separation_agrees_with_a_linear_program(seed, m, n, K):
    random = np.random.default_rng(seed)
    X = random.poisson(random.choice([0.3, 2], n), (m, n))  # many ties, so both kinds arise
    y = np.r_[range(K), random.integers(K, size=m - K)]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model_for(y).fit(X, y)
    assert [w.category for w in caught] == [SeparationWarning] * separated(X, y)


@either_model
def test_scikit_learns_tools_accept_the_models(K):
    X, y = table(0, n=2, K=K)
    model = model_for(y, l2=2)
    assert base.is_classifier(model) and not isinstance(model, base.BaseEstimator)
    assert base.clone(model).get_params() == model.get_params()
    steps = pipeline.Pipeline([("scale", StandardScaler()), ("fit", model)])
    peer = base.clone(steps).set_params(fit=sklearn_model(2, tol=1e-9))
    scoring = {"scoring": "neg_log_loss", "error_score": "raise"}
    ours, theirs = (
        model_selection.cross_val_score(s, X, y, **scoring) for s in (steps, peer)
    )
    assert_allclose(ours, theirs, 1e-6)
    search = model_selection.GridSearchCV(steps, {"fit__l2": [9, 2]}, n_jobs=2, **scoring)
    assert_allclose(search.fit(X, y).cv_results_["mean_test_score"][1], ours.mean())
    display = inspection.DecisionBoundaryDisplay.from_estimator(model.fit(X, y), X)
    assert display.response.shape[:2] == (100, 100)
    plt.close("all")


def test_a_dataframes_names_travel_and_its_order_is_checked():
    X, y = table(0, n=2)
    frame, labels = (
        pd.DataFrame(X, columns=["$x$", "_id"]),
        pd.Series(y).map({0: "a", 1: "b"}),
    )
    train, validation, _ = split(frame, labels.astype("category"))
    model = LogisticRegression(1).fit(*train, validation)
    assert model.summary().terms[1:] == model.feature_names_in_.tolist() == ["$x$", "_id"]
    assert plots.plot_boundary(model, frame, labels).get_ylabel() == "_id"
    plt.close("all")
    with pytest.raises(ValueError, match="in that order"):
        model.predict(frame[["_id", "$x$"]])
    with pytest.raises(ValueError, match="row 3, column '_id'"):
        SoftmaxRegression().fit(frame.astype("Float64").mask(frame == X[3, 1]), y)
