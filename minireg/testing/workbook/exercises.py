"""Which properties must each answer have, and what are minireg's own answers?"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ...activations import log_sigmoid, sigmoid, softmax
from ...features import polynomial_features
from ...gradcheck import numerical_gradient
from ...losses import logistic_loss, softmax_loss
from ...objectives import logistic_objective, softmax_objective
from ...optimize import Step, minimize
from ...optimize.gradient_descent import gradient_descent
from ...optimize.line_search import line_search
from ...support.aliases import Array, Objective
from .. import activations, conjugacy, descent, differences, features, objectives, stopping
from ..losses import sound_loss
from ..optimizers import OPTIMIZER, named
from ..search import Property


class Exercise(NamedTuple):
    properties: list[Property]
    ours: Callable[..., Any]


def _gradient_descent(f: Objective, theta0: Array, learning_rate: float = 0.1) -> Any:
    return gradient_descent(f, theta0, learning_rate)


def _early_stopping(
    steps: Iterator[Any], validation_loss: Callable[[Array], float], patience: int
) -> Array:
    start = next(steps)
    return minimize(
        lambda theta: start[1:],
        start[0],
        lambda f, theta0: chain([start], steps),
        validation_loss=validation_loss,
        patience=patience,
    ).theta


def _line_search(f: Objective, theta: Array, direction: Array) -> float:
    step, _ = line_search(f, Step(theta, *f(theta)), direction, 1.0, 0.1)
    return float(np.vdot(step.theta - theta, direction) / np.vdot(direction, direction))


EXERCISES = {
    "sigmoid": Exercise([activations.SIGMOID, activations.SIGMOID_OF_A_MATRIX], sigmoid),
    "log_sigmoid": Exercise(
        [activations.LOG_SIGMOID, activations.LOG_SIGMOID_OF_A_MATRIX], log_sigmoid
    ),
    "softmax": Exercise([activations.SOFTMAX], softmax),
    "logistic_objective": Exercise([objectives.LOGISTIC_OBJECTIVE], logistic_objective),
    "softmax_objective": Exercise([objectives.SOFTMAX_OBJECTIVE], softmax_objective),
    "numerical_gradient": Exercise([differences.NUMERICAL_GRADIENT], numerical_gradient),
    "polynomial_features": Exercise([features.POLYNOMIAL_FEATURES], polynomial_features),
    "gradient_descent": Exercise([descent.GRADIENT_DESCENT], _gradient_descent),
    "early_stopping": Exercise([stopping.EARLY_STOPPING], _early_stopping),
    "line_search": Exercise([descent.LINE_SEARCH], _line_search),
    "conjugate_gradient": Exercise([conjugacy.CONJUGACY, conjugacy.ARRIVAL], named("cg")),
    "newton": Exercise([descent.NEWTON], named("newton")),
}

# The checks that no exercise uses, for when minireg marks itself.
OTHER_CHECKS = {
    "logistic_loss": Exercise([sound_loss(None)], logistic_loss),
    "softmax_loss": Exercise([sound_loss(3)], softmax_loss),
    "minimize": Exercise([OPTIMIZER], named("cg")),
}
