"""How optimizers find their way down. Both plots take {a name: a result of `minimize`}."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np
from matplotlib.axes import Axes

from ..optimize import Result
from ..support.aliases import Index, Objective
from .style import axes, colour, legend, line_style, tidy


@tidy()
def plot_paths(
    f: Objective,
    results: Mapping[str, Result],
    *,
    entries: Sequence[int | Index] = (0, 1),
    ax: Axes | None = None,
) -> Axes:
    """Each path over the contours of f. Minimize with keep_path=True.

    `entries` picks two of a longer theta: as [0, 3], or for a matrix as [(1, 0), (2, 1)].
    The contours are then a slice, with the rest held as in the lowest result. The paths
    are shadows on that slice, and need not cross its contours downhill.
    """
    _check(results)
    paths = [r.history.theta for r in results.values() if r.history.theta is not None]
    if len(paths) < len(results) or len({path.shape[1:] for path in paths}) != 1:
        raise ValueError("Paths need thetas of one shape, and keep_path=True in minimize.")
    held = min(results.values(), key=lambda result: result.value).theta
    chosen = _flat_positions(entries, held.shape)
    paths = [
        path.reshape(len(path), -1)[: _in_view(result), chosen]
        for path, result in zip(paths, results.values(), strict=True)
    ]

    def height(a: float, b: float) -> float:
        theta = held.copy()
        theta.flat[chosen] = a, b
        return f(theta)[0]

    points = np.vstack(paths)
    margin = 0.15 * np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    across, up = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, 80).T
    values = np.array([[height(a, b) for a in across] for b in up])
    # Levels that crowd towards the bottom show the valley floor as well as its walls.
    levels = np.unique(
        np.quantile(values[np.isfinite(values)], np.linspace(0.05, 1, 14) ** 2)
    )
    ax = axes(ax)
    ax.contour(
        across, up, values, levels=levels, colors="0.75", linewidths=0.8, linestyles="-"
    )
    lines = [
        ax.plot(*path.T, marker="os^D"[k % 4], markersize=3.5, lw=1.2, color=colour(k))[0]
        for k, path in enumerate(paths)
    ]
    legend(ax, lines, (f"{name}: {r.n_iterations} steps" for name, r in results.items()))
    indexes = np.transpose(np.unravel_index(chosen, held.shape)).tolist()
    ax.set(xlabel=f"theta{indexes[0]}", ylabel=f"theta{indexes[1]}")
    if held.size > 2:
        ax.set_title("A slice, with the rest of theta at the lowest result", size="small")
    return ax


def _flat_positions(entries: Sequence[int | Index], shape: Index) -> list[int]:
    """Each entry is an index into theta, or a position in theta.ravel()."""
    positions = np.arange(math.prod(shape)).reshape(shape)
    with suppress(IndexError, TypeError, ValueError):
        i, j = (
            (positions[tuple(e)] if isinstance(e, Iterable) else positions.flat[e]).item()
            for e in entries
        )
        if i != j:
            return [i, j]
    raise ValueError(
        f"entries is {entries!r}: pick two entries of theta, whose shape is {shape}."
    )


@tidy()
def plot_convergence(results: Mapping[str, Result], *, ax: Axes | None = None) -> Axes:
    """How far each is above the lowest value that any reached, against evaluations of f."""
    _check(results)
    ax, lowest = axes(ax), min(result.value for result in results.values())
    floor = 1e-15 * (abs(lowest) or 1)  # rounding: a log scale has no place for 0
    lines = []
    for k, result in enumerate(results.values()):
        history, end = result.history, _in_view(result, rise=1e6)
        gaps = np.maximum(history.value[:end] - lowest, floor)
        lines += ax.loglog(history.evaluations[:end], gaps, **line_style(k))
    legend(ax, lines, results)
    ax.set(xlabel="evaluations", ylabel="value above the lowest")
    return ax


def _check(results: Mapping[str, Result]) -> None:
    if not (isinstance(results, Mapping) and results):
        raise ValueError("There is nothing to plot: pass {name: result of minimize}.")


def _in_view(result: Result, rise: float = 10) -> int:
    """How many points to draw. A run that blows up is cut off, or it dwarfs the rest."""
    values = result.history.value
    ceiling = values[0] + rise * (abs(values[0]) + abs(result.value) or 1)
    return int(min(np.flatnonzero(values <= ceiling)[-1] + 2, np.isfinite(values).sum()))
