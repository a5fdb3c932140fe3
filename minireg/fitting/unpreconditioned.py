"""Gradient descent, or an optimizer of your own, as a model's solver.

On raw columns gradient descent may need millions of steps. So unless it is given a learning
rate, it descends the same cost along centred and scaled columns. With a learning rate it is
the textbook's method on the columns as given, and so is an optimizer of your own.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..features import mean_and_scale
from ..optimize import Result, Step
from ..optimize.early_stopping import EarlyStopping
from ..optimize.gradient_descent import gradient_descent
from ..optimize.own_optimizer import checked_steps
from ..optimize.recorder import Recorder
from ..optimize.result import MAX_ITER, Ending, with_ending
from ..optimize.stopping import run
from ..support.aliases import Array, Objective
from .centring import unstandardized
from .problem import Problem
from .settings import Settings, takes_columns_as_given


class Scaling(NamedTuple):
    """Centred and scaled columns, (X - mean) / scale, and the theta that goes with them.

    We never build those columns, but convert theta and its gradient. So the cost stays the
    same, and the penalty is still on the weights of X.
    """

    mean: Array
    scale: Array

    def scaled_gradient(self, gradient: Array) -> Array:
        """By the chain rule."""
        in_weights = gradient[1:] - np.multiply.outer(self.mean, gradient[0])
        return np.concatenate([gradient[:1], (in_weights.T / self.scale).T])


def solve(
    problem: Problem,
    theta0: Array,
    settings: Settings,
    early_stopping: EarlyStopping | None,
) -> Result:
    recorder = Recorder(problem.objective(), theta0, settings.keep_path, settings.verbose)
    f, scaling, solver = recorder.counted_f, scaling_of(problem), settings.solver
    if callable(solver):
        steps = checked_steps(solver, f, theta0)
    elif settings.learning_rate:
        steps = gradient_descent(f, theta0, settings.learning_rate)
    else:
        learning_rate = 1 / lipschitz_constant(problem, scaling)
        steps = scaled_descent(f, theta0, learning_rate, scaling)

    def with_size(step: Step) -> Step:
        """A column in tiny units has a tiny gradient, however far away the optimum is. So
        we measure the gradient that scaled columns would have."""
        size = abs(scaling.scaled_gradient(step.gradient)).max()
        return step._replace(gradient_size=float(size))

    tol = 1e-6 if settings.tol is None else settings.tol
    sized = map(with_size, steps)
    result = run(sized, tol, settings.max_iter, early_stopping, recorder, callable(solver))
    if result.status == "max_iter" and not takes_columns_as_given(settings):
        remedy = "Raise max_iter or tol, or use solver='cg', which needs far fewer steps."
        return with_ending(result, Ending("max_iter", MAX_ITER.message, remedy))
    return result


def scaling_of(problem: Problem) -> Scaling:
    """The penalty counts towards the scale, or it would curve sharply in a tiny column."""
    mean, scale = mean_and_scale(problem.X, problem.sample_weight)
    return Scaling(mean, np.hypot(scale, np.sqrt(problem.penalty_curvature)))


def scaled_descent(
    f: Objective, theta: Array, learning_rate: float, scaling: Scaling
) -> Iterator[Step]:
    """Gradient descent on the scaled columns, with each step converted back."""
    while True:
        value, gradient = f(theta)
        yield Step(theta, value, gradient)
        scaled_step = -learning_rate * scaling.scaled_gradient(gradient)
        theta = theta + unstandardized(scaled_step, scaling.mean, scaling.scale)


def lipschitz_constant(problem: Problem, scaling: Scaling) -> float:
    """A bound L on the cost's curvature, for the scaled columns Z. With learning rate
    1 / L, every step goes down.

    In its logits, a row's loss has a curvature of at most 1/4 (logistic) or 1/2 (softmax).
    A move of length 1 in theta moves the logits by at most the norm of the matrix [1, Z].
    """
    x = np.column_stack(
        [np.ones(len(problem.y)), (problem.X - scaling.mean) / scaling.scale]
    )
    x *= np.sqrt(problem.shares)
    of_the_loss = np.linalg.norm(x, ord=2) ** 2 / (4 if problem.is_logistic else 2)
    return float(of_the_loss + problem.penalty_curvature / scaling.scale.min() ** 2)
