# %% [markdown]
# # 7. Gradient descent
#
# Lesson 1 standardized its columns and stepped at a rate of 4, with no reason given. Here
# is the same loop on the raw exam scores (those of `ex2data1.txt` if it is in the working
# folder, and else simulated):
#
# $$\theta \leftarrow \theta - \text{rate} \cdot \text{gradient}$$
#
# We write it as a *generator*. At each `yield` it hands over a point, and waits until the
# next is asked for. It yields the start first, and never ends: when to stop is the caller's
# business, and `islice` takes just the first so many. `theta = theta - ...` makes a new
# array, where `-=` would alter the points that it has already handed over.

# %%
from functools import partial
from itertools import islice

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, minimize, plots


def gradient_descent(f, theta, learning_rate=0.1):
    while True:
        value, gradient = f(theta)
        yield theta, value, gradient
        theta = theta - learning_rate * gradient


def costs(f, rate):
    steps = gradient_descent(f, np.zeros(3), rate)
    return np.array([value for _, value, _ in islice(steps, 500)])


exams = datasets.load_admissions(".")
print(exams)
raw = minireg.logistic_objective(exams.X, exams.y)
best = minireg.LogisticRegression().fit(exams).result_.value
bold, timid = costs(raw, 4)[-1], costs(raw, 0.0004)[-1]
print(f"After 500 steps: {bold:.0f} at rate 4, {timid:.2f} at 0.0004; best {best:.2f}")
between = min(costs(raw, rate)[-1] for rate in np.geomspace(0.0004, 4, 9))
print(f"The lowest of nine rates from one to the other: {between:.2f}")
assert bold > 10 and min(timid, between) > best + 0.3

# %% [markdown]
# One rate explodes, and the other hardly moves. No rate between them does well.
#
# ## The sharpest curvature limits the rate
#
# Take the parabola $J = L t^2 / 2$, whose curvature is $L$. Its slope is $L t$, so each
# step multiplies $t$ by
#
# $$1 - \text{rate} \cdot L$$
#
# A rate of $1 / L$ lands on the minimum. Above $2 / L$, each step overshoots by more than
# it gained.
#
# ## The gentlest curvature sets the pace
#
# Now take a valley, with curvature $L$ across it and a small $\ell$ along it. One rate must
# serve both. Held near $1 / L$, it multiplies the distance along the valley by
# $1 - \ell / L$, and as $(1 - 1/n)^n \approx 1/e$, it needs about $L / \ell$ steps to gain
# a factor of $e$. That ratio is the *condition number*. Here it is 20.
#
# `minimize` takes any such generator. It stops once no entry of the gradient is above
# `tol`, and keeps a history. In the picture, each grey ring joins points of equal cost.


# %%
def valley(t):
    return (t[0] ** 2 + 20 * t[1] ** 2) / 2, t * [1, 20]


runs = {}
for rate in 0.093, 0.02:
    method = partial(gradient_descent, learning_rate=rate)
    runs[f"rate {rate}"] = minimize(valley, [-10, 1], method, tol=1e-3, keep_path=True)
_, ax = plt.subplots(figsize=(8, 2.8), layout="constrained")
plots.plot_paths(valley, runs, ax=ax).set_aspect("equal")
plots.show_or_save("07_zigzag")
assert all(run.converged and run.n_iterations > 50 for run in runs.values())

# %% [markdown]
# ## A safe rate, and a rounder bowl
#
# Lesson 3 found the curvature along a direction $d$: the mean of $p (1 - p)\, u^2$, where
# $u$ is how fast a row's logit moves. Put a 1 in front of each row $x$, for the intercept,
# and $u = x \cdot d$. Since $p (1 - p) \le 1/4$, the curvature is at most a quarter of the
# mean of $u^2$.
#
# Multiplied out, $u^2 = \sum_{jk} d_j\, x_j x_k\, d_k$. The matrix of all the products
# $x_j x_k$ is written $x x^\top$, where $\top$ is NumPy's `.T`. Call its mean $A$, and the
# mean of $u^2$ is $d \cdot A d$, or `d @ A @ d`. Over directions with $d \cdot d = 1$, its
# largest and smallest values are called the extreme *eigenvalues* of $A$, and NumPy finds
# them. So no curvature is above
#
# $$L = \tfrac{1}{4} \text{(the largest eigenvalue of } A)$$
#
# and at the rate $1 / L$ every step goes down. This is the rate that `solver="gd"` picks.
# (A penalty adds $\lambda / m$ to $L$, and lesson 11 shows why softmax has 1/2 in place of
# 1/4.)


# %%
def curvatures(X):
    x = np.insert(X, 0, 1, axis=1)  # a 1 in front of each row
    return np.linalg.eigvalsh(x.T @ x / len(x)) / 4  # smallest first


mean, scale = minireg.mean_and_scale(exams.X)
columns = {"raw": exams.X, "standardized": (exams.X - mean) / scale}
_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
for (name, X), dashes in zip(columns.items(), ["-", "--"], strict=True):
    gentlest, *_, sharpest = curvatures(X)
    print(f"{name}: safe rate {1 / sharpest:.2g}, condition {sharpest / gentlest:,.1f}")
    values = costs(minireg.logistic_objective(X, exams.y), 1 / sharpest)
    ax.plot(values, dashes, label=name)
    assert (np.diff(values) < 0).all()
ax.set(xlabel="step", ylabel="cost", title="Each at its safe rate")
ax.legend()
plots.show_or_save("07_standardizing")
assert values[-1] < best + 0.001

# %% [markdown]
# Raw scores are all near 65, so raising a weight does nearly the same as raising the
# intercept, only 65 times as fast. That makes a ravine. Standardizing describes the same
# models in other variables, in which $A$ is close to the *identity* $I$, or `np.eye`, and
# the safe rate is close to 4. These are the curvatures at the start, where every $p$ is one
# half. Later the bowl flattens, so even this run takes hundreds of steps.
#
# ## Workbook
#
# Write `gradient_descent`, and mark it with `python -m minireg.testing mine.py`.
#
# ## Exercises
#
# 1. Above what rate does gradient descent fail on `valley`?
# 2. *Momentum* keeps a velocity: $v \leftarrow 0.6\, v - 0.09 \cdot \text{gradient}$, then
#    $\theta \leftarrow \theta + v$. Write it as a generator of `(f, theta)`, and cross the
#    valley in half the steps.


# %%
def check_1(rate):
    for factor, works in (0.98, True), (1.02, False):
        run = minimize(valley, [-10, 1], "gd", learning_rate=factor * rate, max_iter=1000)
        assert run.converged == works


def check_2(momentum):
    run = minimize(valley, [-10, 1], momentum, tol=1e-3)
    assert run.converged and run.n_iterations < runs["rate 0.093"].n_iterations / 2


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. The sharpest curvature is 20.
check_1(2 / 20)


# 2. Steps across the valley alternate, and cancel in the velocity. Steps along it add up.
def momentum(f, theta):
    velocity = 0
    while True:
        value, gradient = f(theta)
        yield theta, value, gradient
        velocity = 0.6 * velocity - 0.09 * gradient
        theta = theta + velocity


check_2(momentum)

# %% [markdown]
# **Source:**
# [minireg/optimize/gradient_descent.py](../minireg/optimize/gradient_descent.py) and
# [minireg/fitting/plain.py](../minireg/fitting/plain.py)
#
# **Next:** [8. Early stopping](08_early_stopping.py)
