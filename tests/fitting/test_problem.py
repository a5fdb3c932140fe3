"""A problem's sizes, and its objective when the table is taken in parts."""

from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from numpy.testing import assert_allclose

from minireg import linear_objective
from minireg.fitting.problem import Problem, polynomial_terms


@pytest.mark.parametrize("K, weighted", [(1, True), (3, False)])
def test_a_large_tables_parts_add_up_to_the_whole_objective(K, weighted):
    random, m = np.random.default_rng(0), 9001
    X, y = random.uniform(-1, 1, size=(m, 200)), random.integers(max(K, 2), size=m)
    w = random.uniform(0.1, 3, m) if weighted else None
    problem = Problem(X, y, K, 30.0, w)
    theta = random.normal(size=problem.zeros().shape)
    value, gradient = linear_objective(problem.loss, X, y, 30.0, w)(theta)
    assert_allclose(problem.objective()(theta)[0], value, rtol=1e-13)
    assert_allclose(problem.objective()(theta)[1], gradient, rtol=0, atol=1e-13)


@pytest.mark.parametrize("n_logits, n_classes", [(1, 2), (2, 2), (5, 5)])
def test_a_problem_counts_its_classes_terms_and_parameters(n_logits, n_classes):
    problem = Problem(np.zeros((9, 3)), np.arange(9) % 2, n_logits)
    assert (problem.n_classes, problem.n_terms) == (n_classes, 4)
    assert problem.n_parameters == problem.zeros().size == 4 * n_logits


def test_a_problem_cannot_be_changed_under_the_sums_that_it_remembers():
    problem = Problem(np.zeros((2, 1)), np.arange(2), 1)
    with pytest.raises(FrozenInstanceError):
        problem.sample_weight = np.ones(2)


def test_the_terms_of_degree_1_are_x_itself_and_not_a_copy():
    X = np.ones((3, 2))
    assert polynomial_terms(X, degree=1, n_logits=1) is X
