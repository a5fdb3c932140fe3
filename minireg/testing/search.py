"""What does every check do? It looks for a failing input, shrinks it, and explains it."""

import operator
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from hypothesis import Phase, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from .faults import Fault, as_fault, shown

SHRINK_SECONDS = 2.0  # of processor time. A fairly small input soon beats the smallest late


class Property(NamedTuple):
    """`claim(fn, input)` raises a Fault, or fn's own error, if the input breaks fn.

    Random inputs can miss a known trap, so the `edges` are tried when they find nothing.
    `examples` is for the workbook: the exported checks take it as an argument.
    """

    claim: Callable[[Any, Any], None]
    inputs: SearchStrategy
    examples: int = 60
    edges: Sequence[Any] = ()


class Failure(NamedTuple):
    case: Any
    error: BaseException

    def __str__(self) -> str:
        fault = as_fault(self.error)
        case = fault.given or self.case
        named = case._asdict() if hasattr(case, "_asdict") else {"z": case}
        lines = [
            "Smallest failing input:",
            *(f"    {name} = {shown(value)}" for name, value in named.items()),
            *([f"    where {case.legend()}"] if hasattr(case, "legend") else []),
            f"Expected: {fault.expected}",
            f"Got:      {fault.got}",
            *([f"Likely mistake: {fault.mistake}"] if fault.mistake else []),
        ]
        return "\n".join(lines)


class OutOfTime(BaseException):
    """Not an Exception, which Hypothesis would catch and start to shrink."""


def check(rule: Property, fn: Any, examples: int, seed: int) -> None:
    __tracebackhide__ = True  # pytest then points at your test, not at this file
    failure = smallest_failure(rule._replace(examples=examples), fn, seed, SHRINK_SECONDS)
    if failure:
        cause = None if isinstance(failure.error, Fault) else failure.error
        raise AssertionError(str(failure)) from cause


def smallest_failure(rule: Property, fn: Any, seed: int, seconds: float) -> Failure | None:
    """Once an input has failed, `seconds` go to the search for a smaller one."""
    failures: list[Failure] = []
    deadline = float("inf")

    def breaks(case: Any) -> bool:
        nonlocal deadline
        started = time.process_time()
        try:
            rule.claim(fn, case)
            broken = False
        except (Exception, SystemExit) as error:
            failures.append(Failure(case, error))
            deadline, broken = min(deadline, started + seconds), True
        if time.process_time() >= deadline:
            raise OutOfTime
        return broken

    effort = settings(
        max_examples=operator.index(rule.examples),
        phases=(Phase.generate, Phase.shrink),
        database=None,
        deadline=None,
    )
    try:
        find(rule.inputs, breaks, settings=effort, random=Random(_plain(seed)))
    except (NoSuchExample, OutOfTime):
        pass
    except Exception:  # Hypothesis objects to a failure that does not happen again
        if not failures:
            raise
    with suppress(OutOfTime):
        for edge in rule.edges:
            if failures or breaks(edge):
                break
    return failures[-1] if failures else None  # each was smaller than the one before


def _plain(seed: Any) -> Any:
    """Random refuses NumPy's integers."""
    return seed.item() if hasattr(seed, "item") else seed
