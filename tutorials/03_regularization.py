# %% [markdown]
# # 3. Regularization
#
# Lesson 1 walked downhill and trusted that it would reach the bottom. Could it end in the
# wrong dip? And is there always a bottom?
#
# ## There is no wrong dip
#
# Pick any direction $d$, with an entry for each weight, and walk along the straight line
# $\theta + t\,d$. Each logit then changes at a steady rate, say $u_i$. A row's loss has
# slope $p - y$ in its logit, and $p$ has slope $p\,(1 - p)$, so
#
# $$\frac{dJ}{dt} = \frac{1}{m} \sum_i (p_i - y_i)\, u_i \qquad
# \frac{d^2 J}{dt^2} = \frac{1}{m} \sum_i p_i (1 - p_i)\, u_i^2 \ge 0$$
#
# The second derivative, or *curvature*, is never negative: the cost is *convex*. Along a
# line from a level point the slope starts at 0 and cannot fall, so nothing anywhere is
# lower. Any level point is the best.
#
# ## There may be no bottom
#
# Every setosa iris has shorter petals than every other iris. Let us fit that.

# %%
import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, log_sigmoid, plots, sigmoid

iris = datasets.load_iris()
X, y = iris.X[:, [2]] - 2.5, (iris.y != "setosa").astype(int)  # petal length, from 2.5 cm


def unpenalized(theta):
    z = theta[0] + X @ theta[1:]
    error = (sigmoid(z) - y) / len(y)
    return -log_sigmoid((2 * y - 1) * z).mean(), np.r_[error.sum(), error @ X]


def descend(f):
    path = [np.zeros(2)]
    for _ in range(3000):
        path.append(path[-1] - f(path[-1])[1])
    return np.array(path)


free = descend(unpenalized)
print("The weight after 30, 300 and 3,000 steps:", free[[30, 300, 3000], 1].round(2))
assert free[3000, 1] > free[300, 1] + 2 > free[30, 1] + 3

# %% [markdown]
# The weight never settles. Once every row is on its right side, doubling $\theta$ moves
# every probability closer to the truth, and so does doubling it again. The classes are
# *separated*, and no best fit exists. The model grows ever surer, even of a petal length
# that it has never seen.
#
# ## A price on large weights
#
# So we add the squares of the weights to the cost. $\lambda$ sets the price, and is `l2` in
# the code:
#
# $$J = \text{mean loss} + \frac{\lambda}{2m} \sum_{j \ge 1} \theta_j^2$$
#
# The slope of $\theta_j^2 / 2$ is $\theta_j$, so the *penalty* adds a pull towards zero:
#
# $$\frac{\partial J}{\partial \theta_j}
# = \frac{1}{m} \sum_i (p_i - y_i)\, x_{ij} + \frac{\lambda}{m} \theta_j \qquad (j \ge 1)$$
#
# Like the losses it is divided by $m$, so more rows outvote it. The intercept goes free, or
# the fit would depend on where each column happens to have its zero. Now there is a bottom:
# large weights pay the penalty, and a large intercept alone gets a whole class wrong.
#
# `logistic_objective` takes the data and returns the objective, a function of $\theta$
# alone.


# %%
def logistic_objective(X, y, l2):
    m = len(y)

    def objective(theta):
        weights = theta[1:]
        z = theta[0] + X @ weights
        cost = -log_sigmoid((2 * y - 1) * z).mean() + l2 / (2 * m) * weights @ weights
        error = (sigmoid(z) - y) / m
        return cost, np.r_[error.sum(), error @ X + l2 / m * weights]

    return objective


penalized = logistic_objective(X, y, l2=1)
held = descend(penalized)
print("With l2 = 1:", held[[30, 300, 3000], 1].round(2))
assert np.allclose(held[-1], minireg.LogisticRegression(l2=1).fit(X, y).result_.theta)

_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
weights = np.linspace(0.5, 10, 100)
for name, f, path, dashes in ("0", unpenalized, free, "-"), ("1", penalized, held, "--"):
    left.plot(weights, [f(np.array([0, w]))[0] for w in weights], dashes)
    right.plot(path[:, 1], dashes, label=f"l2 = {name}")
left.set(xlabel="weight", ylabel="cost", title="Only the penalized cost has a bottom")
right.set(xlabel="step", ylabel="weight", title="So only its weight settles")
right.legend()
plots.show_or_save("03_separation")

# %% [markdown]
# minireg warns of separation when `l2` is 0. [Lesson 13](13_standard_errors.py) shows how
# it knows, and [lesson 6](06_curved_boundaries.py) how to choose `l2`.
#
# ## Workbook
#
# Write `logistic_objective`, and mark it with `python -m minireg.testing mine.py`.
#
# ## Exercises
#
# 1. As `l2` grows, every weight but the intercept goes to 0. What probability is then
#    predicted for every flower?
# 2. Repeat every row three times. Which `l2` then gives the same cost as `l2=1` did?


# %%
def check_1(probability):
    model = minireg.LogisticRegression(l2=1e9).fit(X, y)
    assert np.allclose(model.predict_proba(X)[:, 1], probability, atol=0.01)


def check_2(l2):
    tripled = logistic_objective(X.repeat(3, axis=0), y.repeat(3), l2)
    assert np.isclose(tripled(held[-1])[0], penalized(held[-1])[0])


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. The intercept is free, so the mean of p - y is still 0.
check_1(y.mean())

# 2. The mean loss is unchanged, but the penalty is divided by three times the rows.
check_2(3)

# %% [markdown]
# **Source:** [minireg/objectives.py](../minireg/objectives.py)
#
# **Next:** [4. Softmax regression](04_softmax_regression.py)
