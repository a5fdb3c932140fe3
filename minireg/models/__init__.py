"""The front door: whatever users pass becomes one clean problem, or a clear error."""

from .regression import LogisticRegression, Model, SoftmaxRegression, fits_along
from .training import ConvergenceWarning, SeparationWarning

__all__ = [
    "ConvergenceWarning",
    "LogisticRegression",
    "Model",
    "SeparationWarning",
    "SoftmaxRegression",
    "fits_along",
]
