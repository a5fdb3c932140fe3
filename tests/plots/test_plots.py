import matplotlib.pyplot as plt
import numpy as np
import pytest
from common import rosenbrock, table, x, y
from numpy.testing import assert_allclose

from minireg import LogisticRegression, SoftmaxRegression, cross_validate, minimize, plots
from minireg.datasets import load_microchips


@pytest.fixture(autouse=True)
def drawn_and_closed():
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()  # where bad text would raise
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
    ]:
        _, (ax, other) = plt.subplots(2)
        assert plot(*arguments, ax=ax) is ax and ax.has_data() and not other.has_data()
    assert len(plt.get_fignums()) == 7


def test_a_run_that_blows_up_does_not_dwarf_the_picture():
    def bowl(t):
        return t @ t, 2 * t

    runs = {"gd": minimize(bowl, [1, 2], "gd", learning_rate=1.2, keep_path=True)}
    assert abs(np.array(plots.plot_paths(bowl, runs).axis())).max() < 30
    assert 1e6 < plots.plot_convergence(runs).get_ylim()[1] < 1e10


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="pick two"):
        plots.plot_data(*table(0), columns=[0, "height"])
    with pytest.raises(ValueError, match="keep_path"):
        plots.plot_paths(rosenbrock, {"cg": minimize(rosenbrock, [0, 0])})
