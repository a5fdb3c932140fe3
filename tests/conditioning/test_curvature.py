"""Each grade of curvature against the Hessian's definition, and the choice between them."""

import numpy as np
import pytest
from common import hessian, seeds, table, tables
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from minireg import numerical_gradient
from minireg.conditioning import budget, easier_columns
from minireg.conditioning.curvature import by_class, diagonal, gram, inverse_root, whole
from minireg.objectives import logits
from minireg.problem import Problem


@st.composite
def situations(draw):
    """A weighted problem, a point, its Hessian, and a vector shaped like a gradient."""
    (X, y), random = draw(tables), np.random.default_rng(draw(seeds))
    K = draw(st.sampled_from([1, 2])) if y.max() == 1 else y.max() + 1
    w = draw(st.sampled_from([None, random.uniform(0.5, 3, len(y))]))
    problem = Problem(X, y, K, draw(st.sampled_from([0, 0.3, 20])), w)
    theta, g = random.uniform(-0.3, 0.3, (2, *problem.zeros().shape))
    return problem, theta, hessian(X, theta, problem.l2, w), centred(g)


def centred(v):
    return v if v.ndim == 1 else v - v.mean(axis=1, keepdims=True)


@given(situations())
def test_the_hessian_is_the_slope_of_the_gradient(situation):
    problem, theta, H, g = situation
    slope = numerical_gradient(lambda t: np.vdot(problem.objective()(t)[1], g), theta)
    assert_allclose(H @ g.ravel(), slope.ravel(), atol=1e-8)


@given(situations())
def test_each_grade_inverts_its_part_of_the_hessian(situation):
    problem, theta, H, g = situation
    same_class = np.kron(np.ones((len(theta),) * 2), np.eye(problem.n_logits))
    for grade, part in (whole, 1), (by_class, same_class), (diagonal, np.eye(len(H))):
        right = np.linalg.lstsq(H * part, g.ravel(), rcond=1e-12)[0].reshape(g.shape)
        divide = grade(problem, theta)
        assert_allclose(divide(g), centred(right), 1e-8, 1e-9)
        assert_allclose(divide(g + (g.ndim == 2)), divide(g), 1e-8, 1e-9)


@pytest.mark.parametrize("grade", [whole, by_class, diagonal])
@pytest.mark.parametrize("K", [1, 3])
@given(seed=seeds, size=st.sampled_from([30, 300, 3000]))
def test_far_from_the_optimum_the_direction_is_still_finite_and_downhill(
    grade, K, seed, size
):
    X, y = table(seed, K=max(K, 2))
    problem = Problem(np.c_[X, X[:, 0], 0 * X[:, 0]], y, K)
    theta = size * np.random.default_rng(seed).normal(size=problem.zeros().shape)
    g = problem.objective()(theta)[1]
    move = grade(problem, theta)(g)
    assert 0 < np.vdot(g, move) < 1e5 and not move[-1].any()


@pytest.mark.parametrize("grade", [whole, by_class, diagonal])
def test_a_separated_class_does_not_magnify_rounding(grade):
    X, y = table(0)
    X, y = np.r_[np.c_[X, 0 * y], [[0, 0, 0, 1]]], np.r_[y, 2]
    problem, theta = Problem(X, y, 3), np.zeros((5, 3))
    theta[[0, -1], 2] = -200, 400
    g = problem.objective()(theta)[1]
    assert abs(grade(problem, theta)(g)).max() < 100


@pytest.mark.parametrize("grade", [whole, by_class, diagonal])
def test_each_grade_undoes_the_columns_units(grade):
    (X, y), units = table(0, K=3), np.array([[1], [1e-12], [1], [1e12]])
    moves = []
    for problem in Problem(X, y, 3), Problem(X * units[1:].T, y, 3):
        moves.append(
            grade(problem, problem.zeros())(problem.objective()(problem.zeros())[1])
        )
    assert_allclose(moves[1] * units, moves[0])


def test_a_matrix_past_mending_falls_back_on_its_diagonal():
    assert_array_equal(inverse_root(np.array([[16, 1e9], [1e9, 1]])), np.diag([0.25, 1]))


def test_gram_counts_every_row_once_across_batches():
    X = np.random.default_rng(0).uniform(size=(1501, 120))
    rows = np.c_[np.ones(1501), X]
    assert_allclose(gram(X, X[:, 0]), rows.T * X[:, 0] @ rows)


@pytest.mark.parametrize("shortfall", [0, 1e-12, 1e-6, 1e-2])
def test_the_ridge_is_little_more_than_a_singular_matrix_needs(shortfall):
    H = np.array([[4.0, 2 + 2 * shortfall], [2 + 2 * shortfall, 1]])
    root = inverse_root(H.copy())
    factor = np.linalg.inv(root)
    assert_allclose(factor @ factor.T, H, 10 * shortfall + 1e-12)


@given(seeds, st.integers(2, 6), st.integers(1, 250), st.sampled_from([(), (3,)]))
def test_easier_columns_keep_the_logits_and_the_penalty(seed, m, n, K):
    random = np.random.default_rng(seed)
    X = (random.normal(size=(m, n)) + random.normal(size=n)) * 10 ** random.uniform(
        -2, 2, n
    )
    Z, restore = easier_columns(Problem(X, np.zeros(m, int), 1))
    theta = random.normal(size=(Z.shape[1] + 1, *K))
    assert Z.shape == (m, m if n > 2 * m else n)
    assert_allclose(logits(X, restore(theta)), logits(Z, theta), atol=1e-9)
    assert_allclose((restore(theta)[1:] ** 2).sum(), (theta[1:] ** 2).sum())


def test_centring_shrugs_off_outliers_and_leaves_centred_columns_uncopied():
    X = np.c_[np.arange(101.0), np.full(101, 0.1)]
    X[[0, -1], 0] = -1e3, 1e15
    assert_array_equal(easier_columns(Problem(X, None, 1))[0], X - [50, 0.1])
    for shift, kept in (0, True), (26, False), (24, True), (-24, True), (-26, False):
        centred = X - [50 + shift, 0.1]
        assert (easier_columns(Problem(centred, None, 1))[0] is centred) == kept


@given(seeds, st.integers(20, 1500))
def test_each_centre_is_near_its_columns_median(seed, m):
    X = 1e9 + np.random.default_rng(seed).permutation(m)[:, None]
    assert 0.25 < (easier_columns(Problem(X, None, 1))[0] < 0).mean() < 0.75


def test_rotating_keeps_small_columns_beside_huge_ones():
    random = np.random.default_rng(0)
    X = np.c_[random.normal(size=(5, 40)), 1e13 * random.normal(size=5)]
    Z, restore = easier_columns(Problem(X, None, 1))
    theta = np.r_[0, 0, random.normal(size=4)]  # nothing along the huge direction
    assert_allclose(logits(X, restore(theta)), logits(Z, theta), atol=1e-9)


@given(seeds, st.integers(5500, 7000), st.sampled_from([1, 3]), st.booleans())
def test_batches_add_up_to_the_whole_objective(seed, m, K, weighted):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(m, 2)), random.integers(max(K, 2), size=m)
    problem = Problem(X, y, K, 30.0, random.uniform(0.1, 3, m) if weighted else None)
    theta = random.normal(size=problem.zeros().shape)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "CACHE", 1100)
        value, gradient = budget.batched_objective(problem)(theta)
    assert_allclose(value, problem.objective()(theta)[0], rtol=1e-13)
    assert_allclose(gradient, problem.objective()(theta)[1], rtol=0, atol=1e-13)


@pytest.mark.parametrize("m, rows", [(5499, [5499]), (5600, [550] * 10 + [100])])
def test_only_a_table_ten_times_the_cache_is_batched(monkeypatch, m, rows):
    seen = []
    monkeypatch.setattr(budget, "CACHE", 1100)
    monkeypatch.setattr(Problem, "objective", lambda part: seen.append(len(part.y)))
    budget.batched_objective(Problem(np.ones((m, 2)), np.zeros(m, int), 1))
    assert seen == rows


@pytest.mark.parametrize("K", [1, 3])
def test_standards_are_fractions_and_stricter_on_a_small_table(K):
    small, large = (
        np.array(budget.standards(Problem(np.ones((m, 10)), None, K))) for m in (500, 5000)
    )
    assert np.all((0 < small) & (small < large) & (large < 1))


def test_the_sample_grows_until_it_is_the_whole_table(monkeypatch):
    monkeypatch.setattr(budget, "whole", lambda problem, theta: len(problem.y))
    problem = Problem(np.ones((100_000, 9)), np.zeros(100_000, int), 1)
    rows = [budget.measure(problem, None, k, 99, False)[0] for k in range(9)]
    assert rows == sorted(set(rows)) and rows[0] < 2000 and rows[-1] == 100_000


def test_a_sample_keeps_the_penalty_in_proportion_and_misses_no_column():
    X, y = table(0, m=992)
    problem = Problem(np.c_[X, 0 * y], y, 1, l2=5)
    sample = budget.some_rows(problem, 100)
    assert len(np.unique(sample.X[:, 0])) > 95 and len(sample.y) == 100 and sample.l2 == 0.5
    assert budget.some_rows(problem, 501) is problem
    rare = Problem(np.c_[X, np.eye(1000, 20)], y, 1)
    assert budget.some_rows(rare, 100) is rare


@pytest.mark.parametrize(
    "m, n, K, taken, in_doubt, grade",
    [
        (100, 5, 3, 0, False, "whole"),
        (100_000, 20, 1, 0, False, "whole"),
        (2000, 60, 10, 10, False, "by_class"),
        (2000, 60, 10, 400, False, "whole"),
        (2000, 500, 1, 0, False, "diagonal"),
        (2000, 500, 1, 100, False, "whole"),
        (2000, 500, 3, 0, True, "by_class"),
        (1100, 2100, 1, 10**6, True, "diagonal"),
    ],
)
def test_a_dear_grade_waits_until_it_has_been_earned(
    monkeypatch, m, n, K, taken, in_doubt, grade
):
    for name in "whole", "by_class", "diagonal":
        monkeypatch.setattr(budget, name, lambda problem, theta, name=name: name)
    problem = Problem(np.ones((m, n)), np.zeros(m, int), K)
    chosen, due = budget.measure(problem, problem.zeros(), 0, taken, in_doubt)
    assert chosen == grade and due > taken
