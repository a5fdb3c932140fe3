"""What every optimizer yields."""

from typing import NamedTuple

from ..support.aliases import Array


class Step(NamedTuple):
    """A point on the way down. `Step(theta, *f(theta))` makes one.

    `minimize` calls a gradient small when its largest entry is. But that depends on units:
    give a column in kilograms, not grams, and its weight's slope shrinks a thousandfold.
    An optimizer with a fairer measure may give it as `gradient_size`, to be used instead.
    """

    theta: Array
    value: float
    gradient: Array
    gradient_size: float | None = None
