"""A summary as an object. tests/test_summary.py has its figures."""

from dataclasses import FrozenInstanceError

import pytest
from common import x, y

from minireg import LogisticRegression


def test_a_summary_is_read_only_and_can_be_found_in_a_list():
    model = LogisticRegression().fit(x, y)
    first, second = model.summary(), model.summary()
    assert [first, second].index(second) == 1  # comparing their arrays would raise
    with pytest.raises(FrozenInstanceError):
        first.level = 0.5
