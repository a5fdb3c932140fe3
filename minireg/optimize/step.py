"""What every optimizer yields."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..support.aliases import Array, Objective


class Step(NamedTuple):
    """A point on the way down. `Step(theta, *f(theta))` makes one.

    `minimize` calls a gradient small when its largest entry is. But that depends on units:
    write a weight in grams for kilograms, and its slope shrinks a thousandfold. An
    optimizer that has a fairer measure may give it as `gradient_size`, to be used instead.
    """

    theta: Array
    value: float
    gradient: Array
    gradient_size: float | None = None


Optimizer = Callable[[Objective, Array], Iterator[Step]]
