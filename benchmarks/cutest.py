"""minimize(method="cg") against scipy's CG, on CUTEst problems in their S2MPJ form.

    python benchmarks/cutest.py            # the problems of cutest-problems.json
    python benchmarks/cutest.py --others   # the other small unconstrained problems

A problem is solved if, within 1,000 evaluations, a point has max|g| <= 1e-6 S and
f <= f_min + 1e-4 S, where S = max(1, |f_min|). For --others, f_min is the lowest value
that either method or scipy's BFGS reached.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import sys
import time
import warnings
from contextlib import suppress
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.optimize
from optiprofiler.problem_libs.s2mpj import s2mpj_tools

import minireg

BUDGET = 1000
TOO_SLOW = 0.01  # seconds for one evaluation, beyond which --others passes a problem over


class Finished(Exception):
    pass


def load(name):
    """optiprofiler's public wrapper finds value and gradient apart, at twice the cost."""
    problem = getattr(s2mpj_tools._import_native_problem(name), name)()

    def f(x):
        try:
            value, gradient = problem.fgx(x.reshape(-1, 1))
        except (ArithmeticError, ValueError):
            return np.inf, np.full_like(x, np.nan)
        return float(np.ravel(value)[0]), np.array(gradient, dtype=float).ravel()

    return f, np.array(problem.x0, dtype=float).ravel()


def solves(value, size, f_min):
    scale = max(1, abs(f_min))
    return size <= 1e-6 * scale and value <= f_min + 1e-4 * scale


def trace(method, f, x0, f_min):
    """(value, max|g|) at each evaluation."""
    seen = []

    def watched(x):
        value, gradient = f(x)
        seen.append((value, abs(gradient).max()))
        if len(seen) == BUDGET or (f_min is not None and solves(*seen[-1], f_min)):
            raise Finished
        return value, gradient

    with suppress(Finished):
        if method == "minireg":
            minireg.minimize(watched, x0, tol=1e-9)
        else:
            options = {"gtol": 1e-9, "maxiter": BUDGET}
            scipy.optimize.minimize(watched, x0, jac=True, method=method, options=options)
    return seen


def race(problem):
    """The evaluations that minireg and scipy's CG needed; inf for unsolved."""
    name, f_min = problem
    warnings.simplefilter("ignore")
    f, x0 = load(name)
    start = time.perf_counter()
    if not np.isfinite(f(x0)[0]):
        return None
    if f_min is None and time.perf_counter() - start > TOO_SLOW:
        return None
    traces = [trace(method, f, x0, f_min) for method in ("minireg", "CG")]
    if f_min is None:
        everything = [*traces[0], *traces[1], *trace("BFGS", f, x0, None)]
        f_min = min(value for value, _ in everything if np.isfinite(value))
    return [
        next((k + 1 for k, point in enumerate(seen) if solves(*point, f_min)), np.inf)
        for seen in traces
    ]


if __name__ == "__main__":
    problems = json.loads(Path(__file__).with_name("cutest-problems.json").read_text())
    if "--others" in sys.argv:
        info = pd.read_csv(Path(s2mpj_tools.__file__).with_name("probinfo_python.csv"))
        names = info.problem_name[(info.ptype == "u") & (info.dim <= 100)]
        problems = {name: None for name in names if name not in problems}
    with Pool() as pool:
        counts = np.array([c for c in pool.map(race, problems.items(), 1) if c])
    ours, theirs = np.isfinite(counts).sum(axis=0)
    both = counts[np.isfinite(counts).all(axis=1)]
    ratio = np.exp(np.log(both[:, 0] / both[:, 1]).mean())
    print(f"Of {len(counts)} problems, minireg solves {ours} and scipy's CG {theirs}.")
    print(f"On the {len(both)} that both solve, it takes {ratio:.2f} of the evaluations.")
