# %% [markdown]
# # 7. Your own data
#
# A real spreadsheet has text labels, columns in different units, categories and empty
# cells. We carry one from the file to an explained model.
#
# The Palmer penguins were measured by Kristen Gorman with Palmer Station LTER, and
# published under CC0 by Allison Horst, Alison Hill and Gorman. Put your own path in place
# of `PENGUINS_CSV`.
#
# ## Load
#
# Can we tell a penguin's sex from its measurements? The loader does not guess at empty
# cells: it says where they are, and what you can do.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import LogisticRegression, SoftmaxRegression, plots
from minireg.datasets import PENGUINS_CSV, load_csv, load_penguins

# Print each warning as one plain line, with no folder in it.
folder = str(PENGUINS_CSV.parent)
warnings.showwarning = lambda text, *_: print("Warning:", str(text).replace(folder, "."))

columns = {
    "target": "sex",
    "features": ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"],
    "categorical": {"species": "Adelie"},  # the baseline that the others are compared with
}
try:
    load_csv(PENGUINS_CSV, **columns)
except ValueError as error:
    print("Error:", str(error).replace(folder, "."))

birds = load_csv(PENGUINS_CSV, **columns, drop_missing=True)
names = birds.feature_names
print(birds)
assert birds.n_dropped == 11

# %% [markdown]
# ## Choose
#
# Put test rows aside first, and choose `l2` on the rest by cross-validation.
# `standardize=True` makes the penalty fair to grams and millimetres alike. On the right,
# a growing penalty shrinks the coefficients towards zero.

# %%
train, _, test = minireg.train_validation_test_split(
    birds.X, birds.y, 0, 0.25, stratify=True
)
model = LogisticRegression(standardize=True)
search = minireg.cross_validate(model, *train)
model.set_params(l2=search.best_l2).fit(*train, feature_names=names)
print(f"Best l2: {search.best_l2:.2g}")

_, (left, right) = plt.subplots(1, 2, figsize=(11, 4.2), layout="constrained")
plots.plot_validation_curve(search, ax=left)
plots.plot_coefficient_paths(model, *train, feature_names=names, ax=right)
plots.show_or_save("07_choosing_l2")

# %% [markdown]
# ## Judge
#
# Accuracy means little without the baseline beside it. *Precision* is how often a
# prediction of a class is right, and *recall* is how much of the class is found. A higher
# threshold calls fewer birds male, which trades recall for precision.

# %%
usual, strict = (minireg.evaluate(model, *test, threshold=t) for t in (None, 0.9))
print(usual, strict, sep="\n")
assert usual.accuracy > usual.baseline + 0.3
assert strict.precision[1] > usual.precision[1] and strict.recall[1] < usual.recall[1]

# %% [markdown]
# ## Explain
#
# A coefficient $\theta_j$ is the change in the log odds for one more unit of its column,
# with the others held still. So $e^{\theta_j}$, the *odds ratio*, multiplies the odds.
# A penalty biases the coefficients, so for standard errors we refit without one.

# %%
summary = LogisticRegression().fit(birds.X, birds.y, feature_names=names).summary()
print(summary)
depth, gentoo = map(summary.terms.index, ["bill_depth_mm", "species=Gentoo (vs Adelie)"])
assert round(summary.odds_ratios[depth]) == 5 and summary.coefficients[gentoo] < 0

# %% [markdown]
# A millimetre of bill depth multiplies the odds of "male" by about 5. Gentoo's
# negative coefficient does not mean that Gentoos are mostly female. They are large, so a
# Gentoo *of a given size* is likelier to be female than an Adelie of that size.
#
# ## When there is no answer
#
# Now predict the species. The four measurements tell the species apart without error, so
# larger weights always do better and no best fit exists. minireg says so. Any penalty
# mends it.

# %%
measured = load_penguins()
X, y, measures = measured.X, measured.y, measured.feature_names
assert not SoftmaxRegression().fit(X, y).result_.converged
species = SoftmaxRegression(l2=1, standardize=True).fit(X, y, feature_names=measures)
plots.plot_boundary(species, X, y, columns=["bill_length_mm", "bill_depth_mm"])
plots.show_or_save("07_species")

# %% [markdown]
# The picture is a slice through four dimensions, so a bird can look misplaced and still be
# predicted right.
#
# ## A rare class
#
# Chinstraps are the rarest species, and by flipper length and mass alone they look like
# Adelies. The model then does best by seldom naming them. If missing one is costly, weight
# each row by the inverse of its class's size.

# %%
_, numbers, counts = np.unique(y, return_inverse=True, return_counts=True)
train, _, test = minireg.train_validation_test_split(
    X[:, 2:], numbers, 0, 0.5, stratify=True
)
recalls = []
for weights in None, counts.mean() / counts[train[1]]:
    fit = SoftmaxRegression(l2=1, standardize=True).fit(*train, sample_weight=weights)
    recalls.append(minireg.evaluate(fit, *test).recall[1])
print("Recall of Chinstrap: {:.0%} unweighted, {:.0%} weighted".format(*recalls))
assert recalls[1] > recalls[0] + 0.2

# %% [markdown]
# ## Exercises
#
# 1. Reload `birds` with Gentoo as the baseline, and fit without a penalty. Which
#    coefficients of `summary` change? Check: `predict_proba` does not.
# 2. Divide the mass in `birds.X` by 1000, and fit without a penalty. Check: its
#    coefficient is 1000 times as large, and its p-value is the same.
#
# **Source:** [minireg/datasets/csv_reader.py](../../minireg/datasets/csv_reader.py),
# [minireg/metrics.py](../../minireg/metrics.py),
# [minireg/inference.py](../../minireg/inference.py) and
# [minireg/separation.py](../../minireg/separation.py)
