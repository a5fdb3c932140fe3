"""The defaults that the manual promises, and two-class logits."""

from common import x, y
from pytest import approx

from minireg import SoftmaxRegression


def test_the_documented_defaults():
    model = SoftmaxRegression()
    assert (model.max_iter, model.patience, model.keep_path) == (10_000, 50, False)
    assert not model.verbose


def test_the_decision_function_of_two_classes_is_their_log_odds():
    z = SoftmaxRegression().fit(x, y).decision_function([0, 1])
    assert z == approx([-2.59229871456, -2.59229871456 + 0.584493336105])
