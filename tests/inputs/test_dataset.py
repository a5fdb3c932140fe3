"""A Dataset's rows keep their labels and weights."""

from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from minireg.datasets import Dataset

TABLE = Dataset(
    np.array([[1], [2], [3]]), ["a", "b", "c"], ["x"], "mine", 2, np.array([4, 5, 6])
)


@pytest.mark.parametrize("indices", [[0, 2], [0, -1], [True, False, True], np.s_[::2]])
def test_rows_keep_their_labels_and_weights(indices):
    part = TABLE.rows(indices)
    assert (part.X.tolist(), part.y.tolist()) == ([[1], [3]], ["a", "c"])
    assert part.sample_weight.tolist() == [4, 6]
    assert repr(part) == "mine: 2 weighted rows of ['x']"


def test_one_row_or_none_is_still_a_table():
    assert (TABLE.rows(1).X.tolist(), TABLE.rows([]).X.shape) == ([[2]], (0, 1))


def test_dropped_rows_are_shown():
    assert repr(TABLE) == "mine: 3 weighted rows (2 dropped for missing cells) of ['x']"


def test_a_dataset_made_by_hand_has_dropped_no_rows():
    assert repr(Dataset(np.zeros((2, 1)), [0, 1], ["x"], "mine")) == "mine: 2 rows of ['x']"


def test_a_dataset_is_read_only_and_can_be_found_in_a_list():
    assert [TABLE.rows([0, 1, 2]), TABLE].index(TABLE) == 1  # comparing arrays would raise
    with pytest.raises(FrozenInstanceError):
        TABLE.y = None
