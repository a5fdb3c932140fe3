"""A run's history, its count of evaluations, and its progress."""

import io
from contextlib import redirect_stdout
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from common import quadratic, replay, rosenbrock
from numpy.testing import assert_allclose, assert_array_equal

from minireg import minimize


def test_the_history_describes_each_iteration():
    result = minimize(quadratic, [0, -1], "gd", learning_rate=0.5, tol=0.5, keep_path=True)
    history, halves = result.history, 0.5 ** np.arange(4)
    assert result.converged and not result.stopped_early
    assert (result.n_iterations, result.best_iteration, result.n_evaluations) == (3, 3, 4)
    assert_allclose(history.theta, 3 - np.outer(halves, [3, 4]))
    assert_allclose(history.value, 12.5 * halves**2)
    assert_allclose(history.gradient_size, 4 * halves)
    assert_allclose(history.step_length, [0, *5 * halves[1:]])
    assert history.evaluations.tolist() == [1, 2, 3, 4] and history.validation_loss is None
    assert repr(result).startswith(
        "Converged"
    ) and "iteration 3 of 3; 4 evaluations" in repr(result)
    for record, field in (result, "value"), (history, "value"):
        with pytest.raises(FrozenInstanceError):
            setattr(record, field, 0)


def test_every_call_is_counted_and_f_may_reuse_its_buffer():
    buffer, calls = np.empty(2), []

    def thrifty(t):
        calls.append(t)
        value, buffer[:] = rosenbrock(t)
        return value, buffer

    fresh, reused = (minimize(f, [-1.2, 1], keep_path=True) for f in (rosenbrock, thrifty))
    assert_array_equal(fresh.history.theta, reused.history.theta)
    assert reused.n_evaluations == len(calls)


def test_progress_is_printed_ever_more_rarely(capsys):
    replay([1] * 32, verbose=True, validation_loss=lambda t: 0.25)
    *lines, last = capsys.readouterr().out.splitlines()
    assert [int(line.split()[1]) for line in lines] == [*range(11), 20, 30]
    assert lines[0].endswith("validation 0.25") and last.startswith("Not converged")


def test_progress_shows_the_latest_validation_loss_at_once_even_through_a_pipe():
    pipe, seen = io.BytesIO(), []

    def validation_loss(theta):
        seen.append(pipe.getvalue().decode())
        return 9 - theta[0]

    with redirect_stdout(io.TextIOWrapper(pipe)):
        replay([1] * 3, verbose=True, validation_loss=validation_loss)
    assert seen[-1].rstrip().endswith("validation 8")
