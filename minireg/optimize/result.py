"""What `minimize` hands back."""

from dataclasses import dataclass
from typing import Any

from ..support.aliases import Array
from ..support.logbook import History


@dataclass(frozen=True, repr=False)
class Result:
    """theta and value are those of `best_iteration`."""

    theta: Array
    value: float
    converged: bool  # the gradient fell to the tolerance
    stopped_early: bool  # the validation loss stopped falling
    reason: str  # for people
    n_iterations: int
    n_evaluations: int
    best_iteration: int
    history: History
    status: str = "not_converged"  # for programs: "converged", "max_iter", "stuck", ...

    def __repr__(self) -> str:
        return (
            f"{self.reason}\nValue {self.value:.10g} at iteration {self.best_iteration} "
            f"of {self.n_iterations}; {self.n_evaluations} evaluations."
        )

    def __setstate__(self, stored: dict[str, Any]) -> None:
        """A pickle of release 0.1.0 has no status, so take what its two flags tell."""
        told = [("status", flag) for flag in ("converged", "stopped_early") if stored[flag]]
        vars(self).update(told, **stored)
