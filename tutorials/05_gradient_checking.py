# %% [markdown]
# # 5. Gradient checking
#
# We have derived three gradients by now, and one slip in any of them would not have
# crashed. Here is lesson 3's objective with the penalty left out of the gradient. Descent
# settles as usual, in the wrong place.

# %%
import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import check_gradient, datasets, plots

iris = datasets.load_iris()
X, y = iris.X[:, :2] - [6, 3], iris.y == "virginica"  # the sepals, roughly centred
f = minireg.logistic_objective(X, y, l2=5)
no_penalty = minireg.logistic_objective(X, y, l2=0)


def forgetful(theta):
    return f(theta)[0], no_penalty(theta)[1]


for name, objective in ("right", f), ("forgetful", forgetful):
    theta = np.zeros(3)
    for _ in range(300):
        theta = theta - 3 * objective(theta)[1]
    print(f"{name:>9}: theta = {theta.round(2)}")

# %% [markdown]
# ## Measure the slope
#
# A gradient is a list of slopes, and a slope can be measured: move one entry by $h$, and
# see how far $J$ moves. Taylor's series says
#
# $$J(\theta \pm h) = J \pm h J' + \tfrac{1}{2} h^2 J'' \pm \tfrac{1}{6} h^3 J''' + \dots$$
#
# A step forward leaves an error of about $h$. Step both ways and subtract, and $J''$
# cancels:
#
# $$\text{forward: } \frac{J(\theta + h) - J(\theta)}{h} \approx J' + \tfrac{1}{2} h J''
# \qquad \text{central: } \frac{J(\theta + h) - J(\theta - h)}{2h}
# \approx J' + \tfrac{1}{6} h^2 J'''$$
#
# `np.ndindex` visits every entry, so $\theta$ may be a matrix.


# %%
def numerical_gradient(f, theta, h=1e-5):
    gradient = np.zeros(theta.shape)
    for index in np.ndindex(theta.shape):
        nudge = np.zeros(theta.shape)  # floats, even if theta holds integers
        nudge[index] = h
        gradient[index] = (f(theta + nudge)[0] - f(theta - nudge)[0]) / (2 * h)
    return gradient


theta = np.array([0.5, -1.0, 2.0])
print(" measured:", numerical_gradient(f, theta))
print("    right:", f(theta)[1])
print("forgetful:", forgetful(theta)[1])
assert np.allclose(numerical_gradient(f, theta), f(theta)[1])

# %% [markdown]
# ## How small should h be?
#
# A short step subtracts two nearly equal costs, each rounded by $10^{-16}$, which adds an
# error of about $10^{-16} / h$. With the formula's own error, that makes a V. For central
# differences, the two sides meet where $h^2 = 10^{-16} / h$, near $h = 10^{-5}$.

# %%
steps, slope = np.logspace(-15, 0, 61), f(theta)[1][0]
forward = np.array([(f(theta + [h, 0, 0])[0] - f(theta)[0]) / h for h in steps])
central = np.array([numerical_gradient(f, theta, h)[0] for h in steps])

_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
ax.loglog(steps, abs(forward - slope), "s--", markersize=3, label="forward")
ax.loglog(steps, abs(central - slope), "o-", markersize=3, label="central")
ax.set(xlabel="step h", ylabel="error in the slope")
ax.set_title("Rounding on the left, curvature on the right")
ax.legend()
plots.show_or_save("05_step_size")
assert abs(central - slope)[40] < 1e-10 < abs(forward - slope)[40]  # at h = 1e-5

# %% [markdown]
# ## From a number to a verdict
#
# How close is close enough? The usual test divides the difference of the two whole
# gradients by their size, and asks for less than $10^{-6}$. It errs both ways. A large
# right entry drowns a small wrong one. And at a minimum the gradient is 0, so the
# measurement is all error.


# %%
def lopsided(t):  # the second slope should be 2e-3 * t[1]
    return 1e4 * t[0] ** 2 + 1e-3 * t[1] ** 2, np.array([2e4 * t[0], 5e-3 * t[1]])


def usual_test(f, theta):
    claimed, measured = f(theta)[1], numerical_gradient(f, theta)
    return np.linalg.norm(claimed - measured) < 1e-6 * np.linalg.norm(measured)


bottom = minireg.LogisticRegression(l2=5).fit(X, y).result_.theta
assert usual_test(lopsided, np.ones(2))  # a wrong gradient passes
assert not usual_test(f, bottom)  # and a right one fails

# %% [markdown]
# No fixed threshold can work, as the measurement's own error differs from entry to entry.
# So we estimate that error, from the same values. Write $J_\pm$ for $J(\theta \pm h)$. Over
# a short step the slope only rises or only falls, so it lies between the backward slope
# $(J - J_-) / h$ and the forward one $(J_+ - J) / h$. These differ by
# $|J_+ - 2J + J_-| / h$. And each value is rounded to the spacing of floats near $J$:
#
# $$\text{error bar} = \frac{|J_+ - 2J + J_-| + \text{spacing}(J)}{h}$$
#
# That is the V again, drawn without knowing the truth. Try many steps and keep the
# narrowest bar. A claimed slope is wrong only if it lies outside.


# %%
def slope_and_bar(f, theta, index):
    value, measurements = f(theta)[0], []
    for h in np.logspace(-12, -1, 12):
        nudge = h * np.eye(len(theta))[index]
        up, down = f(theta + nudge)[0], f(theta - nudge)[0]
        bar = (abs(up - 2 * value + down) + np.spacing(abs(value))) / h
        measurements.append((bar, (up - down) / (2 * h)))
    bar, slope = min(measurements)
    return slope, bar


for objective, point, right in (lopsided, np.ones(2), False), (f, bottom, True):
    (slope, bar), claimed = slope_and_bar(objective, point, 1), objective(point)[1][1]
    print(f"Claimed {claimed:.2g}, measured {slope:.2g} ± {bar:.1g}")
    assert (abs(claimed - slope) <= bar) == right
    assert check_gradient(objective, point).ok == right

# %% [markdown]
# `check_gradient` does this for every entry, with a margin to spare. It also tries two
# points nearby, for at $\theta = 0$, the favourite place to test, the penalty has no slope
# to forget.

# %%
zero = np.zeros(3)
assert np.allclose(forgetful(zero)[1], f(zero)[1])
print(check_gradient(forgetful, zero))
assert not check_gradient(forgetful, zero).ok

# %% [markdown]
# ## Workbook
#
# Write `numerical_gradient`, and mark it with `python -m minireg.testing mine.py`.
#
# ## Exercises
#
# 1. `suspect`, below, has one bug. Read what `check_gradient` says of it, and mend it.
# 2. Write the objective for least squares, $J = \frac{1}{2m} \sum_i (z_i - y_i)^2$.


# %%
def suspect(theta):
    error = minireg.sigmoid(theta[0] + X @ theta[1:]) - y
    return f(theta)[0], (np.r_[error.sum(), error @ X] + 5 * theta) / len(y)


def check_1(mended):
    assert mended(theta)[0] == suspect(theta)[0] and check_gradient(mended, theta).ok


def check_2(least_squares):
    assert np.isclose(least_squares(zero)[0], y.mean() / 2)
    assert check_gradient(least_squares, zero).ok


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions


# %%
# 1. The report names entry 0: the intercept has been given a penalty.
def mended(theta):
    error = minireg.sigmoid(theta[0] + X @ theta[1:]) - y
    return f(theta)[0], np.r_[error.sum(), error @ X + 5 * theta[1:]] / len(y)


check_1(mended)


# 2. The slope in z is z - y: the prediction less the truth, yet again.
def least_squares(theta):
    error = theta[0] + X @ theta[1:] - y
    return np.mean(error**2) / 2, np.r_[error.sum(), error @ X] / len(y)


check_2(least_squares)

# %% [markdown]
# **Source:** [minireg/gradcheck.py](../minireg/gradcheck.py)
#
# **Next:** [6. Curved boundaries](06_curved_boundaries.py)
