"""Is this conjugate gradient, whatever its rule for beta and its line search?

    conjugate:  move . A (the move before) = 0

Every rule gives that after an exact line search, and none does after a rough one. Counting
steps would not do either: rough conjugate gradient can be slower than momentum. So we build
the bowl to suit the search, with the lowest point of each line just where it looks first.

Take A = L diag(pivots) L', where L has ones on its diagonal and COUPLING below it, and let
the first gradient lie along the first axis. Move k is then the first to leave along axis k,
and pivots[k] changes the curvature along that move but nothing that came before it.
"""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..support.aliases import Array
from .faults import Fault, shown
from .search import Property
from .strategies import Quadratic
from .valleys import Valley, square_valley, valleys
from .walking import ASTRAY, SLOW, along, moves, walk

# The right beta for each move is the square of one of these, so no constant will do.
COUPLINGS = st.permutations([0.5, 0.8, 0.3, 0.6])
MOVES = 4
SLACK = 0.02


def _bowl(coupling: list[float], pivots: Array) -> Quadratic:
    L = np.eye(len(pivots)) + np.diag(coupling, -1)
    return Quadratic(L * pivots @ L.T, 2 * np.eye(len(pivots))[0], np.zeros(len(pivots)))


def _watch(
    fn: Callable[..., Any], bowl: Quadratic, k: int
) -> tuple[list[tuple[Array, Array]], list[Array]]:
    """Moves 0 to k, and the points that fn tried for move k."""
    tried = []

    def f(theta: Array) -> tuple[float, Array]:
        if theta[k]:
            tried.append(theta.copy())
        return bowl.objective(theta)

    points = walk(fn, f, bowl.theta0, np.linalg.solve(bowl.A, bowl.b))
    return list(islice(moves(points, bowl.theta0), k + 1)), tried


def _miss(bowl: Quadratic, theta: Array, move: Array) -> float:
    """The slope at the end of the move, which is 0 after an exact search."""
    return float(move @ bowl.objective(theta + move)[1])


def _suited(
    fn: Callable[..., Any], coupling: list[float], pivots: Array, k: int
) -> tuple[Quadratic, list[tuple[Array, Array]]]:
    """Set pivots[k] so that move k is exact, if it is not. Return the bowl and moves."""
    bowl = _bowl(coupling, pivots)
    made, tried = _watch(fn, bowl, k)
    theta, move = made[-1]
    if tried and abs(_miss(bowl, theta, move)) > 1e-3 * move @ bowl.A @ move:
        first = tried[0] - theta
        # A hair flatter than exact, or rounding decides a test for half the slope.
        pivot = (pivots[k] - _miss(bowl, theta, first) / first[k] ** 2) * (1 - 1e-6)
        if 1e-3 < pivot < 1e3:  # or else that point was a probe, and never meant as a step
            pivots[k] = pivot
            bowl = _bowl(coupling, pivots)
            made, _ = _watch(fn, bowl, k)
    return bowl, made


def _is_conjugate(fn: Callable[..., Any], coupling: list[float]) -> None:
    pivots, n_conjugate, roughness = np.ones(len(coupling) + 1), 0, 0.0
    for k in range(MOVES):
        try:
            bowl, made = _suited(fn, coupling, pivots, k)
        except Fault as fault:
            fault.given = _bowl(coupling, pivots)
            raise
        theta, move = made[-1]
        downhill = -bowl.objective(theta)[1]
        if len(made) == 1 and not along(move, downhill, 1e-6):
            expected = f"a first move along {shown(downhill)}"
            mistake = "the first direction, which is -gradient."
            raise Fault(expected, f"the move {shown(move)}", mistake, bowl)
        if k and not along(move, downhill, 1e-6):  # a restart is allowed at any time
            last = made[-2][1]
            right = downhill - (downhill @ bowl.A @ last) / (last @ bowl.A @ last) * last
            if not along(move, right, SLACK + roughness):
                raise Fault(
                    f"move {k + 1} along {shown(right.round(6))}, so move . A last = 0",
                    f"the move {shown(move.round(6))}, after last = {shown(last.round(6))}",
                    _mistake(move, last, downhill, right, n_conjugate),
                    bowl,
                )
            n_conjugate += 1
        # After a search that we could not make exact, the rules for beta differ.
        roughness += 3 * abs(_miss(bowl, theta, move)) / float(move @ bowl.A @ move)
    if not n_conjugate:
        raise Fault(
            "directions that are conjugate: move . A (the move before) = 0",
            f"{MOVES} moves, each along -gradient",
            "this is steepest descent. Add beta times the last direction, and see that "
            "beta is not always 0 and that you do not restart at every step.",
            bowl,
        )


def _mistake(move: Array, last: Array, downhill: Array, right: Array, before: int) -> str:
    if before:
        return (
            "stale memory, as an earlier beta was right. At each step, keep the gradient "
            "and the direction that you have just used."
        )
    if along(move, 2 * downhill - right, SLACK):
        return "the sign of beta: direction = -gradient + beta * the last direction."
    return (
        "beta. A constant gives momentum. Fletcher and Reeves take (new . new) / "
        "(old . old), of the gradients, times the last direction and not the last move."
    )


def _arrives(fn: Callable[..., Any], valley: Valley) -> None:
    try:
        for _ in walk(fn, valley.objective, valley.theta0, valley.bottom):
            pass
    except Fault as fault:
        if fault.mistake in (SLOW, ASTRAY):
            fault.mistake += (
                " Take t from a line search, and go back to -gradient whenever the "
                "direction is not downhill, and every so often if it jams."
            )
        raise


CONJUGACY = Property(_is_conjugate, COUPLINGS, 4)
# The bend is slight, so that a search that is exact only on quadratics still works. The
# last valley is too sharp for a fixed step that suits the others.
ARRIVAL = Property(
    _arrives, valleys(2, 12, 1e-4), 15, [square_valley(2, 1e-4), square_valley(1000, 0)]
)
