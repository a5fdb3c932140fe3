"""A model's settings, checked. The class `Model` says what each one means."""

import math
from dataclasses import dataclass
from numbers import Real

from ..features import MAX_DEGREE
from ..optimize.arguments import check_limits
from ..support.aliases import Optimizer


@dataclass(frozen=True)
class Settings:
    l2: float = 0.0
    degree: int = 1
    standardize: bool = False
    solver: str | Optimizer = "cg"
    learning_rate: float | None = None
    tol: float | None = None
    max_iter: int = 10_000
    patience: int = 50
    keep_path: bool = False
    verbose: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.l2, Real) and 0 <= self.l2 < math.inf):
            raise ValueError(f"l2 is {self.l2!r}: use a number, 0 or more.")
        if self.standardize not in (True, False):
            raise ValueError(f"standardize is {self.standardize!r}: use True or False.")
        if not (callable(self.solver) or self.solver in ("cg", "gd", "newton")):
            raise ValueError(
                f"solver is {self.solver!r}: use 'cg', 'gd', 'newton' or a generator "
                "function."
            )
        rate = self.learning_rate
        if not (rate is None or (isinstance(rate, Real) and 0 < rate < math.inf)):
            raise ValueError(f"learning_rate is {rate!r}: use a positive number, or None.")
        check_limits(0 if self.tol is None else self.tol, self.max_iter, self.patience)

    @property
    def has_powers(self) -> bool:
        return self.degree > 1

    @property
    def is_preconditioned(self) -> bool:
        """Gradient descent, and a learner's own optimizer, get no help from the Hessian."""
        return self.solver in ("cg", "newton")


def checked_degree(degree: object) -> int:
    """A degree such as 2.0 is taken as an integer."""
    if not (isinstance(degree, Real) and degree in range(1, MAX_DEGREE + 1)):
        raise ValueError(f"degree is {degree!r}: use an integer from 1 to {MAX_DEGREE}.")
    return int(float(degree))
