# %% [markdown]
# # 2. Stable activations
#
# The formulas of lesson 1 are right. Typed in as they stand, the code is not. Suppose that
# a rejected applicant's score of 45 was entered as 450. Weights like those that we found
# give that row a logit of 75.

# %%
from decimal import Decimal, localcontext

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import plots

np.seterr(all="ignore")  # we will overflow on purpose


def plain_sigmoid(z):
    return 1 / (1 + np.exp(-z))


z = -25 + 0.2 * 450 + 0.2 * 50
p = plain_sigmoid(z)
print(f"z = {z}, p = {p}, loss = {-np.log(1 - p)}")
assert -np.log(1 - p) == np.inf

# %% [markdown]
# The true loss is 75. But floats just below 1 are $10^{-16}$ apart, so from $z = 37$ the
# sigmoid rounds to exactly 1, and we take the log of 0. One row makes the whole cost
# infinite, and no step can be told from any other. The popular cure, `log(p + 1e-15)`,
# hides the infinity by being wrong: no loss can then pass 35.
#
# Floats have a second limit. They end at about $e^{709}$, so `np.exp(-z)` overflows when
# $z$ is very negative. Two rules mend both.
#
# ## Never take exp of a positive number
#
# For negative $z$, multiply above and below by $e^z$, which gives $e^z / (e^z + 1)$. Both
# cases then need only $e^{-|z|}$, which is at most 1:
#
# $$\mathrm{sigmoid}(z) = \frac{e^{\min(z, 0)}}{1 + e^{-|z|}}$$


# %%
def sigmoid(z):
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


with np.errstate(over="raise"):
    print(sigmoid(np.array([-800.0, 0, 800])))

# %% [markdown]
# ## Never take the log of a probability
#
# Take the log on paper instead. `log1p(x)` is $\log(1 + x)$, without rounding a tiny $x$
# away in the sum.
#
# $$\log \mathrm{sigmoid}(z) = \min(z, 0) - \log(1 + e^{-|z|})$$
#
# The cost also needs $\log(1 - p)$. Since
# $1 - \mathrm{sigmoid}(z) = e^{-z} / (1 + e^{-z}) = \mathrm{sigmoid}(-z)$, the same
# function serves. With the sign $s = 2y - 1$, which is $+1$ or $-1$, a row's loss is
# $-\log \mathrm{sigmoid}(s z)$.


# %%
def log_sigmoid(z):
    return np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))


print("The mistyped row's loss:", -log_sigmoid(-z))
assert -log_sigmoid(-z) == 75

# %% [markdown]
# To measure the error we need the truth. Python's `decimal` gives as many digits as we ask
# for. As a share of the truth, an error of $10^{-16}$ is perfect, and at 1 no digit is
# right. The plain log fails on the right, where $p$ rounds to 1, and the popular cure fails
# on both sides.

# %%
z = np.linspace(-60, 60, 241)
with localcontext() as context:
    context.prec = 60
    truth = np.array([float(-(1 + (-Decimal(each)).exp()).ln()) for each in z])

versions = {
    "log(p)": np.log(sigmoid(z)),
    "log(p + 1e-15)": np.log(sigmoid(z) + 1e-15),
    "mended": log_sigmoid(z),
}
_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
for (name, values), dashes in zip(versions.items(), ["-", "--", ":"], strict=True):
    ax.semilogy(z, abs(values / truth - 1).clip(1e-16, 1), dashes, label=name)
ax.set(xlabel="z", ylabel="relative error (capped at 1)", title="Three log sigmoids")
ax.legend()
plots.show_or_save("02_log_sigmoid_error")
assert abs(log_sigmoid(z) / truth - 1).max() < 1e-15

# %% [markdown]
# ## The same two rules for more classes
#
# With a logit for each of several classes, *softmax* makes them positive and then makes
# them sum to 1. [Lesson 4](04_softmax_regression.py) builds a model on it.
#
# $$\mathrm{softmax}(z)_k = \frac{e^{z_k}}{\sum_j e^{z_j}}$$
#
# Subtracting one number from every logit cancels out. Subtract the largest, and no exp
# overflows, while the sum is at least 1. With a row of logits for each example, it must be
# each row's own largest: shifted by another row's, a whole row can round to 0 / 0. The log
# is again taken on paper:
#
# $$\log \mathrm{softmax}(z)_k = (z_k - \max z) - \log \sum_j e^{z_j - \max z}$$


# %%
def softmax(z):
    exps = np.exp(z - z.max(axis=1, keepdims=True))
    return exps / exps.sum(axis=1, keepdims=True)


def log_softmax(z):
    shifted = z - z.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


z = np.array([[0.0, 900, 901], [0, 0, 0]])
for name, exps in ("No shift", np.exp(z)), ("One shift for all", np.exp(z - z.max())):
    print(f"{name}:", (exps / exps.sum(axis=1, keepdims=True)).round(3).tolist())
print("A shift for each row:", softmax(z).round(3).tolist())
assert np.allclose(softmax(z), minireg.softmax(z))
assert np.allclose(log_softmax(z), minireg.log_softmax(z))

# %% [markdown]
# ## The last digits
#
# That is enough for any fit. The library takes two more steps of the same kind.
#
# - The largest logit's exp is exactly 1. Keep it out of the sum and use `log1p`, and the
#   other classes count however small they are. Likewise `expm1(x)` is $e^x - 1$ without the
#   rounding, so `expm1(log_p)` gives $p - 1$ even when $p$ itself rounds to 1.
# - The subtraction $z - \max z$ rounds too. Undoing it shows how much was lost (Knuth's
#   *TwoSum*), and $e^{a + \text{lost}} \approx e^a (1 + \text{lost})$ puts that back.

# %%
z = np.array([[3.0, -47]])
print("Ours:", log_softmax(z)[0, 0], "and the library's:", minireg.log_softmax(z)[0, 0])
assert log_softmax(z)[0, 0] == 0 > minireg.log_softmax(z)[0, 0]

# %% [markdown]
# ## Workbook
#
# From here on you build your own library, and it is marked as you go. Install the marker
# with `pip install '.[testing]'` in the minireg folder. Then, in any folder:
#
#     python -m minireg.testing --new mine.py    # once: writes the empty functions
#     python -m minireg.testing mine.py          # marks them
#
# Close this page and write `sigmoid`, `log_sigmoid` and `softmax`.
#
# ## Exercises
#
# 1. Write `softplus(z)`, which is $\log(1 + e^z)$, so that it works at ±800.
# 2. Write `logsumexp(z)`, which is $\log \sum_j e^{z_j}$, for a flat array.
# 3. Find two logits whose softmax ends in $\mathrm{sigmoid}(3)$.


# %%
def check_1(softplus):
    z = np.array([-800.0, -40, 0, 2, 800])
    assert np.allclose(softplus(z), np.logaddexp(0, z), rtol=1e-12, atol=0)


def check_2(logsumexp):
    for z in np.array([[1000.0, 1000], [-1000, -1001], [1, 2]]):
        assert np.isclose(logsumexp(z), np.logaddexp(*z))


def check_3(first, second):
    assert np.isclose(softmax(np.array([[first, second]]))[0, 1], sigmoid(3))


# Your answers: check_1(...), check_2(...), check_3(..., ...)

# %% [markdown]
# ## Solutions

# %%
# 1. 1 + exp(z) is 1 / sigmoid(-z).
check_1(lambda z: -log_sigmoid(-z))

# 2. Take exp(max z) out of the sum.
check_2(lambda z: z.max() + np.log(np.exp(z - z.max()).sum()))

# 3. exp(3) / (exp(0) + exp(3)) is the sigmoid. Any two logits 3 apart will do.
check_3(0, 3)

# %% [markdown]
# **Source:** [minireg/activations.py](../minireg/activations.py)
#
# **Next:** [3. Regularization](03_regularization.py)
