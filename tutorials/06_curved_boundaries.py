# %% [markdown]
# # 6. Curved boundaries
#
# Good microchips lie in the middle of the picture, and our program draws only straight
# lines. The rows are those of `ex2data2.txt` if it is in the working folder, and else
# simulated.

# %%
import warnings
from itertools import combinations_with_replacement

import numpy as np

import minireg
from minireg import LogisticRegression, datasets, plots

chips = datasets.load_microchips(".")
print(chips)
line = LogisticRegression().fit(chips)
print(f"A line gets {line.score(chips):.0%} right")
assert line.score(chips) < 0.65

# %% [markdown]
# ## More columns
#
# The logit has to be linear in the weights, but not in the measurements. A circle is
# $\theta_0 + \theta_1 x_1^2 + \theta_2 x_2^2 = 0$: a straight line in the columns $x_1^2$
# and $x_2^2$. So we hand the same program every product of up to `degree` columns:
#
# $$x_1,\ x_2,\quad x_1^2,\ x_1 x_2,\ x_2^2,\quad x_1^3,\ \dots$$
#
# A product is a choice of columns in which repeats are allowed and order does not matter,
# and `combinations_with_replacement` lists those. There is no constant column, as the
# intercept does that job. We work in floats, because NumPy's integers wrap around without a
# word: $70000^4$ is too large for them.


# %%
def polynomial_features(X, degree):
    X = np.asarray(X, dtype=float)
    terms = [
        X[:, chosen].prod(axis=1)
        for size in range(1, degree + 1)
        for chosen in combinations_with_replacement(range(X.shape[1]), size)
    ]
    return np.column_stack(terms)


print(polynomial_features([[2, 3]], 3))
terms = polynomial_features(chips.X, 6)
assert terms.shape == (118, 27)
assert np.allclose(terms, minireg.polynomial_features(chips.X, 6))

# %% [markdown]
# A model's `degree=6` does this for you. With 27 weights for 118 rows, the boundary can
# swerve around single points, which is *overfitting*. Swerving takes large weights, so the
# penalty of lesson 3 calms it. Too much, and the model hardly listens to the data.

# %%
model = LogisticRegression(degree=6)
plots.plot_boundaries(model, chips, l2s=[0, 1, 100])
plots.show_or_save("06_boundaries")

# %% [markdown]
# ## Choosing l2
#
# Training accuracy favours `l2=0`, which has partly memorized the rows. For an honest
# figure, hold out a fifth of them, fit on the rest, and repeat until each row has been held
# out once. That is *cross-validation*. We score by the loss of lesson 1, the *log loss*,
# since accuracy moves in jumps and ignores how sure the model was.
#
# On fewer rows, the unpenalized boundary can sometimes get every one right. That is lesson
# 3's separation, so we expect minireg's warning.

# %%
warnings.simplefilter("ignore", minireg.SeparationWarning)
fold = np.random.RandomState(0).permutation(118) % 5


def log_loss(fit, rows):
    return -fit.predict_log_proba(rows)[np.arange(len(rows.y)), rows.y].mean()


training, held_out = {}, {}
for l2 in 0, 1, 100:
    losses = []
    for k in range(5):
        rest, out = chips.rows(fold != k), chips.rows(fold == k)
        fit = LogisticRegression(l2, degree=6).fit(rest)
        losses.append([log_loss(fit, rest), log_loss(fit, out)])
    training[l2], held_out[l2] = np.mean(losses, axis=0)
    print(
        f"l2 = {l2:3}: training loss {training[l2]:.2f}, held-out loss {held_out[l2]:.2f}"
    )

assert training[0] < training[1] < training[100]
assert held_out[0] > held_out[1] < held_out[100]

# %% [markdown]
# `cross_validate` runs that loop. The loss is high on the left, where the model is
# confidently wrong, and on the right, where it hardly dares to predict. The band, a
# *standard error*, is how far luck in the held-out rows may have moved the curve.
#
# To save time it goes from the largest `l2` down. The best weights move smoothly with
# $\log \lambda$, so each fit starts further along the parabola through the last three
# answers. On even steps, $a, b, c$ lead to $a - 3b + 3c$, as 1, 4, 9 lead to 16.

# %%
search = minireg.cross_validate(model, chips, l2s=np.logspace(-4, 2, 13))
plots.plot_validation_curve(search)
plots.show_or_save("06_validation_curve")
assert 1e-4 < search.best_l2 < 10

# %% [markdown]
# ## Workbook
#
# Write `polynomial_features`, and mark it with `python -m minireg.testing mine.py`.
#
# ## Exercises
#
# 1. How many terms do 4 columns give at degree 3? Count them on paper.
# 2. Fewer columns are another cure for overfitting. Cross-validate a model of a lower
#    degree, whose held-out loss is about as low as that of `search`. Why can it be?


# %%
def check_1(count):
    assert count == polynomial_features(np.ones((1, 4)), 3).shape[1]


def check_2(other):
    assert other.best_degree < 6 and other.log_loss.min() < search.log_loss.min() + 0.02


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. Four columns; 4 squares and 6 pairs; 4 cubes, 12 like a^2 b, and 4 triples.
check_1(4 + 10 + 20)

# 2. The good chips fill an ellipse, so terms above degree 2 have little but noise to fit.
check_2(minireg.cross_validate(model, chips, l2s=[0.01, 0.1, 1], degrees=[1, 2]))

# %% [markdown]
# **Source:** [minireg/features.py](../minireg/features.py),
# [minireg/selection/](../minireg/selection/) and
# [minireg/models/warm_start.py](../minireg/models/warm_start.py)
#
# **Next:** [7. Gradient descent](07_gradient_descent.py)
