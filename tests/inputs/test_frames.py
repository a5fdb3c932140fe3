"""What needs no DataFrame library. tests/peers/test_frames.py uses the real ones."""

from types import SimpleNamespace

import numpy as np
import pytest

from minireg.inputs.frames import in_the_form_of, series_name


@pytest.mark.parametrize(
    "name, kept", [("dose", "dose"), ("", None), (3, None), (None, None)]
)
def test_only_text_names_a_series(name, kept):
    assert series_name(SimpleNamespace(name=name)) == kept


@pytest.mark.parametrize("X, shape", [([1, 2, 3], (5,)), ([[1], [2], [3]], (5, 1))])
def test_made_up_rows_are_flat_only_if_x_was(X, shape):
    assert in_the_form_of(X, np.zeros((5, 1))).shape == shape
