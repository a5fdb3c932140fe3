"""`evaluate`, its scores, and the models that it takes."""

import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from common import table, v, x, y
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_equal
from pytest import approx

from minireg import LogisticRegression, SoftmaxRegression, evaluate, sigmoid
from minireg.datasets import Dataset
from minireg.metrics.scores import auc, calibration_curve, roc_curve

MODEL = LogisticRegression().fit(x, y)  # predicts 1 from x = 5 up
THREE = np.array([[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.3, 0.3, 0.4], [0.2, 0.5, 0.3]])

# (score, is positive, weight), with many ties, and both classes
scored_rows = st.lists(
    st.tuples(st.integers(-4, 4), st.booleans(), st.integers(1, 5)), max_size=12
).map(
    lambda rows: [np.array(c) for c in zip(*rows, (0, True, 1), (1, False, 2), strict=True)]
)


def as_given(X):
    return X


def figures(report):
    return [report.log_loss, report.auc, report.brier, *report.confusion.flat]


def test_metrics_by_hand():
    report = evaluate(MODEL, x, y)
    assert report.confusion.tolist() == [[4, 1], [1, 6]]
    assert report.confusion.dtype.kind == "i"
    assert [report.accuracy, report.baseline] == approx([10 / 12, 7 / 12])
    assert figures(report)[:3] == approx([0.417423004475, 31 / 35, 0.140528467])
    assert str(report).splitlines()[1:3] == ["Brier score 0.1405. AUC 0.8857.", ""]


def test_a_threshold_moves_the_predictions_and_not_the_truth():
    strict = evaluate(MODEL, x, y, threshold=0.8)
    assert strict.confusion.tolist() == [[5, 0], [2, 5]]
    assert [*strict.precision, *strict.recall] == approx([5 / 7, 1, 1, 5 / 7])
    assert "Predicts 1 above a probability of 0.8." in str(strict)
    assert str(strict).split()[-5:] == ["1", "2", "5", "100.0%", "71.4%"]
    never = evaluate(MODEL, x, y, threshold=1)
    assert never.confusion.tolist() == [[5, 0], [7, 0]] and never.baseline == 7 / 12
    assert np.isnan(never.precision[1]) and "nan" not in str(never)
    assert evaluate(MODEL, x, y, threshold=0).confusion.tolist() == [[0, 5], [0, 7]]
    at_it = evaluate(as_given, [0.25, 0.5], [0, 1], threshold=0.25, sample_weight=[0.5, 1])
    assert at_it.precision.tolist() == at_it.recall.tolist() == [1, 1]


def test_tied_scores_count_as_half():
    assert evaluate(lambda X: X // 4 / 2, x, y).auc == approx(59 / 70)


@given(scored_rows)
def test_auc_is_the_share_of_pairs_in_the_right_order(rows):
    scores, positive, weights = rows
    right = (1 + np.sign(scores[positive][:, None] - scores[~positive])) / 2
    pairs = np.outer(weights[positive], weights[~positive])
    assert auc(*rows) == approx(np.average(right, weights=pairs), abs=1e-14)


@given(scored_rows, st.lists(st.floats(1e-9, 1e3), min_size=9, max_size=9))
def test_no_rising_transformation_changes_auc(rows, rises):
    scores, positive, weights = rows
    assert auc(np.cumsum(rises)[scores + 4], positive, weights) == auc(*rows)
    assert auc(-scores, positive, weights) == approx(1 - auc(*rows), abs=1e-14)


@given(scored_rows)
def test_weights_are_repeated_rows(rows):
    p, positive, weights = sigmoid(rows[0]), *rows[1:]
    repeated = evaluate(as_given, p.repeat(weights), positive.repeat(weights))
    weighted = evaluate(as_given, p, positive, sample_weight=weights)
    assert figures(weighted) == approx(figures(repeated))


@given(st.integers(1, 19), st.floats(0, 1))
def test_no_forecast_has_a_lower_brier_score_than_the_truth(wins, p):
    honest, other = (
        evaluate(as_given, [q, q], [1, 0], sample_weight=[wins, 20 - wins]).brier
        for q in (wins / 20, p)
    )
    assert other - honest == approx((p - wins / 20) ** 2, abs=1e-14)


def test_the_curves_by_hand():
    p, weights = np.array([0.1, 0.25, 0.3, 0.3, 1]), np.array([0.25, 0.25, 3, 1, 2])
    positive = np.array([False, True, False, True, True])
    false, true = roc_curve(p, positive, weights)
    assert_allclose(
        [false * 3.25, true * 3.25], [[0, 0, 3, 3, 3.25], [0, 2, 3, 3.25, 3.25]]
    )
    assert_allclose(
        calibration_curve(p, positive, weights, 4),
        [[0.175, 0.3, 1], [0.5, 0.25, 1], [0.5, 4, 2]],
    )
    assert calibration_curve(np.array([0, 0.4]), positive[:2], np.ones(2), 2)[2] == [2]


def test_with_more_classes_auc_is_a_mean_and_brier_a_sum():
    report = evaluate(as_given, THREE, ["a", "b", "c", "c"])
    assert report.auc == approx((1 + 1 + 7 / 8) / 3)
    assert report.brier == approx((0.14 + 0.26 + 0.54 + 0.78) / 4)
    assert report.log_loss == approx(-np.log(0.7 * 0.6 * 0.4 * 0.3) / 4)
    assert "the mean of the 3 classes" in str(report)


def test_classes_that_the_rows_lack():
    numbered = evaluate(as_given, THREE, [0, 2, 0, 2])
    assert numbered.classes.tolist() == [0, 1, 2] and numbered.auc == approx((1 + 0.5) / 2)
    named = evaluate(as_given, THREE, list("zxzx"), classes=list("zyx"))
    assert figures(named) == figures(numbered) and "mean of the 2 classes" in str(named)
    for model in MODEL, lambda X: MODEL.predict_proba(X)[:, 1]:
        alone = evaluate(model, x[-5:], y[-5:])
        assert np.isnan(alone.auc) and alone.confusion.tolist() == [[0, 0], [0, 5]]
        assert "only one class is here" in str(alone) and "nan" not in str(alone)


def test_a_row_of_weight_zero_is_no_row():
    weights = np.r_[np.ones(11), 0]
    for model in MODEL, MODEL.predict_proba:
        report = evaluate(model, x, [*y[:-1], 9], sample_weight=weights)
        assert figures(report) == approx(figures(evaluate(MODEL, x[:-1], y[:-1])))
    assert np.isnan(evaluate(MODEL, x, y, sample_weight=y).auc)


def test_our_models_are_judged_by_logits_however_sure():
    far, labels = np.array([-4000, -3000, 3000, 4000]), [0, 1, 0, 1]
    report = evaluate(MODEL, far, labels)
    assert report.auc == 0.75 and report.brier == 0.5
    assert report.log_loss == approx(6000 * 0.584493336105 / 4)


def test_tiny_probabilities_are_not_lost_in_one_minus_p():
    assert evaluate(as_given, [1e-30, 1e-20], [0, 1]).auc == 1
    assert evaluate(as_given, [2.0**-70], [0]).brier == 2.0**-140


def test_a_report_is_read_only_and_can_be_a_key():
    report = evaluate(model=MODEL, X=x, y=y)
    assert report in {report}
    with pytest.raises(AttributeError):
        report.auc = 1


def test_a_sure_mistake_costs_infinity_and_says_so():
    report = evaluate(as_given, [0, 1, 1], [0, 1, 0])
    assert report.log_loss == np.inf and "given probability 0" in str(report)
    assert str(evaluate(as_given, [0, 1], [0, 1]).log_loss) == "0.0"


@pytest.mark.parametrize("labels", [y, y == 1, 2 * y - 1, y + 1.0, np.where(y, "b", "a")])
@pytest.mark.parametrize("columns", [1, [1], [0, 1]])
def test_a_function_is_a_model(labels, columns):
    def function(X):
        return MODEL.predict_proba(X)[:, columns].tolist()

    expected = approx(figures(evaluate(MODEL, x, y, threshold=0.8)))
    for model in function, SimpleNamespace(predict_proba=function):
        report = evaluate(model, x.tolist(), labels, threshold=0.8)
        assert figures(report) == expected
        assert repr(report.classes) == repr(np.unique(labels))


def test_a_models_own_classes_say_which_column_is_which():
    X, labels = table(0, K=3)
    ours = SoftmaxRegression().fit(X, labels)
    theirs = SimpleNamespace(
        predict_proba=lambda X: ours.predict_proba(X)[:, ::-1], classes_=[2, 1, 0]
    )
    one, other = evaluate(ours, X, labels), evaluate(theirs, X, labels, classes=[2, 1, 0])
    assert figures(one)[:3] == approx(figures(other)[:3])
    assert_equal(one.confusion, other.confusion[::-1, ::-1])


def test_rounding_in_probabilities_is_forgiven():
    assert evaluate(as_given, [-1e-4, 1 + 1e-4], [0, 1]).brier == 0
    assert evaluate(as_given, THREE.astype(np.float32), [0, 1, 2, 1]).accuracy == 1
    assert evaluate(as_given, THREE.astype(object), [0, 1, 2, 1]).accuracy == 1


def test_a_dataset_brings_its_labels_weights_and_names():
    data = Dataset(np.c_[x, v], y, ["a", "b"], "test", sample_weight=1 + np.arange(12.0))
    model = LogisticRegression().fit(data)
    expected = figures(evaluate(model, data.X, y, sample_weight=data.sample_weight))
    theirs = SimpleNamespace(
        predict_proba=model.predict_proba, feature_names_in_=["a", "b"]
    )
    for each in model, theirs, lambda X: model.predict_proba(X[:, :2]):
        assert figures(evaluate(each, data)) == approx(expected)
    for each in model, theirs:
        with pytest.raises(ValueError, match="like="):
            evaluate(each, Dataset(data.X, y, ["b", "a"], "test"))


def test_labels_stay_text():
    report = evaluate(MODEL.predict_proba, x, np.where(y, "<i>", "a&b"))
    html = report._repr_html_()
    assert "<i>" in str(report) and "&lt;i&gt;" in html and "<i>" not in html


def test_a_released_report_prints_without_the_scores_that_it_lacks():
    stored = Path(__file__).with_name("stored") / "objects-0.1.0.pickle"
    old = pickle.loads(stored.read_bytes())[0]["evaluation"][0]
    assert np.isnan([old.auc, old.brier]).all()
    assert "Accuracy" in str(old) and "AUC" not in str(old) and "nan" not in str(old)


@pytest.mark.parametrize(
    "answer, message",
    [
        ([0.5, -0.01, 2], "-0.01 at row 1.*logits"),
        ([0.5, 0.5, 1.01], "1.01 at row 2.*logits"),
        ([[1, 0], [0.5, np.nan], [1, 0]], "NaN at row 1.*overflow"),
        ([[1, 0], [0.5, 0.49], [1, 1]], "sum to 0.99 at row 1"),
        ([[1, 0], [1, 0], [0.5, 0.51]], "sum to 1.01 at row 2"),
        (np.full((2, 3), 0.5), r"shape \(2, 3\) for 3 rows"),
        (np.full(4, 0.5), r"shape \(4,\) for 3 rows"),
        (np.full((3, 2, 1), 0.5), "shape"),
        (np.ones((3, 0)), "shape"),
        (0.5, "shape"),
        (None, "return probabilities"),
        (["a", "b", "a"], "return probabilities"),
        ((0.3, np.zeros(2)), "return probabilities"),
        ([1j, 0, 0], "return probabilities"),
    ],
)
def test_what_a_function_returns_is_checked(answer, message):
    with pytest.raises(ValueError, match=message):
        evaluate(lambda X: answer, x[:3], y[:3])


@pytest.mark.parametrize(
    "arguments, options, message",
    [
        ((MODEL, x, y + 1), {}, "label 2"),
        ((MODEL, x), {}, "y is None"),
        ((MODEL, x, y), {"threshold": 1.01}, "from 0 to 1"),
        ((MODEL, x, y), {"threshold": -0.01}, "from 0 to 1"),
        ((MODEL, x, y), {"classes": [1, 0]}, "its own classes"),
        ((LogisticRegression(), x, y), {}, "not fitted"),
        ((LogisticRegression, x, y), {}, "pass a fitted model"),
        ((np.ones(12), x, y), {}, "pass a fitted model"),
        ((as_given, x[:0], []), {}, "no rows"),
        ((as_given, 0.5, [1]), {}, "no rows"),
        ((as_given, THREE, [0, 1, 2, 2]), {"threshold": 0.5}, "two classes"),
        ((as_given, THREE, list("abab")), {}, "classes="),
        ((as_given, THREE, [1, 3, 1, 3]), {}, "classes="),
        ((as_given, THREE, list("abab")), {"classes": list("aab")}, "classes="),
        ((as_given, THREE, list("abab")), {"classes": list("aabc")}, "classes="),
        ((as_given, THREE, list("abab")), {"classes": list("abcc")}, "classes="),
        ((as_given, THREE, [0, 1, 0, 1]), {"classes": [0, 1]}, "classes="),
        ((as_given, THREE[:, 0], [0, 1, 2, 2]), {}, "of 2 classes"),
    ],
)
def test_bad_input_is_named(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        evaluate(*arguments, **options)


def test_successes_in_trials_are_judged_as_repeated_rows():
    doses, deaths, trials = np.arange(4), np.array([0, 4, 9, 14]), [20, 10, 12, 14]
    model, counts = MODEL, np.r_[trials - deaths, 2 * deaths] * [2, 2, 2, 2, 1, 1, 1, 1]
    rows = np.tile(3 * doses, 2).repeat(counts), np.repeat([0, 1], 4).repeat(counts)
    report = evaluate(model, 3 * doses, deaths, trials=trials, sample_weight=[2] * 4)
    assert figures(report) == approx(figures(evaluate(model, *rows)))
    with pytest.raises(ValueError, match="label 4.*trials"):
        evaluate(model, doses, deaths)
    for classes, labels in ([0, 1], list("abab")), ([0, 4], deaths), ([-1, 1], deaths):
        with pytest.raises(ValueError, match=r"stratify=True\.$"):
            evaluate(MODEL.predict_proba, doses, labels, classes=classes)


def test_a_flat_x_is_one_column_for_a_function_but_a_pipeline_gets_it_as_it_came():
    assert evaluate(lambda X: X[:, 0] / 12, x.ravel(), y).auc == approx(31 / 35)
    of_texts = SimpleNamespace(predict_proba=lambda texts: [len(t) / 9 for t in texts])
    assert evaluate(of_texts, ["a", "abc"], [0, 1]).auc == 1
