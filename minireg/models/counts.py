"""How do we draw from a table of counts, without a list of all that it counts?

Think of a row of count w as w *cards*. Any part of the table is so many cards of each row.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..support.aliases import Array

if TYPE_CHECKING:  # importing minireg need not load it
    from numpy.random import RandomState

Cards = NDArray[np.int64]  # how many of each row's

MAX_LISTED = 100_000  # cards; more than this are dealt without making a list of them
MAX_CARDS = 10**15  # floats count exactly up to about here


def checked_cards(weights: Array, counts: bool | None) -> Cards:
    """Unless its weight `counts` repeated rows, a row is one card, or none at weight 0."""
    if not (counts is None or isinstance(counts, bool | np.bool_)):
        raise ValueError("counts is True or False: the counts go in sample_weight.")
    if counts and not (_are_whole(weights) and weights.sum() <= MAX_CARDS):
        raise ValueError(
            f"counts=True needs weights that are whole numbers, up to {MAX_CARDS:.0e} in "
            "all. Round them, or pass counts=False to hold each row out whole."
        )
    return (weights.round() if counts else np.sign(weights)).astype(np.int64)


def could_be_counts(weights: Array) -> bool:
    return _are_whole(weights) and weights.max().round() >= 2


def _are_whole(weights: Array) -> bool:
    return np.allclose(weights, weights.round(), atol=0, rtol=1e-12)  # as 0.07 * 100 is


def drawn(cards: Cards, n: int, random: "RandomState") -> Cards:
    """n of the cards, at random, in time and memory that do not grow with their number.

    Let each card come with chance n / total. That gives about n, and as it favours no
    card, we can put back the surplus, or draw the shortfall, in the same way. The miss
    falls to its square root each time, so a billion take about ten rounds.
    """
    taken = np.zeros_like(cards)
    while miss := n - taken.sum():
        pool = cards - taken if miss > 0 else taken
        taken += np.sign(miss) * random.binomial(pool, abs(miss) / pool.sum())
    return taken


def drawn_by_class(
    cards: Cards, numbers: NDArray, quotas: Cards, random: "RandomState"
) -> Cards:
    """`quotas[k]` of the cards of each class k. `numbers` has each row's class."""
    taken = np.zeros_like(cards)
    for k, quota in enumerate(quotas):
        taken[numbers == k] = drawn(cards[numbers == k], quota, random)
    return taken


def shares(sizes: Cards, n: int) -> Cards:
    """Whole numbers in proportion to `sizes`. Rounding the running total keeps their sum n.

    >>> shares(np.array([5, 3, 2]), 4).tolist()
    [2, 1, 1]
    """
    running = [0, *sizes.cumsum().tolist()]  # Python's integers cannot overflow
    return np.diff([each * n // running[-1] for each in running])
