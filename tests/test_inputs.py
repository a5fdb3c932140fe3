"""What `fit` takes besides plain arrays, and what it refuses."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from common import seeds, table, v, weights, x, y
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from minireg import LogisticRegression, SoftmaxRegression, likelihood_ratio_test
from minireg.datasets import Dataset
from minireg.models import inputs
from minireg.models.preparation import checked_settings, expanded
from minireg.models.targets import checked_classes, refuse_too_many_logits

both_models = pytest.mark.parametrize("Model", [LogisticRegression, SoftmaxRegression])
counts = 1.0 + np.arange(12) % 4
data = Dataset(np.c_[x, v], y, ["hours", "mood"], "made up", sample_weight=counts)
doses, deaths = np.arange(5), np.array([2, 4, 9, 14, 18])


@both_models
def test_a_dataset_brings_its_labels_weights_and_names(Model):
    model, plain = Model().fit(data), Model().fit(data.X, y, sample_weight=counts)
    assert_array_equal(model.coef_, plain.coef_)
    assert (
        model.feature_names_in_.tolist() == model.summary().terms[1:] == ["hours", "mood"]
    )
    assert not hasattr(plain, "feature_names_in_")
    for method in "predict", "predict_proba", "predict_log_proba", "decision_function":
        expected = getattr(plain, method)(data.X)
        assert_array_equal(getattr(model, method)(replace(data, y=None)), expected)
        assert_array_equal(getattr(plain, method)(data), expected)
    right = model.predict(data) == y
    assert model.score(data) == approx(counts[right].sum() / 30) != right.mean()


def test_what_a_dataset_lacks_or_agrees_with_may_be_passed_beside_it():
    expected, bare = (
        LogisticRegression().fit(data),
        replace(data, y=None, sample_weight=None),
    )
    for X in data, bare:
        model = LogisticRegression().fit(
            X, y, None, counts, feature_names=["hours", "mood"]
        )
        assert_array_equal(model.coef_, expected.coef_)


def test_validation_weights_count_as_rows():
    held_out = replace(
        data, y=np.r_[7, y[1:]], sample_weight=counts - 1
    )  # 7 weighs nothing
    repeated = held_out.rows(np.repeat(range(12), held_out.sample_weight.astype(int)))
    one, other = (
        LogisticRegression().fit(data, validation=rows).result_.history.validation_loss
        for rows in (held_out, (repeated.X, repeated.y))
    )
    assert_allclose(one, other)


@pytest.mark.parametrize(
    "other",
    [
        replace(data, feature_names=["mood", "hours"]),
        replace(data, feature_names=["hours", "sleep"]),
        replace(data, X=x, feature_names=["hours"]),
    ],
)
def test_a_dataset_with_other_columns_is_refused(other):
    model = pickle.loads(pickle.dumps(LogisticRegression().fit(data)))
    for use in model.predict, model.score, lambda rows: model.fit(data, validation=rows):
        with pytest.raises(ValueError, match=r"had \['hours', 'mood'\].*like="):
            use(other)


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda model: model.fit(x, y).predict(data), r"had 1 column.*like="),
        (lambda model: model.fit(np.c_[x, v, x**2], y).predict(data), r"had 3 col.*like="),
        (lambda model: model.fit(x), "Pass the labels"),
        (lambda model: model.fit(x, trials=3), "Pass the labels"),
        (lambda model: model.fit(replace(data, y=None)), "loaded with a target"),
        (lambda model: model.fit(data).score(data.X), "Pass the labels"),
        (lambda model: model.fit(data, data), "validation="),
        (lambda model: model.fit(data, (data.X, y)), "its own y"),
        (lambda model: model.fit(data, 1 - y), "its own y"),
        (lambda model: model.fit(data, sample_weight=y), "its own sample_weight"),
        (lambda model: model.fit(data, feature_names=["a", "b"]), "its own feature_names"),
        (lambda model: model.fit(x, y, feature_names="a"), "must list the 1 columns"),
        (
            lambda model: model.fit(x, y, feature_names=["a", "b"]),
            "must list the 1 columns",
        ),
        (
            lambda model: model.fit(data.X, y, feature_names=["a"]),
            "must list the 2 columns",
        ),
        (lambda model: model.fit(x, y, (x, y, y)), "pair"),
        (lambda model: model.fit(x, y, (x,)), "pair"),
    ],
)
def test_parts_that_are_missing_or_contradict_each_other_are_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt(LogisticRegression())


@both_models
@pytest.mark.parametrize("trials", [20, 20.0, [20] * 5, np.full((5, 1), 20, np.uint8)])
def test_grouped_counts(Model, trials):
    model = Model().fit(doses, deaths, trials=trials)
    summary = model.summary()
    assert summary.coefficients.ravel() == approx([-2.39972829, 1.10621741])
    assert summary.standard_errors.ravel() == approx([0.51836902, 0.2151577])
    assert model.predict([0, 4]).tolist() == [0, 1] and summary.n_rows == 100


@given(seeds, st.sampled_from([0, 2]), st.booleans(), st.booleans())
def test_counts_agree_with_repeated_rows(seed, l2, standardize, weighted):
    random = np.random.default_rng(seed)
    X = random.normal(size=(10, 2))
    # The first rows have both outcomes, so that there is an optimum. Others may have none.
    failures, successes = random.integers(0, 4, (2, 10)) + (np.arange(10) < 4)
    w = random.integers(1, 4, 10) if weighted else None
    repeats = (np.array([successes, failures]) * (w if weighted else 1)).ravel()
    rows = np.tile(X, (2, 1)).repeat(repeats, 0), np.repeat([1, 0], 10).repeat(repeats)
    grouped, repeated = (LogisticRegression(l2, standardize=standardize) for _ in range(2))
    grouped.fit(X, successes, sample_weight=w, trials=successes + failures)
    assert_allclose(weights(grouped), weights(repeated.fit(*rows)), 1e-5, 1e-6)
    one, other = grouped.summary(), repeated.summary()
    assert one.n_rows == other.n_rows == repeats.sum()
    assert one.log_likelihood == approx(other.log_likelihood)
    if l2 == 0:
        assert_allclose(one.standard_errors, other.standard_errors, 1e-5)
        small = LogisticRegression().fit(rows[0][:, 0], rows[1])
        tests = [likelihood_ratio_test(small, big).statistic for big in (grouped, repeated)]
        assert tests[0] == approx(tests[1], abs=1e-9)


def test_a_count_of_a_billion_is_two_rows():
    summary = LogisticRegression().fit(doses, deaths * 10**8, trials=2 * 10**9).summary()
    assert summary.coefficients == approx([-2.39972829, 1.10621741])
    assert summary.standard_errors == approx([0.51836902e-4, 0.2151577e-4])
    assert "10,000,000,000 rows" in str(summary)


def test_counts_made_from_proportions_may_be_off_by_rounding():
    model = LogisticRegression().fit([0, 1], np.array([0.07, 0.29]) * 100, trials=100)
    assert model.predict_proba([0, 1])[:, 1] == approx([0.07, 0.29])


@pytest.mark.parametrize(
    "successes, trials, message",
    [
        (deaths, 17, "Row 4 has 18 successes in 17 trials"),
        (deaths / 20, 20, "y is 0.1 at row 0.*Multiply"),
        (deaths - 1e-4, 20, "y is 1.9999 at row 0"),
        (deaths - 3, 20, "y is -1.0 at row 0"),
        (deaths, [20, 20, 20.5, 20, 20], "trials is 20.5 at row 2"),
        (deaths, [20, np.nan, 20, 20, 20], "trials has 'NaN' at row 1"),
        (deaths, [20, 20], "lengths differ"),
        (np.tile(deaths, 2), 20, "lengths differ"),
        (np.c_[deaths, 20 - deaths], 20, "one count for each row"),
        (0 * deaths, 0, "no trials"),
        (0 * deaths, 20, "only one class"),
    ],
)
def test_bad_counts_are_named(successes, trials, message):
    with pytest.raises(ValueError, match=message):
        LogisticRegression().fit(doses, successes, trials=trials)


@pytest.mark.parametrize("kind", [float, object])
@pytest.mark.parametrize("K", [1, 3, 5, 12])
def test_the_error_for_proportions_names_trials(K, kind):
    proportions = np.resize(np.linspace(0.1, 1, K), 12).astype(kind)
    with pytest.raises(ValueError, match="trials=") as error:
        LogisticRegression().fit(x, proportions)
    assert "Softmax" not in str(error.value)


@pytest.mark.parametrize(
    "Model, labels", [(LogisticRegression, [0.25, 0.75]), (SoftmaxRegression, [0, 0.5, 1])]
)
def test_proportions_that_could_be_labels_are_fitted_with_a_warning(Model, labels):
    with pytest.warns(UserWarning, match="proportions.*trials=") as caught:
        assert Model().fit(x, np.resize(labels, 12)).classes_.tolist() == labels
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    "labels, hinted", [(deaths, True), (deaths + 0.5, True), (list("abcde"), False)]
)
def test_many_classes_point_to_softmax_and_if_numbers_to_trials(labels, hinted):
    with pytest.raises(ValueError, match="5 classes.*use SoftmaxRegression") as error:
        LogisticRegression().fit(doses, labels)
    assert ("trials" in str(error.value)) == hinted


@pytest.mark.parametrize(
    "kind, K, m, verdict",
    [
        ("whole", 3, 3, "classes"),
        ("whole", 20, 20, "classes"),
        ("whole", 21, 21, "doubted"),
        ("whole", 50, 50, "doubted"),
        ("whole", 51, 51, "refused"),
        ("whole", 200, 200, "refused"),
        ("whole", 100, 200, "classes"),
        ("whole", 101, 200, "doubted"),
        ("whole", 150, 200, "doubted"),
        ("whole", 151, 200, "refused"),
        ("whole", 300, 6000, "classes"),
        ("whole", 1000, 6000, "classes"),
        ("whole", 1001, 6000, "refused"),
        ("text", 200, 200, "doubted"),
        ("halves", 2, 4, "classes"),
        ("halves", 10, 10, "classes"),
        ("halves", 11, 11, "refused"),
        ("halves", 15, 30, "classes"),
        ("halves", 16, 31, "refused"),
        ("negative", 2, 4, "classes"),
    ],
)
def test_a_measurement_is_told_from_many_classes(kind, K, m, verdict):
    n = np.arange(m) % K
    labels = {"whole": n, "text": n.astype(str), "halves": n + 0.5, "negative": n - 0.5}[
        kind
    ]
    if verdict == "classes":
        assert len(checked_classes(labels, None, multiclass=True)) == K
        return
    expected = pytest.warns if verdict == "doubted" else pytest.raises
    with expected(UserWarning if verdict == "doubted" else ValueError, match="measurement"):
        checked_classes(labels, None, multiclass=True)


def test_counts_are_rows_in_telling_a_measurement_and_small_weights_are_too():
    labels = np.arange(200)
    assert len(checked_classes(labels, np.full(200, 2.0), True)) == 200
    assert len(checked_classes(labels % 100, np.full(200, 1e-3), True)) == 100
    with pytest.raises(ValueError, match="200 distinct values in 200 rows"):
        SoftmaxRegression(max_iter=5).fit(labels, labels, sample_weight=np.ones(200))


def test_rows_times_classes_count_against_the_limit():
    rows, labels = np.zeros((500_001, 1)), np.arange(500_001) % 1000
    model = SoftmaxRegression(1).fit(rows[:2000], labels[:2000])
    for attempt in (
        lambda: model.fit(rows, labels),
        lambda: model.fit(rows[:2000], labels[:2000], (rows, labels)),
        lambda: model.predict(rows),
    ):
        with pytest.raises(ValueError, match="500,001 rows in 1,000 classes.*500,000,000"):
            attempt()
    assert refuse_too_many_logits(500_000, 1000) is None


@pytest.mark.parametrize("degree", [1.0, 2.0, np.float32(2), np.int8(2)])
def test_a_whole_degree_may_be_any_kind_of_number(degree):
    X, labels = table(0, n=2)
    model = LogisticRegression(degree=degree).fit(X, labels)
    plain = LogisticRegression(degree=int(degree)).fit(X, labels)
    assert_array_equal(model.predict_proba(X), plain.predict_proba(X))
    assert model.summary().terms == plain.summary().terms


def test_true_is_one_class_whatever_byte_holds_it():
    labels = (y * (1 + 20 * np.arange(12))).astype(np.uint8).view(bool)
    assert LogisticRegression().fit(x, labels).coef_.item() == approx(0.584493336105)


def test_the_limits_on_sizes_are_exact():
    assert inputs.checked_matrix([1e100, -1e100]).tolist() == [[1e100], [-1e100]]
    with pytest.raises(ValueError, match="row 1, column 0"):
        inputs.checked_matrix([0, -1.1e100])
    assert inputs.refuse_tiny_columns(np.array([[0, 0, 1], [0, -1e-100, 0]])) is None
    with pytest.raises(ValueError, match="Column 1 is below 1e-100"):
        inputs.refuse_tiny_columns(np.array([[1, 9e-101]]))
    assert inputs.checked_weights([0, 1e-100], 2).tolist() == [0, 1e-100]


def test_a_tiny_column_is_harmless_only_under_a_penalty_on_its_own_units():
    assert LogisticRegression(1).fit(1e-200 * x, y).intercept_ == approx(np.log(7 / 5))
    with pytest.raises(ValueError, match="rescale"):
        LogisticRegression(1, standardize=True).fit(1e-200 * x, y)


def test_a_table_of_floats_is_not_copied():
    assert expanded(inputs.checked_matrix(x), 1, 1) is x


@pytest.mark.parametrize("given", [[1], [1, 1, 1], [[1, 1]] * 2, [1, -0.5], [0, 9e-101]])
def test_bad_weights_are_named(given):
    with pytest.raises(ValueError, match="sample_weight must be 2 numbers"):
        inputs.checked_weights(given, 2)


@pytest.mark.parametrize("shape", [(), (2, 2, 2), (2, 0)])
def test_a_table_of_the_wrong_shape_is_named(shape):
    with pytest.raises(ValueError, match=f"shape.{re.escape(str(shape))}"):
        inputs.checked_matrix(np.ones(shape))


@pytest.mark.parametrize("labels", [np.array(["a", ""]), ["a", " "], np.array([0, np.nan])])
def test_a_blank_label_is_missing(labels):
    with pytest.raises(ValueError, match="missing label at row 1"):
        inputs.checked_labels(labels, 2)


def test_columns_without_names_are_numbered():
    assert inputs.Columns(2, None).shown == ["x1", "x2"]
    assert inputs.Columns(1, ["hours"]).shown == ["hours"]
    with pytest.raises(ValueError, match="has 3 column"):
        inputs.matching_matrix(np.ones((5, 3)), None, 2)


def test_settings_at_their_limits():
    settings = LogisticRegression(degree=100.0).get_params()
    assert checked_settings(settings)["degree"] == 100
    for name, value in ("degree", 0), ("degree", 101), ("l2", -0.5), ("l2", np.inf):
        with pytest.raises(ValueError, match=f"{name} is {value}: use"):
            checked_settings(settings | {name: value})


def test_a_category_with_no_name_is_called_x():
    pd = pytest.importorskip("pandas")
    with pytest.warns(UserWarning, match=r"\['X'\]"):
        LogisticRegression(1).fit(pd.Series([1, 2, 3] * 4, dtype="category"), y)
