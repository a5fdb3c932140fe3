# %% [markdown]
# # 1. Stable activations
#
# A model adds up evidence into a score $z$, called a logit, which can be any number. The
# sigmoid turns it into a probability:
#
# $$\mathrm{sigmoid}(z) = \frac{1}{1 + e^{-z}}$$
#
# The formula is right. Typed in as it stands, the code is not. Let us break it.

# %%
from decimal import Decimal, localcontext

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import plots

np.seterr(all="ignore")  # we will overflow on purpose


def naive_sigmoid(z):
    return 1 / (1 + np.exp(-z))


print("exp(709) =", np.exp(709), "but exp(710) =", np.exp(710))
print("sigmoid(-720): naive", naive_sigmoid(-720), "and right", minireg.sigmoid(-720))
assert naive_sigmoid(-720) == 0 < minireg.sigmoid(-720)

# %% [markdown]
# ## First mend: never take exp of a positive number
#
# For negative $z$, multiply above and below by $e^z$. Both cases then need only
# $e^{-|z|}$, which is at most 1:
#
# $$\mathrm{sigmoid}(z) = \frac{e^{\min(z, 0)}}{1 + e^{-|z|}}$$


# %%
def sigmoid(z):
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-abs(z)))


assert sigmoid(-720) == minireg.sigmoid(-720)

# %% [markdown]
# ## Second mend: never take the log of a probability
#
# A fit needs $\log p$. But floats just below 1 are $10^{-16}$ apart, so by $z = 37$ the
# sigmoid has rounded to 1, and its log is 0. At the other end it rounds to 0, whose log is
# $-\infty$. The popular cure, `log(p + 1e-15)`, hides the infinity by being wrong.
#
# Take the log on paper instead. `log1p(x)` is $\log(1 + x)$ without rounding the sum.
#
# $$\log \mathrm{sigmoid}(z) = \min(z, 0) - \log(1 + e^{-|z|})$$


# %%
def log_sigmoid(z):
    return np.minimum(z, 0) - np.log1p(np.exp(-abs(z)))


versions = {
    "log(p)": lambda z: np.log(sigmoid(z)),
    "log(p + 1e-15)": lambda z: np.log(sigmoid(z) + 1e-15),
    "mended": log_sigmoid,
}
for name, version in versions.items():
    print(f"{name:>14}: {version(-800):8.4g} at -800, and {version(45):10.4g} at 45")
assert versions["log(p)"](45) == 0 and versions["log(p + 1e-15)"](-800) > -35

# %% [markdown]
# To measure the error we need the truth. Python's `decimal` gives as many digits as we
# ask for. An error of $10^{-16}$ is perfect, and at 1 no digit is right.

# %%
z = np.linspace(-60, 60, 241)
with localcontext() as context:
    context.prec = 60
    truth = np.array([float(-(1 + (-Decimal(each)).exp()).ln()) for each in z])

_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
for (name, version), dashes in zip(versions.items(), ["-", "--", ":"], strict=True):
    error = abs(version(z) / truth - 1)
    ax.semilogy(z, error.clip(1e-16, 1), dashes, label=name)
ax.set(xlabel="z", ylabel="relative error (capped at 1)", title="Three log sigmoids")
ax.legend()
plots.show_or_save("01_log_sigmoid_error")
assert abs(log_sigmoid(z) / truth - 1).max() < 1e-15

# %% [markdown]
# ## Softmax: the same trouble with more classes
#
# With a logit for each class, the probabilities are
#
# $$\mathrm{softmax}(z)_k = \frac{e^{z_k}}{\sum_j e^{z_j}}$$
#
# Subtracting one number from every logit cancels out. Subtract the largest, and no exp
# overflows, while the sum is at least 1. It must be each row's own largest: shifted by
# another row's, a whole row can round to 0 / 0.


# %%
def shifted_softmax(z, shift):
    exps = np.exp(z - shift)
    return exps / exps.sum(axis=1, keepdims=True)


z = np.array([[900.0, 901], [0, 0]])
shifts = {"nothing": 0, "the matrix's largest": z.max()}
shifts["each row's largest"] = z.max(axis=1, keepdims=True)
for name, shift in shifts.items():
    p = shifted_softmax(z, shift)
    print(f"Shifted by {name}: {p.round(3).tolist()}")
    assert np.allclose(p, minireg.softmax(z)) == (name == "each row's largest")

# %% [markdown]
# That is enough for any fit. `minireg.softmax` adds two lines, which recover the rounding
# error of the subtraction itself, to get the last digits right as well.
#
# ## Exercises
#
# 1. Write `softplus(z)`, which is $\log(1 + e^z)$, so that it works at ±800. Check it
#    against `np.logaddexp(0, z)`.
# 2. Write a stable `logsumexp(z)`, which is $\log \sum_j e^{z_j}$. Check it against
#    `minireg.logsumexp([1000, 1000])`, which is $1000 + \log 2$.
# 3. Show on paper that the softmax of $(0, z)$ ends in $\mathrm{sigmoid}(z)$. Check it with
#    `minireg.softmax([0, 3])`.
#
# **Source:** [minireg/activations.py](../../minireg/activations.py)
