"""The rows, and where a model divides them. A heavier row has a larger marker."""

import warnings
from collections.abc import Callable, Sequence
from textwrap import fill, shorten
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from ..metrics.predictions import Forecast, forecast, predictions
from ..models import Model, inputs
from ..models.estimator import with_settings
from ..selection.search import after_dataset
from ..support.aliases import Array
from .style import AS_TYPED, axes, colour, legend, line_style, marker, tidy

GRID = 200  # points along each side

Columns = Sequence[int | str]


class Points(NamedTuple):
    X: Array
    y: NDArray
    weights: Array
    names: list[str]


@tidy()
def plot_data(
    X: Any,
    y: Any = None,
    *,
    feature_names: Any = None,
    columns: Columns = (0, 1),
    ax: Axes | None = None,
) -> Axes:
    """Two columns of X, by position or name, with a marker for each class."""
    points = _points(X, y, feature_names)
    i, j = _positions(columns, points.names)
    return _scatter(axes(ax), points, np.unique(points.y), i, j)


@tidy()
def plot_boundary(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    columns: Columns = (0, 1),
    feature_names: Any = None,
    classes: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """The rows, the fitted model's probabilities as shading, and its boundary as a line.

    Any other columns are held at their medians. With one column, probability is the height.
    `model` and `classes` are as in `evaluate`, so a plain function of X will do.
    """
    classes = predictions(model, X, y, None, classes).classes
    points = _points(X, y, feature_names, getattr(model, "feature_names_in_", None))
    names = points.names

    def ask(rows: Array) -> Forecast:
        with warnings.catch_warnings():  # the model has had its say, on the real rows
            warnings.simplefilter("ignore", UserWarning)
            return forecast(model, _like(X, rows))

    if len(names) == 1:
        return _probability_curves(axes(ax), ask, points, classes)
    i, j = _positions(columns, names)
    across, up = _span(points.X[:, i]), _span(points.X[:, j])
    held = np.array([_median(column, points.weights) for column in points.X.T])
    line = np.tile(held, (GRID, 1))
    line[:, i] = across
    # One row of the picture at a time, which keeps a wide model's grid small.
    at_heights = (np.where(np.arange(len(held)) == j, height, line) for height in up)
    p, _, scores, likeliest = map(np.array, zip(*map(ask, at_heights), strict=True))

    ax, palette = axes(ax), np.array([to_rgb(colour(k)) for k in range(len(classes))])
    sureness = (p.max(axis=2) - 1 / len(palette)) / (1 - 1 / len(palette))
    shading = np.dstack([palette[likeliest], 0.3 * sureness.clip(0, 1)])
    extent = across[0], across[-1], up[0], up[-1]
    ax.imshow(shading, extent=extent, origin="lower", aspect="auto")
    for k in np.unique(likeliest)[1:]:  # outline every region but one
        lead = scores[..., k] - np.delete(scores, k, axis=2).max(axis=2)
        ax.contour(across, up, lead, levels=[0], colors="black", linewidths=1.2)
    _scatter(ax, points, classes, i, j)
    if others := [f"{n} = {held[k]:.4g}" for k, n in enumerate(names) if k not in (i, j)]:
        note = shorten("A slice, with the rest at their medians: " + ", ".join(others), 250)
        ax.set_title(fill(note, 70), fontsize="small", **AS_TYPED)
    return ax


@tidy()
def plot_boundaries(
    model: Model,
    X: Any,
    y: Any = None,
    l2s: Sequence[float] | None = None,
    *,
    feature_names: Any = None,
    columns: Columns = (0, 1),
    ax: Any = None,
) -> NDArray:
    """`model` refitted with each of `l2s`, side by side. `ax` is one Axes for each."""
    y, given = after_dataset(X, y, l2s)
    l2s = [] if given is None else np.ravel(given).tolist()
    if not 1 <= len(l2s) <= 24 or (ax is not None and np.size(ax) != len(l2s)):
        raise ValueError("Pass from 1 to 24 values in l2s and, if any ax, one for each.")
    if ax is None:
        down = (len(l2s) + 2) // 3
        along = -(-len(l2s) // down)
        figure = plt.figure(figsize=(4 * along, 3.7 * down), layout="constrained")
        ax = [figure.add_subplot(down, along, k + 1) for k in range(len(l2s))]
    for l2, panel in zip(l2s, np.ravel(ax), strict=True):
        fitted = with_settings(model, l2=l2).fit(X, y, feature_names=feature_names)
        plot_boundary(fitted, X, y, columns=columns, ax=panel)
        title = (
            f"l2 = {l2:g}: training accuracy {fitted.score(X, y):.0%}\n{panel.get_title()}"
        )
        panel.set_title(title.strip(), fontsize="small", **AS_TYPED)
    return np.asarray(ax)


def _points(X: Any, y: Any, feature_names: Any, fitted_names: Any = None) -> Points:
    X, y, weights, feature_names = inputs.unpacked(X, y, None, feature_names)
    rows = inputs.checked_matrix(X)
    m, n = rows.shape
    names = inputs.checked_names(X, feature_names, n)
    names = names or inputs.checked_names(rows, fitted_names, n) or inputs.default_names(n)
    labels, weights = inputs.checked_labels(y, m), inputs.checked_weights(weights, m)
    weights = np.ones(m) if weights is None else weights
    kept = weights > 0
    return Points(rows[kept], labels[kept], weights[kept], names)


def _like(X: Any, rows: Array) -> Any:
    """Made-up rows in the form of the user's own, which is what their model expects."""
    if hasattr(X, "columns"):
        frame = type(X)(rows)
        frame.columns = X.columns
        return frame
    if hasattr(X, "iloc"):
        return type(X)(rows[:, 0], name=X.name)
    return rows[:, 0] if np.ndim(X) == 1 else rows


def _scatter(ax: Axes, points: Points, classes: NDArray, i: int, j: int) -> Axes:
    across, up = points.X[:, i], points.X[:, j]
    handles = [_markers(ax, points, k, c, across, up) for k, c in enumerate(classes)]
    legend(ax, handles, classes)
    ax.set_xlabel(points.names[i], **AS_TYPED)
    ax.set_ylabel(points.names[j], **AS_TYPED)
    return ax


def _probability_curves(
    ax: Axes, ask: Callable[[Array], Forecast], points: Points, classes: NDArray
) -> Axes:
    x = points.X[:, 0]
    grid = _span(x)
    p, curves = ask(grid[:, None]).p, []
    for k, label in enumerate(classes):
        # The curve's marker is only for the legend.
        curves += ax.plot(grid, p[:, k], marker=marker(k), markevery=[], **line_style(k))
        _markers(ax, points, k, label, x, np.full(len(x), -0.04 * (k + 1)))
    legend(ax, curves, classes)
    ax.set_xlabel(points.names[0], **AS_TYPED)
    ax.set(ylabel="probability", yticks=[0, 0.25, 0.5, 0.75, 1])
    return ax


def _markers(ax: Axes, points: Points, k: int, label: Any, across: Array, up: Array) -> Any:
    own = points.y == label
    sizes = 26 * np.sqrt(points.weights[own] / points.weights.mean()) if own.any() else 26
    style: dict[str, Any] = {"marker": marker(k), "edgecolors": "0.15", "lw": 0.5}
    return ax.scatter(across[own], up[own], sizes, colour(k), **style)


def _positions(columns: Columns, names: list[str]) -> tuple[int, int]:
    found = [names.index(c) if c in names else c for c in columns]
    if len(found) == 2 and all(j in range(-len(names), len(names)) for j in found):
        i, j = (int(j) % len(names) for j in found)
        if i != j:
            return i, j
    raise ValueError(f"columns is {columns!r}: pick two of {names}, by name or position.")


def _span(column: Array) -> Array:
    margin = 0.06 * np.ptp(column) or 0.06 * abs(column[0]) or 1
    return np.linspace(column.min() - margin, column.max() + margin, GRID)


def _median(column: Array, weights: Array) -> float:
    """As if each value were repeated by its weight."""
    order = column.argsort()
    below = weights[order].cumsum()
    low, high = (below.searchsorted(below[-1] / 2, side) for side in ("left", "right"))
    return float(column[order[[low, high]]].mean())
