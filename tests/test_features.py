"""Polynomial terms, one-hot rows, standardizing and splitting."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from common import seeds, x, y
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from minireg import mean_and_scale, one_hot, polynomial_features
from minireg import train_validation_test_split as split
from minireg.datasets import load_iris


@given(seeds, st.integers(1, 4), st.integers(1, 5))
def test_polynomial_terms_are_every_product_in_order(seed, n, degree):
    X = np.random.default_rng(seed).normal(size=(3, n))
    terms = [
        X[:, term].prod(axis=1)
        for size in range(1, degree + 1)
        for term in combinations_with_replacement(range(n), size)
    ]
    assert_allclose(polynomial_features(X, degree), np.transpose(terms))


def test_integers_do_not_wrap_around():
    assert polynomial_features([[70000]], 4)[0, -1] == 2.401e19


def test_one_hot():
    assert one_hot([2, 0], 4).tolist() == [[0, 0, 1, 0], [1, 0, 0, 0]]


@given(seeds)
def test_standardized_columns_have_mean_0_and_deviation_1(seed):
    X = np.c_[np.random.default_rng(seed).normal([0, 1e6], [1e-5, 9], (9, 2)), [0.1] * 9]
    mean, scale = mean_and_scale(X)
    Z = (X - mean) / scale
    assert_allclose([Z.mean(axis=0), Z.std(axis=0)], [[0, 0, 0], [1, 1, 0]], atol=1e-9)


@given(seeds, st.lists(st.integers(1, 40), min_size=2, max_size=5), st.booleans())
def test_a_split_uses_each_row_once_and_is_repeatable(seed, counts, stratify):
    labels = np.repeat(range(len(counts) + 1), [10, *counts])
    rows = np.arange(len(labels))
    parts, again = (split(rows, labels, stratify=stratify, seed=seed) for _ in range(2))
    assert sorted(np.concatenate([part for part, _ in parts])) == rows.tolist()
    for (part, its_labels), (same, _), share in zip(
        parts, again, [0.6, 0.2, 0.2], strict=True
    ):
        assert_array_equal(part, same)
        assert_array_equal(labels[part], its_labels)
        assert abs(len(part) - share * len(rows)) <= 1
        surplus = np.bincount(its_labels, minlength=len(counts) + 1) - share * np.bincount(
            labels
        )
        assert not stratify or abs(surplus).max() <= 2
    assert not stratify or set(parts[0][1]) == set(labels)


def test_a_test_share_of_zero_leaves_the_validation_part_intact():
    assert [len(labels) for _, labels in split(x, y, 0.25, 0)] == [9, 3, 0]


def test_the_classic_iris_split():
    iris = load_iris()
    _, (_, labels), _ = split(iris.X, np.unique(iris.y, return_inverse=True)[1], seed=1234)
    assert labels[:10].tolist() == [1, 0, 1, 2, 1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: polynomial_features(np.ones((1000, 100)), 9), "limit is"),
        (lambda: polynomial_features(x, 0), "degree is 0"),
        (lambda: polynomial_features(x, 2.5), "degree is 2.5"),
        (lambda: polynomial_features([1, 2], 2), "reshape"),
        (lambda: one_hot([0, -1], 2), "from 0 to 1"),
        (lambda: one_hot([0, 1], 10**10), "limit"),
        (lambda: split(x, y, 0.5, 0.5), "less than 1"),
        (lambda: split(x, y, 0.01), "empty"),
        (lambda: split(x, y[1:]), "lengths differ"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
