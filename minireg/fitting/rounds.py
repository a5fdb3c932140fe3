"""The default solver: conjugate gradient, with the curvature divided out.

Shanno's method starts from a guess M at the inverse curvature. Hand it a measured one and
it is preconditioned; nothing else changes. The curvature shifts as theta moves, so we work
in rounds: measure, take a few steps, measure again. Rounds of one step are Newton's method.

M also says when to stop. If the bowl were exact, the cost J would have g . M g / 2 left to
fall, whatever the columns' units. So the size of the gradient g is sqrt(g . M g / J).

>>> x, y = np.arange(12.0)[:, None], np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1, 1])
>>> problems = [Problem(unit * x, y, 1) for unit in (1e-9, 1, 1e9)]
>>> [round(descend(p, p.zeros(), plan(p), 1e-8).value, 12) for p in problems]
[0.417423004475, 0.417423004475, 0.417423004475]
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice, repeat
from typing import Any

import numpy as np

from ..optimize import Result, Step, minimize
from ..optimize.newton import LOOSE
from ..optimize.shanno import steps_after
from ..support.aliases import Array, Objective, Operator
from .curvature import by_class, diagonal, whole
from .problem import Problem

# A grade of curvature, the rows to measure it on, and the steps to take with it.
Round = tuple[Callable[[Problem, Array], Operator], Problem, int]

CLOSE = 1e-8  # how near the optimal cost, relatively, a converged fit must be


def in_rounds(
    problem: Problem, rounds: Iterator[Round], tol: float, f: Objective, theta: Array
) -> Iterator[Step]:
    step, last_value = Step(theta, *f(theta)), math.inf
    for grade, rows, n_steps in rounds:
        M = partial(_balanced, problem, grade(rows, step.theta))
        if step.gradient_size is None:  # this step has not been shown yet
            yield (step := step._replace(gradient_size=gradient_size(step, M)))
        if step.value >= last_value:
            return  # a whole round gained nothing, so only rounding is left
        last_value = step.value if rows is problem and grade is not diagonal else math.inf
        for step in islice(steps_after(f, step, M, LOOSE), n_steps):  # noqa: B020
            size = gradient_size(step, M)
            if size <= tol and not penalty_vouches(problem, step):
                break  # an old or rough M may flatter, so let a fresh one judge
            yield (step := step._replace(gradient_size=size))
            if all_right(problem, step.value):
                return
        del M  # to make room for the next


def plan(problem: Problem, gently: bool = False) -> Iterator[Round]:
    """Measuring is cheap on a small table. On a large one we do it roughly, and seldom.

    Early stopping wants a gentle start, as with all of H divided out the very first step
    may overfit. The diagonal fits the broad patterns before the fine ones.
    """
    n = problem.X.shape[1] + 1
    size, room = n * problem.n_logits, max(2 * problem.X.size, 4e6)  # entries, for H
    if gently or n > 150:
        yield diagonal, some_rows(problem, 60 * n), 30
    for number in count():
        rows = some_rows(problem, 60 * n * 2**number)
        if size <= 100:
            yield whole, rows, 2
        else:
            grade = whole if number >= 6 and size**2 <= room else by_class
            yield grade if size * n <= room else diagonal, rows, min(6 * 2**number, 40)


def newtons_plan(problem: Problem) -> Iterator[Round]:
    return repeat((whole, problem, 1))


def some_rows(problem: Problem, wanted: int) -> Problem:
    """A random sample curves much as the whole does, unless it misses a rare column."""
    m, wanted = len(problem.y), max(wanted, 2000)
    if m < 2 * wanted:
        return problem
    sample = problem.rows(np.random.default_rng(0).choice(m, wanted, replace=False))
    unseen = ~sample.X.any(axis=0)
    return problem if problem.X[:, unseen].any() else sample


def gradient_size(step: Step, M: Operator) -> float:
    fall = abs(np.vdot(step.gradient, M(step.gradient)))
    return math.sqrt(fall / step.value) if fall else 0.0


def penalty_vouches(problem: Problem, step: Step) -> bool:
    """The penalty alone curves by l2 / m, so J has at most m g . g / (2 l2) left to fall."""
    steepness = problem.total_weight * np.vdot(step.gradient, step.gradient)
    return bool(steepness < 2 * problem.l2 * CLOSE * step.value)


def all_right(problem: Problem, cost: float) -> bool:
    """A misclassified row costs log 2 times its share. Far below that, every row is right,
    and with no penalty larger weights would lower the cost for ever."""
    return problem.l2 == 0 and cost < 0.01 * problem.shares.min()


def descend(
    problem: Problem, theta0: Array, rounds: Iterator[Round], tol: float, **options: Any
) -> Result:
    optimizer = partial(in_rounds, problem, rounds, tol)
    return minimize(problem.objective(), theta0, optimizer, tol=tol, **options)


def _balanced(problem: Problem, divide: Operator, gradient: Array) -> Array:
    return problem.balanced(divide(problem.balanced(gradient)))
