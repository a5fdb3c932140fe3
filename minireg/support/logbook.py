"""The bookkeeping of `minimize`: calls counted, steps noted, the ending put in words."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import checks
from .aliases import Array, Objective

# For each way to end: the status, what happened, and what to do about it.
ENDINGS = {
    "converged": ("converged", "Converged: the gradient is within tol.", ""),
    "rounding": ("converged", "Converged as far as rounding allows.", ""),
    "all right": ("converged", "Converged: every training row is surely right.", ""),
    "stopped_early": (
        "stopped_early",
        "Stopped early: the validation loss had stopped falling.",
        " Raise patience to wait longer.",
    ),
    "max_iter": (
        "max_iter",
        "Not converged: reached max_iter.",
        " Raise max_iter or tol. If this is gradient descent, it also gains from "
        "standardized columns or another step size.",
    ),
    "not_finite": (
        "not_finite",
        "Not converged: the value or the gradient became infinite or NaN.",
        "",
    ),
    "stuck": (
        "stuck",
        "Not converged: the optimizer found no further step down.",
        " Test the gradient with check_gradient. If it is right, f may have a kink here "
        "(as abs and max have: smooth it), or rounding may allow no better (raise tol). "
        "An optimizer of your own ends here if it returns where it should yield.",
    ),
    "collinear": (
        "stuck",
        "Not converged: rounding left no further step down.",
        " Some columns are very nearly collinear. Drop one, or use a larger l2; before "
        "taking powers of a column such as years, subtract a round number from it.",
    ),
    "separated": (
        "separated",
        "No optimum, as the classes are separated: some combination of the columns tells "
        "a class apart without error, in all of the rows or in some, so the loss keeps "
        "falling as the weights grow.",
        " Use l2 > 0.",
    ),
}
UPHILL = (
    " Steps went uphill, so the learning rate is too large (lower learning_rate) "
    "or the gradient is wrong (try check_gradient)."
)


@dataclass(frozen=True)
class History:
    """One entry an iteration. Iteration 0 is the starting point."""

    value: Array
    gradient_size: Array
    step_length: Array  # how far the optimizer moved, in the variables that it saw
    evaluations: Array  # calls of f so far
    validation_loss: Array | None  # with early stopping
    theta: Array | None  # with keep_path=True


def went_uphill(history: History) -> bool:
    """An early wobble is harmless. Steps that still climb in the second half are not."""
    recent = history.value[(len(history.value) - 1) // 2 :]
    return not (np.diff(recent) <= 1e-10 * abs(recent[:-1])).all()


def verdict(ending: str, history: History, best_iteration: int) -> dict[str, Any]:
    """The fields of a `Result` that say how it ended."""
    status, what, remedy = ENDINGS[ending]
    if ending in ("stopped_early", "max_iter", "not_finite", "stuck"):
        remedy = UPHILL if went_uphill(history) else remedy
    if history.validation_loss is not None:
        kept = f"iteration {best_iteration}" if best_iteration else "the starting point"
        remedy += f" Kept {kept}, where the validation loss was lowest."
    return {
        "status": status,
        "converged": status == "converged",
        "stopped_early": status == "stopped_early",
        "reason": what + remedy,
    }


class Logbook:
    def __init__(self, f: Objective, theta0: Array, keep_path: bool, verbose: bool) -> None:
        self.f, self.keep_path, self.verbose = f, keep_path, verbose
        self.rows: list[tuple[float, float, float, int]] = []
        self.validation_losses: list[float] = []
        self.path: list[Array] = []
        value, gradient = checks.call(f, theta0)
        if not (math.isfinite(value) and np.isfinite(gradient).all()):
            raise ValueError(
                "f's value or gradient is NaN or infinite at theta0: "
                "start where both are finite, and look for NaN in the data."
            )
        self.start, self.last_theta = (theta0, value, gradient), theta0
        self.calls, self.start_is_unused = 1, True

    def evaluate(self, theta: Array) -> tuple[float, Array]:
        """f, counted. The optimizer's own first call reuses what we found at the start."""
        is_first, self.start_is_unused = self.start_is_unused, False
        if is_first and np.array_equal(theta, self.start[0]):
            return self.start[1], self.start[2].copy()
        self.calls += 1
        return checks.call(self.f, theta)

    def steps_of(self, optimizer: Callable[..., Any]) -> Iterator[tuple[Any, ...]]:
        """The optimizer's steps, beginning with the start even if it leaves that out."""
        theta0 = self.start[0]
        steps = checks.yielded(optimizer(self.evaluate, theta0.copy()), theta0)
        first = next(steps, self.start)
        if not np.array_equal(first[0], theta0):
            yield self.start
        yield first
        yield from steps

    def record(self, theta: Array, value: float, size: float, loss: float | None) -> None:
        """Note a step, with its gradient's size and its validation loss."""
        iteration, move = len(self.rows), theta - self.last_theta
        self.rows.append((value, size, math.sqrt(np.vdot(move, move)), self.calls))
        self.last_theta = theta
        if loss is not None:
            if not (self.validation_losses or math.isfinite(loss)):
                raise ValueError("validation_loss is not finite at theta0: check its data.")
            self.validation_losses.append(loss)
        if self.keep_path:
            self.path.append(theta)
        if self.verbose and len(str(iteration).rstrip("0")) <= 1:  # 1, 2, ... 10, 20, ...
            line = f"iteration {iteration:>6}  value {value:<16.10g}gradient {size:.2e}"
            print(line if loss is None else f"{line}  validation {loss:.6g}", flush=True)

    def close(self, ending: str, best_iteration: int) -> dict[str, Any]:
        """The fields of the `Result`, but for theta and its value."""
        values, sizes, lengths, calls = np.array(self.rows).T
        history = History(
            values,
            sizes,
            lengths,
            calls.astype(int),
            np.array(self.validation_losses) if self.validation_losses else None,
            np.array(self.path) if self.keep_path else None,
        )
        fields = verdict(ending, history, best_iteration)
        if self.verbose:
            print(fields["reason"])
        return fields | {
            "n_iterations": len(values) - 1,
            "n_evaluations": self.calls,
            "best_iteration": best_iteration,
            "history": history,
        }
