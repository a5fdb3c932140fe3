"""Has this objective the right value, and that value's slope as its gradient?"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..support.aliases import Array
from . import exact
from .faults import OVERFLOW, Fault, call, close, pair, shown
from .search import Property, check
from .strategies import Case, logistic_cases, softmax_cases

Builder = Callable[[Array, Any, float], Callable[[Array], Any]]


def check_logistic_objective(fn: Builder, *, examples: int = 200, seed: int = 0) -> None:
    """fn(X, y, l2) returns theta -> (J, gradient), as `minireg.logistic_objective` does."""
    __tracebackhide__ = True
    check(LOGISTIC_OBJECTIVE, fn, examples, seed)


def check_softmax_objective(fn: Builder, *, examples: int = 200, seed: int = 0) -> None:
    """fn(X, y, l2) returns theta -> (J, gradient), as `minireg.softmax_objective` does."""
    __tracebackhide__ = True
    check(SOFTMAX_OBJECTIVE, fn, examples, seed)


def _claim(fn: Builder, case: Case) -> None:
    (value, gradient), warned = _answer(fn, case)
    right_value, right_gradient = exact.cost(*case)
    # Rounding in the logits grows with their size, and X carries it into the gradient.
    slack = 1e-14 * (1 + (abs(case.theta[0]) + abs(case.X) @ abs(case.theta[1:])).max())
    if warned or not close(value, right_value, slack):
        name, expected, got = "value", shown(right_value), shown(value, warned)
    elif not close(gradient, right_gradient, slack * (1 + abs(case.X).max())):
        name, expected, got = "gradient", shown(right_gradient.round(15)), shown(gradient)
    else:
        return
    mistake = _formula_mistake(fn, case) or _rounding_mistake(value, right_value, warned)
    raise Fault(f"{name} {expected}", f"{name} {got}", mistake)


def _answer(fn: Builder, case: Case) -> tuple[Any, list[str]]:
    def second_call(X: Array, y: Any, l2: float, theta: Array) -> Any:
        objective = fn(X, y, l2)
        if not callable(objective):
            mistake = "not returning the inner function itself: end with `return f`."
            raise Fault("a function of theta", shown(objective), mistake)
        objective(theta / 2)  # which should leave no trace
        return objective(theta)

    answer, warned = call(second_call, **case._asdict())
    return pair(answer, case.theta.shape), warned


def _formula_mistake(fn: Builder, case: Case) -> str | None:
    """The smallest input is full of zeros, so mistakes look alike there. Ask a tame one."""
    random, K = np.random.default_rng(0), case.theta.shape[1:]
    X, y = random.normal(size=(5, 2)), np.arange(5) % (K[0] if K else 2)
    tame = Case(X, y, 0.7, random.normal(size=(3, *K)))
    answer, _ = _answer(fn, tame)
    loss = exact.cost(X, y, 0, tame.theta)
    for k, part in enumerate(["value", "gradient"]):
        # The penalty and its gradient: as they should be, and with the intercept in them.
        penalty, with_intercept = (
            tame.l2 / len(y) * (theta if k else (theta**2).sum() / 2)
            for theta in (np.concatenate([0 * tame.theta[:1], tame.theta[1:]]), tame.theta)
        )
        if not close(answer[k], loss[k] + penalty, 1e-5):
            for wrong, mistake in _known_mistakes(loss[k], penalty, with_intercept, len(y)):
                if close(answer[k], wrong, 1e-5):
                    return mistake.format(f"the {part}")
            unpenalized = _answer(fn, tame._replace(l2=0.0))[0][k]
            return _wrong_term(part, unpenalized, loss[k])
    return None


def _wrong_term(part: str, got: Any, right: Any) -> str:
    """Say where to look, given the value or the gradient at l2 = 0."""
    if close(got, right, 1e-5):
        return f"the penalty in the {part}, which is right at l2 = 0. Check its brackets."
    if part == "value":
        return (
            "the loss: the mean of -log(the probability of the row's own class). For two "
            "classes, log(1 - p) is log_sigmoid(-z). For more, take [np.arange(m), y]."
        )
    error = "the error, which is p - y, or p - Y with one-hot rows for softmax."
    if close(got[1:], right[1:], 1e-5):
        return f"the intercept's gradient. It is the mean over the rows (axis=0) of {error}"
    return f"the loss's gradient. For the weights it is X.T @ error / m, with {error}"


def _known_mistakes(
    loss: Any, penalty: Any, with_intercept: Any, m: int
) -> Iterator[tuple[Any, str]]:
    yield m * (loss + penalty), "a missing 1/m: {} is a sum over the rows, not a mean."
    yield m * loss + penalty, "a missing 1/m in {}: the loss is a mean over the rows."
    yield loss + m * penalty, "a missing 1/m in {}: the penalty is l2 / (2 m) * sum(w^2)."
    yield loss - penalty, "the penalty has the wrong sign in {}."
    yield loss, "the penalty is left out of {}."
    yield loss + with_intercept, "the penalty is applied to the intercept, theta[0], in {}."
    yield loss + 2 * penalty, "the penalty is twice too large in {}."
    yield loss + penalty / 2, "the penalty is half of what it should be in {}."
    yield -loss + penalty, "the loss has the wrong sign in {}."
    yield -loss - penalty, "{} has the wrong sign."


def _rounding_mistake(value: float, right_value: float, warned: list[str]) -> str | None:
    remedy = " Go from the logits straight to the log, with log_sigmoid or log_softmax."
    if "overflow" in warned:
        return OVERFLOW
    if "divide by zero" in warned or np.isinf(value):
        return "the log of a probability that has rounded to 0 or 1." + remedy
    if np.isnan(value):
        return "0 / 0, or 0 times the log of a rounded probability." + remedy
    if not close(value, right_value):
        return (
            "an epsilon in the log, clipping, or the log of a rounded probability." + remedy
        )
    return None


def _edges(*patterns: Any) -> list[Case]:
    """A row of each class whose logits are a trap times a pattern, and an easy row."""
    X, y = np.array([[100.0], [100.0], [0.0]]), np.array([0, 1, 1])
    weights = (z / 100 * np.array(pattern) for z in exact.TRAPS for pattern in patterns)
    return [Case(X, y, 0.0, np.array([0 * w, w])) for w in weights]


LOGISTIC_OBJECTIVE = Property(_claim, logistic_cases(), edges=_edges(1))
SOFTMAX_OBJECTIVE = Property(_claim, softmax_cases(), edges=_edges([0, 1], [1, 1]))
