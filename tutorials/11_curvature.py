# %% [markdown]
# # 11. Curvature
#
# Conjugate gradient learns the shape of the bowl one step at a time, and on raw
# measurements that can be too slow. Here are three species of penguin, with bills in tens
# of millimetres and masses in thousands of grams.

# %%
from collections import Counter
from functools import partial
from itertools import islice

import matplotlib.pyplot as plt
import numpy as np

import minireg
from minireg import datasets, minimize, plots
from minireg.optimize import Step
from minireg.optimize.shanno import shanno, steps_after

penguins = datasets.load_penguins()
X, y = penguins.X, np.unique(penguins.y, return_inverse=True)[1]
f, zeros = minireg.softmax_objective(X, y, l2=1), np.zeros((5, 3))
plain = minimize(f, zeros, max_iter=300)
fitted = minireg.SoftmaxRegression(l2=1).fit(penguins).result_
for name, run in ("Conjugate gradient", plain), ("A default fit", fitted):
    print(f"{name}: cost {run.value:.6f} after {run.n_evaluations} evaluations")
assert fitted.value < plain.value and fitted.n_evaluations < plain.n_evaluations / 10

# %% [markdown]
# The default fit measures the shape instead. This lesson builds it.
#
# ## Newton's method
#
# On a quadratic bowl, a move $d$ changes the gradient from $g$ to $g + H d$. To land on the
# bottom, make that zero:
#
# $$H d = -g$$
#
# A real cost is only nearly quadratic, so we repeat. Column $j$ of $H$ is the slope of the
# gradient in $\theta_j$, which lesson 5's central differences can measure. A matrix
# $\theta$ is flattened for this, with `ravel`.
#
# Softmax has lesson 4's spare direction, along which nothing changes. Then $H$ has no
# inverse, and many $d$ solve the equation. `lstsq` picks the shortest, and `rcond` tells it
# which curvatures are small enough to count as 0.


# %%
def numerical_hessian(f, theta, h=1e-5):
    nudges = h * np.eye(theta.size).reshape(-1, *theta.shape)
    changes = [(f(theta + nudge)[1] - f(theta - nudge)[1]).ravel() for nudge in nudges]
    return np.column_stack(changes) / (2 * h)


def newton(f, theta):
    while True:
        value, gradient = f(theta)
        yield theta, value, gradient
        H = numerical_hessian(f, theta)
        direction = np.linalg.lstsq(H, -gradient.ravel(), rcond=1e-8)[0]
        theta = theta + direction.reshape(theta.shape)


mean, scale = minireg.mean_and_scale(X)
Z = (X - mean) / scale  # so that one h suits every column
tame = minireg.softmax_objective(Z, y, l2=1)
result = minimize(tame, zeros, newton)
print("Largest slope:", *(f"{size:.0e}" for size in result.history.gradient_size))
assert result.converged and result.n_iterations < 12

# %% [markdown]
# What $g + H d$ leaves out is about the square of the move, so near the end each step
# nearly doubles the number of right digits. Far from the bottom a full step can overshoot,
# so it is safer to hand the direction to lesson 9's line search, as the library's
# `"newton"` does.
#
# ## The Hessian of softmax
#
# Differences cost two evaluations a column, and we can do better on paper. The loss has
# slope $p_k - Y_k$ in the logit $z_k$. Differentiate $p_k = e^{z_k} / \sum_j e^{z_j}$ once
# more, by the quotient rule:
#
# $$\frac{\partial p_k}{\partial z_l} = p_k (1 - p_k) \text{ if } k = l,
# \qquad -p_k\, p_l \text{ if not}$$
#
# A logit's slopes in its own weights are $x = (1, x_1, \dots, x_n)$. So $H$ has a block for
# each pair of classes, and logistic regression has just one:
#
# $$H_{kl} = \frac{1}{m} \sum_i \frac{\partial p_{ik}}{\partial z_{il}}\; x_i x_i^\top$$
#
# The penalty adds $\lambda / m$ to the diagonal, except at the intercepts. Where $p_k$
# rounds to 1, the library gets $1 - p_k$ as the sum of the other probabilities, so that
# even a tiny curvature keeps its digits.
#
# (If a row's logits move at rates $u_k$, its loss curves by $\sum_k p_k (u_k - \bar u)^2$,
# where $\bar u = p \cdot u$. That is greatest with half of $p$ on each of the two extreme
# rates, and then at most $|u|^2 / 2$: lesson 7's 1/2.)


# %%
def hessian(X, l2, theta):
    p, (m, K) = minireg.softmax(theta[0] + X @ theta[1:]), (len(X), theta.shape[1])
    x = np.insert(X, 0, 1, axis=1)  # the slopes of a logit
    H = np.diag(l2 / m * (np.arange(theta.size) >= K))
    for k, other in np.ndindex(K, K):
        slopes = p[:, k] * ((k == other) - p[:, other])
        H[k::K, other::K] += x.T * slopes @ x / m  # every Kth entry of theta.ravel()
    return H


assert np.allclose(hessian(Z, 1, result.theta), numerical_hessian(tame, result.theta))

# %% [markdown]
# ## Dividing by H safely
#
# Raw columns spread the curvatures so widely that rounding swamps the small ones. Four
# small steps deal with that, and none changes the answer.
#
# - **Centre the columns.** Masses near 4,000 g act much like the intercept over again. But
#   $b + x \cdot w = (b + c \cdot w) + (x - c) \cdot w$, with the same $w$ and so the same
#   penalty. Fit on $x - c$, and mend the intercept afterwards. A median makes a good $c$,
#   as no outlier can drag it away.
# - **Remove the units.** Divide the rows and columns of $H$ by the roots of its diagonal.
# - **Take a square root.** Cholesky's method finds a matrix $L$ with $L L^\top = H$. With
#   $R = L^{-1}$, the inverse is $M = R^\top R$, and $g \cdot M g = |R g|^2$ shows that
#   $-M g$ goes downhill. The method needs every curvature above 0, so we add a tiny number,
#   a *ridge*, to the diagonal. The library raises it until the method works.
# - **Stay off the spare direction.** The ridge would turn rounding into huge steps along
#   it. So we *balance* each step: make it sum to 0 over the classes.


# %%
def balanced(theta):
    return theta - theta.mean(axis=1, keepdims=True)


def dividing_by(H):
    scale = np.sqrt(H.diagonal())
    L = np.linalg.cholesky(H / np.outer(scale, scale) + 1e-12 * np.eye(len(H)))
    R = np.linalg.inv(L) / scale
    return lambda g: balanced((R.T @ (R @ g.ravel())).reshape(g.shape))


# %% [markdown]
# ## Rounds
#
# $H$ is dear, and it changes slowly, so why measure it at every step? Lesson 10's Shanno
# steps correct a guess $M_0$ at $H^{-1}$. The library's `steps_after` takes such steps from
# any $M_0$. Hand it a measured one, which is called *preconditioning*. It amounts to
# working in variables $u$, with $\theta = R^\top u$, where the Hessian is $R H R^\top = I$:
# a round bowl. As $\theta$ moves on, the bowl goes a little out of round, and conjugate
# gradient is good at that. So work in *rounds*: measure, take a few steps, and measure
# again. Rounds of one step are Newton's method.
#
# $M$ also says when to stop. A small gradient means little, as it depends on the columns'
# units. But on a quadratic the move $d = -M g$ takes the slope along $d$ steadily from
# $g \cdot d$ to 0, and so changes the cost by $g \cdot d / 2 = -g \cdot M g / 2$. That is
# how far there is left to fall, in any units. We stop when $\sqrt{g \cdot M g / J}$ is
# below `tol`, and only a fresh $M$ may say so, for an old one can flatter.


# %%
def in_rounds(f, theta, measure, n_steps, tol=1e-8):
    step = Step(theta, *f(theta))
    yield step
    while True:
        M, before = dividing_by(measure(step.theta)), step
        if np.vdot(step.gradient, M(step.gradient)) <= tol**2 * step.value:
            return
        # The steps are about the right length, so the line search may be loose.
        for step in islice(steps_after(f, before, M, 0.5), n_steps):
            yield step
        if step.value >= before.value:
            return  # a whole round gained nothing, so only rounding is left


centre = np.median(X, axis=0)
centred = minireg.softmax_objective(X - centre, y, l2=1)
*_, last = steps = list(in_rounds(centred, zeros, partial(hessian, X - centre, 1), 2))
theta = np.vstack([last.theta[0] - centre @ last.theta[1:], last.theta[1:]])
print(f"Our rounds: cost {f(theta)[0]:.6f} after {len(steps) - 1} steps")
assert np.allclose(theta, fitted.theta, atol=1e-5)

# %% [markdown]
# Those are the default fit's weights, from the default fit's method.
#
# ## A fair race
#
# Counting evaluations alone would flatter it. With $m$ rows and $N$ entries in $\theta$, an
# evaluation takes about $2 m N$ multiplications and the symmetric $H$ about $m N^2 / 2$. So
# a Hessian costs $N / 4$ evaluations: 4 for the penguins, but 2,000 for ten classes of 800
# pixels. Keeping only the $K$ blocks $H_{kk}$ cuts that to $N / (4 K)$, and leaves the
# overlap between classes to conjugate gradient.
#
# We race to within $10^{-8}$ of the best cost on two made-up tables of 40 columns, one tame
# and one with mixed units and overlapping columns.


# %%
def work(X, y, n_steps=None, by_class=False):
    objective, spent = minireg.softmax_objective(X, y, l2=1), Counter()
    best = minireg.SoftmaxRegression(l2=1).fit(X, y).result_.value
    start = np.zeros((X.shape[1] + 1, 4))

    def counted(theta):
        spent["evaluations"] += 1
        return objective(theta)

    def measure(theta):
        kept = np.tile(np.eye(4) if by_class else np.ones((4, 4)), (len(theta),) * 2)
        spent["curvature"] += kept.mean() * theta.size / 4
        return hessian(X, 1, theta) * kept

    steps = (
        in_rounds(counted, start, measure, n_steps) if n_steps else shanno(counted, start)
    )
    for step in steps:
        if step.value < best * (1 + 1e-8) or spent.total() >= 500:
            return spent["evaluations"], spent["curvature"]


random = np.random.RandomState(0)
rows = random.normal(size=(600, 40))
classes = np.argmax(rows @ random.normal(0, 0.2, (40, 4)) + random.gumbel(size=(600, 4)), 1)
tables = {"Tame": rows, "Raw": rows.cumsum(axis=1) * np.logspace(0, 3, 40)}
racers = {
    "conjugate gradient": {},
    "Newton": {"n_steps": 1},
    "rounds of 6": {"n_steps": 6},
    "rounds of 6, by class": {"n_steps": 6, "by_class": True},
}
_, panels = plt.subplots(1, 2, figsize=(10, 3), sharey=True, layout="constrained")
totals = {}
for (name, table), ax in zip(tables.items(), panels, strict=True):
    spent = np.array([work(table, classes, **options) for options in racers.values()])
    ax.barh(list(racers), spent[:, 0], label="evaluations")
    ax.barh(list(racers), spent[:, 1], left=spent[:, 0], label="curvature", hatch="//")
    ax.set(title=f"{name} columns", xlabel="work, in evaluations (cut off at 500)")
    ax.set_xlim(0, 500)
    totals[name] = spent.sum(axis=1)
ax.invert_yaxis()
ax.legend()
plots.show_or_save("11_race")
assert totals["Tame"].argmin() == 0 and totals["Tame"].argmax() == 1
assert totals["Raw"].argmin() == 3 and totals["Raw"][0] >= 500

# %% [markdown]
# On tame columns, curvature is not worth its price. On raw ones, conjugate gradient is lost
# without it, while the others do not even notice the difference. Rounds by class are at or
# near the front in both races. (We counted multiplications, not seconds. Computers run
# large matrix products at a better rate, so on the clock curvature is cheaper than it looks
# here.)
#
# ## On large tables
#
# The library's rounds are ours, with the same thrift carried further. A rough $M$ costs
# some extra steps, but the bottom is where it was, since the gradient is still exact.
#
# - **Less of H.** Up to 100 weights, $H$ is measured whole, every two or three steps. A
#   larger one is measured by class, in rounds that grow longer, and whole only if the fit
#   drags on. Cheapest of all is the diagonal, which just undoes the columns' units. Wide
#   tables start with that, and so does early stopping, as one Newton step could jump
#   straight past the best weights.
# - **Fewer rows.** $H$ is a mean over the rows, so a random sample gives nearly the same
#   one. The sample doubles with each round. If it misses a rare column, which is 0
#   in all its rows, we use every row. A class's block also skips the rows that are all but
#   sure about that class, if they add less to it than the penalty does.
# - **Rows in parts.** The cost and gradient are means too, so they are a mean over parts of
#   the table, each counted by its share of the rows. That is exact, and quicker, as a part
#   is still in the processor's cache when the gradient reads it again.
# - **No last measurement.** The penalty alone curves by $\lambda / m$ along every weight,
#   and the loss only adds to that. So, the intercepts aside, $M$ is at most $m / \lambda$,
#   and at most $m\, g \cdot g / (2 \lambda)$ is left to fall. If that is tiny too, an old
#   $M$ may end the fit. A large penalized fit also settles for a `tol` of $10^{-6}$.
# - **No more weights than rows.** The part of $w$ at right angles to every row changes no
#   logit, and only adds to the penalty. So the best $w$ is a mix of the rows.
#   `np.linalg.qr` writes $X^\top = Q T$, where $Q$'s columns span the rows and are at right
#   angles, with length 1. With $w = Q u$, we get $X w = T^\top u$ and $|w| = |u|$: the same
#   problem, in fewer columns. The library does this once there are over twice as many
#   columns as rows.

# %%
wide, labels = random.normal(size=(10, 500)), np.arange(10) % 2
Q, T = np.linalg.qr(wide.T)
u = minireg.LogisticRegression(l2=1).fit(T.T, labels).coef_[0]  # 10 weights, not 500
direct = minimize(minireg.logistic_objective(wide, labels, l2=1), np.zeros(501))
assert np.allclose(Q @ u, direct.theta[1:], atol=1e-6)

# %% [markdown]
# A fit with no penalty also looks for repeated columns and for separation, which
# [lesson 13](13_standard_errors.py) derives.
#
# ## Workbook
#
# Write `newton`, with its Hessian from differences, and mark it with
# `python -m minireg.testing mine.py`. That is the last one. The marker lets a step have any
# length, so see for yourself that one full step lands on the bottom of lesson 10's
# `valley`.
#
# ## Exercises
#
# 1. Write the Hessian of logistic regression with no penalty, as a function of `X` and a
#    flat `theta`. The check hands it to the library's Newton.
# 2. On $J = \sqrt{1 + t^2}$, a full Newton step goes from $t$ to $-t^3$. Find a start from
#    which our `newton` fails, though the library's, with its line search, does not.


# %%
def check_1(logistic_hessian):
    f, point = minireg.logistic_objective(Z, y == 1), np.linspace(-1, 1, 5)
    assert np.allclose(logistic_hessian(Z, point), numerical_hessian(f, point))
    one = minireg.logistic_objective(Z[:, :1], y == 1)
    assert minimize(
        one, [0, 0], "newton", hessian=partial(logistic_hessian, Z[:, :1])
    ).converged


def check_2(start):
    def f(t):
        return np.hypot(1, t[0]), t / np.hypot(1, t)

    assert not minimize(f, [start], newton, max_iter=20).converged
    assert minimize(f, [start], "newton", hessian=partial(numerical_hessian, f)).converged


# Your answers: check_1(...), check_2(...)

# %% [markdown]
# ## Solutions


# %%
# 1. The one block.
def logistic_hessian(X, theta):
    p, x = minireg.sigmoid(theta[0] + X @ theta[1:]), np.insert(X, 0, 1, axis=1)
    return x.T * (p * (1 - p)) @ x / len(X)


check_1(logistic_hessian)

# 2. Beyond 1, cubing moves away from 0. The curvature there is too gentle to trust.
check_2(1.5)

# %% [markdown]
# **Source:** [minireg/optimize/newton.py](../minireg/optimize/newton.py), and then
# [problem.py](../minireg/fitting/problem.py), [columns.py](../minireg/fitting/columns.py),
# [curvature.py](../minireg/fitting/curvature.py) and
# [rounds.py](../minireg/fitting/rounds.py) in `minireg/fitting/`.
# [minireg/models/solvers.py](../minireg/models/solvers.py) puts them together.
#
# **Next:** [12. Your own data](12_your_own_data.py)
