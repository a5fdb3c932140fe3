"""When do we stop, and which point do we keep?

One loop consumes the steps of any optimizer, yours included. It stops when

    the gradient is small enough                                    converged
    the loss on held-out rows has not fallen for `patience` steps   early stopping
    the iterations run out, or the optimizer does                   not converged

The obvious early stopping halts at the first rise and keeps the last weights. But
that validation loss wobbles, and by then the best weights are behind us. So we wait,
and hand back the best however the run ends.

>>> train = lambda w: ((w - 3) @ (w - 3) / 2, w - 3)
>>> result = minimize(train, [0.0], "gd", learning_rate=0.25, patience=5,
...                   validation_loss=lambda w: (w - 1) @ (w - 1))
>>> result.theta, result.best_iteration, result.n_iterations
(array([0.75]), 1, 6)
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..support import checks
from ..support.aliases import Array, Hessian, Objective, Optimizer, Rule
from ..support.logbook import Logbook
from .conjugate_gradient import RULES, conjugate_gradient
from .gradient_descent import gradient_descent
from .newton import newton
from .result import Result
from .shanno import shanno
from .step import Step


@np.errstate(all="ignore")  # a trial step may overflow; the result says if it mattered
def minimize(
    f: Objective,
    theta0: ArrayLike,
    method: str | Optimizer = "cg",
    *,
    tol: float = 1e-8,
    max_iter: int = 10_000,
    learning_rate: float = checks.LEARNING_RATE,
    rule: str | Rule | None = None,
    hessian: Hessian | None = None,
    validation_loss: Callable[[Array], float] | None = None,
    patience: int = 50,
    keep_path: bool = False,
    verbose: bool = False,
) -> Result:
    """Minimize `f(theta) -> (value, gradient)`, starting from theta0.

    method           "cg" (which is `shanno`), "gd", "newton", or a generator function
                     (f, theta0) that yields (theta, value, gradient) at each point
    tol              converged means that the gradient's size (see `Step`) is no larger
    learning_rate    for "gd"
    rule             for "cg": a textbook rule for beta, by name or as a function
    hessian          for "newton": theta -> the matrix of second derivatives
    validation_loss  theta -> float; turns early stopping on
    keep_path        keep every theta, in `history.theta`
    verbose          print progress
    """
    checks.limits(tol, max_iter, patience)
    checks.method(method, learning_rate, rule, hessian, RULES)
    optimizer = _optimizer(method, learning_rate, rule, hessian)
    log = Logbook(f, np.array(theta0, dtype=float), keep_path, verbose)
    best, best_iteration, best_score = Step(*log.start), 0, math.inf
    ending = ""
    for iteration, step in enumerate(Step(*parts) for parts in log.steps_of(optimizer)):
        size = step.gradient_size
        size = np.abs(step.gradient).max() if size is None else size
        score = validation_loss(step.theta.copy()) if validation_loss else step.value
        log.record(step.theta, step.value, size, score if validation_loss else None)
        if not math.isfinite(step.value + size):
            ending = "not_finite"
            break
        # Close to a minimum, a small gradient is better evidence than the value.
        if score < best_score or (size <= tol and not validation_loss):
            best, best_iteration, best_score = step, iteration, score
        if size <= tol:
            ending = "converged"
        elif validation_loss and iteration - best_iteration >= patience:
            ending = "stopped_early"
        elif iteration >= max_iter:
            ending = "max_iter"
        if ending:
            break
    ending = ending or "stuck"  # the optimizer ran out of steps first
    return Result(best.theta, best.value, **log.close(ending, best_iteration))


def _optimizer(
    method: str | Optimizer, rate: float, rule: str | Rule | None, hessian: Hessian | None
) -> Optimizer:
    if method == "gd":
        return partial(gradient_descent, learning_rate=rate)
    if hessian is not None:
        return partial(newton, hessian=partial(checks.call_hessian, hessian))
    if rule is not None:
        return partial(conjugate_gradient, rule=rule if callable(rule) else RULES[rule])
    return method if callable(method) else shanno
