"""Does this function find a gradient from values alone, by central differences?"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from ..support.aliases import Array
from .faults import Fault, call, close, shown
from .search import Property
from .strategies import rows

SLACK = 1e-4  # any step from 1e-9 to 1e-3 does better


class Hill(NamedTuple):
    """The square has no slope at theta. Central differences cancel it, and no others do."""

    theta: Array
    sharpness: float

    def legend(self) -> str:
        return "f(t) = 2 sum(sin(t)) + sharpness * sum(t - theta) ** 2"

    def value(self, t: Array) -> float:
        return 2 * np.sin(t).sum() + self.sharpness * (t - self.theta).sum() ** 2

    def objective(self, t: Array) -> tuple[float, Array]:
        return self.value(t), np.full(np.shape(t), np.nan)  # no answer to copy


def _is_numerical_gradient(fn: Callable[..., Any], hill: Hill) -> None:
    def answer(f: Callable[[Array], Any]) -> Any:
        return call(lambda theta: fn(f, theta), theta=hill.theta)[0]

    expected = 2 * np.cos(hill.theta)
    try:
        got = answer(hill.objective)
    except TypeError as error:
        if not close(answer(hill.value), expected, SLACK):
            raise
        mistake = "f returns (value, gradient): take the value, f(theta)[0]."
        raise Fault(shown(expected), "a TypeError", mistake) from error
    if close(got, expected, SLACK):
        return
    if np.shape(got) != hill.theta.shape:
        mistake = "another shape than theta's. np.ndindex(theta.shape) visits each entry."
    elif np.isnan(got).any():
        mistake = "using f's own gradient, which is NaN here, or a step h of 0."
    elif close(got, 2 * expected, SLACK):
        mistake = "dividing by h. The two points are 2 h apart."
    elif close(got, -expected, SLACK):
        mistake = "the sign: it is (the value above - the value below) / (2 h)."
    elif not np.any(got):
        mistake = "two names for one array, so that both points are the same, or a tiny h."
    elif abs(np.asarray(got)).max() < abs(expected).max() / 100:
        mistake = "not dividing by h. Mind that / 2 * h multiplies by it: write / (2 * h)."
    elif hill.sharpness or close(got, expected / 2, SLACK):
        mistake = (
            "a one-sided difference, or an entry left moved. "
            "Go h up and h down, each time from theta itself."
        )
    elif close(got, expected, 0.3):
        mistake = "h is so long that f bends, or so short that it rounds. Try 1e-5."
    else:
        mistake = "moving several entries at once. Move one, also when theta is a matrix."
    raise Fault(shown(expected), shown(got), mistake)


_thetas = rows(3, 1, 1, 4).map(np.ravel) | rows(3, 3, 2, 2)
NUMERICAL_GRADIENT = Property(
    _is_numerical_gradient,
    st.builds(Hill, _thetas, st.sampled_from([0.0, 1e6])),
    30,
    [Hill(np.array([[0.0, 1.0, -2.0], [3.0, 0.5, 1.5]]), 1e6)],
)
