"""Why do raw columns stall an optimizer, and what can we do about it?

Around its minimum the cost is a bowl, and the Hessian H says how sharply the bowl curves
in each direction. The sharpest curvature over the gentlest is the condition number.
Gradient descent needs about that many steps, and conjugate gradient its square root.
Two raw exam scores make it over a million; a column of timestamps, over 1e24.

Standardizing helps, but it changes which weights are penalized, and so the answer.
Here the problem stays as it was stated, and only our view of it changes:

    variables   1. centre the columns, and rotate them if they outnumber the rows
    curvature   2. measure H, roughly if it is dear
    budget         (how roughly; skip it on a first reading)
    descent     3. run conjugate gradient with H divided out, and measure again as we go

Nothing in `optimize` knows of this. It is one more generator for `minimize`.
"""

from .descent import descend
from .variables import easier_columns

__all__ = ["descend", "easier_columns"]
