# %% [markdown]
# # 10. Conjugate gradient
#
# An *exact* line search stops where the slope $g \cdot d$ is 0, so the new gradient is at
# right angles to the line. So steepest descent turns a right angle at every step, and in a
# narrow valley it zigzags, however good the search. Each step spoils what the last one
# achieved. Can we pick one that does not?
#
# ## Conjugate directions
#
# Near its minimum a smooth curve is a parabola, and a smooth cost is a *quadratic* bowl: a
# parabola along every line. Each entry $g_j$ of the gradient has slopes of its own,
# $H_{jk} = \partial g_j / \partial \theta_k$, and on such a bowl they are constant. So a
# move $s$ changes $g_j$ by $\sum_k H_{jk} s_k$, and the whole gradient by
#
# $$c = H s$$
#
# This matrix of second derivatives is the *Hessian*. The order of two derivatives does not
# matter, so it is *symmetric*: $H_{jk} = H_{kj}$, and $a \cdot H b = b \cdot H a$.
#
# We have just searched along $d$, so the slope that way, $g \cdot d$, is 0. Moving along a
# new direction $d'$ changes $g$ by a multiple of $H d'$. The slope along $d$ stays 0 if
#
# $$d \cdot H d' = 0$$
#
# Such directions are called *conjugate*: the old one never needs to be searched again.
#
# ## Beta
#
# Take the steepest direction, and add just enough of the old one: $d' = -g + \beta d$. We
# do not know $H$. But the last move was along $d$, so $H d$ is a multiple of the change
# that we saw, $c = g - g_\text{old}$. Being conjugate means $c \cdot d' = 0$, and so
#
# $$\beta = \frac{g \cdot c}{d \cdot c}$$
#
# That is Hestenes and Stiefel's rule. An exact search makes $d \cdot g = 0$, so
# $d \cdot c = -d \cdot g_\text{old}$. And $d$ was $-g_\text{old}$ plus some of the
# direction before, along which $g_\text{old}$ has no slope. So
# $d \cdot c = g_\text{old} \cdot g_\text{old}$, which gives Polak and Ribière's rule. On a
# quadratic, $g$ has no slope along either of those directions, and $g_\text{old}$ is a mix
# of them. Then $g \cdot g_\text{old} = 0$, which gives Fletcher and Reeves's:
#
# $$\beta = \frac{g \cdot (g - g_\text{old})}{g_\text{old} \cdot g_\text{old}} \qquad
# \beta = \frac{g \cdot g}{g_\text{old} \cdot g_\text{old}}$$
#
# Real costs are not quadratic, and real searches are not exact, so $d'$ may point uphill.
# Then we *restart*, from the steepest direction.

# %%
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import PillowWriter

import minireg
from minireg import datasets, minimize, plots
from minireg.optimize import Step
from minireg.optimize.line_search import line_search as library_search


def line_search(f, theta, direction):
    """The t of lesson 9, found with cubics."""
    step, _ = library_search(f, Step(theta, *f(theta)), direction, 1.0, 0.1)
    return np.vdot(step.theta - theta, direction) / np.vdot(direction, direction)


def polak_ribiere(gradient, old):
    return np.vdot(gradient, gradient - old) / np.vdot(old, old)


def conjugate_gradient(f, theta, beta=polak_ribiere):
    value, gradient = f(theta)
    yield theta, value, gradient
    direction = -gradient
    while np.vdot(gradient, gradient) > 0:  # at the very bottom, beta would divide by 0
        theta = theta + line_search(f, theta, direction) * direction
        old = gradient
        value, gradient = f(theta)
        yield theta, value, gradient
        direction = -gradient + beta(gradient, old) * direction
        if np.vdot(gradient, direction) >= 0:
            direction = -gradient


def valley(t):
    return (t[0] ** 2 + 20 * t[1] ** 2) / 2, t * [1, 20]


steepest = partial(conjugate_gradient, beta=lambda gradient, old: 0)
runs = {
    name: minimize(valley, [-10, 1], method, tol=1e-3, keep_path=True)
    for name, method in [("steepest", steepest), ("conjugate", conjugate_gradient)]
}
_, ax = plt.subplots(figsize=(8, 2.8), layout="constrained")
plots.plot_paths(valley, runs, ax=ax).set_aspect("equal")
plots.show_or_save("10_valley")
assert runs["conjugate"].n_iterations == 2 and runs["steepest"].n_iterations > 20

# %% [markdown]
# Two variables took two steps. On a quadratic each direction turns out conjugate to *all*
# the earlier ones, so $n$ variables take at most $n$. (Every earlier $H d$ is a difference
# of earlier gradients, which are mixes of directions along which the slope is still 0.)
#
# ## Shanno's direction
#
# That is all that the workbook needs. The library goes one step further, and lesson 11
# builds on it.
#
# The formula for $\beta$ trusts the search to be exact, and $d'$ comes with no hint of how
# far to go. Both can be mended. Write Hestenes and Stiefel's direction with the move $s$ in
# place of $d$, and it is a matrix times the gradient. (As in lesson 7, $s\, c^\top$ is the
# matrix of products $s_j c_k$, so it sends $g$ to $(c \cdot g)\, s$. $I$ leaves $g$ alone.)
#
# $$d' = -g + \frac{c \cdot g}{s \cdot c}\, s = -P g \qquad
# P = I - \frac{s\, c^\top}{s \cdot c}$$
#
# The ideal matrix would be the *inverse* $H^{-1}$, which undoes $H$: the move $-H^{-1} g$
# changes the gradient by $-g$, and so lands on the bottom. That one is symmetric, and sends
# $c$ back to $s$. Ours does neither, but this does both:
#
# $$M = P P^\top + \frac{s\, s^\top}{s \cdot c}$$
#
# - As $P^\top g = g - c\, (s \cdot g) / (s \cdot c)$, all that $M g$ adds to $P g$ has the
#   factor $s \cdot g$. After an exact search that is 0, and $-M g$ is the same conjugate
#   direction.
# - After any search, $g \cdot M g = |P^\top g|^2 + (s \cdot g)^2 / (s \cdot c)$. Here
#   $|v|^2$ is $v \cdot v$. By Wolfe's second condition the slope along $s$ has risen, so
#   $s \cdot c$ is positive, and $-M g$ always points downhill.
# - $P^\top c = 0$, so $M c = s$. It imitates $H^{-1}$, and $t = 1$ is a good first trial.
#
# Any earlier guess $M_0$ at $H^{-1}$ can stand in the middle, as $P M_0 P^\top$. That is
# the *BFGS update*. With no better guess, take the multiple of $I$ that sends $c$ nearest
# to $s$, which is $(s \cdot c) / (c \cdot c)$. No matrix need be built, as we only ever
# apply it to a vector.


# %%
def corrected(M, move, change):
    curvature = np.vdot(move, change)

    def corrected_M(v):
        along = np.vdot(move, v) / curvature
        rest = M(v - along * change)  # M times P's transpose times v
        return rest - np.vdot(change, rest) / curvature * move + along * move

    return corrected_M


def shanno(f, theta):
    step, found = Step(theta, *f(theta)), True
    direction = -step.gradient
    while found:
        yield step
        old = step
        step, found = library_search(f, old, direction, 1.0, 0.1)
        move, change = step.theta - old.theta, step.gradient - old.gradient
        size = np.vdot(move, change) / np.vdot(change, change)
        direction = -corrected(partial(np.multiply, size), move, change)(step.gradient)


exams = datasets.load_admissions(".")  # ex2data1.txt if it is here, and else simulated
print(exams)
# Scores out of 1, not centred, make a valley that is narrow but not hopeless.
f, zeros = minireg.logistic_objective(exams.X / 100, exams.y), np.zeros(3)
methods = {"steepest": steepest, "conjugate": conjugate_gradient, "Shanno": shanno}
runs = {name: minimize(f, zeros, method, tol=1e-4) for name, method in methods.items()}
runs["the library's"] = minimize(f, zeros, tol=1e-4, keep_path=True)
for name, run in runs.items():
    print(f"{name:>13}: {run.n_iterations} steps, {run.n_evaluations} evaluations")
assert all(run.converged for run in runs.values())
assert runs["Shanno"].n_evaluations < runs["steepest"].n_evaluations / 5

# %% [markdown]
# (Our first two pay twice over for some points, as `line_search` hands back only $t$.)
#
# The library's `method="cg"` remembers one step more: it corrects, not a multiple of $I$,
# but the $M$ of its last restart. It restarts after $n$ steps, when a quadratic would be
# done, or when $g \cdot g_\text{old}$ is far from the 0 that a quadratic would give
# (Powell's test). Remember the last ten steps, and you have the method called L-BFGS.
#
# ## Watch them
#
# The same cost, the same start, and the same number of evaluations. Gradient descent runs
# at about lesson 7's safe rate.

# %%
runs = {
    "gradient descent": minimize(
        f, zeros, "gd", learning_rate=2, max_iter=100, keep_path=True
    ),
    "conjugate gradient": runs["the library's"],
}
figure, panels = plt.subplots(1, 2, figsize=(7, 3.4), sharey=True)
figure.subplots_adjust(0.09, 0.14, 0.98, 0.82, wspace=0.06)
across, lines = np.array([25, 105]), []
for panel in panels:
    plots.plot_data(exams, ax=panel).set(xlim=across, ylim=across)
    panel.get_legend().remove()
    panel.label_outer()
    lines += panel.plot([], [], "k", linewidth=2)

path, film = Path("figures", "descent_and_cg.gif"), PillowWriter(fps=2)
path.parent.mkdir(exist_ok=True)
with film.saving(figure, path, dpi=80):
    for spent in 7, 8, 10, 12, 14, 17, 21, 27, 35, 50, 70, 100:
        figure.suptitle(f"{exams.source}: {spent} evaluations")
        for (name, run), line in zip(runs.items(), lines, strict=True):
            now = run.history.evaluations.searchsorted(spent, "right") - 1
            theta = run.history.theta[now]
            line.set_data(across, -(100 * theta[0] + theta[1] * across) / theta[2])
            line.axes.set_title(f"{name}: cost {run.history.value[now]:.3f}", size=10)
        film.grab_frame()
plt.close(figure)
print("Saved", path.as_posix())

# %% [markdown]
# ![Gradient descent and conjugate gradient move a boundary](pictures/descent_and_cg.gif)
#
# ## Workbook
#
# Write `conjugate_gradient`, with your own `line_search`, and mark it with
# `python -m minireg.testing mine.py`. Backtracking passes, but it is far from exact, so do
# not expect it to cross the valley in two steps.
#
# ## Exercises
#
# 1. The Hessian of `valley` is `np.diag([1, 20])`. Find a direction conjugate to $(1, 1)$.
# 2. Write `fletcher_reeves(gradient, old)`. It must cross the valley in two steps as well.


# %%
def check_1(direction):
    start = np.array([20.0, -1])  # the slope along (1, 1) is 0 here, and must stay so
    assert np.any(direction) and np.isclose(valley(start + direction)[1] @ [1, 1], 0)


def check_2(fletcher_reeves):
    assert np.isclose(fletcher_reeves(np.array([3, 4]), np.array([1, 2])), 5)
    method = partial(conjugate_gradient, beta=fletcher_reeves)
    assert minimize(valley, [-10, 1], method, tol=1e-3).n_iterations == 2


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. H (1, 1) is (1, 20), so take anything at right angles to that.
check_1(np.array([20, -1]))

# 2. The ratio of the two squared lengths.
check_2(lambda gradient, old: np.vdot(gradient, gradient) / np.vdot(old, old))

# %% [markdown]
# **Source:**
# [minireg/optimize/conjugate_gradient.py](../minireg/optimize/conjugate_gradient.py) and
# [minireg/optimize/shanno.py](../minireg/optimize/shanno.py)
#
# **Next:** [11. Curvature](11_curvature.py)
