"""Peak extra memory and time, of default fits and of load_csv, as the rows grow tenfold.

python benchmarks/memory.py
"""

from speed import simulated, timed  # first, as it limits NumPy to one thread

# isort: split
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np

import minireg

FITS = [  # rows, columns, classes, raw, l2
    (20_000, 50, 2, False, 1),
    (200_000, 50, 2, False, 1),
    (20_000, 50, 2, True, 1),
    (200_000, 50, 2, True, 1),
    (20_000, 50, 2, True, 0),
    (200_000, 50, 2, True, 0),
    (20_000, 50, 10, True, 1),
    (200_000, 50, 10, True, 1),
    (5_000, 784, 10, True, 1),
    (200, 20_000, 2, True, 1),
    (200, 20_000, 2, True, 0),
]


def report(name, job, X):
    seconds = np.median([timed(job) for _ in range(3)])
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"| {name} | {seconds:.3f} | {peak / 1e6:.0f} | {peak / X.nbytes:.1f} |", flush=True
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", minireg.SeparationWarning)
    print("| job | seconds | peak MB | times X |")
    for m, n, K, raw, l2 in FITS:
        X, y = simulated(m, n, K, raw)
        model = (minireg.LogisticRegression if K == 2 else minireg.SoftmaxRegression)(l2)
        name = f"{m:,} x {n:,}, {'raw' if raw else 'well scaled'}, {K} classes, l2={l2}"
        report(name, partial(model.fit, X, y), X)
    with tempfile.TemporaryDirectory() as folder:
        for m in 100_000, 1_000_000:
            X, y = simulated(m, 5, 2, True)
            np.savetxt(path := Path(folder, "rows.csv"), np.c_[X, y], "%.8g", ",")
            report(f"load_csv, {m:,} x 5", partial(minireg.datasets.load_csv, path), X)
