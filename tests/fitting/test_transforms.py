"""Better conditioned columns state the same problem."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from strategies import fewer_examples, numbers, tables, units

from minireg.features import mean_and_scale
from minireg.fitting.problem import Problem
from minireg.fitting.settings import Settings
from minireg.fitting.transforms import (
    centred,
    in_row_space,
    standardized,
    transform,
)
from minireg.objectives import logits


@fewer_examples
@given(st.integers(2, 6), st.integers(1, 250), st.sampled_from([(), (3,)]), st.data())
def test_centring_and_the_row_space_keep_the_logits_and_the_penalty(m, n, K, data):
    X = data.draw(numbers((m, n))) + data.draw(numbers(n, -9, 9))
    X *= data.draw(units(n, 2))
    Z, restore = in_row_space(X, 1) if n > 2 * m else centred(X)
    theta = data.draw(numbers((Z.shape[1] + 1, *K)))
    assert Z.shape == (m, m if n > 2 * m else n)
    assert_allclose(logits(X, restore(theta)), logits(Z, theta), atol=1e-9)
    assert_allclose((restore(theta)[1:] ** 2).sum(), (theta[1:] ** 2).sum())


@given(tables(), st.sampled_from([(), (3,)]), st.data())
def test_standardizing_keeps_the_logits(rows, K, data):
    m, n = rows[0].shape
    X = (rows[0] + data.draw(numbers(n, -9, 9))) * data.draw(units(n, 2))
    w, theta = data.draw(numbers(m, 1, 5)), data.draw(numbers((n + 1, *K)))
    Z, restore = standardized(X, *mean_and_scale(X, w))
    assert_allclose([w @ Z / w.sum(), w @ Z**2 / w.sum()], [[0] * n, [1] * n], atol=1e-12)
    assert_allclose(logits(X, restore(theta)), logits(Z, theta), atol=1e-11)


def test_an_outlier_does_not_move_the_centre():
    X = np.c_[1000 + np.arange(101.0), np.full(101, 0.1)]
    X[[0, -1], 0] = -1e3, 1e15
    assert_array_equal(centred(X)[0], X - [1050, 0.1])


@pytest.mark.parametrize("shift, kept", [(0, 1), (30, 1), (500, 0), (-30, 1), (-500, 0)])
def test_columns_within_their_own_width_of_zero_are_not_copied(shift, kept):
    X = np.c_[np.arange(-50.0, 51) + shift, np.zeros(101)]
    assert (centred(X)[0] is X) == kept


@pytest.mark.parametrize("m", [20, 255, 256, 1500])
def test_each_centre_is_near_its_columns_median(m):
    X = 1e9 + np.c_[range(m), range(m, 0, -1), np.random.default_rng(0).permutation(m)]
    assert_allclose((centred(X)[0] < 0).mean(axis=0), 0.5, atol=0.15)


def test_the_row_space_keeps_small_columns_beside_huge_ones():
    random = np.random.default_rng(0)
    X = np.c_[random.normal(size=(5, 40)), 1e13 * random.normal(size=5)]
    Z, restore = in_row_space(X, 1)
    theta = np.r_[0, 0, random.normal(size=4)]  # nothing along the huge direction
    assert_allclose(logits(X, restore(theta)), logits(Z, theta), atol=1e-9)


@pytest.mark.parametrize(
    "n, rank, l2, width",
    [
        (11, 3, 0, 3),  # collinear columns are left out
        (12, 3, 0, 12),
        (18, 12, 1, 18),
        (30, 12, 0, 12),  # the row space
        (30, 12, 1, 12),
        (30, 3, 1, 12),
        (30, 3, 0, 30),  # where it would have directions that are only rounding
    ],
)
def test_the_solver_gets_fewer_columns_wherever_that_is_safe(n, rank, l2, width):
    random = np.random.default_rng(0)
    X = random.normal(size=(12, rank)) @ random.normal(size=(rank, n))
    transformed = transform(Problem(X, np.arange(12) % 2, 1, l2), Settings(l2), ["x"] * n)
    assert transformed.problem.X.shape == (12, width)


@pytest.mark.parametrize("m, n", [(2, 5), (3, 7), (1, 40), (5, 11)])
def test_the_row_space_of_a_table_that_is_only_just_wide_keeps_the_logits(m, n):
    X = np.random.default_rng(0).normal(size=(m, n))
    Z, restore = in_row_space(X, 1)
    assert_allclose(logits(X, restore(np.ones(m + 1))), logits(Z, np.ones(m + 1)))
