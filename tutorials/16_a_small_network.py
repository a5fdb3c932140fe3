# %% [markdown]
# # 16. A small network
#
# In lesson 6 we chose the extra columns ourselves, and products happened to suit the chips.
# They do not suit everything. Here are two noisy spirals, on which degree 2 is lost.

# %%
import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import log_sigmoid, plots, sigmoid

random = np.random.RandomState(0)
labels, radius = np.arange(500) % 2, random.uniform(0.3, 2, 500)
angle = 3.5 * radius + np.pi * labels
points = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]
points += random.normal(0, 0.18, points.shape)
train, validation, test = minireg.train_validation_test_split(points, labels)

quadratic = minireg.LogisticRegression(l2=1, degree=2).fit(*train)
print(f"Test accuracy at degree 2: {quadratic.score(*test):.0%}")

# %% [markdown]
# ## Let the model choose its columns
#
# Make each new column a little regression of its own, bent by $\tanh$, which is a sigmoid
# stretched to run from $-1$ to 1. Then run logistic regression on those *hidden* columns:
#
# $$a = b + x W \qquad h = \tanh a \qquad z = v_0 + h \cdot v$$
#
# That is a neural network. Our tools take one array $\theta$, so we keep all the weights in
# one, and cut it up when we need the parts.

# %%
HIDDEN = 12


def parts(theta):
    first, v = np.split(theta, [3 * HIDDEN])
    return first.reshape(3, HIDDEN), v  # as ever, row 0 holds the intercepts


def forward(theta, X):
    W, v = parts(theta)
    hidden = np.tanh(W[0] + X @ W[1:])
    return hidden, v[0] + hidden @ v[1:]


# %% [markdown]
# ## The chain rule, one link longer
#
# The loss still has slope $p - y$ in $z$, and the gradient for $v$ is that of lesson 1,
# with $h$ as the columns. To go further back, $z$ has slope $v_k$ in $h_k$, and $\tanh$ has
# slope $1 - h^2$:
#
# $$\frac{\partial\,\text{loss}}{\partial a_k} = (p - y)\, v_k\, (1 - h_k^2)$$
#
# That is an error for each hidden column, and it goes back to $W$ just as softmax's errors
# did in lesson 4. Passing errors backwards like this is *backpropagation*.


# %%
def network_objective(X, y):
    def objective(theta):
        _, v = parts(theta)
        hidden, z = forward(theta, X)
        error = (sigmoid(z) - y) / len(y)  # (m,)
        hidden_error = np.outer(error, v[1:]) * (1 - hidden**2)  # (m, HIDDEN)
        W_gradient = np.vstack([hidden_error.sum(axis=0), X.T @ hidden_error])
        gradient = np.r_[W_gradient.ravel(), error.sum(), error @ hidden]
        return -log_sigmoid((2 * y - 1) * z).mean(), gradient

    return objective


f, start = network_objective(*train), random.normal(0, 1, 4 * HIDDEN + 1)
assert minireg.check_gradient(f, start).ok

# %% [markdown]
# ## Train it
#
# We start from random weights, for hidden columns that start alike get the same gradient,
# and stay alike. The cost is no longer convex, so another start ends somewhere else. All
# the rest carries over: `minimize` never knew that it was fitting a regression. So the
# picture calls the training cost just "value".

# %%
watched = network_objective(*validation)
result = minireg.minimize(f, start, validation_loss=lambda theta: watched(theta)[0])
print(result)


def network(X):
    return sigmoid(forward(result.theta, X)[1])


accuracy = minireg.evaluate(network, *test).accuracy
print(f"Test accuracy of the network: {accuracy:.0%}")
assert result.stopped_early and accuracy > quadratic.score(*test) + 0.15

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4.2), layout="constrained")
plots.plot_boundary(network, *train, ax=left)
plots.plot_learning_curves(result, ax=right).set(ylabel="log loss", ylim=(0, 1))
plots.show_or_save("16_network")

# %% [markdown]
# ## Exercises
#
# 1. Show that the cost is not convex. Find other weights that make the same network as
#    `result.theta`, such that the point halfway between the two is worse.
# 2. Write `penalized(theta)`, which adds lesson 3's penalty, with $\lambda = 0.1$, on every
#    weight but the intercepts.


# %%
def check_1(other):
    assert np.isclose(f(other)[0], result.value)
    assert f((other + result.theta) / 2)[0] > result.value + 0.01


def check_2(penalized):
    ones = np.ones_like(start)
    assert np.isclose(penalized(ones)[0] - f(ones)[0], 0.1 / (2 * 300) * 3 * HIDDEN)
    assert minireg.check_gradient(penalized, start).ok


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. tanh is odd, so flip the sign of every hidden column, and of its weight.
W, v = parts(result.theta)
check_1(np.r_[-W.ravel(), v[0], -v[1:]])


# 2. Zero the intercepts in a copy, and what is left is what the penalty sees.
def penalized(theta):
    weights, price = theta.copy(), 0.1 / len(train[1])
    weights[:HIDDEN] = weights[3 * HIDDEN] = 0
    value, gradient = f(theta)
    return value + price * weights @ weights / 2, gradient + price * weights


check_2(penalized)

# %% [markdown]
# That is the end of the course. When your workbook passes in full, the marker trains iris
# with your functions alone.
#
# **Source:** [minireg/optimize/stopping.py](../minireg/optimize/stopping.py) and
# [minireg/plots/boundaries.py](../minireg/plots/boundaries.py)
