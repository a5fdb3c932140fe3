"""The tables of pandas, polars and pyarrow keep their names, which are compared."""

import datetime

import matplotlib.pyplot as plt
import numpy as np
import pytest
from common import v, x, y
from numpy.testing import assert_allclose, assert_equal

from minireg import (
    LogisticRegression,
    cross_validate,
    evaluate,
    learning_curve,
    logistic_objective,
    plots,
    softmax_objective,
)
from minireg import train_validation_test_split as split
from minireg.datasets import Dataset

a, b = x.ravel(), v.ravel()
PANDAS, POLARS = ("pandas", "DataFrame"), ("polars", "DataFrame")
PYARROW = [("pyarrow", "table"), ("pyarrow", "record_batch")]


@pytest.fixture(params=[PANDAS, POLARS, *PYARROW], ids=".".join)
def frame(request):
    """A function that makes a table of its keyword arguments."""
    package, name = request.param
    make = getattr(pytest.importorskip(package), name)
    yield lambda **columns: make(columns)
    plt.close("all")


def test_a_frame_is_fitted_as_its_array_is_and_names_the_terms(frame):
    model = LogisticRegression().fit(frame(a=a, b=b), frame(y=y)["y"])
    assert_allclose(model.coef_, LogisticRegression().fit(np.c_[a, b], y).coef_)
    assert model.summary().terms[1:] == model.feature_names_in_.tolist() == ["a", "b"]


@pytest.mark.parametrize("options", [{}, {"stratify": True}, {"test": 0}])
def test_a_split_keeps_the_names_and_picks_the_rows_that_an_array_gets(frame, options):
    parts = split(frame(a=a, b=b), frame(y=y)["y"], **options)
    for part, right in zip(parts, split(np.c_[a, b], y, **options), strict=True):
        assert_equal(np.c_[part[0]["a"], part[0]["b"]], right[0])
        assert_equal(np.asarray(part[1]), right[1])
    with pytest.raises(ValueError, match="in that order"):
        LogisticRegression(1).fit(*parts[0]).predict(frame(b=b, a=a))


@pytest.mark.parametrize(
    "use",
    [
        lambda model, rows: model.predict(rows),
        lambda model, rows: model.score(rows, y),
        lambda model, rows: evaluate(model, rows, y),
        lambda model, rows: plots.plot_boundary(model, rows, y),
        lambda model, rows: plots.plot_roc(model, rows, y),
    ],
)
def test_reordered_or_renamed_columns_are_refused(frame, use):
    model = LogisticRegression().fit(frame(a=a, b=b), y)
    for rows in frame(b=b, a=a), frame(a=a, c=b):
        with pytest.raises(ValueError, match=r"fit had \['a', 'b'\]"):
            use(model, rows)


def test_searches_and_plots_take_a_frame(frame):
    model, rows = LogisticRegression(1).fit(frame(a=a, b=b), y), frame(a=a, b=b)
    for tool in cross_validate, learning_curve:
        ours, right = (tool(model, X, y, [4]).fold_losses for X in (rows, np.c_[a, b]))
        assert_allclose(ours, right, 1e-6)
    for each in model, model.predict_proba:
        assert plots.plot_boundary(each, rows, y).get_ylabel() == "b"


def test_a_missing_cell_is_placed_by_its_columns_name(frame):
    with pytest.raises(ValueError, match="row 1, column 'b'"):
        LogisticRegression(1).fit(frame(a=[1.0, 2.0, 3.0], b=[1.0, None, 2.0]), [0, 1, 0])


@pytest.mark.parametrize(
    "make",
    [
        lambda i: datetime.date(2020, 1, 1 + i),
        lambda i: datetime.datetime(2020, 1, 1, i, tzinfo=datetime.timezone.utc),
        datetime.time,
        datetime.timedelta,
    ],
)
def test_a_column_of_dates_times_or_durations_is_refused(frame, make):
    dated = frame(b=b, day=[make(i) for i in range(12)])
    model = LogisticRegression(1).fit(frame(b=b, day=a), y)
    for attempt in lambda: model.fit(dated, y), lambda: model.predict(dated):
        with pytest.raises(ValueError, match="dates.*column 'day'"):
            attempt()
    with pytest.raises(ValueError, match="dates|column 0"):
        model.fit(dated["day"], y)


def as_category(column):
    if hasattr(column, "iloc"):
        return column.astype("category")
    if hasattr(column, "dictionary_encode"):
        return column.dictionary_encode()
    return column.cast(str).cast(pytest.importorskip("polars").Categorical)


def test_a_category_of_numbers_is_refused_unless_one_slope_is_right(frame):
    three, two = (as_category(frame(c=1 + np.arange(12) % k)["c"]) for k in (3, 2))
    with pytest.raises(ValueError, match=r"\['group'\].*get_dummies"):
        LogisticRegression(1).fit(frame(a=a, sex=two, group=three), y)
    with pytest.raises(ValueError, match="get_dummies"):
        cross_validate(LogisticRegression(), three, y)
    model = LogisticRegression(1).fit(frame(a=a, sex=two), y)
    right = LogisticRegression(1).fit(np.c_[a, 1 + np.arange(12) % 2], y)
    assert_allclose(model.coef_, right.coef_)


@pytest.mark.parametrize("kind", ["Categorical", "CategoricalIndex"])
def test_a_category_that_is_no_series_is_refused_too(kind):
    category = getattr(pytest.importorskip("pandas"), kind)(np.arange(12) % 3)
    with pytest.raises(ValueError, match="get_dummies"):
        LogisticRegression(1).fit(category, y)


def test_levels_that_no_row_has_do_not_count():
    pd = pytest.importorskip("pandas")
    group = pd.Series(pd.Categorical([1, 3] * 6, categories=[1, 2, 3]))
    assert LogisticRegression(1).fit(group, y).n_features_in_ == 1


@pytest.mark.parametrize(
    "use",
    [
        lambda model, X, labels: evaluate(model.predict_proba, X, labels),
        lambda model, X, labels: model.fit(Dataset(X, labels, ["a", "b"], "mine")),
        lambda model, X, labels: plots.plot_data(X, labels),
        plots.plot_boundary,
        plots.plot_roc,
        plots.plot_calibration,
        plots.plot_coefficient_paths,
    ],
)
def test_a_frame_that_was_sorted_without_its_labels_is_refused(use):
    pd = pytest.importorskip("pandas")
    X, labels = pd.DataFrame({"a": a, "b": b}), pd.Series(y)
    with pytest.raises(ValueError, match=r"y\.loc\[X\.index\]"):
        use(LogisticRegression(1).fit(X, labels), X.sort_values("b"), labels)
    plt.close("all")


def test_a_missing_index_label_does_not_hide_another_order():
    pd = pytest.importorskip("pandas")
    index = [np.nan, *range(11)]
    with pytest.raises(ValueError, match="different order"):
        LogisticRegression().fit(pd.Series(a, index), pd.Series(y, index).iloc[::-1])


def test_an_index_of_another_type_in_the_same_order_is_the_same_index():
    pd = pytest.importorskip("pandas")
    labels = pd.Series(y, pd.Index(range(12), dtype="Int64"))
    assert LogisticRegression().fit(pd.Series(a), labels).score(a, y) > 0.7


def test_columns_that_pandas_numbered_are_compared_by_their_numbers():
    pd = pytest.importorskip("pandas")
    both = pd.DataFrame(np.c_[a, b])
    for training in both[0], both[[0]]:
        model = LogisticRegression(1).fit(training, y)
        for other in both[1], both[[1]]:
            with pytest.raises(ValueError, match="1.*fit had.*0"):
                model.predict(other)
        assert_equal(model.predict(both[0]), model.predict(a))
        assert_equal(model.predict(both[[0]].iloc[5]), model.predict(a[5:6]))
    named = LogisticRegression(1).fit(both[0].rename("a"), y)
    assert_equal(named.predict(both[0]), named.predict(a))


@pytest.mark.parametrize("frame", [PANDAS, POLARS], indirect=True)
def test_a_model_of_one_named_column_refuses_another(frame):
    """pyarrow's columns have no names of their own."""
    both = frame(a=a, b=b)
    for training in both["a"], frame(a=a), split(both["a"], y, 0, 0)[0][0]:
        model = LogisticRegression(1).fit(training, y)
        for same in both["a"], frame(a=a):
            assert_equal(model.predict(same), model.predict(a))
        for other in both["b"], frame(b=b):
            with pytest.raises(ValueError, match="'b'.*fit had.*'a'"):
                model.predict(other)
        with pytest.raises(ValueError, match="validation X is the column 'b'"):
            model.fit(training, y, validation=(both["b"], y))


@pytest.mark.parametrize("objective", [logistic_objective, softmax_objective])
def test_an_objective_refuses_an_index_in_another_order_too(objective):
    pd = pytest.importorskip("pandas")
    X, labels = pd.DataFrame({"a": [0.0, 1, 2]}), pd.Series([0, 1, 1])
    with pytest.raises(ValueError, match="different order"):
        objective(X, labels[::-1])
