"""What every optimizer yields."""

from typing import NamedTuple

from ..activations import Array


class Step(NamedTuple):
    """A point on the way down. `Step(theta, *f(theta))` makes one."""

    theta: Array
    value: float
    gradient: Array
    # Set only by an optimizer that can judge the gradient better than by its
    # largest entry. It is the number that the tolerance is compared with.
    gradient_size: float | None = None
