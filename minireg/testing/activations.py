"""Properties of a sigmoid and of a softmax."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..support.aliases import Array
from . import exact
from .search import OVERFLOW, Fault, call, close, search, shown
from .strategies import logit_matrices, logit_vectors

Activation = Callable[[Array], Any]


def check_sigmoid(fn: Activation, *, examples: int = 200, seed: int = 0) -> None:
    """fn(z) is 1 / (1 + exp(-z)) for an array z, with no overflow, and leaves z alone."""
    __tracebackhide__ = True

    def claim(z: Array) -> None:
        (got, warned), expected = call(fn, z=z), exact.sigmoid(z)
        if warned or not close(got, expected):
            mistake = None
            if "overflow" in warned:
                mistake = OVERFLOW + " Mind that np.where computes both of its branches."
            elif close(got, exact.sigmoid(-z)):
                mistake = "the sign of z is flipped."
            elif close(got, expected, slack=1e-4):
                mistake = "clipping, an epsilon, or float32: the answer is close, but off."
            raise Fault(shown(expected), shown(got, warned), mistake)

    search(claim, logit_vectors(), examples, seed)


def check_softmax(fn: Activation, *, examples: int = 200, seed: int = 0) -> None:
    """fn(z) is exp(z) / sum(exp(z)) for each row of a matrix z, likewise."""
    __tracebackhide__ = True

    def claim(z: Array) -> None:
        (got, warned), expected = call(fn, z=z), exact.softmax(z)
        if warned or not close(got, expected):
            raise Fault(
                shown(expected), shown(got, warned), _softmax_mistake(fn, z, warned)
            )

    search(claim, logit_matrices(), examples, seed)


def _softmax_mistake(fn: Activation, z: Array, warned: list[str]) -> str | None:
    got, _ = call(fn, z=z)
    if "overflow" in warned:
        return OVERFLOW + " Subtract each row's maximum first."
    if close(call(fn, z=np.zeros((2, 2)))[0], np.ones((2, 2))):
        return "no division by each row's sum."
    if close(got, exact.softmax(z.T).T) or close(
        got, exact.softmax(z.ravel()).reshape(z.shape)
    ):
        return "the wrong axis. Each row should sum to 1: use axis=1, keepdims=True."
    if close(got, exact.softmax(z), slack=1e-4) and np.ptp(z) < 700:
        return "clipping, an epsilon, or float32: the answer is close, but off."
    if all(close(call(fn, z=row)[0], exact.softmax(row)) for row in z[:, None]):
        if np.ptp(z.max(axis=1)) > 700:
            return (
                "shifting by the whole matrix's maximum. A row far below it becomes 0 / 0: "
                "subtract each row's own maximum."
            )
        return "rows affect each other. Use axis=1, keepdims=True in both max and sum."
    if np.ptp(z) < 700 and warned:
        return "no shift, so exp rounds to 0 / 0. Subtract each row's maximum first."
    return None
