# %% [markdown]
# # 0. A tour
#
# Three classic experiments, a few lines each. The later lessons build all of this from
# nothing, so let any strange word pass for now.
#
# The first two use `ex2data1.txt` and `ex2data2.txt`, from Andrew Ng's Machine Learning
# course, if those files are in the working folder. If not, they use simulated look-alikes.

# %%
import warnings

import matplotlib.pyplot as plt

import minireg
from minireg import datasets, plots

# %% [markdown]
# ## Admissions: a straight boundary
#
# Logistic regression turns a weighted sum of two exam scores into a probability:
#
# $$P(\text{admitted}) = \mathrm{sigmoid}(\theta_0 + \theta_1 x_1 + \theta_2 x_2)$$
#
# The sigmoid rises from 0 to 1, and is one half at 0. To *fit* is to find the numbers
# $\theta$ that best suit past applicants: $\theta_0$ ends up in `intercept_`, and the
# others in `coef_[0]`. *Accuracy* is the share of rows that the model then gets right.
#
# A `Dataset` holds the rows `X`, their right answers or *labels* `y`, and the names of the
# columns. Each possible label is a *class*.

# %%
exams = datasets.load_admissions(".")
straight = minireg.LogisticRegression().fit(exams)
print(exams)
print(straight)
print(f"Training accuracy: {straight.score(exams):.0%}")
print(f"P(admitted | 45, 85) = {straight.predict_proba([[45, 85]])[0, 1]:.4f}\n")
assert straight.result_.converged and (straight.coef_ > 0).all()

# %% [markdown]
# ## Microchips: a curved boundary
#
# No line divides the good chips from the bad. `degree=6` adds products of the two columns,
# so that the boundary can bend, and the penalty `l2` keeps it from bending too much.

# %%
chips = datasets.load_microchips(".")
curved = minireg.LogisticRegression(l2=1, degree=6).fit(chips)
line = minireg.LogisticRegression().fit(chips)
print(chips)
print(curved)
print(f"Training accuracy: {curved.score(chips):.0%}; a line gets {line.score(chips):.0%}")
assert curved.score(chips) > line.score(chips) + 0.15

# %% [markdown]
# ## Iris: three classes, and knowing when to stop
#
# Softmax regression has a weighted sum for each class. We train it by plain gradient
# descent, with enough columns to overfit. Given validation rows, `fit` stops once it no
# longer improves on them, and keeps the weights that did best. The test rows play no part
# until the end.
#
# Whether it stops depends on which flowers land where, so we try three splits. A run that
# uses up its steps gives a warning, which we print in our own words.
# [Lesson 8](08_early_stopping.py) tries twelve splits, and half of them stop.

# %%
iris = datasets.load_iris()
print(iris)
for seed in range(3):
    train, validation, test = minireg.train_validation_test_split(iris, seed=seed)
    species = minireg.SoftmaxRegression(
        degree=3, standardize=True, solver="gd", learning_rate=0.5, max_iter=3000
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", minireg.ConvergenceWarning)
        result = species.fit(train, validation=validation).result_
    ending = "stopped early" if result.stopped_early else "ran out of steps"
    print(f"Split {seed}: {ending}, kept step {result.best_iteration},", end=" ")
    print(f"test accuracy {species.score(test):.0%}")
    assert result.stopped_early == (seed == 2) and species.score(test) >= 0.9

# %% [markdown]
# ## The three pictures
#
# The shading deepens with the model's confidence, and the black line is where it is
# undecided. On the right is the split that stopped: its training cost is still falling,
# but its validation loss is not. The star marks the weights that were kept.

# %%
_, (left, middle, right) = plt.subplots(1, 3, figsize=(12, 3.8), layout="constrained")
plots.plot_boundary(straight, exams, ax=left).set_title(exams.source)
plots.plot_boundary(curved, chips, ax=middle).set_title(chips.source)
plots.plot_learning_curves(species, ax=right).set(title="Iris, split 2", ylim=(0, 0.4))
plots.show_or_save("00_tour")

# %% [markdown]
# ## Exercises
#
# Every lesson ends like this. Hand your answer to the exercise's check, which is silent if
# you are right. The solutions come last, so stop reading before them.
#
# 1. With 45 on the first exam, what second score gives an even chance? Work it out from
#    `straight.intercept_` and `straight.coef_`.
# 2. Fit the chips with the lowest degree that comes within 5 points of the accuracy of
#    degree 6. What shape is its boundary?


# %%
def check_1(score):
    assert abs(straight.predict_proba([[45, score]])[0, 1] - 0.5) < 0.01


def check_2(model):
    assert model.score(chips) > curved.score(chips) - 0.05 and model.degree < 3


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. The chance is even where the weighted sum is 0.
first, second = straight.coef_[0]
check_1(-(straight.intercept_[0] + 45 * first) / second)

# 2. Squares are enough to draw an ellipse.
check_2(minireg.LogisticRegression(l2=1, degree=2).fit(chips))

# %% [markdown]
# **Source:** [minireg/models/regression.py](../minireg/models/regression.py)
#
# **Next:** [1. Logistic regression](01_logistic_regression.py)
