"""The losses, where the plain formulas fail. tests/test_properties.py has the rest."""

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from minireg.losses import logistic_loss, softmax_loss


def test_confident_rows_keep_their_digits():
    tiny, z = 2.86251858055e-20, np.array([45.0])
    assert logistic_loss(z, np.array([0]))[0] == 45
    assert_allclose(np.hstack(logistic_loss(z, np.array([1]))), [tiny, -tiny], 1e-10)
    value, gradient = softmax_loss(np.array([[0, 45.0]]), np.array([1]))
    assert_allclose([value, *gradient[0]], [tiny, tiny, -tiny], 1e-10)
    assert softmax_loss(np.array([[1, -np.inf, 1]]), np.array([0]))[0] == approx(np.log(2))
    with np.errstate(all="raise"):
        assert logistic_loss(20 * z, np.array([1]))[0] == 0
        assert 0 < logistic_loss(np.full(3, 720.0), np.ones(3))[0] < 1e-312
        assert softmax_loss(np.array([[0, 900.0]]), np.array([1]))[0] == 0


def test_a_probability_may_fade_to_nothing_without_a_warning():
    with np.errstate(all="raise"):
        value, _ = softmax_loss(np.array([[0, 740.0]] * 3), np.ones(3, dtype=int))
        binary_value, _ = logistic_loss(np.linspace(740, 744, 7), np.ones(7))
    assert 0 < value < 1e-320 and 0 < binary_value < 1e-320
