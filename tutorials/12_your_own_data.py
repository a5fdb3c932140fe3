# %% [markdown]
# # 12. Your own data
#
# So far the rows came as clean numbers. A real spreadsheet has text labels, categories and
# empty cells. We carry one from the file to a prediction.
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
from pathlib import Path
from tempfile import TemporaryDirectory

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
    "categorical": {"species": "Adelie"},
}
try:
    load_csv(PENGUINS_CSV, **columns)
except ValueError as error:
    print("Error:", str(error).replace(folder, "."))

birds = load_csv(PENGUINS_CSV, **columns, drop_missing=True)
print(birds)
assert birds.n_dropped == 11

# %% [markdown]
# ## A category becomes columns
#
# Numbering the species 0, 1, 2 would claim that one lies halfway between the others. So
# each gets a column of 0s and 1s, and with it a shift of the logit:
#
# $$z = \theta_0 + \dots + \theta_5\, [\text{Chinstrap}] + \theta_6\, [\text{Gentoo}]$$
#
# Adelie, the *baseline*, gets none. A third column would only repeat the intercept, as the
# three would add up to 1.
#
# ## Choose
#
# Put test rows aside first, and choose `l2` on the rest, as in lesson 6. `stratify=True`
# gives each part its share of each class. `standardize=True` makes the penalty fair to
# grams and millimetres alike. On the right, a growing penalty shrinks the weights towards
# zero. The plot uses the statistician's words: a weight is a *coefficient*, and the logit
# is the *log odds*, as $z = \log(p / (1 - p))$.

# %%
train, _, test = minireg.train_validation_test_split(
    birds, validation=0, test=0.25, stratify=True
)
model = LogisticRegression(standardize=True)
search = minireg.cross_validate(model, train)
model.set_params(l2=search.best_l2).fit(train)
print(f"Best l2: {search.best_l2:.2g}. Test accuracy: {model.score(test):.0%}")
assert model.score(test) > 0.85

_, (left, right) = plt.subplots(1, 2, figsize=(11, 4.2), layout="constrained")
plots.plot_validation_curve(search, ax=left)
plots.plot_coefficient_paths(model, train, ax=right)
plots.show_or_save("12_choosing_l2")

# %% [markdown]
# ## Predict from a second file
#
# Next season's file has no labels, its columns in another order, and only Gentoos. Read by
# itself it would give other columns than those that the weights belong to. `like=train`
# reads it into exactly the same ones.

# %%
with TemporaryDirectory() as elsewhere:
    path = Path(elsewhere, "next_season.csv")
    path.write_text(
        "species,body_mass_g,flipper_length_mm,bill_length_mm,bill_depth_mm\n"
        "Gentoo,4500,211,45.0,13.8\n"
        "Gentoo,5700,225,50.5,16.0\n"
    )
    newcomers = load_csv(path, like=train, target=None)
print(model.predict(newcomers), model.predict_proba(newcomers).max(axis=1).round(3))
assert list(model.predict(newcomers)) == ["female", "male"]

# %% [markdown]
# ## Counts
#
# Textbooks often print counts in place of rows: of 20 insects at each dose, so many died. A
# row that occurs $w$ times puts its probability into the likelihood $w$ times. So its loss
# gets the *sample weight* $w$, which has nothing to do with $\theta$, and the total weight
# takes the place of $m$:
#
# $$J = \frac{\sum_i w_i\, \text{loss}_i}{\sum_i w_i}$$
#
# `trials=` makes two weighted rows of each line, one for each outcome. For other tables
# there are `sample_weight=` and `load_csv(weight=...)`.

# %%
dose, died = np.arange(5.0)[:, None], np.array([2, 4, 9, 14, 18])
counted = LogisticRegression().fit(dose, died, trials=20)

each_insect = (np.arange(20) < died[:, None]).ravel()
spelled_out = LogisticRegression().fit(dose.repeat(20, axis=0), each_insect)
print("theta =", counted.result_.theta)
assert np.allclose(counted.result_.theta, spelled_out.result_.theta)

# %% [markdown]
# ## Exercises
#
# 1. Reload `birds` with Gentoo as the baseline. Without a penalty, its weights will differ
#    and its probabilities will not.
# 2. By flipper length and mass alone, the rare Chinstraps look like Adelies, and the model
#    does best by seldom naming them. Find weights for the rows of `X`, below, that make it
#    find over half of them.

# %%
penguins = load_penguins()
X, species = penguins.X[:, 2:], penguins.y


def check_1(reloaded):
    old, new = LogisticRegression().fit(birds), LogisticRegression().fit(reloaded)
    assert not np.allclose(old.coef_, new.coef_, rtol=0.01)
    assert np.allclose(old.predict_proba(birds), new.predict_proba(reloaded), atol=1e-6)


def check_2(weights):
    fit = SoftmaxRegression(l2=1, standardize=True).fit(X, species, sample_weight=weights)
    assert np.mean(fit.predict(X[species == "Chinstrap"]) == "Chinstrap") > 0.5
    assert fit.score(X, species) > 0.7


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. The intercept takes over Gentoo's shift, and the others are measured from there.
columns["categorical"] = {"species": "Gentoo"}
check_1(load_csv(PENGUINS_CSV, **columns, drop_missing=True))

# 2. Give every species the same total weight.
_, numbers, counts = np.unique(species, return_inverse=True, return_counts=True)
check_2(counts.mean() / counts[numbers])

# %% [markdown]
# **Source:** [minireg/datasets/](../minireg/datasets/) and
# [minireg/models/dataset.py](../minireg/models/dataset.py)
#
# **Next:** [13. Standard errors](13_standard_errors.py)
