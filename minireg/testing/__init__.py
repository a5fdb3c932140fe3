"""Is your own version right? Hand it over, and Hypothesis looks for an input to break it.

Each check returns None, or raises an AssertionError that shows the smallest failing input,
what was expected, what came back, and the likely mistake. minireg's own suite runs these
same checks on minireg. `python -m minireg.testing --help` shows the workbook.

>>> import numpy as np
>>> check_sigmoid(lambda z: 1 / (1 + np.exp(-z)))
Traceback (most recent call last):
AssertionError: ...overflow...
"""

try:
    import hypothesis  # noqa: F401
except ImportError as error:
    raise ImportError(
        "minireg.testing needs Hypothesis, which the 'testing' extra installs. In the "
        "minireg folder run: pip install '.[testing]'  (that is, minireg[testing])",
        name=__name__,  # `python -m` then prints the message without a traceback
    ) from error

from . import strategies
from .activations import check_sigmoid, check_softmax
from .losses import check_loss
from .objectives import check_logistic_objective, check_softmax_objective
from .optimizers import check_optimizer

__all__ = [
    "check_logistic_objective",
    "check_loss",
    "check_optimizer",
    "check_sigmoid",
    "check_softmax",
    "check_softmax_objective",
    "strategies",
]
