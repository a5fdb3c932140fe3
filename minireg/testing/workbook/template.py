# `--new` copies this file from its docstring on.
# mypy: ignore-errors
# ruff: noqa: F401
"""My own minireg: logistic and softmax regression, from NumPy up.

Replace each `raise NotImplementedError` with your answer, then mark this file:

    python -m minireg.testing THIS_FILE            every exercise
    python -m minireg.testing THIS_FILE softmax    only this one

Each exercise names its lesson, in minireg's tutorials folder. An answer may call your other
answers, and have more parameters if they have defaults. It must not change the arrays that
it is given. Put experiments under `if __name__ == "__main__":`, which marking skips.

X has m rows and n columns. An objective is a function f(theta) -> (value, gradient). theta
is a vector or a matrix of floats, and the gradient has the same shape. np.vdot(a, b) is the
dot product for both.
"""

import numpy as np


def sigmoid(z):
    """1 / (1 + exp(-z)), entry by entry.

    z is an array of any shape, and so is the answer. Entries go up to +-10,000, and exp
    must not overflow.

    Lesson: 02_stable_activations
    """
    raise NotImplementedError


def log_sigmoid(z):
    """log(sigmoid(z)) = -log(1 + exp(-z)), entry by entry.

    z is an array of any shape, and so is the answer. At -10,000 it is -10,000, not -inf.

    Lesson: 02_stable_activations
    """
    raise NotImplementedError


def softmax(z):
    """exp(z[i, k]) / (the sum over j of exp(z[i, j])), without overflow.

    z is (m, K), and so is the answer. Each of its rows sums to 1.

    Lesson: 02_stable_activations
    """
    raise NotImplementedError


def logistic_objective(X, y, l2):
    """Return the objective: a function f(theta) -> (J, the gradient of J).

        z = theta[0] + X @ theta[1:]
        p = sigmoid(z)
        loss = -log(p) where y is 1, and -log(1 - p) where y is 0
        J = mean(loss) + l2 / (2 m) * sum(theta[1:] ** 2)

    X is (m, n), with no column of ones. y is (m,), each 0 or 1. theta is (n + 1,).
    J must be right for logits in the thousands too, so take the logs with log_sigmoid.

    Lesson: 03_regularization
    """
    raise NotImplementedError


def softmax_objective(X, y, l2):
    """Return the objective: a function f(theta) -> (J, the gradient of J).

        z = theta[0] + X @ theta[1:]
        p = softmax(z)
        loss[i] = -log(p[i, y[i]])
        J = mean(loss) + l2 / (2 m) * sum(theta[1:] ** 2)

    X is (m, n). y is (m,), each an integer from 0 to K - 1. theta is (n + 1, K).
    J must be right where p rounds to 0, so get log(p) without forming p.

    Lesson: 04_softmax_regression
    """
    raise NotImplementedError


def numerical_gradient(f, theta):
    """The gradient of f from its values alone, which are f(theta)[0].

        entry i = (the value with theta[i] + h  -  the value with theta[i] - h) / (2 h)

    theta is a vector or a matrix, and the answer has its shape. You choose h.

    Lesson: 05_gradient_checking
    """
    raise NotImplementedError


def polynomial_features(X, degree):
    """Every product of 1 to `degree` columns of X, once each, in any order.

        x1, x2 at degree 2   ->   x1, x2, x1 x1, x1 x2, x2 x2

    X is (m, n), for any n, and may hold large integers. The answer is (m, number of
    products), in floats, with no column of ones.

    Lesson: 06_curved_boundaries
    """
    raise NotImplementedError


def gradient_descent(f, theta0, learning_rate=0.1):
    """A generator: yield (theta, value, gradient) at theta0, and after each step.

        theta <- theta - learning_rate * gradient

    theta0 is a vector or a matrix. It need never end: whoever takes the steps will stop.

    Lesson: 07_gradient_descent
    """
    raise NotImplementedError


def early_stopping(steps, validation_loss, patience):
    """Return the theta with the lowest validation_loss(theta) among the steps taken.

    `steps` yields (theta, value, gradient), perhaps for ever. Stop when it ends, or once
    `patience` steps in a row have set no new lowest. A tie is not a new lowest.

    Lesson: 08_early_stopping
    """
    raise NotImplementedError


def line_search(f, theta, direction):
    """Return a number t > 0 that goes down enough, and is not needlessly short.

        f(theta + t * direction)[0] <= value + 1e-4 * t * slope

    The value is f's at theta, and slope = np.vdot(gradient, direction) is negative.
    direction has theta's shape. Halving t from 1 will do.

    Lesson: 09_line_search
    """
    raise NotImplementedError


def conjugate_gradient(f, theta0):
    """A generator of (theta, value, gradient), like gradient_descent.

        theta     <- theta + t * direction               t from a line search
        direction <- -gradient + beta * direction        at first, -gradient
        beta       = (new . (new - old)) / (old . old)   of the gradients; or another rule

    Go back to -gradient whenever the direction is not downhill, and return if the gradient
    is 0. theta0 is a vector or a matrix.

    Lesson: 10_conjugate_gradient
    """
    raise NotImplementedError


def newton(f, theta0):
    """A generator of (theta, value, gradient), like gradient_descent.

        solve H direction = -gradient
        theta <- theta + t * direction          t = 1, or from a line search

    H is the Hessian at theta, (theta.size, theta.size). Its column j is the central
    difference of the gradient along entry j. theta0 is a vector or a matrix, so ravel the
    gradient and reshape the direction. Softmax's H is singular: to train it, solve with
    np.linalg.lstsq(H, -gradient, rcond=1e-8)[0].

    Lesson: 11_curvature
    """
    raise NotImplementedError
