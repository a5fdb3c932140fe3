# %% [markdown]
# # 6. Softmax regression and early stopping
#
# With $K$ classes, $\theta$ has a column for each, and so each row gets $K$ logits. The
# cost is still the mean of $-\log$ of the probability given to the true class. With $Y$
# holding a 1 at each row's class and 0 elsewhere ("one-hot"), the gradient looks just as
# it did in lesson 2. Here $X$ starts with a column of ones, for the intercepts.
#
# $$P = \mathrm{softmax}(X \theta) \qquad \nabla J = \frac{1}{m} X^\top (P - Y)$$
#
# We split the 150 irises 60/20/20: rows to train on, rows to decide when to stop, and rows
# to test on once.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, plots

iris = datasets.load_iris()
species, numbers = np.unique(iris.y, return_inverse=True)
train, validation, test = minireg.train_validation_test_split(iris.X, numbers, seed=1234)


def loss_and_gradient(theta, X, y):
    X, Y = np.column_stack([np.ones(len(X)), X]), minireg.one_hot(y, 3)
    log_P = minireg.log_softmax(X @ theta)
    return -(Y * log_P).sum() / len(X), X.T @ (np.exp(log_P) - Y) / len(X)


assert minireg.check_gradient(lambda t: loss_and_gradient(t, *train), np.zeros((5, 3))).ok

# %% [markdown]
# ## The training loop
#
# Train for long enough, and a model starts to fit the accidents of its training rows. The
# validation loss then turns upwards, so that is the time to stop. But it also wobbles. So
# we remember the best weights, and give up only after `patience` steps with none better.


# %%
def descend(patience, learning_rate=0.1, max_iter=2000):
    theta, best_loss = np.zeros((5, 3)), np.inf
    for iteration in range(max_iter + 1):
        loss, _ = loss_and_gradient(theta, *validation)
        if loss < best_loss:
            best_theta, best_loss, best_iteration = theta, loss, iteration
        elif iteration - best_iteration >= patience:
            break
        theta = theta - learning_rate * loss_and_gradient(theta, *train)[1]
    accuracy = np.mean((best_theta[0] + test[0] @ best_theta[1:]).argmax(axis=1) == test[1])
    print(f"Patience {patience}: kept step {best_iteration}, test accuracy {accuracy:.0%}")
    return best_theta, best_iteration


_, hasty = descend(patience=1)
theta, patient = descend(patience=200)
assert hasty == 2 and patient == 2000

# %% [markdown]
# Stopping at the first rise ends after two steps, with a poor model. That rise was no
# overfitting: a rate of 0.1 overshoots at first, and zigzags as in lesson 4. With patience
# the loop never stops early at all, for on this split the validation loss is still falling
# when the steps run out. The library runs the same loop, and warns of just that.

# %%
model = minireg.SoftmaxRegression(
    solver="gd", learning_rate=0.1, patience=200, max_iter=2000
)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    model.fit(*train, validation=validation, feature_names=iris.feature_names)
print(caught[0].message)
assert np.allclose(model.result_.theta, theta)

# %% [markdown]
# ## Where stopping really fires
#
# Overfitting needs a model with room to overfit. Take the microchips of lesson 5, with 27
# columns, no penalty, and only 70 rows to train on. (They are the rows of `ex2data2.txt` if
# it is in the working folder, and else simulated.)

# %%
chips = datasets.load_microchips(".")
print(chips)
X, y = chips.X, chips.y
few, others, _ = minireg.train_validation_test_split(X, y, 48 / 118, 0, seed=9)
flexible = minireg.LogisticRegression(degree=6, solver="gd", learning_rate=1, patience=1500)
result = flexible.fit(*few, validation=others).result_
print(result)
history, best = result.history, result.best_iteration
assert result.stopped_early and history.value[-1] < history.value[best]
assert history.validation_loss[-1] > history.validation_loss[best]

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
plots.plot_learning_curves(model, ax=left).set_title("Iris: a wobble, and no overfitting")
plots.plot_learning_curves(flexible, ax=right).set_title(f"{chips.source}: overfitting")
left.set_xscale("symlog", linthresh=10)
left.set_xlim(0, 2500)
plots.show_or_save("06_early_stopping")

# %% [markdown]
# How soon the curve turns, and how sharply, depends on the split: try other seeds.
#
# The weights start at zero and grow with each step, so stopping early keeps them small. It
# does the job of `l2`, in a single run.
#
# ## Exercises
#
# 1. Add the same number to every entry in one row of `theta`. What happens to the
#    probabilities, and why? Check with `loss_and_gradient`.
# 2. Find the least patience that gets `descend` through the wobble. Check: at your answer
#    it keeps step 2000, and at one less it does not.
#
# **Source:** [minireg/losses.py](../../minireg/losses.py) and
# [minireg/optimize/stopping.py](../../minireg/optimize/stopping.py)
