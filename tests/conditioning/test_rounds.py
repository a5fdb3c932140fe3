"""When a preconditioned descent measures again, and when it gives up, on scripted steps."""

import numpy as np
import pytest
from common import newton, table, x, y

from minireg.conditioning import descend, descent
from minireg.optimize import Step
from minireg.problem import Problem

PROBLEM = Problem(x, y, 1)


def step_of(value, size):
    """With H the identity, this step's gradient has the given size."""
    return Step(np.zeros(2), value, np.array([size * np.sqrt(value), 0]))


def rounds(monkeypatch, script, wait=0, tol=0.0):
    """Take the (value, size) steps of the script; None is a line search that fails.

    Return (steps taken, in doubt) for each measurement, which is good for `wait` steps.
    """
    measurements, remaining = [], iter(script)

    def measure(problem, theta, round_number, taken, in_doubt):
        assert round_number == len(measurements)
        measurements.append((taken, in_doubt))
        return np.asarray, taken + wait

    def steps_after(*_):
        return (step_of(*pair) for pair in iter(lambda: next(remaining, None), None))

    monkeypatch.setattr(descent, "measure", measure)
    monkeypatch.setattr(descent, "steps_after", steps_after)
    for step in descent.preconditioned_cg(PROBLEM, tol, lambda _: step_of(9, 1)[1:3], None):
        if step.gradient_size <= tol:
            break
    return measurements


def test_slow_progress_brings_a_new_measurement_once_one_is_due(monkeypatch):
    slow = [(9 - k, 0.5**k) for k in range(1, 7)]
    assert rounds(monkeypatch, slow, wait=3)[:3] == [(0, False), (3, False), (6, False)]
    fast_then_slow = [(8, 0.04), (7, 0.0016), (6, 0.0001)]
    assert rounds(monkeypatch, fast_then_slow, wait=1)[:2] == [(0, False), (3, False)]


def test_a_failed_search_or_an_apparent_arrival_is_measured_again_in_doubt(monkeypatch):
    assert rounds(monkeypatch, [(8, 0.5), None], wait=9)[1] == (1, True)
    for size in 0.25, 0.1:
        assert rounds(monkeypatch, [(4, size)], wait=9, tol=0.25) == [(0, False), (1, True)]


@pytest.mark.parametrize(
    "fall, shrink, is_progress", [(1e-12, 1, True), (0, 0.45, True), (1e-15, 0.95, False)]
)
def test_it_gives_up_after_six_rounds_in_which_neither_cost_nor_gradient_fell(
    monkeypatch, fall, shrink, is_progress
):
    script = [(9 * (1 - fall) ** k, shrink**k) for k in range(1, 11)]
    assert len(rounds(monkeypatch, script)) == (17 if is_progress else 7)


@pytest.mark.parametrize("size, converged", [(0.9e-4, True), (1.1e-4, False)])
def test_giving_up_counts_as_converged_only_within_1e_8(monkeypatch, size, converged):
    steps = [Step(np.zeros(2), 1, np.ones(2), each) for each in (1, size)]
    monkeypatch.setattr(descent, "preconditioned_cg", lambda *_: iter(steps))
    assert descend(PROBLEM).converged == converged


def test_a_cost_of_zero_is_the_end_even_with_a_penalty():
    penalized = Problem(x, y, 1, l2=1)
    assert descent.sized(step_of(0, 1), np.asarray, penalized)[1::2] == (0, 0)
    assert descent.size(descent.sized(step_of(0, 1), np.asarray, penalized)) == 0
    assert descent.size(descent.sized(step_of(1, 3), np.asarray, penalized)) == 3


def test_the_gentle_start_is_not_trusted_to_stop():
    X, labels = table(2)
    X[:, 1] = X[:, 0] + 1e-6 * X[:, 1]
    f = Problem(X, labels, 1).objective()
    result = descend(Problem(X, labels, 1), 1e-4, validation_loss=lambda t: f(t)[0])
    assert result.value == pytest.approx(newton(*table(2), 0)[1], rel=1e-8)


@pytest.mark.parametrize("size, gentle_steps", [(1.1e-3, 30), (0.9e-3, 1)])
def test_the_gentle_start_hands_over_after_30_steps_or_when_nearly_there(
    monkeypatch, size, gentle_steps
):
    monkeypatch.setattr(descent, "diagonal", lambda *_: np.asarray)
    monkeypatch.setattr(descent, "steps_after", lambda *_: [step_of(1, size)] * 99)
    monkeypatch.setattr(descent, "preconditioned_cg", lambda *_: [])
    steps = descent.gentle_cg(PROBLEM, 0, lambda _: step_of(9, 1)[1:3], None)
    assert len(list(steps)) == gentle_steps


def test_a_gradient_that_halves_buys_six_more_rounds(monkeypatch):
    assert len(rounds(monkeypatch, [(9, 0.49)])) == 8
