"""A lesson's check says what it expected, and what it was given."""

import numpy as np
import pytest

from minireg.support.exercises import exercise, expect, expect_above, expect_below


@pytest.mark.parametrize(
    "got, expected", [(1 + 1e-9, 1), ([1, 2], (1.0, 2.0)), ("pass", "pass"), (True, True)]
)
def test_an_answer_that_agrees_to_rounding_is_accepted(got, expected):
    assert expect("It", got, expected) is None


@pytest.mark.parametrize(
    "got, expected, words",
    [
        (1.01, 1, "It: expected 1, but got 1.01."),
        (1e-9, 0, "expected 0, but got 1e-09"),
        ([1, 2], [[1], [2]], r"of shape \(2, 1\), but got \[1, 2\], of shape \(2,\)"),
        ([[1], [2]], [1, 2], r"of shape \(2,\)"),
        ("fail", "pass", "expected 'pass', but got 'fail'"),
        ("pass", "fail", "expected 'fail', but got 'pass'"),
        ("1", 1, "expected 1, but got '1'"),
    ],
)
def test_an_answer_that_differs_is_shown_beside_the_right_one(got, expected, words):
    with pytest.raises(AssertionError, match=words):
        expect("It", got, expected)


def test_a_limit_is_strict_and_nan_is_on_neither_side_of_it():
    assert expect_below("It", 1, 2) is None and expect_above("It", 3, 2) is None
    for got in 2, 3, np.nan:
        with pytest.raises(AssertionError, match="expected below 2"):
            expect_below("It", got, 2)
    for got in 2, 1, np.nan:
        with pytest.raises(AssertionError, match="expected above 2"):
            expect_above("It", got, 2)


def test_a_check_waits_until_every_answer_is_given(capsys):
    @exercise
    def check_7(a, b):
        expect("The sum", a + b, 3)

    check_7(1, ...)
    assert "not answered yet" in capsys.readouterr().out
    check_7(1, 2)
    assert (
        capsys.readouterr().out
        == f"{check_7.__name__}: correct.\n"
        == "check_7: correct.\n"
    )


def test_the_tolerances_are_passed_by_name():
    assert expect("It", got=1.01, expected=1, rtol=0.1) is None
    assert expect("It", got=0.01, expected=0, atol=0.1) is None
