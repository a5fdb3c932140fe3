# %% [markdown]
# # 13. Standard errors
#
# Our program prints its weights to sixteen digits. How many would survive another sample?
# We fit a penguin's sex to its bill length and mass. Then we take that fit as the truth,
# draw fresh labels from its probabilities, and fit again, 1,000 times.

# %%
import warnings
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import LogisticRegression, datasets, plots

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # lesson 12's 11 birds with missing cells
    birds = datasets.load_csv(
        datasets.PENGUINS_CSV,
        "sex",
        features=["bill_length_mm", "body_mass_g"],
        drop_missing=True,
    )
model = LogisticRegression().fit(birds)
theta, p = model.result_.theta, model.predict_proba(birds)[:, 1]

samples = np.random.RandomState(0).uniform(size=(1000, len(p))) < p
refits = np.array([LogisticRegression().fit(birds.X, y).coef_[0, 0] for y in samples])
print(f"The weight of bill length is {theta[1]:.3f}, give or take {refits.std():.3f}")

# %% [markdown]
# That spread is the *standard error*. One fit is enough to find it.
#
# ## From the curvature
#
# Stand at the true weights. With $x = (1, x_1, x_2)$, the gradient there is
# $g = \frac{1}{m} \sum_i (p_i - y_i)\, x_i$. It is not quite 0, as each $y_i$ is a coin
# toss with mean $p_i$. The fit is about one Newton step away, so its error is $-H^{-1} g$.
#
# How much does $g$ vary? A number's *variance* is its mean squared distance from its mean,
# and the root of that is its spread. A toss has variance
# $p\,(1 - p)^2 + (1 - p)\, p^2 = p\,(1 - p)$. The *covariance* of a vector with mean 0 is
# the mean of $g g^\top$, and has the variances on its diagonal. Multiply that out, and the
# products of two different tosses average to 0, as they are independent. What is left is
# lesson 11's Hessian. For the error, $g g^\top$ gets an $H^{-1}$ on each side:
#
# $$\mathrm{Cov}(g) = \frac{1}{m^2} \sum_i p_i (1 - p_i)\, x_i x_i^\top = \frac{H}{m}
# \qquad \mathrm{Cov}(\theta) = H^{-1}\, \frac{H}{m}\, H^{-1} = (m H)^{-1}$$
#
# A sharply curved bowl pins a weight down, and a flat one leaves it loose. Being a sum of
# many small parts, the error roughly follows the bell-shaped *normal* curve. Both claims
# grow truer with more rows near the boundary.

# %%
x = np.insert(birds.X, 0, 1, axis=1)  # the slopes of a logit, as in lesson 11
errors = np.sqrt(np.linalg.inv(x.T * (p * (1 - p)) @ x).diagonal())
summary = model.summary()
print(summary)
assert np.allclose(errors, summary.standard_errors)
assert abs(refits.std() / errors[1] - 1) < 0.06

grid = np.linspace(-4, 4, 100)
bell = np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi) / errors[1]
_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
ax.hist(refits, 25, density=True, color="0.8", label="1,000 fits")
ax.plot(theta[1] + errors[1] * grid, bell, label="from the curvature of one")
ax.set(xlabel="weight of bill length", ylabel="density")
ax.legend()
plots.show_or_save("13_spread")

# %% [markdown]
# A normal number falls within 1.96 standard errors of its mean 95% of the time, which gives
# the interval. The *z value* is the weight over its standard error, and the *p-value*,
# headed `Wald p`, is how often a useless column would get a z that far from 0. One more
# unit of a column, with the others held still, multiplies the odds by $e^{\theta_j}$: the
# *odds ratio*. Lesson 14 explains AIC and the likelihood-ratio test.
#
# All this assumed the bottom of the unpenalized cost, so a penalized fit has no standard
# errors. It also assumed that $H$ has an inverse, which can fail in two ways.
#
# ## A column repeats others
#
# Add the mass again, in kilograms. Weight can now move between the two columns with no
# change in any logit, so the bowl has a level trough. To find such a column, take from each
# what the earlier ones explain, which is the mix of them that comes closest to it
# (`lstsq`), and see what is left (this is *Gram-Schmidt*).

# %%
twice = replace(
    birds,
    X=np.c_[birds.X, birds.X[:, 1] / 1000],
    feature_names=[*birds.feature_names, "body_mass_kg"],
)
columns = np.insert(twice.X, 0, 1, axis=1)
for j, name in enumerate(twice.feature_names, 1):
    earlier, column = columns[:, :j], columns[:, j]
    rest = column - earlier @ np.linalg.lstsq(earlier, column, rcond=None)[0]
    share = np.linalg.norm(rest) / np.linalg.norm(column)
    print(f"{name}: {share:.1%} is its own")

repeated = LogisticRegression().fit(twice)
assert share < 1e-12 and repeated.coef_[0, 2] == 0
assert np.allclose(repeated.summary().standard_errors[:3], errors)

# %% [markdown]
# If only rounding is left, the library gives that column a weight of 0, names it in the
# summary, and reports the others as usual. If little is left, as with the cube of a
# calendar year, it fits on that rest in the column's place, and converts the weights back.
# Without a penalty that changes no answer, and the bowl is far rounder. A penalty needs
# none of this: it curves the trough, and the repeats share the weight.
#
# ## The classes are separated
#
# Lesson 3's weights grew for ever, while $p\,(1 - p)$, and so the curvature, died away.
# That is easy to spot: every row is right. A wrong row has a loss of at least $\log 2$, so
# once the cost is far below $\log 2 / m$ the library stops. But it can also happen in part.
# Every Gentoo lives on Biscoe, but not every bird on Biscoe is a Gentoo. Accuracy is well
# short of 100%, and still no best fit exists.
#
# Large weights prove nothing, so we look for the cause: a direction that widens the true
# class's *lead* (lesson 2's $s z$) in some rows and narrows it in none. The loss falls for
# ever along it. A finished fit shows where to look:
#
# 1. Rows with a huge lead are settled. The others are *live*, and the direction must leave
#    their logits alone.
# 2. The directions that do so are those with no curvature on the live rows. `eigh` finds
#    them, with eigenvalue 0. Keep the part of $\theta$ that lies along them.
# 3. If it harms no row and helps some, it is the proof.

# %%
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    homes = datasets.load_csv(
        datasets.PENGUINS_CSV, "species", features=[], categorical={"island": "Biscoe"}
    )
    gentoo = homes.y == "Gentoo"
    fit = LogisticRegression().fit(homes.X, gentoo)
print(f"Accuracy {fit.score(homes.X, gentoo):.0%}.", caught[-1].message)


def leads(theta):
    return (2 * gentoo - 1) * (theta[0] + homes.X @ theta[1:])


live = np.insert(homes.X, 0, 1, axis=1)[leads(fit.result_.theta) < 12]
curvatures, directions = np.linalg.eigh(live.T @ live)
level = directions[:, curvatures < 1e-9 * curvatures.max()]
gains = leads(level @ level.T @ fit.result_.theta)
print(f"That direction helps {(gains > 1).sum()} rows, and harms {(gains < -1e-9).sum()}")
assert caught[-1].category is minireg.SeparationWarning
assert gains.min() > -1e-9 and (gains > 1).sum() == homes.X.sum()

# %% [markdown]
# If it does harm some rows, they were only far from the boundary, so the library makes the
# nearest of them live and tries again. With more classes there is a lead over each wrong
# class, and the idea is the same.
#
# ## Exercises
#
# 1. How many times as many birds would halve the standard errors?
# 2. Work out the 95% interval for the odds ratio of one more millimetre of bill length,
#    from `theta` and `errors`.


# %%
def check_1(times):
    more = replace(birds, sample_weight=np.full(len(p), times, dtype=float))
    assert np.allclose(LogisticRegression().fit(more).summary().standard_errors, errors / 2)


def check_2(low, high):
    assert np.allclose([low, high], summary.odds_ratio_intervals[1], rtol=1e-3)


# Your answers: check_1(...), check_2(..., ...)

# %% [markdown]
# ## Solutions

# %%
# 1. The covariance falls as 1 / m, and a standard error is its square root.
check_1(4)

# 2. Take the interval for the weight, and then exp of both ends.
check_2(np.exp(theta[1] - 1.96 * errors[1]), np.exp(theta[1] + 1.96 * errors[1]))

# %% [markdown]
# **Source:** [inference.py](../minireg/fitting/inference.py),
# [columns.py](../minireg/fitting/columns.py) and
# [separation.py](../minireg/fitting/separation.py) in `minireg/fitting/`.
# [minireg/models/examination.py](../minireg/models/examination.py) puts them together.
#
# **Next:** [14. Judging a model](14_judging_a_model.py)
