# %% [markdown]
# # 14. Judging a model
#
# So far we have mostly quoted accuracy. Here is a real question on which it misleads: is
# this penguin a Chinstrap, going by its bill depth, flipper length and mass? Only a fifth
# are, so always saying no gets 80%.

# %%
import math
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import LogisticRegression, datasets, plots

penguins = datasets.load_penguins()


def chinstraps(columns):
    names = [penguins.feature_names[j] for j in columns]
    y = (penguins.y == "Chinstrap").astype(int)
    return replace(penguins, X=penguins.X[:, columns], y=y, feature_names=names)


birds = chinstraps([1, 2, 3])
train, _, test = minireg.train_validation_test_split(
    birds, validation=0, test=0.5, stratify=True
)
model = LogisticRegression().fit(train)
report = minireg.evaluate(model, test)
print(report)
assert abs(report.accuracy - report.baseline) < 0.05

# %% [markdown]
# By accuracy, the model is hardly better than that *baseline*. But it gives probabilities,
# and accuracy looks only at which side of one half they fall.
#
# ## Where should the threshold be?
#
# Say that a missed Chinstrap costs 4 and a false alarm costs 1. Saying no then costs $4p$
# on average, and saying yes costs $1 - p$. So say yes when $p > 1/5$. *Recall* is the share
# of Chinstraps that we find, and *precision* the share of our yeses that are right. A lower
# threshold buys recall, and usually pays in precision.

# %%
eager = minireg.evaluate(model, test, threshold=0.2)
for threshold, each in (0.5, report), (0.2, eager):
    print(f"At {threshold}: recall {each.recall[1]:.0%}, precision {each.precision[1]:.0%}")
assert eager.recall[1] > report.recall[1] + 0.3

# %% [markdown]
# ## Does it rank the rows well?
#
# The *ROC curve* tries every threshold, and plots recall against the share of other birds
# that raise a false alarm, the *false positive rate*. Lower the threshold past one of those
# others, and the curve moves right, at a height that is the share of Chinstraps ranked
# above that bird. So the area under the curve, *AUC*, is the share of pairs in the right
# order. A tie counts half, and guessing gets 0.5.
#
# ## Does 30% mean 30%?
#
# AUC sees only the order. To test the probabilities themselves, group rows of similar $p$,
# and count how many were Chinstraps. A *calibrated* model lies on the diagonal. Log loss
# sums up both virtues in one number, and so does the *Brier score*, the mean of
# $(p - y)^2$.

# %%
p, y = model.predict_proba(test)[:, 1], test.y
gaps = p[y == 1][:, None] - p[y == 0]  # one for each pair
auc, brier = np.mean((gaps > 0) + (gaps == 0) / 2), np.mean((p - y) ** 2)
print(f"AUC {auc:.3f}, Brier score {brier:.3f}")
assert np.allclose([auc, brier], [report.auc, report.brier]) and auc > 0.75

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4.2), layout="constrained")
plots.plot_roc(model, test, threshold=0.2, ax=left)
plots.plot_calibration(model, test, bins=5, ax=right)
plots.show_or_save("14_roc_and_calibration")

# %% [markdown]
# ## Does a column matter?
#
# Another column can only raise the likelihood of the training rows. By how much, if it is
# useless? Its weight $w$ is then a standard error (se) or so from 0, by chance. By lesson
# 13, the log-likelihood $\ell = -mJ$ is nearly a parabola in $w$, with curvature
# $1 / \text{se}^2$. So forcing $w$ to 0 loses $w^2 / (2\, \text{se}^2)$, and
#
# $$2\,(\ell_\text{big} - \ell_\text{small}) \approx (w / \text{se})^2$$
#
# is the square of a normal number with spread 1. For $k$ useless columns it is a sum of $k$
# such squares, called *chi-squared* with $k$ *degrees of freedom* (`df`). The
# *likelihood-ratio test* asks how rarely chance gains as much as we saw. It measures the
# real drop and not the parabola's, so trust it over lesson 13's p-value where they differ.
# Does bill depth add anything to flipper length and mass?

# %%
small, big = LogisticRegression().fit(chinstraps([2, 3])), LogisticRegression().fit(birds)
gain = 2 * len(birds.y) * (small.result_.value - big.result_.value)  # as l = -m J
ratio_test = minireg.likelihood_ratio_test(small, big)
print(ratio_test)
assert np.isclose(ratio_test.statistic, gain) and ratio_test.df == 1
assert np.isclose(ratio_test.p_value, math.erfc(math.sqrt(gain / 2)), atol=0)
assert ratio_test.p_value < 0.01

# %% [markdown]
# It does. The summary's *AIC*, which is $-2 \ell$ plus 2 for each weight, charges for
# columns in the same spirit: lower is better.
#
# ## More rows, or a better model?
#
# A *learning curve* fits on more and more rows. While the held-out loss is well above the
# training loss, the model is fitting accidents, and more rows will help. Once the two have
# met and levelled off, only better columns can.

# %%
steady = LogisticRegression(l2=0.1, standardize=True)
_, panels = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True, layout="constrained")
final = []
for columns, panel in zip([[1, 2, 3], [0, 1, 2, 3]], panels, strict=True):
    curve = minireg.learning_curve(
        steady, chinstraps(columns), sizes=[20, 40, 80, 160, 270]
    )
    plots.plot_learning_curves(curve, ax=panel)
    panel.set_title("With bill length" if 0 in columns else "Without bill length")
    final.append(curve.validation_loss[-1])
plots.show_or_save("14_learning_curves")
assert final[1] < final[0] / 3

# %% [markdown]
# On the left, catching more penguins would be wasted work. Measuring the length of their
# bills is not.
#
# ## Exercises
#
# 1. Write a function from rows to probabilities with the same AUC as `model`, and a far
#    worse log loss. `evaluate` and the plots take such a function in place of a model.
# 2. What is the highest threshold that finds at least 90% of the Chinstraps in `test`, to
#    within 0.01? (In real work, choose it on validation rows.)


# %%
def check_1(function):
    other = minireg.evaluate(function, test)
    assert np.isclose(other.auc, report.auc) and other.log_loss > 1.5 * report.log_loss


def check_2(threshold):
    assert np.mean(p[y == 1] > threshold) >= 0.9 > np.mean(p[y == 1] > threshold + 0.01)


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. Any rising function of p keeps the order. This one is overconfident.
check_1(lambda rows: minireg.sigmoid(5 * model.decision_function(rows)))

# 2. We may miss the lowest tenth. Go just below the next one.
check_2(np.sort(p[y == 1])[y.sum() // 10] - 1e-9)

# %% [markdown]
# **Source:** [minireg/metrics/](../minireg/metrics/),
# [minireg/models/likelihood.py](../minireg/models/likelihood.py) and
# [minireg/selection/learning.py](../minireg/selection/learning.py)
#
# **Next:** [15. Property testing](15_property_testing.py)
