"""Logistic and softmax regression from scratch, on NumPy.

The source is a tutorial. Read activations, losses, objectives, gradcheck, features and
optimize, and then what a default fit adds: inputs, fitting, models and inference.
`minireg.plots` and `minireg.testing` are imported separately, as they load matplotlib
and Hypothesis.
"""

from . import datasets, migrations
from .activations import log_sigmoid, log_softmax, logsumexp, sigmoid, softmax
from .features import mean_and_scale, one_hot, polynomial_features
from .fitting.diagnostics import ConvergenceWarning, SeparationWarning
from .gradcheck import check_gradient, numerical_gradient
from .inference.comparison import likelihood_ratio_test
from .inputs.splitting import train_validation_test_split
from .metrics import evaluate
from .models import LogisticRegression, SoftmaxRegression
from .objectives import linear_objective, logistic_objective, softmax_objective
from .optimize import Result, minimize
from .selection import cross_validate, learning_curve

migrations.install()

__all__ = [
    "ConvergenceWarning",
    "LogisticRegression",
    "Result",
    "SeparationWarning",
    "SoftmaxRegression",
    "check_gradient",
    "cross_validate",
    "datasets",
    "evaluate",
    "learning_curve",
    "likelihood_ratio_test",
    "linear_objective",
    "log_sigmoid",
    "log_softmax",
    "logistic_objective",
    "logsumexp",
    "mean_and_scale",
    "minimize",
    "numerical_gradient",
    "one_hot",
    "polynomial_features",
    "sigmoid",
    "softmax",
    "softmax_objective",
    "train_validation_test_split",
]
