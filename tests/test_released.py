"""What release 0.1.0 offered still works: its names, its pickles and its lessons.

`stored/record.py` made the files, with that release installed.
"""

import inspect
import json
import pickle
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from common import x
from numpy.testing import assert_allclose, assert_equal

import minireg
from minireg import plots

STORED = Path(__file__).with_name("stored")
SIGNATURES = json.loads((STORED / "signatures-0.1.0.json").read_text())
OBJECTS, PROBABILITIES = pickle.loads((STORED / "objects-0.1.0.pickle").read_bytes())
REQUIRED = repr(inspect.Parameter.empty)


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_call_that_was_valid_is_valid(name):
    thing, released = resolve_name(name), SIGNATURES[name]
    if released is None:  # a module, a warning or a path
        assert thing is resolve_name(name.replace("minireg.models:", "minireg:"))
        return
    today = dict(inspect.signature(thing).parameters)
    order = list(today)
    for position, (parameter, kind, default) in enumerate(released):
        now = today.pop(parameter)
        assert now.kind.name in (kind, "POSITIONAL_OR_KEYWORD")
        assert kind == "KEYWORD_ONLY" or order[position] == parameter
        assert default in (REQUIRED, repr(now.default))
    assert all(repr(added.default) != REQUIRED for added in today.values())


@pytest.mark.parametrize("name", OBJECTS)
def test_a_stored_object_opens_whole_prints_and_can_be_stored_again(name):
    old, members = OBJECTS[name]
    for thing in old, pickle.loads(pickle.dumps(old)):
        assert_equal({member: getattr(thing, member) for member in members}, members)
        assert str(thing) and repr(thing)
        assert not hasattr(thing, "_repr_html_") or "<table>" in thing._repr_html_()


@pytest.mark.parametrize("name", PROBABILITIES)
def test_a_stored_model_predicts_and_explains_as_it_did(name):
    model, summary = OBJECTS[name][0], OBJECTS[f"summary, {name}"][1]
    assert_allclose(model.predict_proba(x), PROBABILITIES[name], 1e-12)
    assert 0 <= minireg.evaluate(model, x, model.predict(x)).log_loss < np.log(3)
    today = model.summary()
    assert today.terms == summary["terms"] and today.terms[1] in str(today)
    assert_equal(today.coefficients, summary["coefficients"])
    assert_equal(today.standard_errors, summary["standard_errors"])
    ax = plots.plot_learning_curves(model)
    assert_equal(ax.lines[0].get_ydata(), model.result_.history.value)
    plots.style.plt.close(ax.figure)


def test_a_stored_result_has_the_status_that_its_flags_tell():
    names = "logistic", "stopped early", "out of steps"
    statuses = [OBJECTS[f"result, {name}"][0].status for name in names]
    assert statuses == ["converged", "stopped_early", "not_converged"]
