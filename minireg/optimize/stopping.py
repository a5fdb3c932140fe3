"""When do we stop, and which point do we keep?

One loop consumes the steps of any optimizer, yours included. It stops when

    the gradient is small enough                              converged
    the validation loss has not fallen for `patience` steps   early stopping
    the iterations run out, or the optimizer does             not converged

The obvious early stopping halts at the first rise and keeps the last weights. But
the validation loss wobbles, and by then the best weights are behind us. So we wait,
and hand back the best however the run ends.

>>> train = lambda w: ((w - 3) @ (w - 3) / 2, w - 3)
>>> result = minimize(train, [0.0], "gd", learning_rate=0.25, patience=5,
...                   validation_loss=lambda w: (w - 1) @ (w - 1))
>>> result.theta, result.best_iteration, result.n_iterations
(array([0.75]), 1, 6)
"""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..support.aliases import Array, Objective
from .conjugate_gradient import RULES, Rule, conjugate_gradient
from .gradient_descent import gradient_descent
from .logbook import Logbook
from .result import Result
from .shanno import shanno
from .step import Step

Optimizer = Callable[[Objective, Array], Iterator[Step]]


@np.errstate(all="ignore")  # a trial step may overflow; the result says if it mattered
def minimize(
    f: Objective,
    theta0: ArrayLike,
    method: str | Optimizer = "cg",
    *,
    tol: float = 1e-8,
    max_iter: int = 10_000,
    learning_rate: float = 0.1,
    rule: str | Rule | None = None,
    validation_loss: Callable[[Array], float] | None = None,
    patience: int = 50,
    keep_path: bool = False,
    verbose: bool = False,
) -> Result:
    """Minimize `f(theta) -> (value, gradient)`, starting from theta0.

    method           "cg", "gd", or a generator function (f, theta0) that yields
                     (theta, value, gradient) for the start and for each later point
    tol              converged means that no entry of the gradient is larger
    learning_rate    for "gd"
    rule             for "cg": a textbook rule for beta, by name or as a function
    validation_loss  theta -> float; turns early stopping on
    keep_path        keep every theta, in `history.theta`
    verbose          print progress
    """
    _check_settings(tol, max_iter, patience)
    optimizer = _optimizer(method, learning_rate, rule)
    log = Logbook(f, keep_path, verbose)
    start = log.start(theta0)
    best, best_iteration, best_score = start, 0, math.inf
    ending = "stuck"  # unless we leave the loop before the optimizer does
    for iteration, step in enumerate(_steps(optimizer, log.evaluate, start)):
        score = validation_loss(step.theta) if validation_loss else step.value
        size = log.record(step, score if validation_loss else None)
        if not math.isfinite(step.value + size):
            ending = "not finite"
            break
        # Close to a minimum, a small gradient is better evidence than the value.
        if score < best_score or (size <= tol and not validation_loss):
            best, best_iteration, best_score = step, iteration, score
        if size <= tol:
            ending = "converged"
        elif validation_loss and iteration - best_iteration >= patience:
            ending = "early"
        elif iteration >= max_iter:
            ending = "max_iter"
        else:
            continue
        break
    return log.result(best, best_iteration, ending)


def _steps(optimizer: Optimizer, f: Objective, start: Step) -> Iterator[Step]:
    """The optimizer's steps, beginning with the start even if it leaves that out."""
    steps = (
        Step(np.array(step[0], dtype=float), float(step[1]), *step[2:])
        for step in optimizer(f, start.theta.copy())
    )
    first = next(steps, start)
    if not np.array_equal(first.theta, start.theta):
        yield start
    yield first
    yield from steps


def _optimizer(
    method: str | Optimizer, learning_rate: float, rule: str | Rule | None
) -> Optimizer:
    if rule is not None and method != "cg":
        raise ValueError("A rule is for method='cg' alone: leave it out.")
    if callable(method):
        return method
    if method == "gd":
        if not 0 < learning_rate < math.inf:
            raise ValueError(f"learning_rate is {learning_rate}: use a positive number.")
        return partial(gradient_descent, learning_rate=learning_rate)
    if method != "cg":
        raise ValueError(f"Unknown method {method!r}: use 'cg', 'gd' or a generator.")
    if rule is None:
        return shanno
    if not callable(rule) and rule not in RULES:
        raise ValueError(f"Unknown rule {rule!r}: use a function or one of {[*RULES]}.")
    return partial(conjugate_gradient, rule=rule if callable(rule) else RULES[rule])


def _check_settings(tol: float, max_iter: int, patience: int) -> None:
    settings = ("tol", tol, 0), ("max_iter", max_iter, 0), ("patience", patience, 1)
    for name, value, least in settings:
        if not (isinstance(value, int | float | np.number) and value >= least):
            raise ValueError(f"{name} is {value!r}: use a number, {least} or more.")
