# %% [markdown]
# # 3. Gradient checking
#
# A wrong gradient rarely crashes. The optimizer just ends somewhere a little off. But a
# gradient is a slope, and a slope can be measured: step by $h$, and see how far $J$ moves.
#
# $$\text{forward: } \frac{J(\theta + h) - J(\theta)}{h} \qquad
# \text{central: } \frac{J(\theta + h) - J(\theta - h)}{2h}$$

# %%
import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import check_gradient, datasets, plots

chips = datasets.load_microchips()
X, y, m = chips.X, chips.y, len(chips.y)
f = minireg.logistic_objective(X, y, l2=1)
theta = np.array([0.5, -1.0, 2.0])
nudge = np.array([1.0, 0, 0])  # we measure the slope along theta[0]


def forward(h):
    return (f(theta + h * nudge)[0] - f(theta)[0]) / h


def central(h):
    return (f(theta + h * nudge)[0] - f(theta - h * nudge)[0]) / (2 * h)


slope = f(theta)[1][0]
print(f"formula {slope:.12f}\nforward {forward(1e-5):.12f}\ncentral {central(1e-5):.12f}")

# %% [markdown]
# ## How small should h be?
#
# A long step feels the curve bend, which costs an error of about $h$ (forward) or $h^2$
# (central). A short step subtracts two nearly equal costs, each rounded by $10^{-16}$,
# which costs about $10^{-16} / h$. Together they make a V. For central differences the two
# sides meet near $h = 10^{-5}$.

# %%
steps = np.logspace(-15, 0, 61)
_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
for measure, style in (forward, "s--"), (central, "o-"):
    errors = [abs(measure(h) - slope) for h in steps]
    ax.loglog(steps, errors, style, markersize=3, label=measure.__name__)
ax.set(xlabel="step h", ylabel="error in the slope")
ax.set_title("Rounding on the left, curvature on the right")
ax.legend()
plots.show_or_save("03_step_size")
assert abs(central(1e-5) - slope) < 1e-10 < abs(forward(1e-5) - slope)
assert abs(central(1e-13) - slope) > 1e-7 and abs(central(0.1) - slope) > 1e-7

# %% [markdown]
# ## From a number to a verdict
#
# The usual test compares the two whole gradients. A large right entry can then drown a
# small wrong one. `check_gradient` judges each entry on its own scale.


# %%
def lopsided(t):
    return 1e4 * t[0] ** 2 + 1e-3 * t[1] ** 2, np.array([2e4 * t[0], 5e-3 * t[1]])


point = np.ones(2)
claimed, measured = lopsided(point)[1], minireg.numerical_gradient(lopsided, point)
difference = np.linalg.norm(claimed - measured) / np.linalg.norm(measured)
print(f"As whole vectors they differ by {difference:.1g}, which looks fine. And yet:")
print(check_gradient(lopsided, point))
assert difference < 1e-6 and check_gradient(lopsided, point).index == (1,)

# %% [markdown]
# ## Planted bugs
#
# `l2=1` adds $\frac{1}{2m} \sum_{j \ge 1} \theta_j^2$ to the cost. This *penalty* on large
# weights is the subject of lesson 5.
#
# Of these four gradients, one is right. Try to say what is wrong with the others before
# you read the verdicts.


# %%
def with_gradient(formula):
    def objective(t):
        error = minireg.sigmoid(t[0] + X @ t[1:]) - y
        return f(t)[0], formula(t, error)

    return objective


suspects = {
    "A": with_gradient(lambda t, error: (np.r_[error.sum(), error @ X] + t) / m),
    "B": with_gradient(lambda t, error: np.r_[error.sum(), error @ X - t[1:]] / m),
    "C": with_gradient(lambda t, error: np.r_[error.sum(), error @ X + t[1:]] / m),
    "D": with_gradient(lambda t, error: np.r_[error.sum(), error @ X] / m),
}
for name, suspect in suspects.items():
    report = check_gradient(suspect, theta)
    print(f"{name}: {report}\n")
    assert report.ok == (name == "C")

# %% [markdown]
# At $\theta = 0$, the favourite place to test, all four agree exactly: the penalty has no
# slope there. So `check_gradient` also tries two points nearby.

# %%
zero = np.zeros(3)
for name, suspect in suspects.items():
    assert np.allclose(suspect(zero)[1], f(zero)[1])
    assert check_gradient(suspect, zero).ok == (name == "C")

# %% [markdown]
# ## Exercises
#
# 1. Name the bug in each of A, B and D, and mend it. Check: `check_gradient` says `ok`.
# 2. Write the objective for least squares, $J = \frac{1}{2m} \sum_i (z_i - y_i)^2$. Check
#    it with `check_gradient`.
# 3. Minimize suspect B from zeros. Check: `result.converged` is false. What does
#    `result.reason` advise?
#
# **Source:** [minireg/gradcheck.py](../../minireg/gradcheck.py)
