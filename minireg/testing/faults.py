"""How is an answer called, compared with the right one, and shown when it is wrong?"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

OVERFLOW = "exp overflows above 709. Rearrange, so that exp only sees numbers <= 0."
NEARLY = "clipping, an epsilon, or float32: the answer is close, but off."
SHAPES = "shapes that do not line up. Check each axis, and keepdims=True."

# What an exception of each kind usually means here. The first that fits is used.
USUAL_CAUSES = {
    OverflowError: OVERFLOW,
    np.linalg.LinAlgError: "a singular matrix, or shapes that do not fit. Print them.",
    ValueError: (
        f"{SHAPES} Reshape what you ravel. An `if` or `while` takes one number: use "
        "np.where for an array, and np.vdot for the dot product of two matrices."
    ),
    IndexError: "an index for an array of another shape. Print the shapes.",
    NameError: "a misspelt name, or a missing import.",
    SystemExit: "ending the program, where a function should return.",
}


class Fault(Exception):
    """What was expected, what came back, and the likely mistake.

    `given` is the input, where that is not simply the one that Hypothesis drew.
    """

    def __init__(
        self, expected: str, got: str, mistake: str | None, given: Any = None
    ) -> None:
        self.expected, self.got, self.mistake, self.given = expected, got, mistake, given


def as_fault(error: BaseException) -> Fault:
    if isinstance(error, Fault):
        return error
    causes = (cause for kind, cause in USUAL_CAUSES.items() if isinstance(error, kind))
    return Fault("an answer", described(error), next(causes, None))


def call(fn: Callable[..., Any], **arguments: Any) -> tuple[Any, list[str]]:
    """fn's answer, and what NumPy would have warned of. fn must leave its inputs alone."""
    copies, warned = deepcopy(arguments), []
    with np.errstate(all="call", under="ignore", call=lambda w, _: warned.append(w)):
        answer = fn(*copies.values())
    for name, before in arguments.items():
        if not np.array_equal(copies[name], before):
            raise Fault(
                f"{name} left as it was",
                f"{name} changed to {shown(copies[name])}",
                "changing the caller's array. Write a = a - b rather than a -= b, and copy "
                "an array (a slice is no copy) before you assign to its entries.",
            )
    if answer is None:
        raise Fault("an answer", "None", "a missing return.")
    return answer, list(dict.fromkeys(warned))


def pair(answer: Any, shape: tuple[int, ...]) -> tuple[Any, Any]:
    """The answer, if it is one number and a gradient of this shape."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise Fault("(value, gradient)", shown(answer), "not returning both, as a pair.")
    value, gradient = answer
    if np.shape(value) or np.shape(gradient) != shape:
        raise Fault(
            f"a number, and a gradient of shape {shape}",
            f"shapes {np.shape(value)} and {np.shape(gradient)}",
            "the two in the wrong order, no mean over the rows, or entries left out.",
        )
    return value, gradient


def close(got: Any, expected: Any, slack: float = 1e-15) -> bool:
    """The same shape, and equal to nine digits or within `slack`."""
    try:
        got = np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        return False
    return got.shape == np.shape(expected) and np.allclose(got, expected, 1e-9, slack)


def shown(value: Any, warned: list[str] | None = None) -> str:
    text = repr(value.tolist() if hasattr(value, "tolist") else value)
    return f"{text}, and NumPy warned of: {', '.join(warned)}" if warned else text


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
