"""Any model or function that gives probabilities can be judged."""

from types import SimpleNamespace

import numpy as np
import pytest
from common import table, v, x, y
from numpy.testing import assert_equal
from pytest import approx

from minireg import LogisticRegression, SoftmaxRegression, evaluate, softmax
from minireg.datasets import Dataset
from minireg.metrics.predictions import forecast

MODEL = LogisticRegression().fit(x, y)  # predicts 1 from x = 5 up
THREE = np.array([[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.3, 0.3, 0.4], [0.2, 0.5, 0.3]])


def test_our_models_are_judged_by_their_logits_however_confident():
    far, labels = np.array([-4000, -3000, 3000, 4000]), [0, 1, 0, 1]
    report = evaluate(MODEL, far, labels)
    assert report.auc == 0.75 and report.brier == 0.5
    assert report.log_loss == approx(6000 * 0.584493336105 / 4)


def as_given(X):
    return X


def test_tiny_probabilities_are_not_lost_in_one_minus_p():
    assert evaluate(as_given, [1e-30, 1e-20], [0, 1]).auc == 1
    assert evaluate(as_given, [2.0**-70], [0]).brier == 2.0**-140


def figures(report):
    return [report.log_loss, report.auc, report.brier, *report.confusion.flat]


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


def test_a_flat_x_is_one_column_for_a_function_but_a_pipeline_gets_it_as_it_came():
    assert evaluate(lambda X: X[:, 0] / 12, x.ravel(), y).auc == approx(31 / 35)
    of_texts = SimpleNamespace(predict_proba=lambda texts: [len(t) / 9 for t in texts])
    assert evaluate(of_texts, ["a", "abc"], [0, 1]).auc == 1


class Calibrated:
    """Its scores rank the rows, but are not the logits of its probabilities."""

    classes_ = np.array([0, 1])

    def decision_function(self, X):
        return np.ravel(X)

    def predict_proba(self, X):
        return np.tile([0.25, 0.75], (len(X), 1))


def test_scores_that_are_not_logits_rank_the_rows_and_leave_the_log_loss_alone():
    report = evaluate(Calibrated(), [[1.0], [2], [3], [4]], [0, 0, 1, 1])
    assert report.auc == 1 and report.log_loss == approx(-np.log(0.25 * 0.75) / 2)


class Stubborn:
    """It always names the last of three classes, whatever its logits say."""

    def decision_function(self, X):
        return np.asarray(X, dtype=float)

    def predict_proba(self, X):
        return softmax(X)

    def predict(self, X):
        return np.full(len(X), 2)


def test_a_model_of_three_classes_is_judged_by_its_own_logits_and_predictions():
    report = evaluate(Stubborn(), 800 * np.eye(3)[[0, 1, 2, 0]], [0, 1, 2, 1])
    assert report.accuracy == 0.25 and report.log_loss == approx(200)


def model_of(p, **methods):
    answers = {"predict_proba": p} | methods
    return SimpleNamespace(**{name: lambda X, a=a: a for name, a in answers.items()})


def test_each_class_has_scores_in_the_order_of_its_probabilities():
    result = forecast(MODEL, x)
    assert_equal(result.scores.argsort(axis=0), result.p.argsort(axis=0))


def test_another_models_logits_give_the_log_of_a_probability_that_rounded_to_zero():
    model = model_of([0.50001, 1, 0.75], decision_function=[0, 800, np.log(3)])
    assert forecast(model, x[:3]).log_p[1, 0] == approx(-800)


@pytest.mark.parametrize("shape", [(4,), (4, 1), (4, 3), (4, 6)])
def test_scores_of_three_classes_are_ignored_unless_they_are_the_logits(shape):
    z = np.random.default_rng(0).normal(size=shape)
    assert_equal(forecast(model_of(THREE, decision_function=z), x[:4]).scores, THREE)


def test_two_columns_of_scores_for_two_classes_are_ignored():
    p = np.array([[0.2, 0.8], [0.6, 0.4]])
    assert_equal(forecast(model_of(p, decision_function=np.log(p)), x[:2]).scores, p)


@pytest.mark.parametrize("answer", [[2, 2, 2], [2] * 5, [2, 2, 2, 3], ["a"] * 4])
def test_a_predict_that_does_not_name_a_class_for_each_row_is_ignored(answer):
    predicted = forecast(model_of(THREE, predict=answer), x[:4]).predicted
    assert_equal(predicted, THREE.argmax(axis=1))


def test_a_function_gets_a_stack_of_images_as_it_came():
    def brightness(images):
        assert images.shape == (12, 2, 2)
        return images.mean(axis=(1, 2))

    assert evaluate(brightness, np.tile(y[:, None, None], (1, 2, 2)), y).accuracy == 1


@pytest.mark.parametrize("classes", [[0, 1, 1], [0, 0], [0, 1, 2]])
def test_the_classes_must_name_each_column_once(classes):
    with pytest.raises(ValueError, match="probabilities of 2 classes"):
        evaluate(MODEL.predict_proba, x, y, classes=classes)
