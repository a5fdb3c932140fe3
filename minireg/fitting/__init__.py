"""How does a model find its weights? `fit.py` tells the whole story; start there.

Gradient descent is slow when the cost's contours are long and narrow, as they are when the
columns have different units, or are correlated. The condition number measures that: it is
the largest curvature over the smallest, among the eigenvalues of the Hessian (the matrix of
second derivatives). Gradient descent needs about that many steps, and conjugate gradient
about its square root. Raw exam scores from 30 to 100 already make it over a million.

Feature scaling makes the contours rounder, but it changes which weights are penalized, and
so the answer. Preconditioning makes them round by changing the steps and not the data: it
multiplies each gradient by an approximation to the inverse Hessian.

After `fit.py`, a default fit takes these, in reading order: problem, settings, centring,
transforms, hessian, preconditioners, solver, separation, diagnostics. The others matter
only in particular cases, though a default fit may call them to rule those out:

    collinearity       columns that repeat each other, or very nearly
    extremes           columns that are refused before the solver runs
    refusals           answers that are refused after it
    directions, cone   the search for quasi-complete separation
    unpreconditioned   gradient descent, or your own optimizer, as the solver
    warm_start, path   starting nearer to the optimum; a search over penalties
"""
