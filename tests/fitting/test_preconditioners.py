"""Each preconditioner, against the Hessian's definition."""

import numpy as np
import pytest
from common import hessian as by_definition
from common import table
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from strategies import numbers, tables

from minireg import sigmoid
from minireg.fitting.hessian import hessian, probabilities
from minireg.fitting.preconditioners import block_diagonal, diagonal, full, uncertain_rows
from minireg.fitting.problem import Problem

every_preconditioner = pytest.mark.parametrize(
    "preconditioner", [full, block_diagonal, diagonal]
)


@st.composite
def situations(draw):
    """A weighted problem, a point, its Hessian, and a vector shaped like a gradient."""
    X, y = draw(tables())
    K = draw(st.sampled_from([1, 2])) if y.max() == 1 else y.max() + 1
    w = draw(st.none() | numbers(len(y), 0.5, 3))
    problem = Problem(X, y, K, draw(st.sampled_from([0, 0.3, 20])), w)
    theta, g = draw(numbers((2, *problem.zeros().shape), -0.3, 0.3))
    return problem, theta, by_definition(X, theta, problem.l2, w), summing_to_zero(g)


def summing_to_zero(v):
    return v if v.ndim == 1 else v - v.mean(axis=1, keepdims=True)


@given(situations())
def test_each_preconditioner_inverts_its_part_of_the_hessian(situation):
    problem, theta, H, g = situation
    assert_allclose(hessian(problem, probabilities(problem, theta)), H, 1e-12, 1e-14)
    same_class = np.kron(np.ones((len(theta),) * 2), np.eye(problem.n_logits))
    for preconditioner, part in (
        (full, 1),
        (block_diagonal, same_class),
        (diagonal, np.eye(len(H))),
    ):
        right = np.linalg.lstsq(H * part, g.ravel(), rcond=1e-12)[0].reshape(g.shape)
        assert_allclose(
            preconditioner(problem, theta)(g), summing_to_zero(right), 1e-8, 1e-9
        )


@every_preconditioner
@given(tables(), st.sampled_from([3, 30, 300, 3000]), st.data())
def test_far_from_the_optimum_the_direction_is_finite_and_downhill(
    preconditioner, rows, size, data
):
    X, y = rows
    n_logits = 1 if y.max() == 1 else y.max() + 1
    problem = Problem(np.c_[X, X[:, 0], 0 * X[:, 0]], y, n_logits)
    theta = size * data.draw(numbers(problem.zeros().shape), label="theta / size")
    g = problem.objective()(theta)[1]
    move = preconditioner(problem, theta)(g)
    assert np.isfinite(move).all() and not move[-1].any()
    assert np.vdot(g, move) > 0 or abs(g).max() < 1e-14  # theta may be the optimum


@every_preconditioner
def test_a_separated_class_does_not_magnify_rounding(preconditioner):
    X, y = table(0)
    X, y = np.r_[np.c_[X, 0 * y], [[0, 0, 0, 1]]], np.r_[y, 2]
    problem, theta = Problem(X, y, 3), np.zeros((5, 3))
    theta[[0, -1], 2] = -200, 400
    g = problem.objective()(theta)[1]
    assert abs(preconditioner(problem, theta)(g)).max() < 100


@every_preconditioner
def test_each_preconditioner_undoes_the_columns_units(preconditioner):
    (X, y), units = table(0, K=3), np.array([[1], [1e-12], [1], [1e12]])
    moves = []
    for problem in Problem(X, y, 3), Problem(X * units[1:].T, y, 3):
        zeros = problem.zeros()
        moves.append(preconditioner(problem, zeros)(problem.objective()(zeros)[1]))
    assert_allclose(moves[1] * units, moves[0])


@pytest.mark.parametrize("preconditioner", [full, block_diagonal])
def test_along_a_direction_with_no_curvature_the_move_is_finite_and_downhill(
    preconditioner,
):
    problem = Problem(np.zeros((2, 1)), np.array([0, 1]), 1)
    assert 0 < preconditioner(problem, np.zeros(2))(np.array([0, 1.0]))[1] < np.inf


@pytest.mark.parametrize("l2", [0, 1e-3, 0.1, 1e6])
def test_skipping_confident_rows_loses_less_curvature_than_the_penalty_gives_each(l2):
    """With one logit the block is the whole Hessian, apart from any skipped rows."""
    X, theta = np.c_[[0, 0.1, -0.2] + [3] * 9], np.array([0.1, -2.5])
    M = block_diagonal(Problem(X, np.arange(12) % 2, 1, l2), theta)
    lost = by_definition(X, theta, l2) - np.linalg.inv([M(g) for g in np.eye(2)])
    rounding = 1e-12 * (1 + l2)
    assert -rounding < np.trace(lost) < 9 * l2 / 12 + rounding


def test_the_diagonal_leaves_the_weight_of_a_zero_column_as_it_is():
    problem = Problem(np.array([[0.0, 2], [0, -2]]), np.arange(2), 1)
    assert_allclose(diagonal(problem, np.zeros(3))(np.ones(3)), [4, 0, 1])


@pytest.mark.parametrize("l2_over_curvature, is_skipped", [(0.8, False), (1.25, True)])
def test_a_confident_row_is_skipped_once_it_adds_less_than_the_penalty(
    l2_over_curvature, is_skipped
):
    X, theta = np.c_[[4.0] * 3 + [0] * 9], np.array([-8.0, 2])
    l2 = l2_over_curvature * sigmoid(8) * sigmoid(-8)
    M = block_diagonal(Problem(X, np.zeros(12, dtype=int), 1, l2), theta)
    lost = by_definition(X, theta, l2) - np.linalg.inv([M(g) for g in np.eye(2)])
    assert (np.trace(lost) > 1e-9) == is_skipped


@pytest.mark.parametrize("n_uncertain, are_chosen", [(5, True), (95, False)])
def test_rows_are_skipped_only_if_most_of_them_can_be(n_uncertain, are_chosen):
    is_uncertain = np.arange(100) < n_uncertain
    rows = uncertain_rows(np.where(is_uncertain, 0.25, 1e-9), negligible=np.ones(100))
    assert_array_equal(np.arange(100)[rows], range(n_uncertain if are_chosen else 100))


@given(numbers(40, -12, 0))
def test_however_strong_the_penalty_the_rows_that_are_kept_have_most_of_the_curvature(
    powers,
):
    curvatures = 10**powers
    rows = uncertain_rows(curvatures, negligible=np.full(40, np.inf))
    assert curvatures[rows].sum() > 0.75 * curvatures.sum()


@every_preconditioner
def test_confidently_wrong_rows_do_not_send_the_step_nearly_infinitely_far(preconditioner):
    problem, theta = Problem(np.array([[-1.0], [1]]), np.array([1, 0]), 1), np.r_[0, 100.0]
    move = preconditioner(problem, theta)(problem.objective()(theta)[1])
    assert 100 < move[1] < 1e9
