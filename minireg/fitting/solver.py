"""The default solver: conjugate gradient, preconditioned with the Hessian.

We use Shanno's form of conjugate gradient (optimize/shanno.py), which resembles Newton's
method. It starts from an approximation M to the inverse Hessian, and corrects M after each
step. The Hessian changes as theta moves, so we work in rounds:

    repeat:
        M = the inverse Hessian at theta, or a cheaper approximation to it
        take a few steps of Shanno's method, the first of them along -M @ gradient

With rounds of one step, this is Newton's method. Longer rounds need fewer Hessians.

M also says when to stop. A parabola with slope g and curvature h can fall by g^2 / (2 h).
In the same way, the cost J can fall by about (g @ M @ g) / 2, whatever the columns' units.
The square root of g @ M @ g is called the Newton decrement. We compare the relative
decrement, sqrt(g @ M @ g / J), with `tol`. So a converged cost is above the optimum by
about tol^2 / 2 of itself.
"""

import math
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np

from ..optimize import Result, Step
from ..optimize.early_stopping import EarlyStopping
from ..optimize.newton import LOOSE_C2
from ..optimize.recorder import Recorder
from ..optimize.result import Ending, with_ending
from ..optimize.shanno import steps_after
from ..optimize.stopping import run
from ..support.aliases import Array, Objective, Operator
from .preconditioners import (
    Preconditioner,
    block_diagonal,
    diagonal,
    full,
    memory_allowance,
)
from .problem import Problem
from .settings import Settings

MAX_NEWTON_PARAMETERS = 5000  # the Hessian then takes 200 MB
FEW_PARAMETERS = 100  # up to here, the full Hessian costs no more than a few steps
MANY_COLUMNS = 150  # beyond here, even one class's block costs many steps
LONG_ROUND = 40  # steps
ONE_ROW_IN = 16  # a long table's first sample is this part of it
LOOSEST_DEFAULT_TOL = 1e-6
CLOSE_WHEN_STALLED = 1e-4  # this decrement predicts a fall of 5e-9 of the cost
NEGLIGIBLE_COST = 1e-12  # no cost is below 0, so this one is very near the optimum
STEPS_FOR_A_NEGLIGIBLE_COST = 200  # after so many, we do not seek its further digits

ROUNDING_LIMIT = Ending("converged", "Converged as far as rounding allows.")
NO_LOSS_LEFT = Ending("converged", "Converged: every training row is surely right.")
STALLED = Ending("stuck", "Not converged: rounding left no further step down.")


class Round(NamedTuple):
    preconditioner: Preconditioner
    sample: Problem  # the rows that M is computed from, which may be all of them
    n_steps: int


def solve(
    problem: Problem,
    theta0: Array,
    settings: Settings,
    early_stopping: EarlyStopping | None,
) -> Result:
    is_warm = bool(theta0[1:].any())
    if settings.solver == "cg":
        rounds = schedule(problem, stops_early=early_stopping is not None, is_warm=is_warm)
    elif theta0.size <= MAX_NEWTON_PARAMETERS:
        rounds = repeat(Round(full, problem, 1))
    else:
        raise ValueError(
            f"solver='newton' takes at most {MAX_NEWTON_PARAMETERS:,} coefficients, and "
            f"this fit has {theta0.size:,}: use solver='cg'."
        )
    tol = default_tol(problem) if settings.tol is None else settings.tol
    recorder = Recorder(problem.objective(), theta0, settings.keep_path, settings.verbose)
    start = Step(theta0, *recorder.counted_f(theta0))
    # At 0 the cost is log K. A warm start may be worse, as when a sample missed an outlier.
    if is_warm and not start.value < math.log(problem.n_classes):
        return solve(problem, problem.zeros(), settings, early_stopping)
    steps = preconditioned_cg(recorder.counted_f, start, problem, rounds, tol)
    result = run(steps, tol, settings.max_iter, early_stopping, recorder)
    if result.status != "stuck":
        return result
    # Our gradient is right and our cost is smooth, so there are only three ways to stall.
    cost = result.history.value[-1]
    if cost < NEGLIGIBLE_COST or is_completely_separated(problem, cost):
        return with_ending(result, NO_LOSS_LEFT)  # which `diagnose` may call "separated"
    # Without a penalty, a small decrement may also be the way to a far-off optimum.
    enough = CLOSE_WHEN_STALLED if problem.l2 else LOOSEST_DEFAULT_TOL
    is_close = result.history.gradient_size[-1] < enough
    return with_ending(result, ROUNDING_LIMIT if is_close else STALLED)


def preconditioned_cg(
    f: Objective, start: Step, problem: Problem, rounds: Iterator[Round], tol: float
) -> Iterator[Step]:
    """Yield each step, with the relative Newton decrement as its gradient's size.

    An M from earlier in the round may underestimate the fall, and so make a step look
    converged when it is not. So we yield a size within tol only once it is confirmed: by a
    newly computed M, or by `is_provably_close`.
    """
    step = start  # always the latest, in whichever round
    awaits_confirmation = True
    value_to_beat, n_steps_taken = math.inf, 0
    for preconditioner, sample, n_steps in rounds:
        M = preconditioner(sample, step.theta)
        if awaits_confirmation:
            yield step._replace(gradient_size=newton_decrement(step, M))
            awaits_confirmation = False
        if step.value >= value_to_beat:
            return  # a whole round gained nothing, so only rounding error is left
        if sample is problem:  # or else the sample may be what holds us back
            value_to_beat = step.value

        steps = islice(steps_after(f, step, M, LOOSE_C2), n_steps)
        for step in steps:
            size = newton_decrement(step, M)
            awaits_confirmation = size <= tol and not is_provably_close(problem, step, tol)
            if awaits_confirmation:
                break  # it seems converged, and the next round will confirm or refute that
            yield step._replace(gradient_size=size)
            n_steps_taken += 1
            if is_completely_separated(problem, step.value):
                return  # there is no optimum; `solve` works out why the steps ended
            if step.value < NEGLIGIBLE_COST and n_steps_taken > STEPS_FOR_A_NEGLIGIBLE_COST:
                return
        del M, steps  # to make room for the next M


def schedule(problem: Problem, stops_early: bool, is_warm: bool) -> Iterator[Round]:
    """Which preconditioner each round uses, from which rows, and for how many steps.

    The Hessian changes most during the first steps, so the first rounds are the shortest.
    The lengths were chosen by timing. They change the speed, and not the answer.
    """
    is_wide = problem.n_terms > MANY_COLUMNS
    # The diagonal is cheap, and on well scaled columns it is enough. Early stopping also
    # starts with it, because a single Newton step may already overfit.
    if is_wide or stops_early:
        yield Round(diagonal, problem, 30)

    if problem.n_parameters <= FEW_PARAMETERS:
        # The full Hessian is cheap. After a warm start, the first one is often enough.
        cheap = best = full
        first_lengths = [6, 3] if is_warm else [2]
        later_length = 3
    else:
        # The full Hessian is expensive, so we approximate it, and keep each M for longer.
        has_room_in_full = problem.n_parameters**2 <= memory_allowance(problem)
        cheap, best = block_diagonal, full if has_room_in_full else block_diagonal
        first_lengths = [LONG_ROUND] if is_wide else [4, 16, LONG_ROUND]
        later_length = LONG_ROUND

    n_rows = max(enough_rows(problem.n_terms), len(problem.y) // ONE_ROW_IN)
    sample = sample_of(problem, n_rows)
    for n_steps in first_lengths:
        yield Round(cheap, sample, n_steps)
    # A fit that is still going needs a better M: from more rows, and in the end in full.
    for preconditioner in chain([cheap] * 3, repeat(best)):
        n_rows *= 2
        sample = sample_of(problem, n_rows)
        yield Round(preconditioner, sample, later_length)


def enough_rows(n_unknowns: int) -> int:
    """For a sample from which so many numbers are to be estimated."""
    return max(2000, 30 * n_unknowns)


def sample_of(problem: Problem, n_rows: int) -> Problem:
    """The Hessian is a mean over the rows, so a random sample gives nearly the same one.
    The gradient still uses every row, so the optimum does not move. A rare column may be 0
    in every sampled row, and would seem to have no curvature. Then we use all the rows.
    """
    m = len(problem.y)
    if m < 2 * n_rows:
        return problem
    chosen = np.random.default_rng(0).choice(m, n_rows, replace=False)
    sample = problem.rows(np.sort(chosen))  # in order, they are quicker to fetch
    misses_a_rare_column = problem.X[:, ~sample.X.any(axis=0)].any()
    return problem if misses_a_rare_column else sample


def default_tol(problem: Problem) -> float:
    """The last digits are nearly free on a small table. On a large one we go without them,
    unless there is no penalty, when the test for separation needs them."""
    is_large = problem.X.size * problem.n_logits > 1_000_000
    return LOOSEST_DEFAULT_TOL if is_large and problem.l2 else 1e-8


def newton_decrement(step: Step, M: Operator) -> float:
    """Relative to the cost: sqrt(g @ M @ g / J)."""
    squared = abs(np.vdot(step.gradient, M(step.gradient)))
    return math.sqrt(squared / step.value) if squared else 0.0


def is_provably_close(problem: Problem, step: Step, tol: float) -> bool:
    """The strong-convexity bound, which needs no M. The penalty alone has curvature l2 / m,
    and the loss can only add to that. More curvature means less to fall, so (the intercept
    aside) J can fall by at most (g @ g) / (2 l2 / m). The true fall is usually far smaller,
    so a bound of 1e-8 times J is accepted, however small tol is.
    Without a penalty there is no such bound, and the answer is always False."""
    allowed_fall = max(1e-8, tol * tol / 2) * step.value
    squared_length = np.vdot(step.gradient, step.gradient)
    return bool(squared_length < 2 * problem.penalty_curvature * allowed_fall)


def is_completely_separated(problem: Problem, cost: float) -> bool:
    """A misclassified row adds at least log(2) / m to the cost. Far below that, every row
    is right, and without a penalty larger weights would lower the cost for ever."""
    return not problem.l2 and cost < 0.01 * problem.shares.min()
