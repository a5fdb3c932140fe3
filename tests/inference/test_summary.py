"""The summary: its figures, and how they are printed."""

from dataclasses import FrozenInstanceError
from pathlib import Path

import numpy as np
import pytest
from common import both_models, fit, released, table, x, xv, y
from numpy.testing import assert_allclose
from pytest import approx

from minireg import LogisticRegression, SoftmaxRegression, likelihood_ratio_test


def test_a_summary_is_read_only_and_can_be_found_in_a_list():
    model = LogisticRegression().fit(x, y)
    first, second = model.summary(), model.summary()
    assert [first, second].index(second) == 1  # comparing their arrays would raise
    with pytest.raises(FrozenInstanceError):
        first.level = 0.5


def test_a_two_by_two_table_has_the_textbook_odds_ratio_and_error():
    counts = np.array([20, 10, 5, 15])
    model = fit([0, 0, 1, 1], ["no", "yes"] * 2, sample_weight=counts)
    summary, error = model.summary(), np.sqrt((1 / counts).sum())
    assert summary.odds_ratios == approx([0.5, 6]) and summary.n_rows == 50
    assert summary.standard_errors[1] == approx(error)
    assert summary.intervals[1] == approx(np.log(6) + 1.959964 * error * np.array([-1, 1]))
    assert summary.p_values[1] == approx(0.005507, abs=1e-6)
    assert "positive class yes against the reference class no" in str(summary)
    assert model.summary("yes").odds_ratios == approx([2, 1 / 6])
    narrow = model.summary(level=0.5)
    assert narrow.odds_ratio_intervals[1, 1] == approx(6 * np.exp(0.67448975 * error))
    assert "odds ratio its 50% interval" in " ".join(str(narrow).split())


@both_models
def test_a_small_fit_has_its_known_figures(Model):
    summary = Model().fit(x, y).summary()
    assert summary.n_rows == 12
    assert [summary.log_likelihood, summary.aic] == approx([-5.0090760537, 14.0181521074])
    assert summary.z_values.ravel() == approx([-1.54257165, 1.83953321])
    assert summary.odds_ratio_intervals[1].ravel() == approx([0.962457202, 3.34428310])
    test = summary.likelihood_ratio
    assert [test.statistic, test.df, test.p_value] == approx([6.28248628, 1, 0.0121936909])


def test_a_summary_prints_as_an_aligned_table():
    assert str(fit(x).summary()).splitlines() == [
        "LogisticRegression(): converged.",
        "12 rows. Log-likelihood -5.00908, AIC 14.0182.",
        "Log odds of the positive class 1 against the reference class 0:",
        "",
        "             coefficient  std. error      z  Wald p  odds ratio"
        "   its 95% interval",
        "(intercept)       -2.592       1.681  -1.54   0.123     0.07485"
        "  0.002778 to 2.017",
        "x1                0.5845      0.3177   1.84  0.0658       1.794"
        "    0.9625 to 3.344",
        "",
        "Likelihood-ratio test against the intercept alone: statistic 6.282, df 1, "
        "p-value 0.0122.",
        "Wald p-values and intervals are rough, and can miss a strong effect.",
        "Where they disagree, trust the likelihood ratio (likelihood_ratio_test).",
    ]


def test_a_strong_effect_shows_both_p_values():
    labels = np.r_[[0] * 14, 1, 0, [1] * 14]
    text = str(fit(np.arange(30), labels).summary())
    assert (
        " 0.113 " in text and "p-value 1.48e-09" in text and "trust the likelihood" in text
    )


@pytest.mark.parametrize("name", ["logistic", "summary, logistic", "summary, softmax"])
def test_what_the_first_release_pickled_prints_without_the_figures_it_lacks(name):
    old = released(name)
    summary = old.summary() if name == "logistic" else old
    assert summary.n_rows is summary.log_likelihood is None
    assert summary.aic is summary.likelihood_ratio is None
    assert_allclose(summary.z_values, summary.coefficients / summary.standard_errors)
    assert "Wald p" in str(summary) and "Log-likelihood" not in str(summary)


@pytest.mark.parametrize("length", [1, 15, 25, 60, 250])
@pytest.mark.parametrize("unit, count", [(1, 1), (1e-90, 1), (1e90, 1e15), (1, 1e-9)])
def test_the_summary_fits_in_100_characters_and_keeps_names_whole(length, unit, count):
    names, labels = ["a" * length, "b" * length], np.where(y, "c" * length, "d")
    model = fit(unit * xv, labels, feature_names=names, sample_weight=np.full(12, count))
    text = str(model.summary(level=0.999999))
    assert max(map(len, text.splitlines())) <= 100
    assert all(name in text.replace("\n", "") for name in names)


def test_names_stay_text():
    labels = np.where(y, "<i>", "a&b")
    model = LogisticRegression(1, degree=2).fit(xv, labels, feature_names=["$x$", "<b>\n"])
    summary = model.summary()
    assert summary.terms[3:] == ["$x$^2", "$x$ * <b>\n", "<b>\n^2"]
    html = summary._repr_html_()
    assert "<i>" in str(summary) and "<b>\\n^2" in str(summary) and "&lt;i&gt;" in html
    assert "<i>" not in html and "<b>" not in html
    assert html.count("<tr>") == 7 and "<th>coefficient</th>" in html


@pytest.mark.parametrize(
    "l2, unit, ending",
    [
        (0, 1e5, "1.0000058 0.99999962 to 1.0000121"),
        (0, 1e7, "1.00000006 0.999999996 to 1.00000012"),
        (1, -1e5, "-5.845e-06 0.99999416"),
    ],
)
def test_an_odds_ratio_near_1_has_digits_enough(l2, unit, ending):
    summary = LogisticRegression(l2).fit(unit * x, y).summary()
    assert f" {ending} " in " ".join(str(summary).split())


def test_the_manual_shows_what_is_printed():
    page = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    counts = [0, 1, 2, 3, 4], [2, 4, 9, 14, 18]
    line, curve = (LogisticRegression(degree=d).fit(*counts, trials=20) for d in (1, 2))
    assert str(line.summary()) in page and str(likelihood_ratio_test(line, curve)) in page


def test_each_class_of_softmax_has_its_own_intervals():
    summary = SoftmaxRegression().fit(*table(0, K=3)).summary()
    assert summary.intervals.mean(axis=-1) == approx(summary.coefficients)
