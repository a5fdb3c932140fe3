"""What each release offered still works: its names and its pickles.

`stored/record.py` made the files from a checkout of each release. Those named 0.1.0 are
of commit 05f3d08. tests/test_lessons.py runs the released lessons.
"""

import inspect
import json
import pickle
from pkgutil import resolve_name

import numpy as np
import pytest
from common import STORED, stored, x
from numpy.testing import assert_allclose, assert_equal
from pytest import approx

import minireg
from minireg import plots

RELEASES = "0.1.0", "314a46a"
REQUIRED = repr(inspect.Parameter.empty)
SIGNATURES = {
    release: json.loads((STORED / f"signatures-{release}.json").read_text())
    for release in RELEASES
}


OBJECTS, PROBABILITIES = {}, {}
for release in RELEASES:
    OBJECTS[release], PROBABILITIES[release] = stored(release)

# These members are computed when asked for, so their last digit depends on the processor.
RECOMPUTED = """odds_ratios intervals odds_ratio_intervals z_values p_values p_value aic
accuracy baseline precision recall standard_errors""".split()

# These defaults are now written as None, which still means the same number.
NOW_NONE = {"learning_rate": "0.1", "validation": "0.2", "test": "0.2"}


def each(by_release):
    pairs = [(release, name) for release in RELEASES for name in by_release[release]]
    return pytest.mark.parametrize("release, name", pairs)


@each(SIGNATURES)
def test_every_call_that_was_valid_is_valid(release, name):
    thing, released = resolve_name(name), SIGNATURES[release][name]
    if released is None:  # a module, a warning or a path
        module, short_name = name.split(":")
        is_warning = short_name.endswith("Warning")
        assert thing is resolve_name(f"{'minireg' if is_warning else module}:{short_name}")
        return
    today = dict(inspect.signature(thing).parameters)
    order = list(today)
    for position, (parameter, kind, default) in enumerate(released):
        now = today.pop(parameter)
        assert now.kind.name in (kind, "POSITIONAL_OR_KEYWORD")
        assert kind == "KEYWORD_ONLY" or order[position] == parameter
        if now.default is None and NOW_NONE.get(parameter) == default:
            continue
        assert default in (REQUIRED, repr(now.default))
    assert all(repr(added.default) != REQUIRED for added in today.values())


def test_the_defaults_that_are_written_as_none_keep_their_released_values():
    result = minireg.minimize(lambda t: (t @ t / 2, t), [1.0], "gd", max_iter=1)
    assert result.theta == approx([0.9])
    rows = np.arange(100)
    for shares, sizes in [
        ({}, [60, 20, 20]),
        ({"validation": 0.1}, [70, 10, 20]),
        ({"test": 0.1}, [70, 20, 10]),
    ]:
        parts = minireg.train_validation_test_split(rows, rows % 2, **shares)
        assert [len(labels) for _, labels in parts] == sizes


@each(OBJECTS)
def test_a_stored_object_opens_whole_prints_and_can_be_stored_again(release, name):
    old, members = OBJECTS[release][name]
    for thing in old, pickle.loads(pickle.dumps(old)):
        for member, value in members.items():
            is_stored = member in getattr(thing, "__dict__", ())
            if member in RECOMPUTED and not is_stored and value is not None:
                assert_allclose(getattr(thing, member), value, rtol=1e-13)
            else:
                assert_equal(getattr(thing, member), value)
        assert str(thing) and repr(thing)
        assert not hasattr(thing, "_repr_html_") or "<table>" in thing._repr_html_()


@each(PROBABILITIES)
def test_a_stored_model_predicts_and_explains_as_it_did(release, name):
    model, summary = OBJECTS[release][name][0], OBJECTS[release][f"summary, {name}"][1]
    assert_allclose(model.predict_proba(x), PROBABILITIES[release][name], 1e-12)
    assert 0 <= minireg.evaluate(model, x, model.predict(x)).log_loss < np.log(3)
    today = model.summary()
    assert today.terms == summary["terms"] and today.terms[1] in str(today)
    assert_equal(today.coefficients, summary["coefficients"])
    assert_equal(today.standard_errors, summary["standard_errors"])
    assert_equal(today.log_likelihood, summary.get("log_likelihood"))
    assert_equal(today.aic, summary.get("aic"))
    assert today.note.split(":")[1:] == summary["note"].split(":")[1:]  # the reason
    ax = plots.plot_learning_curves(model)
    assert_equal(ax.lines[0].get_ydata(), model.result_.history.value)
    plots.style.plt.close(ax.figure)
