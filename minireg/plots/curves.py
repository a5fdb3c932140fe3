"""How the loss and the weights change with training time, and with the penalty."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..features import mean_and_scale
from ..models import Model
from ..models.estimator import with_settings
from ..optimize import Result
from ..selection import CrossValidation, checked_l2s
from ..support.aliases import Array
from .style import AS_TYPED, axes, legend, line_style


def plot_learning_curves(fitted: Model | Result, *, ax: Axes | None = None) -> Axes:
    """Training cost and validation loss at each iteration, and the step that was kept."""
    if isinstance(fitted, Model):
        fitted._require_fit()
    result, ax = fitted.result_ if isinstance(fitted, Model) else fitted, axes(ax)
    history, best = result.history, result.best_iteration
    ax.plot(history.value, label="training cost", **line_style(0))
    watched = history.value
    if history.validation_loss is not None:
        watched = history.validation_loss
        ax.plot(watched, label="validation loss", **line_style(1))
    ax.plot(best, watched[best], "k*", markersize=11, label=f"best: iteration {best}")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    ax.set(xlabel="iteration", ylabel="log loss")
    ax.legend(fontsize="small")
    return ax


def plot_validation_curve(search: CrossValidation, *, ax: Axes | None = None) -> Axes:
    """The result of `cross_validate`: held-out log loss against l2, and the best l2."""
    ax, l2s, loss, error = axes(ax), search.l2s, search.log_loss, search.standard_errors
    (line,) = ax.plot(l2s, loss, marker="o", label="held-out log loss", **line_style(0))
    band = ax.fill_between(l2s, loss - error, loss + error, label="± 1 standard error")
    band.set(color=line.get_color(), alpha=0.2)
    best = f"best: l2 = {search.best_l2:.3g}"
    ax.plot(search.best_l2, loss.min(), "k*", markersize=13, label=best)
    _l2_axis(ax, l2s).set_ylabel("log loss")
    ax.legend(fontsize="small")
    return ax


def plot_coefficient_paths(
    model: Model,
    X: Any,
    y: Any,
    l2s: ArrayLike | None = None,
    *,
    label: Any = None,
    feature_names: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Each term's coefficient, with `model` refitted at each of `l2s`, as in `summary()`.

    `label` picks the class; the default is the last. If the model standardizes, so does
    the picture, which makes the paths comparable.
    """
    l2s, paths = checked_l2s(l2s), []
    for l2 in l2s:
        fitted = with_settings(model, l2=l2).fit(X, y, feature_names=feature_names)
        table = fitted.summary()
        label = table.classes[-1] if label is None else label
        if label not in table.classes:
            raise ValueError(f"label is {label!r}: use one of {table.classes}.")
        by_class = table.coefficients.reshape(len(table.terms), -1)
        paths.append(by_class[1:, table.classes.index(label)])
    unit, scale = "unit", np.ones(1)
    if model.standardize:
        unit, scale = "standard deviation", mean_and_scale(fitted._terms(X))[1]
    ax = axes(ax)
    ax.axhline(0, color="0.8", linewidth=1)
    columns = (np.array(paths) * scale).T
    lines = [ax.plot(l2s, path, **line_style(k))[0] for k, path in enumerate(columns)]
    legend(ax, lines, table.terms[1:])
    ax.set_title(f"Log odds of {label} against {table.reference}", **AS_TYPED)
    _l2_axis(ax, l2s).set_ylabel(f"coefficient, per {unit}")
    return ax


def _l2_axis(ax: Axes, l2s: Array) -> Axes:
    """Logarithmic, with a short linear stretch if 0 needs a place."""
    if l2s[0] > 0:
        ax.set_xscale("log")
    elif len(l2s) > 1:
        ax.set_xscale("symlog", linthresh=l2s[1])
        ax.set_xlim(-l2s[1] / 5, 1.5 * l2s[-1])
    ax.set_xlabel("l2")
    return ax
