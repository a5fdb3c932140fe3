# %% [markdown]
# # 4. Optimizers
#
# The gradient points straight uphill, so gradient descent steps the other way:
#
# $$\theta \leftarrow \theta - \text{rate} \cdot g$$
#
# In a narrow valley, "straight downhill" is mostly across the valley, and hardly along it.
# Conjugate gradient (CG) adds some of its last direction, which cancels the crossing:
#
# $$d \leftarrow -g + \beta\, d$$
#
# On a quadratic bowl of $n$ variables, it then needs only $n$ steps.

# %%
import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, minimize, plots
from minireg.optimize import Step
from minireg.optimize.line_search import line_search


def valley(t):
    return (t[0] ** 2 + 20 * t[1] ** 2) / 2, t * [1, 20]


start, options = [-10, 1], {"tol": 1e-3, "keep_path": True}
runs = {
    "gradient descent": minimize(valley, start, "gd", learning_rate=0.093, **options),
    "conjugate gradient": minimize(valley, start, rule="polak_ribiere", **options),
}
_, ax = plt.subplots(figsize=(8, 2.8), layout="constrained")
plots.plot_paths(valley, runs, ax=ax).set_aspect("equal")
plots.show_or_save("04_zigzag")
assert runs["conjugate gradient"].n_iterations == 2
assert runs["gradient descent"].n_iterations > 50

# %% [markdown]
# ## How far? A line search
#
# CG has no learning rate. It looks along its direction, where the cost is a curve in one
# variable $t$, and accepts a point that meets the two *Wolfe conditions*: the cost went
# down, and the slope has levelled off, here to a tenth. Each trial gives a value and a
# slope, and a cubic through two trials suggests the next.
#
# The data is `ex2data1.txt` if that is in the working folder, and else simulated.

# %%
exams = datasets.load_admissions(".")
print(exams)
X, y = exams.X, exams.y
mean, scale = minireg.mean_and_scale(X)
f = minireg.logistic_objective((X - mean) / scale, y, l2=5)

here = Step(np.zeros(3), *f(np.zeros(3)))
direction, tried = -here.gradient, []


def watched(theta):
    tried.append(theta @ direction / (direction @ direction))  # the t of this theta
    return f(theta)


step, found = line_search(watched, here, direction, t=1.0, flatness=0.1)
assert found and step.value < here.value
assert abs(step.gradient @ direction) <= 0.1 * abs(here.gradient @ direction)

ts = np.linspace(0, 2 * max(tried), 300)
values = np.array([f(t * direction)[0] for t in ts])
slopes = np.array([f(t * direction)[1] @ direction for t in ts])
acceptable = ts[(values < here.value) & (abs(slopes) <= 0.1 * abs(slopes[0]))]
_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
ax.plot(ts, values, label="the cost along the line")
ax.axvspan(acceptable[0], acceptable[-1], color="0.88", label="acceptable steps")
for number, t in enumerate(tried, 1):
    ax.plot(t, f(t * direction)[0], "ko")
    ax.text(t, f(t * direction)[0] + 0.01, f" trial {number}")
ax.set(xlabel="t", ylabel="cost")
ax.legend()
plots.show_or_save("04_line_search")

# %% [markdown]
# ## How narrow is the valley?
#
# The Hessian $H$ holds the second derivatives of the cost. Its eigenvalues are the
# curvatures along and across the valley, and the largest over the smallest is the
# *condition number*. It was 20 for the valley above. Here, with $x = (1, x_1, x_2)$,
#
# $$H = \frac{1}{m} \sum_i p_i (1 - p_i)\, x_i x_i^\top$$
#
# Raw exam scores make a ravine. Centring and scaling the columns describes the same model
# in other variables, and widens it. Better still is to divide $H$ itself out, which is
# called *preconditioning*: even an $H$ from a few steps back leaves a nearly round bowl.

# %%
model = minireg.LogisticRegression(keep_path=True).fit(X, y)


def hessian(columns, theta):
    p = minireg.sigmoid(theta[0] + X @ theta[1:])
    rows = np.column_stack([np.ones(len(y)), columns])
    return rows.T * (p * (1 - p)) @ rows / len(y)


best, earlier = model.result_.theta, model.result_.history.theta[2]
# A change of variables under which the earlier H is the same in every direction.
root = np.linalg.inv(np.linalg.cholesky(hessian(X, earlier)))
raw = np.linalg.cond(hessian(X, best))
standardized = np.linalg.cond(hessian((X - mean) / scale, best))
preconditioned = np.linalg.cond(root @ hessian(X, best) @ root.T)
print(f"Condition number: raw {raw:,.0f}, standardized {standardized:.1f},", end=" ")
print(f"preconditioned with the H of step 2 {preconditioned:.1f}")
assert raw > 1e5 and preconditioned < standardized < 100

# %% [markdown]
# ## The race
#
# Every method below minimizes the same cost, on the raw scores. We count evaluations of
# the cost, as they are what takes the time.
#
# The default `method="cg"` is Shanno's form. It builds its direction from two remembered
# steps, which makes it a close relative of L-BFGS, where ten or so are remembered. The
# models run it preconditioned, measuring $H$ afresh as they go.

# %%
f, zeros = minireg.logistic_objective(X, y), np.zeros(3)
safe_rate = 1 / np.linalg.eigvalsh(hessian(X, zeros)).max()  # the sharpest curvature
runs = {
    "gradient descent": minimize(f, zeros, "gd", learning_rate=safe_rate),
    "Fletcher-Reeves": minimize(f, zeros, rule="fletcher_reeves"),
    "Polak-Ribière+": minimize(f, zeros, rule="polak_ribiere"),
    "Hestenes-Stiefel": minimize(f, zeros, rule="hestenes_stiefel"),
    "Shanno": minimize(f, zeros),
    "Shanno, preconditioned": model.result_,
}
for name, run in runs.items():
    print(f"{name:>22}: cost {run.value:.8f} after {run.n_evaluations:,} evaluations")
plots.plot_convergence(runs)
plots.show_or_save("04_race")
assert not runs["gradient descent"].converged and runs["Shanno"].converged
assert model.result_.n_evaluations < runs["Shanno"].n_evaluations / 2

# %% [markdown]
# ## Exercises
#
# 1. The sharpest curvature of `valley` is 20. Above what rate does gradient descent fail?
#    Check: just above your answer, `result.reason` names the learning rate.
# 2. Write gradient descent with momentum as a generator `(f, theta)` that yields
#    `(theta, value, gradient)`. Check it with `from minireg.testing import
#    check_optimizer` (lesson 8), then pass it as the `method` of `minimize`.
# 3. A rule is a function `(new, old, direction) -> beta`, of two gradients and the last
#    direction. Pass `rule=lambda *_: 0` for `valley`. Check: the zigzag is back.
#
# **Source:** [minireg/optimize/](../../minireg/optimize/) and
# [minireg/conditioning/](../../minireg/conditioning/)
