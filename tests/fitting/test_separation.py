"""Complete and quasi-complete separation are found, and nothing else is called so."""

import numpy as np
import pytest
from common import model_for, v, x, y
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import numbers, rotations, tables, units

from minireg import (
    ConvergenceWarning,
    LogisticRegression,
    SeparationWarning,
    SoftmaxRegression,
)
from minireg.datasets import load_iris
from minireg.fitting.directions import logit_variance, nearest_direction, split_directions
from minireg.fitting.problem import Problem
from minireg.fitting.separation import (
    find_separation,
    has_separated_rare_class,
    terms_that_separate_alone,
)


def is_separated(*arguments, **options):
    return find_separation(*arguments, **options) is not None


def candidate_direction(problem, possible, theta):
    G = logit_variance(problem, among=np.ones_like(possible))
    return nearest_direction(
        problem, theta, split_directions(problem, possible, G).free, G, ~possible
    )


def fit_separated(model, X, labels):
    with pytest.warns(SeparationWarning, match="l2 > 0") as caught:
        model.fit(X, labels)
    assert len(caught) == 1 and caught[0].filename == __file__
    assert np.isfinite(model.coef_).all() and not model.result_.converged
    errors, note = model.summary().standard_errors, model.summary().note
    assert (errors is None or np.isnan(errors).any()) and "separated" in note
    return model


@pytest.mark.parametrize("Model", [LogisticRegression, SoftmaxRegression])
@pytest.mark.parametrize("solver", ["cg", "gd"])
def test_complete_and_quasi_complete_separation_are_both_found(Model, solver):
    assert fit_separated(Model(solver=solver, max_iter=900), x, x > 5).score(x, x > 5) == 1
    fit_separated(
        Model(solver=solver, max_iter=900), [0, 0, 0, 0, 1, 1], [0, 1, 0, 1, 1, 1]
    )


def test_one_separated_class_of_three_is_found():
    iris = load_iris()
    assert (
        fit_separated(SoftmaxRegression(), iris.X, iris.y).score(iris.X, iris.y)
        == 148 / 150
    )


@given(st.integers(1, 30), st.integers(2, 4), st.data())
def test_labels_made_by_a_linear_rule_are_separated(n, K, data):
    X = data.draw(numbers((20, n)), label="X")
    z = X @ data.draw(numbers((n, K)), label="weights")
    labels, (second, first) = z.argmax(axis=1), np.sort(z)[:, -2:].T
    is_clear = first - second > 1e-6  # a row on the boundary could have either label
    X, labels = X[is_clear], labels[is_clear]
    assume(len(set(labels)) > 1)
    X = (X + 3) * data.draw(units(n, 5), label="units")
    assert fit_separated(model_for(labels), X, labels).score(X, labels) == 1


@given(tables(), st.data())
def test_a_category_that_lacks_a_class_is_separated_however_the_columns_are_mixed(
    rows, data
):
    X, labels = rows
    extra = data.draw(st.lists(st.integers(0, labels.max() - 1), min_size=1, max_size=3))
    X = np.block([[X, 0 * X[:, :1]], [X[: len(extra)], np.ones((len(extra), 1))]])
    mixed = X @ data.draw(rotations(X.shape[1]), label="rotation") * 100 + 7
    fit_separated(model_for(labels), mixed, np.r_[labels, extra])


@given(tables(), st.sampled_from([30, 1e3, 1e6]))
def test_a_row_far_from_the_boundary_is_no_separation(data, distance):
    X, labels = data
    far = distance * X[:1]
    model = model_for(labels).fit(X, labels)
    assert model.fit(np.r_[X, far], np.r_[labels, model.predict(far)]).result_.converged


def test_a_narrow_overlap_or_a_penalty_is_no_separation():
    assert (
        LogisticRegression()
        .fit(np.r_[x, [[5 - 1e-4]]], [0] * 6 + [1] * 7)
        .result_.converged
    )
    assert LogisticRegression(1e-6).fit(x, x > 5).result_.converged
    assert LogisticRegression().fit(x, y).result_.converged


def heavy_tailed(seed):
    """Few rows, many ties and huge entries: the hardest tables to judge."""
    random = np.random.RandomState(seed)
    m, n, K = random.randint(8, 25), random.randint(1, 4), random.randint(2, 5)
    X = np.round(np.exp(random.choice([1, 3]) * random.normal(size=(m, n))))
    X *= random.rand(m, n) < random.choice([0.4, 1], n)
    z = np.log1p(X) @ random.normal(size=(n, K)) + random.gumbel(size=(m, K))
    return X, np.r_[range(K), z.argmax(axis=1)[K:]]


@pytest.mark.parametrize(
    "seed", [241, 262, 487, 753, 789, 910, 921, 1141, 1596, 1677, 1841]
)
def test_rows_that_are_only_far_from_the_boundary_do_not_hide_separation(seed):
    """A linear program finds each of these separated."""
    X, labels = heavy_tailed(seed)
    fit_separated(model_for(labels), X, labels)


def problem_of(rows, labels, n_logits=1):
    return Problem(np.array(rows, dtype=float), np.array(labels), n_logits)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize("K", [1, 2])
def test_the_candidate_direction_is_the_nearest_with_zero_margins_where_in_doubt(unit, K):
    """Either class is possible in the first three rows, which lie on the line x1 = x2."""
    rows = np.array([[0, 0, 0], [1, 1, 0], [3, 3, 0], [0, 1, 0], [0, 2, 0.0]])
    problem = problem_of(rows * [unit, 1, 1], [0, 1, 0, 1, 1], K)
    possible = np.array([[1, 1]] * 3 + [[0, 1]] * 2, dtype=bool)
    theta = np.array([1, 2 / unit, 7, 0])  # its logits are 1, 10, 28, 8 and 15
    theta = theta if K == 1 else np.c_[theta, 2 * theta]
    margin = problem.margins(candidate_direction(problem, possible, theta))[:, 0]
    assert margin == pytest.approx(np.array([0, 0, 0, 1, 2]) * (8 + 2 * 15) / 5, abs=1e-9)


def test_a_direction_that_harms_a_row_proves_nothing():
    """theta rules out a class in the last two rows, but the last is on the wrong side."""
    problem = problem_of([[0], [0], [1], [-1e-4]], [0, 1, 1, 1])
    assert not is_separated(problem, np.array([0, 30.0]))
    assert not is_separated(
        problem_of([[0], [0], [1], [-1e-7]], [0, 1, 1, 0]), np.r_[0, 1.0]
    )
    far = problem_of([[0, 0], [0, 0], [1, 0], [-1, 1], [0, 1], [0, 1]], [0, 1, 1, 1, 0, 1])
    assert not is_separated(far, np.array([0, 30.0, 60]))


def test_positive_margins_prove_separation_however_small_and_however_rough_the_fit():
    problem = problem_of([[-1], [1]], [0, 1])
    assert is_separated(problem, np.array([0, 0.1]), finished=False)
    assert not is_separated(problem_of([[-1], [1], [2]], [0, 1, 0]), np.array([0, 0.1]))


def separated_by_two_terms():
    """Both classes lie along the line x1 = x2, and class 1 also above it."""
    rows = [[0, 0], [0, 0], [2, 2], [2, 2], [0.5, 1.5]]
    return problem_of(rows, [0, 1, 0, 1, 1]), np.array([0, -30.0, 30.0])


def test_the_search_for_quasi_complete_separation_needs_a_finished_fit():
    problem, theta = separated_by_two_terms()
    assert is_separated(problem, theta) and not is_separated(problem, theta, finished=False)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_column_whose_rows_are_all_ruled_out_may_still_pull_both_ways(unit):
    """Column 2 is 0 in the first four rows, but each way it harms one of the last two."""
    rows = [[0, 0], [0, 0], [1, 0], [1, 0], [-20, unit], [40, unit]]
    problem = problem_of(rows, [0, 1, 0, 1, 0, 1])
    assert not is_separated(problem, np.array([0, 1, 5 / unit]))


def test_with_validation_rows_separable_classes_need_no_warning():
    result = LogisticRegression().fit(x, x > 5, (x, x > 5)).result_
    assert result.status == "converged" and "every training row" in result.reason


@pytest.mark.parametrize("solver", ["cg", "gd"])
def test_max_iter_bounds_the_search_for_separation_too(solver, monkeypatch):
    monkeypatch.setattr(np.linalg, "eigh", None)  # the expensive part of the search
    X, labels = np.r_[x, [[900]]], np.r_[y, 1]
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = LogisticRegression(solver=solver, max_iter=3).fit(X, labels)
    assert model.result_.status == "max_iter" and "converge" in model.summary().note


def test_rare_classes_among_a_hundred_are_found_to_be_separated():
    random = np.random.default_rng(0)
    X = random.normal(size=(1000, 20))
    z = 0.7 * X @ random.normal(size=(20, 100))
    y = (z + random.gumbel(size=z.shape)).argmax(axis=1)
    with pytest.warns(SeparationWarning):
        model = SoftmaxRegression().fit(X, y)
    assert np.isfinite(model.coef_).all() and model.score(X, y) > 0.8


def test_a_rare_class_whose_rows_recur_in_another_is_not_called_separated():
    rows = np.random.default_rng(0).normal(size=(200, 20))
    X, y = np.vstack([rows, rows]), np.r_[np.arange(200) // 4, np.arange(200) % 50]
    assert not has_separated_rare_class(Problem(X, y, n_logits=50))


@pytest.mark.parametrize("n_classes, n_columns", [(3, 400), (60, 20)])
def test_a_rare_class_that_a_plane_cuts_off_is_found(n_classes, n_columns):
    X = np.random.default_rng(0).normal(size=(1500, n_columns))
    y = 1 + np.arange(1500) % (n_classes - 1)
    X[:3, 0], y[:3] = 10, 0
    assert has_separated_rare_class(Problem(X, y, n_classes))


@pytest.mark.parametrize(
    "n_rare, n_classes, is_found",
    [(5, 3, True), (6, 3, False), (20, 3, False), (5, 2, False)],
)
def test_the_shortcut_is_for_a_class_of_fewer_rows_than_terms_among_several(
    n_rare, n_classes, is_found, monkeypatch
):
    """Class 0 is separated every time, and there are six terms."""
    monkeypatch.setattr("minireg.fitting.separation.MANY_PARAMETERS", 0)
    X = np.random.default_rng(0).normal(size=(200, 5))
    labels = 1 + np.arange(200) % (n_classes - 1)
    X[:n_rare, 0], labels[:n_rare] = 10, 0
    assert has_separated_rare_class(Problem(X, labels, n_classes)) == is_found


def test_a_small_fit_takes_no_shortcut():
    assert not has_separated_rare_class(problem_of([[0], [1], [2]], [0, 1, 2], 3))


def test_positive_margins_prove_separation_among_three_classes_too():
    problem, theta = problem_of(np.eye(3), [0, 1, 2], 3), np.eye(4, 3, -1)
    assert is_separated(problem, theta, finished=False)


@pytest.mark.parametrize("limit, is_searched", [(4, True), (3, True), (2, False)])
def test_the_search_is_made_up_to_its_limit_on_parameters(limit, is_searched, monkeypatch):
    monkeypatch.setattr("minireg.fitting.separation.MAX_PARAMETERS", limit)
    assert is_separated(*separated_by_two_terms()) == is_searched
    rare_level = problem_of([[0, 0], [0, 0], [1, 0]], [0, 1, 1])
    assert is_separated(rare_level, np.array([0, 30.0, 0]))  # at any size


@pytest.mark.parametrize("spoiled", [[0, 1e-12], [0.01, 30]])
def test_a_direction_that_rounding_has_spoiled_proves_nothing(spoiled, monkeypatch):
    """One is next to nothing, and the other narrows a margin that it should leave alone."""
    monkeypatch.setattr(
        "minireg.fitting.directions.nearest_direction", lambda *_: np.array(spoiled)
    )
    assert not is_separated(problem_of([[0], [0], [1]], [0, 1, 1]), np.array([0, 30.0]))


@pytest.mark.parametrize("seed", range(4))
def test_separation_is_found_between_rows_of_very_different_sizes(seed):
    """Two classes are populations, and two are growth rates, over the same few years."""
    random = np.random.default_rng(seed)
    labels = np.arange(400) % 4
    populations = random.lognormal(15, 2, (400, 1)) * random.normal(1, 0.02, (400, 6))
    X = np.where(labels[:, None] % 2, random.normal(1.5, 2, (400, 6)), populations)
    fit_separated(SoftmaxRegression(), X, labels)


@pytest.mark.parametrize(
    "X, labels, names",
    [
        (np.c_[v, y, x], y, "'x2'"),  # a copy of the labels
        (np.c_[x, v, x == 3], y, "'x3'"),  # a rare level
        (np.c_[x, x != 3, v], y, "'x2'"),  # the same, coded the other way
        (np.c_[x, v, x + (x == 3)], y, "'x1', 'x3'"),
        (np.c_[x, v], (2 * x + v)[:, 0] > 12, "'x1', 'x2'"),
        (load_iris().X, load_iris().y, "'x3', 'x4'"),  # either petal tells setosa apart
    ],
)
def test_the_warning_names_the_terms_that_separate(X, labels, names):
    with pytest.warns(SeparationWarning, match=f"The terms that separate: {names}\\."):
        model_for(labels).fit(X, labels)


def test_a_long_list_of_terms_is_cut_short():
    with pytest.warns(SeparationWarning, match="'x10' and 20 more"):
        LogisticRegression().fit(np.tile(x, 30), x > 5)


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(0, 2)), max_size=6))
def test_a_term_separates_alone_if_a_threshold_in_it_cuts_a_class_off(rows):
    values, labels = np.array([*rows, (0, 0), (0, 1), (0, 2)]).T
    cuts_off = any(
        (sign * values[labels == k]).max() <= (sign * values[labels != k]).min()
        for k in range(3)
        for sign in (1, -1)
    )
    problem = problem_of(values[:, None], labels, 3)
    assert bool(terms_that_separate_alone(problem.X, problem)) == (
        cuts_off and values.any()
    )


@pytest.mark.parametrize("tiny", [1e-4, 1e-6, 1e-9])
def test_separation_is_found_where_half_of_a_columns_entries_are_tiny(tiny):
    X = np.c_[[0, tiny, tiny, 2 * tiny, 1, 0, 1, 0, 0], np.arange(9) == 8]
    mixed = 100 * X @ [[-1, 3e-5], [3e-5, 1]] + 7
    fit_separated(LogisticRegression(), mixed, [0, 0, 0, 0, 0, 0, 1, 1, 0])


def with_far_rows(seed, n_classes, n_columns, degree, n_far):
    """The classes overlap in the other rows, so no row that is added can separate them."""
    random = np.random.RandomState(seed)
    X, labels = random.normal(0, 5, (120, n_columns)), random.randint(n_classes, size=120)
    X[:n_far] = 10 ** random.uniform(1 + 8 / degree, 1 + 11.5 / degree)
    return X, labels


@pytest.mark.parametrize("n_far", [1, 2, 3])
@pytest.mark.parametrize("n_columns, degree", [(1, 3), (1, 5), (2, 2), (2, 3)])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_powers_of_a_far_row_do_not_pass_for_separation(
    n_classes, n_columns, degree, n_far
):
    """The fit converges, or it is refused with its cause and remedy."""
    for seed in range(12):
        X, labels = with_far_rows(seed, n_classes, n_columns, degree, n_far)
        try:
            assert model_for(labels, degree=degree).fit(X, labels).result_.converged
        except ValueError as error:
            assert "rounding" in str(error).lower() and "take logs" in str(error)


@pytest.mark.parametrize("seed", range(10))
def test_a_rare_level_still_separates_beside_the_powers_of_a_far_row(seed):
    X, labels = with_far_rows(seed, n_classes=2, n_columns=1, degree=5, n_far=1)
    is_rare = np.arange(len(X)) == 0
    fit_separated(LogisticRegression(degree=5), np.c_[X, is_rare], labels)
