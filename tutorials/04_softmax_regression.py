# %% [markdown]
# # 4. Softmax regression
#
# There are three species of iris, and our program knows only yes and no. We could run it
# three times, each species against the rest. But three separate answers need not add up.

# %%
import numpy as np

import minireg
from minireg import datasets, log_softmax, plots

iris = datasets.load_iris()
petals = iris.X[:, 2:]
mean, scale = petals.mean(axis=0), petals.std(axis=0)
species, y = np.unique(iris.y, return_inverse=True)  # y is 0, 1 or 2
X = (petals - mean) / scale

fits = [minireg.LogisticRegression(l2=1).fit(X, y == k) for k in range(3)]
totals = sum(fit.predict_proba(X)[:, 1] for fit in fits)
print(f"A flower's three probabilities total {totals.min():.2f} to {totals.max():.2f}")
assert totals.min() < 0.8 and totals.max() > 1.2

# %% [markdown]
# ## One model for all the classes
#
# With $K$ classes and $n$ columns, $\theta$ becomes an $(n + 1) \times K$ matrix: a column
# of weights for each class, with the intercepts in row 0. Each example gets $K$ logits, and
# softmax turns them into probabilities that sum to 1:
#
# $$z_k = \theta_{0k} + \sum_j x_j \theta_{jk} \qquad p_k = \frac{e^{z_k}}{\sum_l e^{z_l}}$$
#
# The likelihood is built as in lesson 1, so a row's loss is again $-\log$ of the
# probability of its true class, $c$:
#
# $$\text{loss} = -\log p_c = -z_c + \log \sum_l e^{z_l}$$
#
# ## The gradient
#
# Differentiate in one logit, $z_k$. The first term gives $-1$ if $k$ is the true class and
# 0 if not. Call that $-Y_k$, where $Y$ is the *one-hot* label, such as $(0, 1, 0)$. The
# second term gives $e^{z_k} / \sum_l e^{z_l}$, which is $p_k$. So
#
# $$\frac{\partial\,\text{loss}}{\partial z_k} = p_k - Y_k$$
#
# It is the prediction less the truth once more. The weight $\theta_{jk}$ moves only the
# logit $z_k$, at the rate $x_j$. With the penalty of lesson 3 on every row of $\theta$ but
# the first,
#
# $$\frac{\partial J}{\partial \theta_{jk}}
# = \frac{1}{m} \sum_i x_{ij}\,(p_{ik} - Y_{ik}) + \frac{\lambda}{m} \theta_{jk}$$
#
# A sum over $i$ for every $j$ and $k$ is a matrix product, `X.T @ error`.


# %%
def softmax_objective(X, y, l2):
    m = len(y)

    def objective(theta):
        weights = theta[1:]  # (n, K)
        Y = np.eye(theta.shape[1])[y]  # (m, K): row y of the identity is one-hot
        log_p = log_softmax(theta[0] + X @ weights)  # (m, K), as in lesson 2
        cost = -(Y * log_p).sum() / m + l2 / (2 * m) * (weights**2).sum()
        error = (np.exp(log_p) - Y) / m
        return cost, np.vstack([error.sum(axis=0), X.T @ error + l2 / m * weights])

    return objective


f, theta = softmax_objective(X, y, l2=1), np.zeros((3, 3))
assert np.isclose(f(theta)[0], np.log(3))  # every probability starts at a third
for _ in range(1000):
    theta = theta - 1.5 * f(theta)[1]


def probabilities(rows):
    return minireg.softmax(theta[0] + (rows - mean) / scale @ theta[1:])


print(f"Training accuracy: {np.mean(probabilities(petals).argmax(axis=1) == y):.0%}")
model = minireg.SoftmaxRegression(l2=1, standardize=True).fit(petals, iris.y)
assert np.allclose(probabilities(petals), model.predict_proba(petals), atol=1e-3)

# %% [markdown]
# The loop is that of lesson 1, and so is the chain rule. Only the loss is different. That
# is why the library has two losses, each a function of the logits, and one
# `linear_objective` that carries either back to $\theta$.
#
# Two classes tie where their logits are equal, so the boundaries are still straight.

# %%
ax = plots.plot_boundary(probabilities, petals, iris.y)
ax.set(xlabel=iris.feature_names[2], ylabel=iris.feature_names[3], title=iris.source)
plots.show_or_save("04_iris")

# %% [markdown]
# ## One class too many
#
# Softmax ignores a number added to all its logits. So adding the same column to every
# column of $\theta$ changes no probability: $K$ classes need only $K - 1$ sets of weights.
# Descent does not mind, as each row of $p - Y$ sums to 0, and so it never moves that way.
# [Lesson 11](11_curvature.py) will have to take care.

# %%
shifted = theta + np.array([[5.0], [-2], [3]])
mean_loss = softmax_objective(X, y, l2=0)
assert np.isclose(mean_loss(shifted)[0], mean_loss(theta)[0])
assert np.allclose(theta.sum(axis=1), 0)

# %% [markdown]
# ## Workbook
#
# Write `softmax_objective`, and mark it with `python -m minireg.testing mine.py`. You will
# need lesson 2's `log_softmax`, so add one to your file.
#
# ## Exercises
#
# 1. Write `pinned(theta)`, which gives the same probabilities with class 0's weights all 0.
# 2. With two classes, softmax regression is logistic regression on the difference of its
#    two columns. Which `l2` does `LogisticRegression` need, to match softmax with `l2=1`?


# %%
def check_1(pinned):
    assert not pinned(theta)[:, 0].any()
    assert np.isclose(mean_loss(pinned(theta))[0], mean_loss(theta)[0])


def check_2(l2):
    two = minireg.SoftmaxRegression(l2=1).fit(X, y == 2)
    one = minireg.LogisticRegression(l2).fit(X, y == 2)
    assert np.allclose(one.predict_proba(X), two.predict_proba(X), atol=1e-6)


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. Subtract column 0 from every column.
check_1(lambda theta: theta - theta[:, :1])

# 2. The cheapest columns that differ by w are -w/2 and w/2, whose squares total w^2 / 2.
check_2(0.5)

# %% [markdown]
# **Source:** [minireg/losses.py](../minireg/losses.py) and
# [minireg/objectives.py](../minireg/objectives.py)
#
# **Next:** [5. Gradient checking](05_gradient_checking.py)
