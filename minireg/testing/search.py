"""What every check shares: look for a failing input, shrink it, and explain it."""

from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import Any

import numpy as np
from hypothesis import Phase, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

OVERFLOW = "exp overflows above 709. Rearrange, so that exp only sees numbers <= 0."


class Fault(Exception):
    """Its arguments are what was expected, what came back, and the likely mistake."""


def search(
    claim: Callable[[Any], None], inputs: SearchStrategy, examples: int, seed: int
) -> None:
    """`claim` raises a Fault for an input that breaks it."""
    __tracebackhide__ = True  # pytest then points at your test, not at this file
    faults = []

    def breaks(case: Any) -> bool:
        try:
            claim(case)
        except Fault as fault:
            faults.append((case, fault))
            return True
        return False

    phases = Phase.generate, Phase.shrink
    effort = settings(max_examples=examples, phases=phases, database=None, deadline=None)
    try:
        find(inputs, breaks, settings=effort, random=Random(seed))
    except NoSuchExample:
        return
    case, fault = faults[-1]  # Hypothesis ends by replaying the smallest
    expected, got, mistake = fault.args
    named = case._asdict() if hasattr(case, "_asdict") else {"z": case}
    lines = [
        "Smallest failing input:",
        *(f"    {name} = {shown(value)}" for name, value in named.items()),
        f"Expected: {expected}",
        f"Got:      {got}",
        *([f"Likely mistake: {mistake}"] if mistake else []),
    ]
    raise AssertionError("\n".join(lines)) from fault.__cause__


def call(fn: Callable[..., Any], **arguments: Any) -> tuple[Any, list[str]]:
    """fn's answer, and what NumPy would have warned of. fn must leave its inputs alone."""
    copies, warned = deepcopy(arguments), []
    try:
        with np.errstate(all="call", under="ignore", call=lambda w, _: warned.append(w)):
            answer = fn(*copies.values())
    except Fault:
        raise
    except Exception as error:
        mistake = OVERFLOW if isinstance(error, OverflowError) else None
        if "broadcast" in str(error):
            mistake = "shapes that do not line up. Check each axis, and keepdims=True."
        raise Fault("an answer", repr(error), mistake) from error
    for name, before in arguments.items():
        if not np.array_equal(copies[name], before):
            raise Fault(
                f"{name} left as it was",
                f"{name} changed to {shown(copies[name])}",
                "changing the caller's array. Write a = a - b rather than a -= b, and copy "
                "an array (a slice is no copy) before you assign to its entries.",
            )
    return answer, list(dict.fromkeys(warned))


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
