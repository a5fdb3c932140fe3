"""The rows, and where a model divides them."""

from collections.abc import Sequence
from textwrap import fill, shorten
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from ..activations import softmax
from ..models import Model, inputs
from ..models.estimator import with_settings
from ..support.aliases import Array
from .style import AS_TYPED, MARKERS, axes, colour, legend, line_style

GRID = 200  # points along each side

Columns = Sequence[int | str]


def plot_data(
    X: Any,
    y: Any,
    *,
    feature_names: Any = None,
    columns: Columns = (0, 1),
    ax: Axes | None = None,
) -> Axes:
    """Two columns of X, by position or name, with a marker for each class."""
    rows = inputs.checked_matrix(X)
    names = inputs.checked_names(X, feature_names, rows.shape[1])
    names = names or inputs.default_names(rows.shape[1])
    labels = inputs.checked_labels(y, len(rows))
    return _scatter(axes(ax), rows, labels, np.unique(labels), names, columns)


def plot_boundary(
    model: Model, X: Any, y: Any, *, columns: Columns = (0, 1), ax: Axes | None = None
) -> Axes:
    """The rows, the fitted model's probabilities as shading, and its boundary as a line.

    Any other columns are held at their medians. With one column, probability is the height.
    """
    rows = model._rows(X)
    names = model._names or inputs.column_names(X) or model._column_names()
    labels, ax = inputs.checked_labels(y, len(rows)), axes(ax)
    inputs.class_numbers(labels, model.classes_)  # refuses a label that has no colour
    if len(names) == 1:
        return _probability_curves(ax, model, rows[:, 0], labels, names[0])
    i, j = _positions(columns, names)
    across, up, held = _span(rows[:, i]), _span(rows[:, j]), np.median(rows, axis=0)
    line = np.tile(held, (GRID, 1))
    line[:, i] = across
    # One row of the picture at a time, which keeps a wide model's grid small.
    at_heights = (np.where(np.arange(len(held)) == j, height, line) for height in up)
    log_p = np.array([model.predict_log_proba(points) for points in at_heights])

    palette = np.array([to_rgb(colour(k)) for k in range(len(model.classes_))])
    p = softmax(log_p)
    sureness = (p.max(axis=2) - 1 / len(palette)) / (1 - 1 / len(palette))
    shading = np.dstack([palette[p.argmax(axis=2)], 0.3 * sureness.clip(0, 1)])
    extent = across[0], across[-1], up[0], up[-1]
    ax.imshow(shading, extent=extent, origin="lower", aspect="auto")
    for k in np.unique(p.argmax(axis=2))[1:]:  # outline every region but one
        lead = log_p[..., k] - np.delete(log_p, k, axis=2).max(axis=2)
        ax.contour(across, up, lead, levels=[0], colors="black", linewidths=1.2)
    _scatter(ax, rows, labels, model.classes_, names, columns)
    if others := [f"{n} = {held[k]:.4g}" for k, n in enumerate(names) if k not in (i, j)]:
        note = shorten("A slice, with the rest at their medians: " + ", ".join(others), 250)
        ax.set_title(fill(note, 70), fontsize="small", **AS_TYPED)
    return ax


def plot_boundaries(
    model: Model,
    X: Any,
    y: Any,
    l2s: Sequence[float],
    *,
    feature_names: Any = None,
    columns: Columns = (0, 1),
    ax: Any = None,
) -> NDArray:
    """`model` refitted with each of `l2s`, side by side. `ax` is one Axes for each."""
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


def _scatter(
    ax: Axes, X: Array, y: NDArray, classes: NDArray, names: list[str], columns: Columns
) -> Axes:
    i, j = _positions(columns, names)
    handles = [_points(ax, k, X[y == c, i], X[y == c, j]) for k, c in enumerate(classes)]
    legend(ax, handles, classes)
    ax.set_xlabel(names[i], **AS_TYPED)
    ax.set_ylabel(names[j], **AS_TYPED)
    return ax


def _probability_curves(ax: Axes, model: Model, x: Array, y: NDArray, name: str) -> Axes:
    grid, classes = _span(x), model.classes_
    p, handles = model.predict_proba(grid), []
    for k, label in enumerate(classes):
        (curve,) = ax.plot(grid, p[:, k], **line_style(k))
        rug = _points(ax, k, x[y == label], np.full((y == label).sum(), -0.04 * (k + 1)))
        handles.append((curve, rug))
    legend(ax, handles, classes)
    ax.set_xlabel(name, **AS_TYPED)
    ax.set(ylabel="probability", yticks=[0, 0.25, 0.5, 0.75, 1])
    return ax


def _points(ax: Axes, k: int, across: Array, up: Array) -> Any:
    marker = MARKERS[k % len(MARKERS)]
    return ax.scatter(across, up, 26, colour(k), marker=marker, edgecolors="0.15", lw=0.5)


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
