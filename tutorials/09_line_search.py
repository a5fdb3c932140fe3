# %% [markdown]
# # 9. Line search
#
# Lesson 7's safe rate allows for the sharpest curvature anywhere. But $p\,(1 - p)$ shrinks
# as the model grows sure, and the rate is soon far too timid. For an objective of your own,
# you may know no safe rate at all. So let each step find its own length.
#
# From $\theta$, along a direction $d$, the cost is a curve in one variable. By lesson 1's
# dot product, its slope comes free with the gradient $g$, and $d$ is *downhill* if that
# slope starts negative:
#
# $$\phi(t) = J(\theta + t\,d) \qquad \phi'(t) = g(\theta + t\,d) \cdot d$$
#
# `np.vdot` is that dot product, for matrices too. The rows are those of `ex2data1.txt` if
# it is in the working folder, and else simulated.

# %%
import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, minimize, plots
from minireg.optimize import Step
from minireg.optimize.line_search import line_search as library_search

exams = datasets.load_admissions(".")
print(exams)
mean, scale = minireg.mean_and_scale(exams.X)
f = minireg.logistic_objective((exams.X - mean) / scale, exams.y, l2=1)

# %% [markdown]
# ## Not too long
#
# Any decrease is not enough, as a step could jump across the valley and gain next to
# nothing. We ask for a small share of what the starting slope promised:
#
# $$\phi(t) \le \phi(0) + 10^{-4}\, t\, \phi'(0)$$
#
# A short enough step always passes. So the simplest search, *backtracking*, halves $t$
# until it does. A NaN fails the comparison, and so counts as too long.


# %%
def backtrack(f, theta, direction):
    value, gradient = f(theta)
    slope, t = np.vdot(gradient, direction), 1.0
    while not f(theta + t * direction)[0] <= value + 1e-4 * t * slope:
        t = t / 2
    return t


# %% [markdown]
# ## Not too short
#
# Backtracking never goes beyond its first trial. If the curve is still falling steeply, we
# should. So we also ask that it has levelled off:
#
# $$|\phi'(t)| \le 0.1\, |\phi'(0)|$$
#
# These two are the *strong Wolfe conditions*. To meet both, trap a minimum between a
# `short` step, where the curve still falls, and a `long` one. Double $t$ until there is a
# long one, and then halve the gap.


# %%
def line_search(f, theta, direction):
    value, gradient = f(theta)
    slope = np.vdot(gradient, direction)
    short, long, t = 0.0, np.inf, 1.0
    for _ in range(60):  # by then, halving has run out of digits
        new_value, gradient = f(theta + t * direction)
        new_slope = np.vdot(gradient, direction)
        went_down = new_value <= value + 1e-4 * t * slope
        if went_down and abs(new_slope) <= 0.1 * abs(slope):
            return t
        if went_down and new_slope < 0:
            short = t
        else:
            long = t
        t = 2 * t if long == np.inf else (short + long) / 2
    return short


def steepest_descent(f, theta):
    while True:
        value, gradient = f(theta)
        yield theta, value, gradient
        theta = theta - line_search(f, theta, -gradient) * gradient


zeros = np.zeros(3)
runs = {
    "rate 3": minimize(f, zeros, "gd", learning_rate=3, tol=1e-6),
    "line search": minimize(f, zeros, steepest_descent, tol=1e-6),
}
for name, run in runs.items():
    print(f"{name:>11}: {run.n_iterations} steps, {run.n_evaluations} evaluations of f")
assert runs["line search"].n_iterations < runs["rate 3"].n_iterations / 2

# %% [markdown]
# ## Fewer trials
#
# There are far fewer steps, but each takes several evaluations, and those are what cost
# time. Halving wastes what it learns. Two trials give two values and two slopes, and one
# cubic matches all four. Its minimum is a better guess.
#
# Choose units in which the first trial is at $u = 0$, with value 0 and slope $-1$, and the
# second is at $u = 1$. The cubic is then $-u + c_2 u^2 + c_3 u^3$, and the second trial
# fixes it:
#
# $$\text{rise} = -1 + c_2 + c_3 \qquad \text{end slope} = -1 + 2 c_2 + 3 c_3$$
#
# Its slope, $-1 + 2 c_2 u + 3 c_3 u^2$, is zero at $u = 1 / (c_2 + \sqrt{c_2^2 + 3 c_3})$.
# This form of the quadratic formula also works when $c_3$ is 0.

# %%
direction = -f(zeros)[1]


def phi(t):
    value, gradient = f(zeros + t * direction)
    return value, np.vdot(gradient, direction)


(value, slope), far = phi(0), 20
rise, end_slope = (phi(far)[0] - value) / (far * -slope), phi(far)[1] / -slope
c3 = end_slope - 1 - 2 * rise
c2 = rise + 1 - c3
guess = far / (c2 + np.sqrt(c2**2 + 3 * c3))

ts = np.linspace(0, far, 200)
values, slopes = np.transpose([phi(t) for t in ts])
wolfe = ts[(values <= value + 1e-4 * ts * slope) & (abs(slopes) <= 0.1 * -slope)]
cubic = value + far * -slope * np.polyval([c3, c2, -1, 0], ts / far)

_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
ax.axvspan(wolfe[0], wolfe[-1], color="0.9", label="meets both conditions")
ax.plot(ts, values, label="the cost along the line")
ax.plot(ts, cubic, "--", label="the cubic through two trials")
ax.plot([0, far], values[[0, -1]], "ko")
ax.plot(guess, phi(guess)[0], "k*", markersize=12, label="the next trial")
ax.set(xlabel="t", ylabel="cost")
ax.legend(loc="upper right")
plots.show_or_save("09_line_search")
assert phi(guess)[0] < values[[0, -1]].min()

# %% [markdown]
# The library's search is ours with this guess in place of doubling and halving. It keeps
# the guess away from the ends of the gap, so that the gap always shrinks. It takes a
# `Step`, which is a point with its value and gradient, then the direction, the first $t$,
# and the 0.1 of the second condition. It returns the new `Step`, and whether that meets
# both.
#
# It has one more mend. Near a minimum the cost changes with the *square* of the distance,
# so within $10^{-8}$ of it two values differ by rounding alone, and the first condition
# fails at random. Slopes are still good there. So the search allows the value a little
# noise, and takes the rise from the mean of the two slopes, as a parabola would have it.


# %%
def careful_descent(f, theta):
    step, found = Step(theta, *f(theta)), True
    while found:
        yield step
        step, found = library_search(f, step, -step.gradient, 1.0, 0.1)


careful = minimize(f, zeros, careful_descent, tol=1e-6)
print(f"With cubics: {careful.n_iterations} steps, {careful.n_evaluations} evaluations")
assert careful.n_evaluations < runs["line search"].n_evaluations
assert minimize(f, zeros, careful_descent, tol=1e-13).converged

# %% [markdown]
# ## Workbook
#
# Write `line_search`, and mark it with `python -m minireg.testing mine.py`. Backtracking is
# enough to pass.
#
# ## Exercises
#
# 1. On the parabola $\phi(t) = (t - 5)^2$, between which two values must $t$ lie to have
#    levelled off?
# 2. With slopes alone you can guess too: draw a straight line through $\phi'(0)$ and
#    $\phi'(t)$, and see where it crosses 0. Write `secant(t, slope, new_slope)`.


# %%
def check_1(shortest, longest):
    assert np.allclose([2 * (shortest - 5), 2 * (longest - 5)], [-1, 1])


def check_2(secant):
    for t in 1, 8:  # on a parabola the guess is exact, from either side
        assert np.isclose(secant(t, -10, 2 * (t - 5)), 5)


# Your answers: check_1(..., ...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. The slope starts at -10, so 2 (t - 5) must be within 1 of 0.
check_1(4.5, 5.5)

# 2. The slope rose by new_slope - slope over t, and has to rise by -slope.
check_2(lambda t, slope, new_slope: t * -slope / (new_slope - slope))

# %% [markdown]
# **Source:** [minireg/optimize/line_search.py](../minireg/optimize/line_search.py)
#
# **Next:** [10. Conjugate gradient](10_conjugate_gradient.py)
