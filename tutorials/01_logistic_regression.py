# %% [markdown]
# # 1. Logistic regression
#
# From two exam scores, how likely is an applicant to be admitted? We derive the answer, and
# then write all of it in about 25 lines of NumPy. Later lessons break that program and
# mend it, until it has become minireg.
#
# The rows are those of `ex2data1.txt` if it is in the working folder, and else simulated.

# %%
import matplotlib.pyplot as plt
import numpy as np

from minireg import LogisticRegression, datasets, plots

exams = datasets.load_admissions(".")
print(exams)
print("X starts", exams.X[:2].round().tolist(), "and y starts", exams.y[:2])

# %% [markdown]
# ## The model
#
# `X` has $m$ rows, one for each applicant. $x_{ij}$ is applicant $i$'s score on exam $j$,
# and we drop the $i$ when we speak of one row. $y_i$ is 1 if applicant $i$ was admitted and
# 0 if not. We add up the evidence with *weights* $\theta$. The sum $z$ is called the
# *logit*, and $\theta_0$ the *intercept*. A logit can be any number, so the *sigmoid*
# squeezes it between 0 and 1, where it can serve as the probability of admission:
#
# $$z = \theta_0 + \theta_1 x_1 + \theta_2 x_2 \qquad
# p = \mathrm{sigmoid}(z) = \frac{1}{1 + e^{-z}}$$
#
# ## The cost
#
# Good weights give a high probability to what really happened. For one row that
# probability is $p$ if $y = 1$ and $1 - p$ if $y = 0$, or in one formula
# $p^y (1 - p)^{1 - y}$. If the rows are independent, their probabilities multiply. The
# product is the *likelihood*:
#
# $$\prod_i p_i^{y_i} (1 - p_i)^{1 - y_i}$$
#
# A log turns the product into a sum, and leaves its peak where it was. We change the sign,
# to have something to minimize, and divide by $m$. Each row's term is its *loss*, and their
# mean is the *cost*:
#
# $$J = -\frac{1}{m} \sum_i \big[ y_i \log p_i + (1 - y_i) \log (1 - p_i) \big]$$
#
# ## The gradient
#
# Which way should each weight move? Follow the chain from $\theta$ to $z$ to $p$ to the
# loss. The sigmoid's slope is
#
# $$\frac{dp}{dz} = \frac{e^{-z}}{(1 + e^{-z})^2}
# = \frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}} = p\,(1 - p)$$
#
# and it cancels what the logs leave below the line:
#
# $$\frac{d\,\text{loss}}{dz} = \Big( -\frac{y}{p} + \frac{1 - y}{1 - p} \Big)\, p\,(1 - p)
# = p - y$$
#
# That is the prediction less the truth. Last, move one weight and hold the others still,
# which is what $\partial$ means. Then $z$ has slope 1 in $\theta_0$, and slope $x_j$ in
# $\theta_j$:
#
# $$\frac{\partial J}{\partial \theta_0} = \frac{1}{m} \sum_i (p_i - y_i) \qquad
# \frac{\partial J}{\partial \theta_j} = \frac{1}{m} \sum_i (p_i - y_i)\, x_{ij}$$
#
# Together these slopes are the *gradient*, $g$. Move every weight a little, by $d_j$, and
# their effects add: $J$ changes by about $\sum_j g_j d_j$, the *dot product* $g \cdot d$.
# With $d$ a small multiple of $-g$, every term is negative. So we step against the
# gradient, many times, which is *gradient descent*. A function that returns both the cost
# and its gradient is an *objective*.
#
# ## The whole program
#
# We first *standardize* each column: subtract its mean, and divide by its standard
# deviation, the typical distance from that mean. [Lesson 7](07_gradient_descent.py) shows
# why, and where the step size of 4 comes from.

# %%
mean, scale = exams.X.mean(axis=0), exams.X.std(axis=0)
X, y = (exams.X - mean) / scale, exams.y


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def probability(theta, X):
    return sigmoid(theta[0] + X @ theta[1:])


def objective(theta):
    p = probability(theta, X)
    cost = -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
    error = (p - y) / len(y)
    return cost, np.r_[error.sum(), error @ X]  # np.r_ joins them into one array


theta, costs = np.zeros(3), []
for _ in range(5000):
    cost, gradient = objective(theta)
    theta = theta - 4 * gradient
    costs.append(cost)

chance = probability(theta, ([45, 85] - mean) / scale)
print(f"The cost fell from {costs[0]:.4f} to {costs[-1]:.4f}")
print(f"Training accuracy: {np.mean((probability(theta, X) > 0.5) == y):.0%}")
print(f"P(admitted | 45, 85) = {chance:.4f}")

# %% [markdown]
# At $\theta = 0$ every probability is one half, so the cost starts at $\log 2$. It ends
# where the library's does.

# %%
model = LogisticRegression().fit(exams)
assert np.isclose(costs[0], np.log(2)) and np.isclose(costs[-1], model.result_.value)
assert abs(chance - model.predict_proba([[45, 85]])[0, 1]) < 1e-4

# %% [markdown]
# ## The picture
#
# The probability is one half where $z = 0$, and that is a straight line. Seen along the
# logit, on the right, the model is nothing but the sigmoid.

# %%
_, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
plots.plot_boundary(lambda rows: probability(theta, (rows - mean) / scale), exams, ax=left)
left.plot(45, 85, "k*", markersize=13)
left.set_title(exams.source)
z = theta[0] + X @ theta[1:]
plots.plot_data(np.c_[z, y], y, ax=right)
right.plot(np.sort(z), sigmoid(np.sort(z)), "k")
right.plot(np.log(chance / (1 - chance)), chance, "k*", markersize=13)
right.set(xlabel="logit z", ylabel="P(admitted)", title="The star scored 45 and 85")
plots.show_or_save("01_admissions")

# %% [markdown]
# ## Exercises
#
# 1. The gradient is zero at the minimum. Use its first entry to find the mean of the fitted
#    probabilities, without computing any of them.
# 2. The *odds* are $p / (1 - p)$. By what factor does one more point on the first exam
#    multiply them? Use `theta` and `scale`.


# %%
def check_1(mean_probability):
    assert abs(mean_probability - probability(theta, X).mean()) < 1e-4


def check_2(factor):
    p = probability(theta, ([[45, 85], [46, 85]] - mean) / scale)
    before, after = p / (1 - p)
    assert abs(factor - after / before) < 1e-3


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. The mean of p - y is 0, so the mean of p is the share who were admitted.
check_1(y.mean())

# 2. p / (1 - p) = exp(z), and one point adds theta[1] / scale[0] to z.
check_2(np.exp(theta[1] / scale[0]))

# %% [markdown]
# **Source:** [minireg/losses.py](../minireg/losses.py) and
# [minireg/objectives.py](../minireg/objectives.py)
#
# **Next:** [2. Stable activations](02_stable_activations.py)
