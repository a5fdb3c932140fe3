"""What every optimizer yields."""

from typing import NamedTuple

from ..support.aliases import Array


class Step(NamedTuple):
    """A point on the way down. `Step(theta, *f(theta))` makes one."""

    theta: Array
    value: float
    gradient: Array
    # Ignore this until `conditioning`. An optimizer that can judge the gradient better
    # than by its largest entry puts here the number to compare with the tolerance.
    gradient_size: float | None = None
