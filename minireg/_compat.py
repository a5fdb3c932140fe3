"""What keeps the programs and pickles of earlier releases working. Readers can skip it.

A pickle names the module of each class, and holds each object's attributes. So a name that
has moved is also offered where it was, and old attributes are converted as they are loaded.
"""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import Any, NamedTuple

from .fitting.diagnostics import ConvergenceWarning, SeparationWarning
from .inference.comparison import likelihood_ratio_test
from .inference.findings import Findings
from .inference.fingerprint import Fingerprint
from .inference.likelihood import Likelihood, LikelihoodRatio
from .inference.summary import Summary
from .inputs.dataset import Dataset
from .inputs.examples import Columns
from .inputs.splitting import train_validation_test_split
from .models import Model
from .optimize.result import History, Result
from .support.aliases import Array

State = dict[str, Any]  # an object's attributes, as a pickle holds them


class OldFingerprint(NamedTuple):
    class_counts: Array
    class_sums: Array
    label_sketch: Array
    term_sketch: Array


def _named(*things: Callable) -> dict[str, object]:
    return {thing.__name__: thing for thing in things}


# The modules of commits 05f3d08 and 314a46a, and the names that have left them.
MOVED: dict[str, dict[str, object]] = {
    "datasets.dataset": _named(Dataset),
    "models": _named(ConvergenceWarning, SeparationWarning),
    "models.coefficients": _named(Summary),
    "models.dataset": _named(Dataset),
    "models.doubts": _named(ConvergenceWarning, SeparationWarning),
    "models.fingerprint": {"Fingerprint": OldFingerprint},
    "models.likelihood": _named(Likelihood, LikelihoodRatio),
    "splitting": _named(train_validation_test_split),
    "summary": _named(Summary, likelihood_ratio_test),
    "support.logbook": _named(History),
}


def _load_result(result: Result, state: State) -> None:
    """05f3d08 stored no status, so we take what the two flags tell."""
    flags = (flag for flag in ("converged", "stopped_early") if state[flag])
    vars(result).update({"status": next(flags, "not_converged")} | state)


def _load_likelihood(likelihood: Likelihood, state: State) -> None:
    """314a46a stored, in place of a missing fingerprint, the reason that it was missing."""
    rows = state["rows"]
    if isinstance(rows, str):
        state |= {"rows": None, "why_not_maximum": rows}
    elif isinstance(rows, OldFingerprint):
        rows = Fingerprint(*rows, absolute_sums=abs(rows.class_sums).sum(axis=1))
        state |= {"rows": rows, "why_not_maximum": None}
    vars(likelihood).update(state)


def _load_model(model: Model, state: State) -> None:
    """Both stored the findings in pieces, with a reason in place of missing covariances."""
    vars(model).update(state)
    if "_covariances" not in state:
        return
    old = vars(model)
    covariances, reason = old.pop("_covariances"), None
    if isinstance(covariances, str):
        covariances, reason = None, covariances
    collinear = [row - 1 for row in old.pop("_redundant", [])]  # row 0 is the intercept
    old.update(
        _findings=Findings(covariances, reason, collinear, old.pop("_likelihood", None)),
        _columns=Columns(old["n_features_in_"], old.pop("_names")),
        _degree=int(old["_degree"]),
        _had_trials=False,
        _params_of_fit=model.get_params(),
    )


def install() -> None:
    for old_path, names in MOVED.items():
        path = f"{__package__}.{old_path}"
        if path not in sys.modules:
            sys.modules[path] = module_from_spec(ModuleSpec(path, None))
            parent, _, child = path.rpartition(".")
            setattr(sys.modules[parent], child, sys.modules[path])
        vars(sys.modules[path]).update(names)
    loaders = {Result: _load_result, Likelihood: _load_likelihood, Model: _load_model}
    for kind, load in loaders.items():
        kind.__setstate__ = load  # type: ignore[attr-defined]
