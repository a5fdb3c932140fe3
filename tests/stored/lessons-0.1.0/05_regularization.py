# %% [markdown]
# # 5. Regularization
#
# Good microchips lie in the middle, so no straight line will do. We hand the model every
# product of the two test results up to degree 6:
#
# $$x_1,\ x_2,\ x_1^2,\ x_1 x_2,\ x_2^2,\ \dots,\ x_2^6$$
#
# The rows are those of `ex2data2.txt` if it is in the working folder, and else simulated.

# %%
import warnings

import numpy as np

import minireg
from minireg import LogisticRegression, datasets, plots

chips = datasets.load_microchips(".")
X, y = chips.X, chips.y
print(chips)
print("Columns at degree 6:", minireg.polynomial_features(X, 6).shape[1])

# %% [markdown]
# ## A price on large weights
#
# With 27 weights for 118 rows, the boundary can swerve around single points. Swerving takes
# large weights, so we add their squares to the cost. $\lambda$ is `l2` in the code. The
# intercept goes free, as it bends nothing.
#
# $$J = \text{mean log loss} + \frac{\lambda}{2m} \sum_{j \ge 1} \theta_j^2$$

# %%
l2s = [0, 0.2, 1, 60, 100]
model = LogisticRegression(degree=6)
plots.plot_boundaries(model, X, y, l2s, feature_names=chips.feature_names)
plots.show_or_save("05_boundaries")

# %% [markdown]
# ## Ask rows that the fit has not seen
#
# Training accuracy favours `l2=0`, which has partly memorized the rows. For an honest
# figure, hold out a tenth of them, fit on the rest, and repeat until each row has been
# held out once. That is *cross-validation*.
#
# With fewer rows, the unpenalized boundary can sometimes get every one right. No best fit
# exists then, and minireg says so with a `SeparationWarning`. We expect it here.

# %%
warnings.simplefilter("ignore", minireg.SeparationWarning)
fold = np.random.RandomState(0).permutation(len(y)) % 10
training, held_out, largest = {}, {}, {}
print("    l2  largest weight  training accuracy  held-out accuracy")
for l2 in l2s:
    fit = LogisticRegression(l2, degree=6).fit(X, y)
    training[l2], largest[l2] = fit.score(X, y), abs(fit.coef_).max()
    right = np.empty(len(y))
    for k in range(10):
        out = fold == k
        right[out] = fit.fit(X[~out], y[~out]).predict(X[out]) == y[out]
    held_out[l2] = right.mean()
    print(f"{l2:6}  {largest[l2]:14.2f}  {training[l2]:17.0%}  {held_out[l2]:17.0%}")

assert max(training, key=training.get) == 0 and largest[0] > 100 * largest[1]
assert training[0] - held_out[0] > training[1] - held_out[1]  # overfitting
assert held_out[100] < held_out[1]  # underfitting

# %% [markdown]
# ## Choosing l2
#
# Accuracy moves in jumps, and ignores how sure the model was. Held-out log loss is a finer
# guide. It is high on the left, where the model is confidently wrong, and on the right,
# where it hardly dares to predict.

# %%
search = minireg.cross_validate(model, X, y, np.logspace(-4, 2, 13))
print(f"Best l2: {search.best_l2:.2g}")
plots.plot_validation_curve(search)
plots.show_or_save("05_validation_curve")
assert 1e-4 < search.best_l2 < 60

# %% [markdown]
# ## Exercises
#
# 1. As `l2` grows, every weight but the intercept goes to 0. What probability is then
#    predicted for every chip? Check with `l2=1e9` and `predict_proba`.
# 2. Cross-validate `degree=2` as well. Check: its lowest `log_loss` is about as good as
#    that of degree 6, or better. Why might fewer columns do as well?
#
# **Source:** [minireg/features.py](../../minireg/features.py),
# [minireg/objectives.py](../../minireg/objectives.py) and
# [minireg/selection.py](../../minireg/selection.py)
