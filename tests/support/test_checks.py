"""The core refuses a table that it would otherwise compute a wrong cost of."""

import numpy as np
import pytest

from minireg.support import checks


@pytest.mark.parametrize(
    "y, l2, weights, message",
    [
        ([0], 0, None, "one y for each row"),
        ([0, 1, 0], 0, None, "one y for each row"),
        ([0, 1], np.nan, None, "l2 is nan"),
        ([0, 1], 0, [0, 0], "not all 0"),
        ([0, 1], 0, [1, np.inf], "a number a row"),
    ],
)
def test_a_bad_table_is_named(y, l2, weights, message):
    with pytest.raises(ValueError, match=message):
        checks.table([[1], [2]], y, l2, weights)
