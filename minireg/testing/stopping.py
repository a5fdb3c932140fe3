"""Does early stopping wait as long as it should, and hand back the best point?"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from ..support.aliases import Array
from .faults import Fault, close, shown
from .search import Property

MAX_STEPS = 1_000


class Run(NamedTuple):
    losses: list[float]
    patience: int
    endless: bool

    def legend(self) -> str:
        after = "; the steps go on, with a higher loss" if self.endless else ""
        return f"step k has theta = [k] and validation loss losses[k]{after}"

    def validation_loss(self, theta: Array) -> float:
        k = int(theta[0])
        return self.losses[k] if k < len(self.losses) else max(self.losses) + k

    def steps(self) -> Iterator[tuple[Array, float, Array]]:
        for k in count() if self.endless else range(len(self.losses)):
            if k > MAX_STEPS:
                raise Fault(
                    f"a stop once the steps with no new lowest number {self.patience}",
                    f"no stop in {MAX_STEPS:,} steps",
                    "watching the training value, never counting the steps waited, or "
                    "making a list of the steps, which may be endless.",
                    self,
                )
            yield np.array([float(k)]), 100 / (k + 1), np.array([-1.0])


def _kept(run: Run, slip: str | None = None) -> int:
    """The step to keep, or the one that is kept by someone who makes this slip."""
    if slip == "training":  # which always falls
        return len(run.losses) - 1
    patience = run.patience + (slip == "late") - (slip == "soon")
    best, lowest, waited = 0, np.inf, 0
    for k, loss in enumerate(run.losses):
        if loss < lowest or (slip == "tie" and loss == lowest):
            best, lowest, waited = k, loss, waited if slip == "no reset" else 0
        elif (waited := waited + 1) >= patience or slip == "first rise":
            break
        elif slip == "previous":
            lowest = loss
    return k if slip == "last" else best


SLIPS = {
    "last": "returning the last theta. Keep the one with the lowest validation loss.",
    "training": "watching the training value. Call validation_loss(theta) at each step.",
    "late": "waiting one step too long. Stop when the count reaches patience.",
    "soon": "stopping one step too soon.",
    "first rise": "stopping at the first rise. The loss wobbles: wait `patience` steps.",
    "no reset": "not setting the count back to 0 at each new lowest.",
    "tie": "taking a tie for a new lowest, so that a flat loss never stops. Use <.",
    "previous": "comparing with the previous loss, not with the lowest so far.",
}
# Many slips agree on a small input. No two agree on all of these.
TELLING = [
    Run([9, 8, 10, 7, 9, 8, 6, 6, 9, 8, 5, 9, 9, 9, 9, 4, 9], patience, False)
    for patience in range(2, 6)
] + [Run([9, 8, 8, 10], 3, False)]


def _answer(fn: Callable[..., Any], run: Run) -> Any:
    return fn(run.steps(), run.validation_loss, run.patience)


def _keeps_the_best(fn: Callable[..., Any], run: Run) -> None:
    got, expected = _answer(fn, run), [float(_kept(run))]
    if close(got, expected):
        return
    mistake = "returning something other than theta, or nothing when the steps run out."
    if isinstance(got, np.ndarray):
        mistake = (
            "not keeping the step with the lowest validation loss, the first included."
        )
        for slip, words in SLIPS.items():
            if all(close(_answer(fn, other), [_kept(other, slip)]) for other in TELLING):
                mistake = words
    raise Fault(f"theta = {expected}", shown(got), mistake)


_losses = st.lists(st.integers(1, 9).map(float), min_size=1, max_size=12)
EARLY_STOPPING = Property(
    _keeps_the_best,
    st.builds(Run, _losses, st.integers(1, 4), st.booleans()),
    edges=TELLING,
)
