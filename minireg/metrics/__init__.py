"""Is the model any good? Ask on rows that it has not seen, and ask more than one way.

predictions  what a model, ours or yours, says of some rows
scores       the ROC curve, AUC, the Brier score and calibration
evaluation   all of it in one report
"""

from .evaluation import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
