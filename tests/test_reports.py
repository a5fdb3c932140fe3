"""The summary, the metrics and cross-validation."""

import numpy as np
import pytest
from common import hessian, table, v, weights, x, y
from numpy.testing import assert_allclose
from pytest import approx

from minireg import LogisticRegression, SoftmaxRegression, cross_validate, evaluate
from minireg.splitting import stratified_folds


def test_a_two_by_two_table_has_the_textbook_odds_ratio_and_error():
    counts = np.array([20, 10, 5, 15])
    model = LogisticRegression().fit([0, 0, 1, 1], ["no", "yes"] * 2, sample_weight=counts)
    summary, error = model.summary(), np.sqrt((1 / counts).sum())
    assert summary.odds_ratios == approx([0.5, 6]) and summary.standard_errors[1] == approx(
        error
    )
    assert summary.intervals[1] == approx(np.log(6) + 1.959964 * error * np.array([-1, 1]))
    assert summary.p_values[1] == approx(0.005507, abs=1e-6)
    assert "positive class yes against the reference class no" in str(summary)
    assert model.summary("yes").odds_ratios == approx([2, 1 / 6])


@pytest.mark.parametrize("reference", [0, 1, 2])
def test_softmax_errors_are_against_the_named_class(reference):
    X, labels = table(0, K=3)
    model = SoftmaxRegression().fit(X, labels)
    free = np.tile(np.arange(3) != reference, 4)
    variances = np.linalg.inv(len(X) * hessian(X, weights(model))[free][:, free]).diagonal()
    assert_allclose(model.summary(reference).standard_errors.ravel(), np.sqrt(variances))


def test_errors_survive_timestamps_and_standardizing():
    plain = LogisticRegression().fit(x, y).summary().standard_errors
    moved = LogisticRegression(standardize=True).fit(1.7e9 + 3600 * x, y).summary()
    assert moved.standard_errors[1] == approx(plain[1] / 3600)


@pytest.mark.parametrize(
    "l2, X, validation, reason",
    [
        (1, x, None, "penalty"),
        (0, np.c_[x, v, x - 2 * v], None, "collinear"),
        (0, np.c_[x, 0 * x + 0.1], None, "collinear"),
        (0, x, (x, y), "early stopping"),
    ],
)
def test_the_summary_says_why_it_has_no_errors(l2, X, validation, reason):
    summary = LogisticRegression(l2).fit(X, y, validation).summary()
    assert summary.standard_errors is summary.p_values is summary.intervals is None
    assert reason in str(summary) and "odds ratio" in str(summary)


def test_names_stay_text():
    labels = np.where(y, "<i>", "a&b")
    model = LogisticRegression(1, degree=2).fit(
        np.c_[x, v], labels, feature_names=["$x$", "<b>"]
    )
    assert model.summary().terms[3:] == ["$x$^2", "$x$ * <b>", "<b>^2"]
    for report in model.summary(), evaluate(model, np.c_[x, v], labels):
        html = report._repr_html_()
        assert "<i>" in str(report) and "&lt;i&gt;" in html
        assert "<i>" not in html and "<b>" not in html


def test_metrics_by_hand():
    model = LogisticRegression().fit(x, y)  # predicts 1 from x = 5 up
    report = evaluate(model, x, y)
    assert report.confusion.tolist() == [[4, 1], [1, 6]]
    assert [report.accuracy, report.baseline] == approx([10 / 12, 7 / 12])
    assert report.log_loss == approx(0.417423004475)
    strict = evaluate(model, x, y, threshold=0.8)
    assert strict.confusion.tolist() == [[5, 0], [2, 5]]
    assert [*strict.precision, *strict.recall] == approx([5 / 7, 1, 1, 5 / 7])
    never = evaluate(model, x, y, threshold=1)
    assert np.isnan(never.precision[1]) and "nan" not in str(never)


def test_cross_validation_standardizes_inside_each_fold():
    X, labels = table(0, K=3)
    model, fold = SoftmaxRegression(standardize=True), stratified_folds(labels, 4, 0)
    search = cross_validate(model, X * [1, 50, 1e4], labels, [30, 0.1], folds=4)
    losses = np.empty((2, len(X)))
    for k in range(4):
        out = fold == k
        assert abs(np.bincount(labels[out]) - np.bincount(labels) / 4).max() < 1
        Z = (X - X[~out].mean(axis=0)) / X[~out].std(axis=0)
        for row, l2 in zip(losses, [0.1, 30], strict=True):
            log_p = (
                SoftmaxRegression(l2).fit(Z[~out], labels[~out]).predict_log_proba(Z[out])
            )
            row[out] = -log_p[range(out.sum()), labels[out]]
    assert search.log_loss == approx(losses.mean(axis=1))
    assert search.best_l2 == [0.1, 30][losses.mean(axis=1).argmin()]
    assert "end of the range" in str(search) and not hasattr(model, "coef_")


def test_cross_validation_copes_with_classes_rarer_than_the_folds():
    search = cross_validate(SoftmaxRegression(), x, [*y[:-3], 2, 2, 3], [1])
    assert np.isfinite(search.log_loss).all() and search.never_held_out == [3]


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda model: model.summary("maybe"), "no class"),
        (lambda model: model.summary(level=95), "0.95"),
        (lambda model: model.predict(x, threshold=50), "from 0 to 1"),
        (lambda model: model.score(x, y.astype(str)), "none of the labels"),
        (lambda model: evaluate(model, x, y + 1), "label 2"),
        (lambda model: cross_validate(model, x, y, folds=1), "folds is 1"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt(LogisticRegression().fit(x, y))
