"""Why do raw columns stall an optimizer, and what can we do about it?

Around its minimum the cost is a bowl. Its sharpest curvature over its gentlest is the
condition number: gradient descent needs about that many steps, and conjugate gradient its
square root. Two raw exam scores make it over a million. Standardizing helps, but changes
which weights are penalized, and so the answer. Here only our view of the problem changes.

Read in this order: problem, columns, curvature, rounds; then separation and inference,
which examine a finished fit; and plain, for the solvers that do without all this.
"""
