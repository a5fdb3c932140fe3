"""The bookkeeping of `minimize`: calls counted, steps noted, the ending put in words."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..objectives import Objective, checked_call
from ..support.aliases import Array
from .line_search import NOISE
from .result import History, Result
from .step import Step

REASONS = {
    "converged": "Converged: the gradient is within tol.",
    "early": "Stopped early: the validation loss had stopped falling. "
    "Raise patience to wait longer.",
    "max_iter": "Not converged: reached max_iter. Raise max_iter or tol; gradient descent "
    "also gains from standardized columns or another step size.",
    "not finite": "Not converged: the value or the gradient became infinite or NaN.",
    "stuck": "Not converged: the optimizer found no further step down. Test the gradient "
    "with check_gradient; if it is right, raise tol, as rounding may allow no better.",
}
UPHILL = (
    " Steps went uphill, so the learning rate is too large (lower learning_rate) "
    "or the gradient is wrong (try check_gradient)."
)


class Logbook:
    def __init__(self, f: Objective, keep_path: bool, verbose: bool) -> None:
        self.f, self.keep_path, self.verbose = f, keep_path, verbose
        self.calls = 0
        self.rows: list[tuple[float, float, float, int]] = []
        self.validation_losses: list[float] = []
        self.path: list[Array] = []
        self.waiting: Step | None = None

    def start(self, theta0: ArrayLike) -> Step:
        theta = np.array(theta0, dtype=float)
        start = Step(theta, *self.evaluate(theta))
        if not (math.isfinite(start.value) and np.isfinite(start.gradient).all()):
            raise ValueError(
                "f's value or gradient is NaN or infinite at theta0: "
                "start where both are finite, and look for NaN in the data."
            )
        self.waiting, self.last_theta = start, theta
        return start

    def evaluate(self, theta: Array) -> tuple[float, Array]:
        """f, counted. The optimizer's own first call reuses what `start` found."""
        known, self.waiting = self.waiting, None
        if known and np.array_equal(theta, known.theta):
            return known.value, known.gradient.copy()
        self.calls += 1
        return checked_call(self.f, theta)

    def record(self, step: Step, validation_loss: float | None) -> float:
        """Note the step, and return the size of its gradient."""
        size = step.gradient_size
        if size is None:
            size = float(np.abs(step.gradient).max())
        iteration, move = len(self.rows), step.theta - self.last_theta
        self.rows.append((step.value, size, math.sqrt(np.vdot(move, move)), self.calls))
        self.last_theta = step.theta
        if validation_loss is not None:
            if iteration == 0 and not math.isfinite(validation_loss):
                raise ValueError("validation_loss is not finite at theta0: check its data.")
            self.validation_losses.append(validation_loss)
        if self.keep_path:
            self.path.append(step.theta)
        if self.verbose and len(str(iteration).rstrip("0")) <= 1:  # 1, 2, ... 10, 20, ...
            line = (
                f"iteration {iteration:>6}  value {step.value:<16.10g}gradient {size:.2e}"
            )
            if validation_loss is not None:
                line += f"  validation {validation_loss:.6g}"
            print(line, flush=True)
        return size

    def result(self, best: Step, best_iteration: int, ending: str) -> Result:
        values, sizes, lengths, calls = np.array(self.rows).T
        reason = REASONS[ending]
        # An early wobble is harmless. Steps that still climb in the second half are not.
        recent = values[(len(values) - 1) // 2 :]
        went_down = np.diff(recent) <= NOISE * abs(recent[:-1])
        if ending != "converged" and not went_down.all():
            reason = reason.split(". ")[0].rstrip(".") + "." + UPHILL
        if self.validation_losses:
            kept = f"iteration {best_iteration}" if best_iteration else "the starting point"
            reason += f" Kept {kept}, where the validation loss was lowest."
        if self.verbose:
            print(reason)
        history = History(
            values,
            sizes,
            lengths,
            calls.astype(int),
            np.array(self.validation_losses) if self.validation_losses else None,
            np.array(self.path) if self.keep_path else None,
        )
        return Result(
            theta=best.theta,
            value=best.value,
            converged=ending == "converged",
            stopped_early=ending == "early",
            reason=reason,
            n_iterations=len(values) - 1,
            n_evaluations=self.calls,
            best_iteration=best_iteration,
            history=history,
        )
