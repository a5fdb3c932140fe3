"""Is this a sigmoid, its logarithm, or a softmax, even where exp overflows?"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..support.aliases import Array
from . import exact
from .faults import NEARLY, OVERFLOW, Fault, call, close, shown
from .search import Property, check
from .strategies import logit_matrices, logit_vectors

Activation = Callable[[Array], Any]

BOTH_BRANCHES = OVERFLOW + " Mind that np.where computes both of its branches."
ENTRY_BY_ENTRY = "an answer of another shape. Each entry of z gives one entry."


def check_sigmoid(fn: Activation, *, examples: int = 200, seed: int = 0) -> None:
    """fn(z) is 1 / (1 + exp(-z)) for an array z, with no overflow, and leaves z alone."""
    __tracebackhide__ = True
    check(SIGMOID, fn, examples, seed)


def check_softmax(fn: Activation, *, examples: int = 200, seed: int = 0) -> None:
    """fn(z) is exp(z) / sum(exp(z)) for each row of a matrix z, likewise."""
    __tracebackhide__ = True
    check(SOFTMAX, fn, examples, seed)


def _is_sigmoid(fn: Activation, z: Array) -> None:
    (got, warned), expected = call(fn, z=z), exact.sigmoid(z)
    if not warned and close(got, expected):
        return
    if "overflow" in warned:
        mistake = BOTH_BRANCHES
    elif np.shape(got) != z.shape:
        mistake = ENTRY_BY_ENTRY
    elif close(got, exact.sigmoid(-z)):
        mistake = "the sign of z is flipped."
    elif close(got, expected, slack=1e-4):
        mistake = NEARLY
    else:
        mistake = (
            "the formula. It is 1 / (1 + exp(-z)), and also exp(z) / (1 + exp(z)). "
            "Entry by entry, min is np.minimum and not np.min."
        )
    raise Fault(shown(expected), shown(got, warned), mistake)


def _is_log_sigmoid(fn: Activation, z: Array) -> None:
    (got, warned), expected = call(fn, z=z), exact.log_sigmoid(z)
    # The slack is for z - log(1 + exp(z)), which is stable but rounds as z does.
    if not warned and close(got, expected, slack=1e-14):
        return
    if "overflow" in warned:
        mistake = BOTH_BRANCHES
    elif np.shape(got) != z.shape:
        mistake = ENTRY_BY_ENTRY
    elif close(got, -expected):
        mistake = "the sign of the answer. The log of a probability is never positive."
    elif close(got, exact.log_sigmoid(-z)):
        mistake = "the sign of z is flipped."
    elif "divide by zero" in warned or z.min() < -700:
        mistake = (
            "the log of a probability that has rounded to 0, or nearly. "
            "For z < 0, write it as z - log(1 + exp(z))."
        )
    elif close(got, expected, slack=1e-4):
        mistake = NEARLY
    else:
        mistake = (
            "the formula. It is -log(1 + exp(-z)), and also z - log(1 + exp(z)). "
            "Mind that log1p adds the 1 itself."
        )
    raise Fault(shown(expected), shown(got, warned), mistake)


def _is_softmax(fn: Activation, z: Array) -> None:
    (got, warned), expected = call(fn, z=z), exact.softmax(z)
    if warned or not close(got, expected):
        raise Fault(shown(expected), shown(got, warned), _softmax_mistake(fn, z, warned))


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
        return NEARLY
    if all(close(call(fn, z=row)[0], exact.softmax(row)) for row in z[:, None]):
        if np.ptp(z.max(axis=1)) > 700:
            return (
                "shifting by the whole matrix's maximum. A row far below it becomes 0 / 0: "
                "subtract each row's own maximum."
            )
        return "rows affect each other. Use axis=1, keepdims=True in both max and sum."
    if warned:
        return "no shift, so exp rounds to 0 / 0. Subtract each row's maximum first."
    return None


_VECTORS = [np.array([z]) for z in exact.TRAPS]
_MATRICES = [np.array([[0, 0], row]) for z in exact.TRAPS for row in ([0, z], [z, z])]

SIGMOID = Property(_is_sigmoid, logit_vectors(), edges=_VECTORS)
SIGMOID_OF_A_MATRIX = Property(_is_sigmoid, logit_matrices(), 10)
LOG_SIGMOID = Property(_is_log_sigmoid, logit_vectors(), edges=_VECTORS)
LOG_SIGMOID_OF_A_MATRIX = Property(_is_log_sigmoid, logit_matrices(), 10)
SOFTMAX = Property(_is_softmax, logit_matrices(), edges=_MATRICES)
