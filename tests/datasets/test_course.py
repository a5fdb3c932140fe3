"""The course's two tables. test_bundled.py has the rows that are simulated."""

import pytest

from minireg.datasets import load_admissions, load_microchips


@pytest.mark.parametrize(
    "load, name", [(load_admissions, "ex2data1.txt"), (load_microchips, "ex2data2.txt")]
)
def test_the_folder_may_be_passed_by_name(load, name, tmp_path):
    (tmp_path / name).write_text("1.5,2.5,0\n3.5,4.5,1\n")
    assert load(folder=tmp_path).X.tolist() == [[1.5, 2.5], [3.5, 4.5]]
