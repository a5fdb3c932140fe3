"""Shanno's method, against the same algorithm written with matrices."""

from itertools import islice, pairwise
from unittest.mock import patch

import numpy as np
from common import first_trials
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from strategies import numbers

from minireg.optimize import Step
from minireg.optimize.conjugate_gradient import needs_restart
from minireg.optimize.line_search import line_search
from minireg.optimize.shanno import bfgs_update, scaled, shanno, steps_after


def bfgs(H, s, y):
    V = np.eye(len(s)) - np.outer(s, y) / (s @ y)
    return V @ H @ V.T + np.outer(s, s) / (s @ y)


@given(
    st.integers(2, 4).flatmap(lambda n: numbers(n, 1, 3)),
    st.sampled_from([needs_restart, lambda new, old: False]),
)
def test_shannos_method_follows_the_same_algorithm_written_with_matrices(start, restart):
    n = len(start)
    curvatures = 30.0 ** np.arange(n) / 30

    def f(t):
        return curvatures @ (t**2 / 2 + t**4 / 400), curvatures * (t + t**3 / 100)

    with patch("minireg.optimize.shanno.needs_restart", restart):
        steps, trials = first_trials(shanno, f, start, n + 3)
    H, restarted = np.eye(n) / np.linalg.norm(steps[0].gradient), -n
    for k, (old, new) in enumerate(pairwise(steps)):
        right = -H @ old.gradient
        assert_allclose(trials[k], right, 0, 1e-6 * abs(right).max() + 1e-15)
        s, change = new.theta - old.theta, new.gradient - old.gradient
        if k - restarted == n or restart(new.gradient, old.gradient):
            H = base = bfgs(np.eye(n) * (s @ change) / (change @ change), s, change)
            restarted = k
        else:
            H = bfgs(base, s, change)


@given(numbers((3, 2), 0.1, 10), numbers((3, 2), 0.1, 10))
def test_the_bfgs_update_satisfies_the_secant_equation(move, scales):
    H = bfgs_update(scaled(np.asarray, move, scales * move), move, scales * move)
    assert_allclose(H(scales * move), move, 1e-10)


def test_after_a_failed_search_it_goes_on_as_if_it_had_started_there():
    curvatures, outcomes = np.logspace(0, 2, 9), iter([True, True, False])

    def f(t):
        return curvatures @ (t**2 + t**4), curvatures * (2 * t + 4 * t**3)

    def path(start, n_steps):
        return list(islice(steps_after(f, start, lambda g: g / 100, 0.1), n_steps))

    def fails_once(f, start, *arguments):
        return line_search(f, start, *arguments) if next(outcomes, True) else (start, False)

    with (
        patch("minireg.optimize.shanno.line_search", fails_once),
        patch("minireg.optimize.shanno.needs_restart", lambda new, old: False),
    ):
        steps = path(Step(np.ones(9), *f(np.ones(9))), 6)
        assert_allclose(steps[-1].theta, path(steps[1], 4)[-1].theta)
