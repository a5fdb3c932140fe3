# %% [markdown]
# # 15. Property testing
#
# An ordinary test tries the inputs that you thought of, and bugs live in the others. A
# *property* is a claim about all inputs. The Hypothesis library makes up inputs to refute
# it, and that is how your workbook is marked. This lesson needs it installed:
# `pip install '.[testing]'` in the minireg folder.
#
# Here is lesson 1's objective again, with the penalty, straight from the formula:
#
# $$J = -\frac{1}{m} \sum_i \big[ y_i \log p_i + (1 - y_i) \log (1 - p_i) \big]
# + \frac{\lambda}{2m} \sum_{j \ge 1} \theta_j^2$$

# %%
import matplotlib.pyplot as plt
import numpy as np
from hypothesis import Phase, find, given, settings

import minireg
from minireg import datasets, plots, sigmoid
from minireg.testing import check_loss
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
# Hypothesis finds is cluttered. It then *shrinks* it, keeping each simplification that
# still fails, until little is left but the cause.

# %%
failures = []


@np.errstate(all="ignore")
def is_not_finite(case):
    value, _ = first_try(case.X, case.y, case.l2)(case.theta)
    if not np.isfinite(value):
        failures.append(case)
    return not np.isfinite(value)


repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=100)
shrinking = settings(repeatable, phases=[Phase.generate, Phase.shrink])
smallest = find(logistic_cases(), is_not_finite, settings=shrinking)
for name, (X, y, l2, theta) in ("First", failures[0]), ("Smallest", smallest):
    print(f"{name}: X = {X.tolist()}, y = {y}, l2 = {l2}, theta = {theta.tolist()}")

logits = [abs(case.theta[0] + case.X @ case.theta[1:]).max() for case in failures]
_, (top, bottom) = plt.subplots(2, sharex=True, figsize=(6, 4), layout="constrained")
top.plot([case.X.size for case in failures], ".-")
top.set(ylabel="entries in X", title="Shrinking a counterexample", ylim=0)
bottom.plot(logits, ".-")
bottom.set(xlabel="failing inputs, in the order tried", ylabel="largest |logit|", ylim=0)
plots.show_or_save("15_shrinking")
assert smallest.X.size == 1 and min(logits) > 36

# %% [markdown]
# One row is enough, and every failure has a logit beyond 36. The computer has found lesson
# 2's rounded probability by itself.
#
# ## State your own
#
# A property needs no right answer to compare with, only something that must hold. Each
# derivation in this course gives one. Lesson 3 showed that the cost is convex, so halfway
# between two points it is at most the mean of theirs:
#
# $$J\big( \tfrac{a + b}{2} \big) \le \frac{J(a) + J(b)}{2}$$
#
# `@given` turns that into a test. `linear_objective` supplies the chain rule and the
# penalty for any loss, so we can try it on a new one. Take the squared hinge, of support
# vector machines. With $s = \pm 1$ for the two classes, it leaves alone any row that is
# right by a margin:
#
# $$\text{loss} = \max(0,\ 1 - s z)^2$$


# %%
def squared_hinge(z, y):
    sign = 2 * y - 1
    shortfall = np.maximum(0, 1 - sign * z)
    return np.mean(shortfall**2), -2 * sign * shortfall / len(y)


def is_convex_on(case, loss):
    f = minireg.linear_objective(loss, case.X, case.y, case.l2)
    ends = (f(0 * case.theta)[0] + f(case.theta)[0]) / 2
    return f(case.theta / 2)[0] <= ends * (1 + 1e-12)  # give or take rounding


@given(logistic_cases())
@settings(repeatable)
def test_the_squared_hinge_is_convex(case):
    assert is_convex_on(case, squared_hinge)


test_the_squared_hinge_is_convex()  # pytest would find and call this by its name

# %% [markdown]
# `minireg.testing` has the usual properties ready. `check_loss` tests that the gradient is
# the slope of the value, that the value is a mean, and that it stays finite. It is silent
# when all is well, and otherwise names the likely mistake.

# %%
check_loss(squared_hinge, examples=50)

# %% [markdown]
# The library's own properties are gathered, with their reasons, in
# [tests/test_properties.py](../tests/test_properties.py).
#
# ## Exercises
#
# 1. Why not fit probabilities by least squares? Write the loss
#    $(\mathrm{sigmoid}(z) - y)^2$, in the form of `squared_hinge`.
# 2. Have Hypothesis `find` a case on which that loss is not convex.


# %%
def check_1(loss):
    assert np.isclose(loss(np.log([3.0, 3.0]), np.array([1, 0]))[0], (1 + 9) / 32)
    check_loss(loss, examples=50)


def check_2(case, loss):
    assert not is_convex_on(case, loss)


# Your answers: check_1(...), check_2(..., ...)

# %% [markdown]
# ## Solutions


# %%
# 1. The sigmoid's slope does not cancel this time.
def squared_error(z, y):
    p = sigmoid(z)
    return np.mean((p - y) ** 2), 2 * (p - y) * p * sigmoid(-z) / len(y)


check_1(squared_error)

# 2. The loss levels off at 1, so a row that is badly wrong stops pulling.
unshrunk = settings(repeatable, phases=[Phase.generate])
case = find(
    logistic_cases(), lambda c: not is_convex_on(c, squared_error), settings=unshrunk
)
check_2(case, squared_error)

# %% [markdown]
# **Source:** [minireg/testing/](../minireg/testing/)
#
# **Next:** [16. A small network](16_a_small_network.py)
