# %% [markdown]
# # 0. A tour
#
# Three classic experiments, a few lines each. The later lessons take them apart.
#
# The first two use `ex2data1.txt` and `ex2data2.txt`, from Andrew Ng's Machine Learning
# course, if those files are in the working folder. If not, they use simulated look-alikes.

# %%
import matplotlib.pyplot as plt

import minireg
from minireg import datasets, plots

# %% [markdown]
# ## Admissions: a straight boundary
#
# Logistic regression turns a weighted sum of two exam scores into a probability:
#
# $$P(\text{admitted}) = \mathrm{sigmoid}(\theta_0 + \theta_1 x_1 + \theta_2 x_2)$$

# %%
exams = datasets.load_admissions(".")
straight = minireg.LogisticRegression()
straight.fit(exams.X, exams.y, feature_names=exams.feature_names)
print(exams)
print(straight)
print(f"Training accuracy: {straight.score(exams.X, exams.y):.0%}")
print(f"P(admitted | 45, 85) = {straight.predict_proba([[45, 85]])[0, 1]:.4f}\n")
assert straight.result_.converged and (straight.coef_ > 0).all()

# %% [markdown]
# ## Microchips: a curved boundary
#
# No line divides the good chips from the bad. `degree=6` adds products of the two columns,
# so that the boundary can bend, and the penalty `l2` keeps it from bending too much.

# %%
chips = datasets.load_microchips(".")
curved = minireg.LogisticRegression(l2=1, degree=6)
curved.fit(chips.X, chips.y, feature_names=chips.feature_names)
line = minireg.LogisticRegression().fit(chips.X, chips.y)
print(chips)
print(curved)
print(f"Training accuracy: {curved.score(chips.X, chips.y):.0%}", end=", ")
print(f"where a line gets {line.score(chips.X, chips.y):.0%}\n")
assert curved.score(chips.X, chips.y) > line.score(chips.X, chips.y) + 0.15

# %% [markdown]
# ## Iris: three classes, and knowing when to stop
#
# Softmax regression has a weighted sum for each class. Give `fit` some validation rows, and
# it keeps the weights that did best on them. The test rows play no part until the end.

# %%
iris = datasets.load_iris()
train, validation, test = minireg.train_validation_test_split(iris.X, iris.y, seed=1234)
species = minireg.SoftmaxRegression(patience=5)
species.fit(*train, validation=validation, feature_names=iris.feature_names)
print(iris)
print(species)
print(f"Test accuracy: {species.score(*test):.0%}\n")
assert species.result_.stopped_early and species.score(*test) >= 0.9

# %% [markdown]
# ## The three pictures
#
# The shading deepens with the model's confidence, and the black line is where it is
# undecided. On the right, the training cost keeps falling after the validation loss has
# turned up. The star marks the weights that were kept.

# %%
_, (left, middle, right) = plt.subplots(1, 3, figsize=(12, 3.8), layout="constrained")
plots.plot_boundary(straight, exams.X, exams.y, ax=left).set_title(exams.source)
plots.plot_boundary(curved, chips.X, chips.y, ax=middle).set_title(chips.source)
plots.plot_learning_curves(species, ax=right).set_title("Iris, stopped early")
plots.show_or_save("00_tour")

# %% [markdown]
# ## Exercises
#
# 1. With 45 on the first exam, what second score gives an even chance? Work it out from
#    `straight.intercept_` and `straight.coef_`. Check: `predict_proba` gives 0.5 there.
# 2. Refit the chips with `degree=2`. Check: its accuracy is far closer to that of
#    degree 6 than to the line's. What shape is its boundary?
#
# **Source:** [minireg/models.py](../../minireg/models.py)
