"""What `minimize` hands back."""

from dataclasses import dataclass

from ..support.aliases import Array


@dataclass(frozen=True)
class History:
    """One entry an iteration. Iteration 0 is the starting point."""

    value: Array
    gradient_size: Array
    step_length: Array  # how far the optimizer moved, in the variables that it saw
    evaluations: Array  # calls of f so far
    validation_loss: Array | None  # with early stopping
    theta: Array | None  # with keep_path=True


@dataclass(frozen=True, repr=False)
class Result:
    """theta and value are those of `best_iteration`."""

    theta: Array
    value: float
    converged: bool  # the gradient fell to the tolerance
    stopped_early: bool  # the validation loss stopped falling
    reason: str
    n_iterations: int
    n_evaluations: int
    best_iteration: int
    history: History

    def __repr__(self) -> str:
        return (
            f"{self.reason}\nValue {self.value:.10g} at iteration {self.best_iteration} "
            f"of {self.n_iterations}; {self.n_evaluations} evaluations."
        )
