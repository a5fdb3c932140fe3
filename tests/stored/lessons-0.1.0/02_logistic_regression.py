# %% [markdown]
# # 2. Logistic regression
#
# From two exam scores, how likely is an applicant to be admitted? We build the answer by
# hand: a model, a cost, the cost's gradient, and a search for its minimum.
#
# The rows are those of `ex2data1.txt` if it is in the working folder, and else simulated.

# %%
import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, log_sigmoid, plots, sigmoid

exams = datasets.load_admissions(".")
X, y, m = exams.X, exams.y, len(exams.y)
print(exams)

# %% [markdown]
# ## The model
#
# The logit is a weighted sum of the scores, and the sigmoid makes it a probability.
# $\theta_0$ is called the intercept.
#
# $$z = \theta_0 + \theta_1 x_1 + \theta_2 x_2 \qquad P(y = 1) = \mathrm{sigmoid}(z)$$


# %%
def logits(theta, X):
    return theta[0] + X @ theta[1:]


# %% [markdown]
# ## The cost
#
# Good weights give a high probability to what really happened. So each row's loss is
# $-\log$ of that probability, and the cost $J$ is the mean loss. Since
# $1 - \mathrm{sigmoid}(z) = \mathrm{sigmoid}(-z)$, both outcomes fit one formula:
#
# $$J = -\frac{1}{m} \sum_i \log \mathrm{sigmoid}(s_i z_i)
# \qquad s_i = +1 \text{ if } y_i = 1, \text{ else } -1$$
#
# At $\theta = 0$ every probability is one half, so the cost is $\log 2$.


# %%
def cost(theta):
    return -log_sigmoid((2 * y - 1) * logits(theta, X)).mean()


print(f"J(0) = {cost(np.zeros(3)):.6f}")
assert np.isclose(cost(np.zeros(3)), np.log(2))

# %% [markdown]
# ## The gradient
#
# Write $p$ for $\mathrm{sigmoid}(z)$. The slope of $\log p$ is $1 - p$, so a row's loss has
# slope $p - 1$ when $y = 1$, and by symmetry $p$ when $y = 0$. Either way it is $p - y$:
# the prediction less the truth.
#
# A weight moves the logit in proportion to its column, so by the chain rule
#
# $$\frac{\partial J}{\partial \theta_0} = \frac{1}{m} \sum_i (p_i - y_i) \qquad
# \frac{\partial J}{\partial \theta_j} = \frac{1}{m} \sum_i (p_i - y_i)\, x_{ij}$$
#
# A function that returns both the cost and its gradient is an *objective*. Every optimizer
# in minireg takes one.


# %%
def objective(theta):
    error = (sigmoid(logits(theta, X)) - y) / m
    return cost(theta), np.array([error.sum(), *(error @ X)])


print("Gradient at 0:", objective(np.zeros(3))[1])
assert minireg.check_gradient(objective, np.zeros(3)).ok  # lesson 3 shows how this works

# %% [markdown]
# ## The fit
#
# The cost is convex: it has no false bottoms, so walking downhill finds the best weights.
# Lesson 4 is about how to walk. `LogisticRegression` does all of the above for you.

# %%
result = minireg.minimize(objective, np.zeros(3))
model = minireg.LogisticRegression().fit(X, y, feature_names=exams.feature_names)
print(result)
print("theta =", result.theta)
assert np.allclose(result.theta, [*model.intercept_, *model.coef_[0]], rtol=1e-4)

# %% [markdown]
# ## The boundary, and a prediction
#
# The probability is one half where $z = 0$, and that is a straight line. Seen along the
# logit, on the right, the model is nothing but the sigmoid.

# %%
z = logits(result.theta, np.array([45, 85]))
print(f"P(admitted | 45, 85) = {sigmoid(z):.4f}")
print(f"Training accuracy: {model.score(X, y):.0%}")
assert np.isclose(sigmoid(z), model.predict_proba([[45, 85]])[0, 1], rtol=1e-4)

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
plots.plot_boundary(model, X, y, ax=left).set_title(exams.source)
left.plot(45, 85, "k*", markersize=13)
along = np.column_stack([logits(result.theta, X), y])
plots.plot_data(along, y, feature_names=["logit z", "P(admitted)"], ax=right)
grid = np.linspace(along[:, 0].min(), along[:, 0].max(), 200)
right.plot(grid, sigmoid(grid), "k", z, sigmoid(z), "k*", markersize=13)
right.set_title("The star is the applicant with 45 and 85")
plots.show_or_save("02_admissions")

# %% [markdown]
# ## Exercises
#
# 1. The gradient is zero at the minimum. What does its first entry then say about the
#    mean of the probabilities? Check: compare `model.predict_proba(X)[:, 1].mean()` with
#    `y.mean()`.
# 2. The odds are $p / (1 - p)$. By what factor does one more point on the first exam
#    multiply them? Check your answer against the odds ratio in `model.summary()`.
#
# **Source:** [minireg/losses.py](../../minireg/losses.py) and
# [minireg/objectives.py](../../minireg/objectives.py)
