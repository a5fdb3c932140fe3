"""Step 3: run conjugate gradient with the curvature divided out.

Shanno's method starts from a guess at the inverse curvature. Hand it a measured one and
it is preconditioned; nothing else changes. The curvature shifts as theta moves, so we
work in rounds: measure, take steps while they make good progress, measure again.

The measurement also says when to stop. If the bowl were exact, the cost J would have
g' H^-1 g / 2 left to fall, whatever the columns' units. So the size that we give the
gradient g, to compare with the tolerance, is

    sqrt(g' H^-1 g / J)

>>> x = np.arange(12.0)[:, None]
>>> y = np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1, 1])
>>> [round(descend(Problem(unit * x, y, 1)).value, 12) for unit in (1e-9, 1, 1e9)]
[0.417423004475, 0.417423004475, 0.417423004475]
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count
from typing import Any

import numpy as np

from ..optimize import Result, Step, minimize
from ..optimize.conjugate_gradient import FLATNESS
from ..optimize.logbook import REASONS
from ..optimize.shanno import Operator, steps_after
from ..problem import Problem
from ..support.aliases import Array, Objective
from .budget import batched_objective, measure, standards
from .curvature import diagonal

CLOSE = 1e-8  # how near the optimal cost, relatively, a converged fit must be
PATIENCE = 5  # rounds without progress, after which only rounding is left
GENTLE_STEPS = 30


def descend(problem: Problem, tol: float = 1e-8, **options: Any) -> Result:
    """`minimize`, from zeros, with the optimizer below."""
    method = gentle_cg if "validation_loss" in options else preconditioned_cg
    optimizer = partial(method, problem, tol)
    f = batched_objective(problem)
    result = minimize(f, problem.zeros(), optimizer, tol=tol, **options)
    if REASONS["stuck"] in result.reason and result.history.gradient_size[-1] ** 2 < CLOSE:
        reason = result.reason.replace(
            REASONS["stuck"], "Converged as far as rounding allows."
        )
        return replace(result, converged=True, reason=reason)
    return result


def preconditioned_cg(
    problem: Problem, tol: float, f: Objective, theta: Array
) -> Iterator[Step]:
    step = Step(theta, *f(theta), math.inf)
    flatness, good_progress = standards(problem)
    taken = 0  # steps so far; the next measurement is `due` at a later count
    in_doubt = False  # whether the last round ended in a way that a poor H could explain
    record, idle = step, 0  # the best start of a round, and the rounds since then
    for round_number in count():
        divide, due = measure(problem, step.theta, round_number, taken, in_doubt)
        step = start = sized(step, divide, problem)
        yield step
        in_doubt = True  # as it stays if the line search gives up
        for new in steps_after(f, start, divide, flatness):
            old, step, taken = step, sized(new, divide, problem), taken + 1
            if size(step) <= tol and not penalty_vouches(step, problem):
                break  # a rough or stale measurement may flatter, so take a better one
            if taken >= due and size(step) > max(tol, good_progress * size(old)):
                in_doubt = False
                break
            yield step
        if start.value < record.value * (1 - 1e-13) or size(start) < size(record) / 2:
            record, idle = start, 0
        elif (idle := idle + 1) > PATIENCE:
            return


def gentle_cg(problem: Problem, tol: float, f: Objective, theta: Array) -> Iterator[Step]:
    """For early stopping, which can only choose among the steps that it is shown.

    With all of H divided out, the very first step may overfit. So we begin with only the
    units divided out, which fits the broad patterns before the fine ones.
    """
    start, divide = Step(theta, *f(theta)), diagonal(problem, theta)
    for taken, step in enumerate(chain([start], steps_after(f, start, divide, FLATNESS))):
        step = sized(step, divide, problem)
        if taken == GENTLE_STEPS or size(step) <= max(tol, 1e-3):
            break
        yield step
    yield from preconditioned_cg(problem, tol, f, step.theta)


def sized(step: Step, divide: Operator, problem: Problem) -> Step:
    """The step, with its gradient's size filled in."""
    # A misclassified row costs log 2 times its share. Far below that, every row is right,
    # and with no penalty larger weights would lower the cost for ever. So we stop.
    if step.value == 0 or (problem.l2 == 0 and step.value < 0.01 * problem.least_share):
        return Step(*step[:3], 0.0)
    fall = abs(np.vdot(step.gradient, divide(step.gradient)))
    return Step(*step[:3], math.sqrt(fall / step.value))


def size(step: Step) -> float:
    return step.gradient_size or 0.0


def penalty_vouches(step: Step, problem: Problem) -> bool:
    """The penalty alone curves by l2 / m, which bounds how far the cost can still fall."""
    steepness = problem.total_weight * np.vdot(step.gradient, step.gradient)
    return bool(steepness < 2 * problem.l2 * CLOSE * step.value)
