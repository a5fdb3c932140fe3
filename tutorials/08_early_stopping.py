# %% [markdown]
# # 8. Early stopping
#
# Our loop runs for as many steps as we tell it, and more can be worse. The weights start at
# zero and grow, and a model with many columns goes on to fit the accidents of its training
# rows.
#
# To see that, we split the 150 irises 60/20/20: rows to train on, *validation* rows to
# watch while we train, and *test* rows for the end. We give softmax regression the 34 terms
# of degree 3 and no penalty. Thirty rows are few, so one split would prove little. We take
# the first twelve seeds, and run 3,000 steps of gradient descent on each.

# %%
from itertools import islice

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, plots


def gradient_descent(f, theta, learning_rate):  # from lesson 7
    while True:
        value, gradient = f(theta)
        yield theta, value, gradient
        theta = theta - learning_rate * gradient


iris = datasets.load_iris()
species = np.unique(iris.y)


def objectives(seed):
    """The mean loss on the training, validation and test rows of one split."""
    parts = minireg.train_validation_test_split(iris, seed=seed)
    terms = [minireg.polynomial_features(part.X, 3) for part in parts]
    mean, scale = minireg.mean_and_scale(terms[0])  # from the training rows alone
    return [
        minireg.softmax_objective((X - mean) / scale, species.searchsorted(part.y))
        for X, part in zip(terms, parts, strict=True)
    ]


splits = [objectives(seed) for seed in range(12)]
runs = [
    list(islice(gradient_descent(train, np.zeros((35, 3)), 0.5), 3001))
    for train, _, _ in splits
]

# %% [markdown]
# A rate of 0.5 is above the cautious one of lesson 7, so we make sure that it is stable:
# the training cost must fall at every step. If the validation loss rises, the rate is then
# not to blame.

# %%
assert all((np.diff([value for _, value, _ in run]) < 0).all() for run in runs)

# %% [markdown]
# ## The rule
#
# Stop when the validation loss stops falling. But it can wobble, so one rise proves
# nothing, and by the time that we are sure, the best weights are behind us. So remember the
# best, and give up after `patience` steps in a row with none better. A tie is not better.
#
# The rule only consumes steps, so it works with any optimizer.


# %%
def early_stopping(steps, validation_loss, patience):
    best, lowest, waited = None, np.inf, 0
    for theta, _, _ in steps:
        loss = validation_loss(theta)
        if loss < lowest:
            best, lowest, waited = theta, loss, 0
        else:
            waited += 1
        if waited >= patience:
            break
    return best


# %% [markdown]
# The validation loss has no penalty in it, even when the training cost has: it should judge
# only the predictions.
#
# ## How often does it fire?
#
# We use the library's default patience, 50. Each curve is one split, run to the end, and is
# grey if the rule never fires. A star marks the step that the rule would keep.

# %%
_, ax = plt.subplots(figsize=(7, 4.4), layout="constrained")
shown = np.geomspace(10, 3000, 40).astype(int)
kept, gains = [], []
print("split  step kept  test loss there  at step 3,000")
for seed, ((_, validation, test), run) in enumerate(zip(splits, runs, strict=True)):
    best = early_stopping(run, lambda theta, f=validation: f(theta)[0], patience=50)
    kept.append([theta is best for theta, _, _ in run].index(True))
    fired = kept[-1] + 50 <= 3000
    curve = [validation(run[step][0])[0] for step in shown]
    ax.semilogx(shown, curve, color="C1" if fired else "0.7")
    if fired:
        ax.plot(kept[-1], validation(best)[0], "k*", markersize=10, zorder=3)
        there, at_end = test(best)[0], test(run[-1][0])[0]
        gains.append(at_end - there)
        print(f"{seed:5}  {kept[-1]:9}  {there:15.3f}  {at_end:13.3f}")
ax.set(xlabel="step", ylabel="validation loss", ylim=(0, 0.25))
ax.set_title("Twelve splits of iris: a star marks each early stop")
plots.show_or_save("08_twelve_splits")
print(f"It fired on {len(gains)} of 12 splits.")
assert len(gains) == 6 and sorted(np.sign(np.round(gains, 2))) == [-1, 0, 0, 0, 1, 1]

# %% [markdown]
# So it fires on half of the splits. On the others the validation loss is still falling when
# the steps run out. Where it fires, the test loss is clearly better for it on two splits,
# clearly worse on one, and about the same on three. Iris is nearly separable and hard to
# overfit, and 30 validation rows are a noisy guide. Early stopping is cheap insurance, and
# no sure gain. [Lesson 16](16_a_small_network.py) has a model whose validation loss turns
# up within a few dozen steps.
#
# ## In the library
#
# `minimize` has this loop, beside its tests for a small gradient and for `max_iter`, and
# `result.status` says which of them ended the run. Give a model's `fit` validation rows,
# and it keeps the same step as ours.

# %%
train, validation, _ = minireg.train_validation_test_split(iris, seed=2)
model = minireg.SoftmaxRegression(
    degree=3, standardize=True, solver="gd", learning_rate=0.5
)
result = model.fit(train, validation=validation).result_
print(result)
assert result.stopped_early and result.best_iteration == kept[2]

# %% [markdown]
# ## Workbook
#
# Write `early_stopping`, and mark it with `python -m minireg.testing mine.py`.
#
# ## Exercises
#
# 1. On the four raw columns at a rate of 0.1, descent overshoots at first, and the
#    validation loss wobbles. Find the least patience that gets `wobbly` through to its last
#    step.
# 2. Stopping early keeps the weights small, and so does a penalty. Fit `train` with the
#    default solver and an `l2` that gives a validation loss within 0.02 of `model`'s.


# %%
def wobbly(patience):
    f, watched = (
        minireg.softmax_objective(part.X, species.searchsorted(part.y))
        for part in (train, validation)
    )
    steps = list(islice(gradient_descent(f, np.zeros((5, 3)), 0.1), 300))
    return early_stopping(steps, lambda theta: watched(theta)[0], patience) is steps[-1][0]


def check_1(patience):
    assert wobbly(patience) and not wobbly(patience - 1)


def check_2(penalized):
    losses = [minireg.evaluate(each, validation).log_loss for each in (penalized, model)]
    assert penalized.l2 > 0 and losses[0] < losses[1] + 0.02


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions

# %%
# 1. Try each in turn. That wobble is the rate's fault, and no sign of overfitting.
check_1(next(patience for patience in range(1, 300) if wobbly(patience)))

# 2. Early stopping tries many sizes of weights in one run; a penalty needs a fit for each.
check_2(minireg.SoftmaxRegression(l2=0.5, degree=3, standardize=True).fit(train))

# %% [markdown]
# **Source:** [minireg/optimize/stopping.py](../minireg/optimize/stopping.py)
#
# **Next:** [9. Line search](09_line_search.py)
