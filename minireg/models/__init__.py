"""The front door: whatever users pass becomes one clean problem, or a clear error."""

from .doubts import ConvergenceWarning, SeparationWarning
from .regression import LogisticRegression, Model, SoftmaxRegression, fits_along

__all__ = [
    "ConvergenceWarning",
    "LogisticRegression",
    "Model",
    "SeparationWarning",
    "SoftmaxRegression",
    "fits_along",
]
