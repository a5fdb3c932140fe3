"""The worst error of each activation, in ulps, beside scipy's.

python benchmarks/accuracy.py
"""

from decimal import Context, Decimal, localcontext

import numpy as np
from scipy import special

import minireg


def exact_log_softmax(z):
    with localcontext(Context(prec=350)):
        shifted = [Decimal(each) - Decimal(max(z)) for each in z]
        total = sum(each.exp() for each in shifted).ln()
        return np.array([each - total for each in shifted])


if __name__ == "__main__":
    random = np.random.default_rng(0)
    z = random.uniform(-1, 1, (1000, 5)) * random.choice([1, 30, 350], (1000, 1))
    log_p = np.array([exact_log_softmax(row) for row in z])
    log_q = np.array([exact_log_softmax([0, each])[1] for each in 2 * z[:, 0]])
    print("| ulps | minireg | scipy |")
    for ours, theirs, inputs, right in [
        (minireg.sigmoid, special.expit, 2 * z[:, 0], np.exp(log_q)),
        (minireg.log_sigmoid, special.log_expit, 2 * z[:, 0], log_q),
        (minireg.softmax, lambda z: special.softmax(z, 1), z, np.exp(log_p)),
        (minireg.log_softmax, lambda z: special.log_softmax(z, 1), z, log_p),
    ]:
        right = right.astype(float)
        a, b = (abs((f(inputs) - right) / np.spacing(right)).max() for f in (ours, theirs))
        print(f"| {ours.__name__} | {a:.3g} | {b:.3g} |")
