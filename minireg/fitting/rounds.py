"""The default solver: conjugate gradient, with the curvature divided out.

Shanno's method starts from a guess M at the inverse curvature. We hand it a measured one,
which is called preconditioning. The curvature shifts as theta moves, so we work in rounds:
measure, take a few steps, measure again. Rounds of one step are Newton's method.

M also says when to stop. A parabola of slope g and curvature h has g^2 / 2h left to fall;
our bowl has g . M g / 2, whatever the columns' units. Dividing by the cost J makes that a
share, and a root makes it shrink as g does: the gradient's size is sqrt(g . M g / J).
"""

import math
from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np

from ..optimize import Step
from ..optimize.newton import LOOSE
from ..optimize.shanno import steps_after
from ..support.aliases import Array, Objective, Operator
from .curvature import by_class, diagonal, whole
from .problem import Problem

# (diagonal, by_class or whole; the rows to measure on; the most steps to take)
Round = tuple[Callable[[Problem, Array], Operator], Problem, int]

SMALL = 100  # coefficients, up to which the whole H costs about as much as a step
WIDE = 150  # columns, from which even one class's block costs many steps
LONG = 50  # steps in a round, when measuring is dear
SAMPLE = 2000  # rows to measure on, at the least
ROOM = 7e6  # floats that we may always keep for H
CLOSE = 1e-8  # how near the optimal cost, relatively, a converged fit must be


def in_rounds(
    problem: Problem, rounds: Iterator[Round], tol: float, f: Objective, theta: Array
) -> Iterator[Step]:
    step, last_value = Step(theta, *f(theta)), math.inf
    held_back = True  # the start has to wait for an M to give it a size
    for grade, rows, n_steps in rounds:
        M = grade(rows, step.theta)
        if held_back:
            yield step._replace(gradient_size=gradient_size(step, M))
        if step.value >= last_value:
            return  # a whole round gained nothing, so only rounding is left
        last_value = step.value if rows is problem else math.inf  # a sample may mislead
        steps, held_back = steps_after(f, step, M, LOOSE), False
        for step in islice(steps, n_steps):
            size = gradient_size(step, M)
            held_back = size <= tol and not penalty_vouches(problem, step)
            if held_back:
                break  # an old or rough M may flatter: let the next round's judge this step
            yield step._replace(gradient_size=size)
            if all_right(problem, step.value):
                return
        del M, steps  # to make room for the next


def plan(problem: Problem, gently: bool = False) -> Iterator[Round]:
    """Measuring is cheap on a small table. On a large one we do it roughly, and seldom.

    Early stopping wants a gentle start, as with all of H divided out the very first step
    may overfit. The diagonal fits the broad patterns before the fine ones.
    """
    n, size = len(problem.zeros()), problem.zeros().size  # a block's side, and H's
    room = max(ROOM, problem.X.size)
    if gently or n > WIDE:
        yield diagonal, some_rows(problem, SAMPLE), 30
    rough = by_class if n * size <= room else diagonal
    wanted, n_steps = max(SAMPLE, 30 * n), LONG if n > WIDE else 6
    for number in count():
        rows = some_rows(problem, wanted)
        if size <= SMALL:
            yield whole, rows, 2 if number < 2 else 3
        else:  # the whole H only if the fit drags on
            yield whole if number > 5 and size**2 <= room else rough, rows, n_steps
        wanted, n_steps = 2 * wanted, min(2 * n_steps, LONG)


def some_rows(problem: Problem, wanted: int) -> Problem:
    """A random sample curves much as the whole does, unless it misses a rare column."""
    m = len(problem.y)
    if m < 2 * wanted:
        return problem
    chosen = np.random.default_rng(0).choice(m, wanted, replace=False)
    sample = problem.rows(np.sort(chosen))  # in order, they are quicker to fetch
    return problem if problem.X[:, ~sample.X.any(axis=0)].any() else sample


def gradient_size(step: Step, M: Operator) -> float:
    fall = abs(np.vdot(step.gradient, M(step.gradient)))
    return math.sqrt(fall / step.value) if fall else 0.0


def penalty_vouches(problem: Problem, step: Step) -> bool:
    """Are we surely CLOSE, however poor M is? The penalty alone curves by l2 / m, so J has
    at most m g . g / (2 l2) left to fall, the intercept aside. Never so when l2 is 0."""
    steepness = problem.total_weight * np.vdot(step.gradient, step.gradient)
    return bool(steepness < 2 * problem.l2 * CLOSE * step.value)


def all_right(problem: Problem, cost: float) -> bool:
    """A misclassified row costs log 2 times its share. Far below that, every row is right,
    and with no penalty larger weights would lower the cost for ever."""
    return problem.l2 == 0 and cost < 0.01 * problem.shares.min()
