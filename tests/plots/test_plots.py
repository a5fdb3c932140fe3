import pickle
import warnings
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from common import rosenbrock, table, x, y
from numpy.testing import assert_allclose

from minireg import (
    LogisticRegression,
    SoftmaxRegression,
    cross_validate,
    learning_curve,
    minimize,
    plots,
    sigmoid,
    softmax,
)
from minireg.datasets import Dataset, load_microchips


@pytest.fixture(autouse=True)
def drawn_and_closed():
    yield
    for number in plt.get_fignums():
        plt.figure(number).draw_without_rendering()  # where bad text would raise
    plt.close("all")


def boundary_points(ax):
    lines = [c for c in ax.collections if not len(getattr(c, "get_sizes", list)())]
    return np.vstack([path.vertices for line in lines for path in line.get_paths()])


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_curved_boundary_is_where_the_model_is_undecided():
    chips = load_microchips()
    X = chips.X * [1, 3] + [0, 5]  # so that a transposed grid would show
    model = LogisticRegression(1, degree=4, standardize=True).fit(X, chips.y)
    points = boundary_points(plots.plot_boundary(model, X, chips.y))
    assert len(points) > 100
    assert_allclose(model.predict_proba(points), 0.5, atol=0.002)


def test_a_slice_holds_the_other_columns_where_it_says():
    X, labels = table(0, K=3)
    model = SoftmaxRegression().fit(X, labels, feature_names=["a", "b", "c"])
    ax, held = plots.plot_boundary(model, X, labels, columns=["c", "a"]), np.median(X[:, 1])
    assert f"b = {held:.4g}" in ax.get_title() and ax.get_xlabel() == "c"
    c, a = boundary_points(ax).T
    p = np.sort(model.predict_proba(np.c_[a, 0 * a + held, c]))
    assert_allclose(p[:, -1], p[:, -2], atol=0.01)


def test_names_appear_as_typed():
    (X, numbers), names = table(0, n=2), [r"$\nosuch$", "_id"]
    labels = np.array(names)[numbers]
    model = LogisticRegression().fit(X, labels, feature_names=names)
    for ax in (
        plots.plot_data(X, labels, feature_names=names),
        plots.plot_boundary(model, X, labels),
        plots.plot_coefficient_paths(model, X, labels, [0, 1], feature_names=names),
    ):
        assert legend_of(ax) == names
        ax.legend(loc="upper left")
        assert legend_of(ax) == names
        ax.figure.legend()  # matplotlib's own route must not choke on them either
        copy = pickle.loads(pickle.dumps(ax))
        assert copy.legend().axes is copy and legend_of(copy) == names


def test_side_by_side_boundaries_are_refitted():
    X, labels = table(0, n=2)
    panels = plots.plot_boundaries(LogisticRegression(), X, labels, [0, 20])
    for l2, ax in zip([0, 20], panels, strict=True):
        assert f"l2 = {l2}:" in ax.get_title()
        p = LogisticRegression(l2).fit(X, labels).predict_proba(boundary_points(ax))
        assert_allclose(p, 0.5, atol=1e-6)


def test_curves_mark_their_best_point():
    model = LogisticRegression().fit(x, y, validation=(x[:7], y[:7]))
    *_, watched, star = plots.plot_learning_curves(model).lines
    assert (
        star.get_xdata() == [watched.get_ydata().argmin()] == [model.result_.best_iteration]
    )
    search = cross_validate(model, x, y, [0.1, 10, 1000], folds=3)
    assert plots.plot_validation_curve(search).lines[-1].get_xdata() == [search.best_l2]


def test_every_plot_draws_on_the_axes_given_and_returns_them():
    model, runs = (
        LogisticRegression().fit(x, y),
        {"cg": minimize(rosenbrock, [0, 0], keep_path=True)},
    )
    for plot, arguments in [
        (plots.plot_data, table(0)),
        (plots.plot_boundary, (model, x, y)),
        (plots.plot_learning_curves, [model.result_]),
        (plots.plot_validation_curve, [cross_validate(model, x, y, [1, 2])]),
        (plots.plot_coefficient_paths, (model, x, y)),
        (plots.plot_paths, (rosenbrock, runs)),
        (plots.plot_convergence, [runs]),
        (plots.plot_roc, (model, x, y)),
        (plots.plot_calibration, (model, x, y)),
    ]:
        _, (ax, other) = plt.subplots(2)
        assert plot(*arguments, ax=ax) is ax and ax.has_data() and not other.has_data()
        entries = legend_of(ax)
        ax.legend(loc="upper left")
        assert entries and legend_of(ax) == entries
    assert len(plt.get_fignums()) == 9


def test_a_run_that_blows_up_does_not_dwarf_the_picture():
    def bowl(t):
        return t @ t, 2 * t

    runs = {"gd": minimize(bowl, [1, 2], "gd", learning_rate=1.2, keep_path=True)}
    assert abs(np.array(plots.plot_paths(bowl, runs).axis())).max() < 30
    assert 1e6 < plots.plot_convergence(runs).get_ylim()[1] < 1e10


def test_ten_classes_have_ten_colours_and_a_long_legend_is_counted():
    X, labels = np.c_[np.arange(40), np.arange(40) % 3], np.arange(40) // 4
    ax = plots.plot_boundary(SoftmaxRegression(1).fit(X, labels), X, labels)
    assert len({tuple(c.get_facecolor()[0]) for c in ax.collections[-10:]}) == 10
    assert len(np.unique(ax.images[0].get_array()[..., :3].reshape(-1, 3), axis=0)) == 10
    moved = plots.plot_data(X, np.arange(40) // 2).legend(loc="upper left")
    assert moved.get_title().get_text() == f"{len(moved.get_texts())} of 20"


def test_a_function_is_drawn_as_a_model_is():
    X, labels = table(0, n=2)
    ax = plots.plot_boundary(
        lambda X: sigmoid(1 - X**2 @ [1, 4]), X, labels, feature_names=["a", "b"]
    )
    assert_allclose(boundary_points(ax) ** 2 @ [1, 4], 1, atol=0.005)
    assert ax.get_ylabel() == "b"
    three = SimpleNamespace(predict_proba=lambda X: softmax(X @ [[1, 0, -1], [0, 1, 0]]))
    ax = plots.plot_boundary(three, X, np.where(labels, "a", "c"), classes=list("cba"))
    assert legend_of(ax) == list("cba")
    counts = [len(c.get_offsets()) for c in ax.collections[-3:]]
    assert counts == [(labels == 0).sum(), 0, labels.sum()]


def test_a_models_warning_is_not_repeated_for_the_grid():
    def grumbling(X):
        warnings.warn("These columns have no names.", stacklevel=1)
        return sigmoid(X[:, 0])

    with pytest.warns(UserWarning, match="no names") as caught:
        plots.plot_boundary(grumbling, *table(0, n=2))
    assert len(caught) == 1


def test_a_function_of_a_flat_x_is_given_one_column():
    ax = plots.plot_boundary(lambda X: sigmoid(X[:, 0]), range(12), y)
    grid, height = ax.lines[1].get_data()
    assert_allclose(height, sigmoid(grid))


def test_only_public_members_of_a_model_are_used():
    X, labels = table(0, n=2)
    model = LogisticRegression().fit(X, labels, feature_names=["a", "b"])
    public = SimpleNamespace(**{n: getattr(model, n) for n in dir(model) if n[0] != "_"})
    assert plots.plot_boundary(public, X, labels).get_xlabel() == "a"
    assert plots.plot_learning_curves(public).get_ylabel() == "log loss"


def test_a_dataset_brings_its_names_and_weights():
    X, labels = table(0)
    counts = np.arange(len(X)) ** 2 % 7
    data = Dataset(X, labels, ["a", "b", "c"], "test", sample_weight=counts)
    repeated = Dataset(X.repeat(counts, 0), labels.repeat(counts), ["a", "b", "c"], "test")
    model = LogisticRegression(standardize=True).fit(data)
    for draw in (
        lambda data: plots.plot_data(data),
        lambda data: plots.plot_boundary(model, data),
        lambda data: plots.plot_boundaries(model, data, [0, 1])[1],
        lambda data: plots.plot_coefficient_paths(model, data, [1, 10]),
        lambda data: plots.plot_roc(model, data),
        lambda data: plots.plot_calibration(model, data),
    ):
        one, other = draw(data), draw(repeated)
        assert (one.get_title(), legend_of(one)) == (other.get_title(), legend_of(other))
        for a, b in zip(one.lines, other.lines, strict=True):
            assert_allclose(a.get_xydata(), b.get_xydata(), 1e-6)
    ax, shown = plots.plot_data(data), counts[(labels == 0) & (counts > 0)]
    sizes = ax.collections[0].get_sizes()
    assert ax.get_xlabel() == "a"
    assert_allclose((sizes / sizes[0]) ** 2, shown / shown[0])


def test_coefficient_paths_are_those_of_separate_fits():
    X, labels = table(0, K=3)
    model = SoftmaxRegression(standardize=True)
    lines = plots.plot_coefficient_paths(model, X, labels, [9, 0.1], label=1).lines[1:]
    for k, l2 in enumerate([0.1, 9]):
        coef = SoftmaxRegression(l2, standardize=True).fit(X, labels).coef_
        drawn = [line.get_ydata()[k] for line in lines]
        assert_allclose(drawn, (coef[1] - coef[0]) * X.std(axis=0), 1e-5)


def test_the_roc_curve_marks_the_threshold_in_use():
    model = LogisticRegression().fit(x, y)
    ax = plots.plot_roc(model, x, y)
    assert_allclose(ax.lines[-1].get_xydata(), [[1 / 5, 6 / 7]])
    plots.plot_roc(model, x, y, threshold=0.8, name="_strict", ax=ax)
    assert_allclose(ax.lines[-1].get_xydata(), [[0, 5 / 7]])
    assert ax.lines[1].get_color() != ax.lines[-2].get_color()
    assert legend_of(ax) == [
        "class 1: AUC 0.886, dot at threshold 0.5",
        "_strict, class 1: AUC 0.886, dot at threshold 0.8",
    ]


def test_calibration_counts_the_rows_of_each_point():
    ax = plots.plot_calibration(lambda X: X / 11, x, y, bins=2, sample_weight=1 + 400 * y)
    assert [text.get_text() for text in ax.texts] == ["806", "2,006"]
    assert_allclose(ax.lines[1].get_ydata(), [802 / 806, 2005 / 2006])


def test_each_class_present_is_set_against_the_rest():
    X, labels = table(0, K=4)
    model, rows = SoftmaxRegression().fit(X, labels), labels != 2
    for plot in plots.plot_roc, plots.plot_calibration:
        entries = legend_of(plot(model, X[rows], labels[rows]))
        assert [entry[:7] for entry in entries] == ["class 0", "class 1", "class 3"]


def test_the_curves_of_degrees_and_of_sizes():
    model = LogisticRegression(1)
    search = cross_validate(model, x, y, [0.1, 10], degrees=[1, 2])
    *lines, star = plots.plot_validation_curve(search).lines
    for line, (degree, each) in zip(lines, search.by_degree.items(), strict=True):
        assert line.get_label() == f"degree {degree}"
        assert_allclose(line.get_data(), [each.l2s, each.log_loss])
    assert f"degree {search.best_degree}" in star.get_label()
    search = cross_validate(model, x, y, [1], degrees=[1, 2, 4])
    line, star = plots.plot_validation_curve(search).lines
    losses = [each.log_loss[0] for each in search.by_degree.values()]
    assert_allclose(line.get_data(), [[1, 2, 4], losses])
    assert_allclose(star.get_xydata(), [[search.best_degree, min(losses)]])
    curve = learning_curve(model, x, y, [4, 8])
    training, validation = plots.plot_learning_curves(curve).lines
    assert_allclose(training.get_data(), [[4, 8], curve.training_loss])
    assert_allclose(validation.get_data(), [[4, 8], curve.validation_loss])


def test_any_function_has_a_value_and_not_a_log_loss():
    assert plots.plot_learning_curves(minimize(rosenbrock, [0, 0])).get_ylabel() == "value"


@pytest.mark.parametrize("entries", [[(1, 2), (0, 1)], [5, 1], [-1, [0, 1]]])
def test_paths_of_two_entries_of_a_matrix(entries):
    target, asked = np.arange(6.0).reshape(2, 3), []

    def bowl(t):
        asked.append(t.copy())
        return ((t - target) ** 2).sum(), 2 * (t - target)

    run = minimize(bowl, np.zeros((2, 3)), "gd", keep_path=True)
    asked.clear()
    ax = plots.plot_paths(bowl, {"gd": run}, entries=entries)
    assert_allclose(ax.lines[0].get_xydata(), run.history.theta[:, [1, 0], [2, 1]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("theta[1, 2]", "theta[0, 1]")
    others = np.reshape(asked, (-1, 6))[:, [0, 2, 3, 4]]
    assert (others == run.theta.flat[[0, 2, 3, 4]]).all() and "slice" in ax.get_title()


MODEL = LogisticRegression(1).fit(*table(0))
RUNS = {"cg": minimize(rosenbrock, [0, 0], keep_path=True)}


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: plots.plot_data(*table(0), columns=[0, "height"]), "pick two"),
        (lambda: plots.plot_boundary(MODEL, *table(0), columns=[1, 1]), "pick two"),
        (lambda: plots.plot_boundary(MODEL, *table(0, K=3)), "label 2"),
        (lambda: plots.plot_boundary(lambda X: X[:, 0] / 11, x, y), "probability from"),
        (lambda: plots.plot_boundaries(MODEL, *table(0), [1, -1]), "l2 is -1"),
        (lambda: plots.plot_boundaries(MODEL, *table(0)), "values in l2s"),
        (lambda: plots.plot_coefficient_paths(MODEL, x, y, label=5), "label is 5"),
        (lambda: plots.plot_learning_curves(LogisticRegression()), "not fitted"),
        (lambda: plots.plot_learning_curves(sigmoid), "Pass a minireg model"),
        (lambda: plots.plot_validation_curve(MODEL), "result of cross_validate"),
        (lambda: plots.plot_roc(sigmoid, x, 0 * y), "only one class"),
        (lambda: plots.plot_calibration(sigmoid, x, y, bins=0), "bins is 0"),
        (lambda: plots.plot_paths(rosenbrock, {}), "nothing to plot"),
        (lambda: plots.plot_convergence(RUNS["cg"]), "name: result"),
        (
            lambda: plots.plot_paths(rosenbrock, {1: minimize(rosenbrock, [0, 0])}),
            "keep_path",
        ),
        (lambda: plots.plot_paths(rosenbrock, RUNS, entries=[0, 2]), "pick two"),
        (lambda: plots.plot_paths(rosenbrock, RUNS, entries=[1, -1]), "pick two"),
        (lambda: plots.plot_paths(rosenbrock, RUNS, entries=[(0, 0), 1]), "pick two"),
        (lambda: plots.plot_paths(rosenbrock, RUNS, entries=1), "pick two"),
    ],
)
def test_bad_input_is_named_and_leaves_no_figure_open(attempt, message):
    mine = plt.figure().number
    with pytest.raises(ValueError, match=message):
        attempt()
    assert plt.get_fignums() == [mine]
