# %% [markdown]
# # 8. Property testing
#
# An ordinary test tries the inputs that you thought of, and bugs live in the others. A
# *property* is a claim about all inputs. The Hypothesis library makes up inputs to refute
# it. This lesson needs it installed: `pip install '.[testing]'` in the minireg folder.
#
# Here is a logistic objective as it is often written, straight from the formula:
#
# $$J = -\frac{1}{m} \sum_i \big[ y_i \log p_i + (1 - y_i) \log (1 - p_i) \big]
# + \frac{\lambda}{2m} \sum_{j \ge 1} \theta_j^2$$

# %%
import matplotlib.pyplot as plt
import numpy as np
from hypothesis import Phase, find, given, settings

import minireg
from minireg import datasets, log_sigmoid, plots, sigmoid
from minireg.testing import check_logistic_objective
from minireg.testing.strategies import logistic_cases


def first_try(X, y, l2):
    def objective(theta):
        p, m = sigmoid(theta[0] + X @ theta[1:]), len(y)
        losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
        gradient = np.r_[(p - y).sum(), (p - y) @ X + l2 * theta[1:]] / m
        return losses.mean() + l2 / (2 * m) * theta[1:] @ theta[1:], gradient

    return objective


chips = datasets.load_microchips()
assert minireg.check_gradient(first_try(chips.X, chips.y, 1), np.ones(3)).ok

# %% [markdown]
# ## Watch a counterexample shrink
#
# It passes the test that we thought of. Now a property: *the cost is always finite*. A
# *strategy*, here `logistic_cases`, is a recipe for inputs. The first failure that
# Hypothesis finds is cluttered. It then *shrinks* it, keeping each simplification
# that still fails, until little is left but the cause.

# %%
failures = []


@np.errstate(all="ignore")
def is_not_finite(case):
    value, _ = first_try(case.X, case.y, case.l2)(case.theta)
    if not np.isfinite(value):
        failures.append(case)
    return not np.isfinite(value)


phases = Phase.generate, Phase.shrink
repeatable = settings(derandomize=True, database=None, deadline=None, phases=phases)
smallest = find(logistic_cases(), is_not_finite, settings=repeatable)
for name, (X, y, l2, theta) in ("First", failures[0]), ("Smallest", smallest):
    print(f"{name}: X = {X.tolist()}, y = {y}, l2 = {l2}, theta = {theta.tolist()}")

logits = [abs(case.theta[0] + case.X @ case.theta[1:]).max() for case in failures]
_, (top, bottom) = plt.subplots(2, sharex=True, figsize=(6, 4), layout="constrained")
top.plot([case.X.size for case in failures], ".-")
top.set(ylabel="entries in X", title="Shrinking a counterexample", ylim=0)
bottom.plot(logits, ".-")
bottom.set(xlabel="failing inputs, in the order tried", ylabel="largest |logit|", ylim=0)
plots.show_or_save("08_shrinking")
assert smallest.X.size == 1 and min(logits) > 36

# %% [markdown]
# One row is enough, and every failure has a logit beyond 36. That is lesson 1's rounded
# probability. `minireg.testing` has such properties ready, and names the likely mistake.
# It checks the digits as well, and so it notices the rounding sooner.


# %%
def passes(objective):
    try:
        check_logistic_objective(objective)
    except AssertionError as report:
        print(report)
        return False
    return True


assert not passes(first_try)

# %% [markdown]
# ## Mend it
#
# Go from the logits straight to the log, and the check has nothing more to say.


# %%
def second_try(X, y, l2):
    def objective(theta):
        z, m = theta[0] + X @ theta[1:], len(y)
        losses, error = -log_sigmoid((2 * y - 1) * z), sigmoid(z) - y
        gradient = np.r_[error.sum(), error @ X + l2 * theta[1:]] / m
        return losses.mean() + l2 / (2 * m) * theta[1:] @ theta[1:], gradient

    return objective


assert passes(second_try)

# %% [markdown]
# ## A loss of your own
#
# `linear_objective` supplies the chain rule and the penalty for any loss, so you write only
# a value and its slope in the logits. Take the squared hinge, of support vector machines.
# With $s = \pm 1$ for the two classes, it leaves alone any row that is right by a margin:
#
# $$\text{loss} = \max(0,\ 1 - s z)^2$$
#
# No ready-made check knows this loss, so we state our own property with `@given`.


# %%
def squared_hinge(z, y):
    sign = 2 * y - 1
    shortfall = np.maximum(0, 1 - sign * z)
    return np.mean(shortfall**2), -2 * sign * shortfall / len(y)


@given(logistic_cases())
@settings(repeatable)
def test_the_gradient_is_the_slope(case):
    f = minireg.linear_objective(squared_hinge, case.X, case.y, case.l2)
    assert minireg.check_gradient(f, case.theta).ok


test_the_gradient_is_the_slope()  # pytest would find and call this by its name

terms = minireg.polynomial_features(chips.X, 2)
result = minireg.minimize(
    minireg.linear_objective(squared_hinge, terms, chips.y), np.zeros(6)
)
accuracy = np.mean((result.theta[0] + terms @ result.theta[1:] > 0) == chips.y)
print(f"{result}\nTraining accuracy with the squared hinge: {accuracy:.0%}")
assert result.converged and accuracy > 0.75

# %% [markdown]
# ## Exercises
#
# 1. Plant a bug in `second_try`: drop a `/ m`, or penalize `theta[0]`. Check: `passes`
#    names your bug.
# 2. Write a softmax objective. Check it with `minireg.testing.check_softmax_objective`.
# 3. State convexity with `@given`: the cost at `theta / 2` is at most the mean of the costs
#    at 0 and at `theta`, give or take rounding. Check: it holds for `squared_hinge`, and
#    fails for the loss `(sigmoid(z) - y) ** 2`.
#
# **Source:** [minireg/testing/](../../minireg/testing/)
