"""Is this a sound loss? With no formula to compare it with, it must agree with itself.

Its gradient is its value's slope, it is a mean over the rows, and large logits do not
break it.
"""

from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from ..support.aliases import Array, Loss
from .exact import TRAPS
from .faults import OVERFLOW, Fault, call, close, pair, shown
from .search import Property, check
from .strategies import rows

ROUNDED = (
    "the log of a probability that has rounded to 0 or 1, or an epsilon or clipping that "
    "hides it. Go from the logits straight to the log, with log_sigmoid or log_softmax."
)


class Batch(NamedTuple):
    z: Array
    y: NDArray[np.intp]


def check_loss(
    fn: Loss, *, examples: int = 200, seed: int = 0, classes: int | None = None
) -> None:
    """fn(z, y) returns (the mean loss, its gradient in z), as `linear_objective` takes.

    z is (m,) and each y is 0 or 1. With `classes=K`, z is (m, K) and each y is 0 to K - 1;
    a loss that takes only a matrix gets three classes. It may have kinks, as a hinge does.
    """
    __tracebackhide__ = True
    if classes is None:
        classes = 3 if _takes(fn, (2, 3)) and not _takes(fn, (2,)) else None
    elif not (isinstance(classes, int | np.integer) and classes >= 2):
        raise ValueError(f"classes is {classes!r}: use 2 or more, or None for a flat z.")
    check(sound_loss(classes), fn, examples, seed)


def sound_loss(classes: int | None) -> Property:
    first = np.eye(classes)[0] if classes else 1  # the trap is the first class's logit
    edges = [Batch(np.array([z * first]), np.array([y])) for z in TRAPS for y in (0, 1)]
    return Property(_is_sound, _batches(classes and int(classes)), edges=edges)


@st.composite
def _batches(draw: st.DrawFn, classes: int | None) -> Batch:
    z = draw(rows(10_000, classes or 1, 1, 4))
    y = [draw(st.integers(0, (classes or 2) - 1)) for _ in z]
    return Batch(z if classes else z.ravel(), np.array(y))


def _takes(fn: Loss, shape: tuple[int, ...]) -> bool:
    try:
        _answer(fn, np.zeros(shape), np.arange(shape[0]))
    except Exception:
        return False
    return True


def _answer(fn: Loss, z: Array, y: NDArray) -> tuple[Any, Array, list[str]]:
    answer, warned = call(fn, z=z, y=y)
    value, gradient = pair(answer, z.shape)
    return float(value), np.array(gradient, dtype=float), warned


def _is_sound(fn: Loss, batch: Batch) -> None:
    z, y = batch
    moderate = z.clip(-30, 30)
    if 1e9 < _answer(fn, moderate, y)[0] < np.inf:
        z = moderate  # it grows as exp(z) does, like Poisson's, and is entitled to overflow
    value, gradient, warned = _answer(fn, z, y)
    if warned or not np.isfinite(value + gradient).all():
        got = f"{value}, {shown(gradient, warned)}"
        mistake = OVERFLOW if "overflow" in warned else ROUNDED
        raise Fault("a finite value and gradient", got, mistake, Batch(z, y))
    twice = _answer(fn, np.concatenate([z, z]), np.concatenate([y, y]))[0]
    if not close(twice, value, 1e-9):
        raise Fault(
            f"the same value, {value}, when every row is given twice",
            shown(twice),
            "a missing 1/m: a loss is a mean over the rows, not a sum.",
            Batch(z, y),
        )
    slopes, doubt = _slopes(fn, z, y)
    if (abs(gradient - slopes) > doubt).any():
        raise Fault(
            f"gradient {shown(slopes.round(6))}, the slope of the value",
            f"gradient {shown(gradient)}",
            _gradient_mistake(fn, z, y),
            Batch(z, y),
        )


def _slopes(fn: Loss, z: Array, y: NDArray) -> tuple[Array, Array]:
    """Central differences, and how far from them a right gradient may be.

    At a kink, anything between the slopes on its two sides is right.
    """
    value, slopes, doubt = _answer(fn, z, y)[0], np.empty(z.shape), np.empty(z.shape)
    for i in np.ndindex(z.shape):
        nudge = np.zeros(z.shape)
        nudge[i] = h = 1e-5
        down, up = _answer(fn, z - nudge, y)[0], _answer(fn, z + nudge, y)[0]
        rounding = 1e-14 * (1 + abs(value) + abs(z).max())
        slopes[i] = (up - down) / (2 * h)
        doubt[i] = (abs(up - 2 * value + down) / 2 + rounding) / h
    return slopes, doubt + 1e-6 * abs(slopes)


def _gradient_mistake(fn: Loss, z: Array, y: NDArray) -> str:
    """The smallest input may have one row, where mistakes look alike. Ask a tame one."""
    tame = np.random.default_rng(0).normal(size=(5, *z.shape[1:])), np.arange(5) % 2
    gradient, (slopes, doubt) = _answer(fn, *tame)[1], _slopes(fn, *tame)
    for factor, mistake in [
        (5, "a missing 1/m in the gradient: it is the slope of the mean."),
        (-1, "the gradient has the wrong sign."),
        (2, "the gradient is twice too large."),
        (0.5, "the gradient is half of what it should be."),
    ]:
        if (abs(gradient / factor - slopes) <= doubt).all():
            return mistake
    if (abs(gradient - slopes) <= doubt).all() and abs(z).max() > 5:
        return ROUNDED
    return "the formula for the gradient: it is not the derivative of this value."
